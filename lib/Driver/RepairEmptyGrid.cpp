// Puts a test around a launch that would have no blocks or no threads.

#include "Driver/Repairer.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

std::optional<std::string> Repairer::testOf(Sym Size) {
  const Sym Value = One.bind(Size);
  Facts Known;
  Known.assumeAtLeast(Value, 1);
  for (auto [Index, Count] : llvm::enumerate(One.Arguments)) {
    if (Index >= One.Kernel->ParameterCount || Count.constant() ||
        !One.Kernel->Variables[Index].Ty.isInteger() ||
        !Site.Arguments[Index].Ty.isInteger())
      continue;
    const Type Ty = Site.Arguments[Index].Ty;
    const Sym Present = Own.Launch.bind(parameter(Index, false));
    const llvm::StringRef Text = Sources.text(Site.Arguments[Index].Where);
    // Such a test would leave an empty launch, as of `n / 256` blocks.
    if (Text.empty() || Site.Arguments[Index].FollowsChevrons ||
        !One.Source->Values->IsStable[Index] ||
        findExample(
            Own, conjunction(equal(Own.Launch.bind(Size), 0), less(0, Present)),
            Sizes::Empty))
      continue;
    const Spelling Passed{Text.str(), Ty, Site.Arguments[Index].IsPrimary};
    if (Ty.code() == One.Kernel->Variables[Index].Ty.code() &&
        Known.provesAtLeast(Count, 1))
      return Passed.operand() + " > 0";
    // In an unsigned size, a negative count may make blocks too.
    const Atom Wrapped = atomOf(Count, Kind::Wrapped);
    if (const Atom Bare = (Wrapped ? (*Wrapped)[0] : Count).atom();
        Bare && Ty.Size <= One.Kernel->Variables[Index].Ty.Size &&
        Value.substitute({{Bare, 0}}).resolved() == 0)
      return Passed.operand() + " != 0";
  }
  std::optional<Spelling> Text = Names.spell(Size);
  return Text ? std::optional(Text->operand() + " != 0") : std::nullopt;
}

Objection Repairer::skipEmpty() {
  if (hasSideEffects())
    return Refusal{Site.sideEffect() +
                       " may have a side effect, which must not be "
                       "skipped; compute it in a variable first",
                   Site.Where};
  // Elsewhere, a new `if` could take an `else` that is not its own.
  if (Site.Statement.Room != LaunchStatement::InBlock || Site.IsInMacro ||
      Site.Statement.IsInMacroArgument || !One.Kernel)
    return Refusal{"no test can be put around the launch here", Site.Where};
  for (auto [Passed, Taken] : llvm::zip(Site.Arguments, One.Kernel->Variables))
    if (!Passed.Where || Taken.Ty.Is == Type::Record)
      changes("an empty launch will no longer compute a default argument, "
              "or copy an object");
  std::vector<std::string> Tests;
  for (Builtin Variable : {Builtin::GridDim, Builtin::BlockDim})
    for (unsigned D : Dimensions) {
      const Sym Size = geometry(Variable, D);
      if (!findExample(Own, equal(Own.Launch.bind(Size), 0), Sizes::Empty))
        continue;
      std::optional<std::string> Test = testOf(Size);
      if (!Test || !Names.hoisted().empty())
        return byHand();
      if (!llvm::is_contained(Tests, *Test))
        Tests.push_back(*Test);
    }
  if (Tests.empty())
    return byHand();
  std::vector<const Argument *> Pieces{&Site.Grid, &Site.Block, &Site.Shared,
                                       &Site.Stream};
  llvm::append_range(Pieces, llvm::make_pointer_range(Site.Arguments));
  // An empty launch still has to make the checks that its values make.
  std::vector<std::string> Checks;
  for (const Argument *Each : Pieces) {
    if (!Each->MayThrow && !Each->MaySetErrno)
      continue;
    const llvm::StringRef Text = Sources.text(Each->Where);
    const std::string Value =
        Spelling{Text.str(), Each->Ty, Each->IsPrimary}.operand();
    if (Text.empty() || Text.starts_with("{") || Each->Ty.Is == Type::Void)
      changes("an empty launch will no longer compute a value that may fail");
    else if (!llvm::StringRef(Tests.front()).starts_with(Value + " ") &&
             !llvm::is_contained(Checks, "(void)" + Value))
      Checks.push_back("(void)" + Value);
  }
  const Span Begin = Site.Statement.Where.atBegin();
  const Span Line = Sources.lineOf(Begin);
  const llvm::StringRef Before =
      Sources.text({Line.File, Line.Begin, Begin.Begin});
  const FileStyle &Style = Styles.of(Begin.File);
  auto Gap = [&](llvm::StringRef More) {
    return Before.trim().empty() ? (Style.Break + Before + More).str() : " ";
  };
  Result.Edits.push_back(
      {Begin, "if (" + llvm::join(Tests, " && ") + ")" + Gap(Style.Indent)});
  const std::string Else =
      llvm::any_of(Pieces, std::mem_fn(&Argument::MayThrow))
          ? "else /* These may throw. */"
          : "else /* These may set errno. */";
  if (!Checks.empty())
    Result.Edits.push_back(
        {Site.Statement.Where.atEnd(),
         Gap("") + Else + Gap(Style.Indent) + llvm::join(Checks, ", ") + ";"});
  for (const Token &T :
       tokenize(Sources.text(Site.Statement.Where), Begin.Begin))
    if (T.StartsLine && !T.InDirective && T.Offset > Begin.Begin &&
        Before.trim().empty() &&
        !Site.Chevrons.contains({Begin.File, T.Offset, T.Offset}))
      Result.Edits.push_back(
          {Sources.lineOf({Begin.File, T.Offset, T.Offset}).atBegin(),
           Style.Indent});
  return std::nullopt;
}

} // namespace launchfix
