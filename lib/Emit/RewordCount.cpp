// each(k, w * h)        ->  each(k, pixels), where the grid was made from that
// each(k, rows * 100)   ->  const int n = rows * 100;  each(k, n)

#include "Emit/RewordCount.h"
#include "Emit/ChooseName.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

namespace {

using Rewording = HelperCall::Rewording;

class Reworder {
public:
  Reworder(const CopiedCount &Count, const Resizing &Found,
           SourceFiles &Sources)
      : Count(Count), Launch(Found.Launch), Site(Launch.site()),
        Values(*Launch.Source->Values), Sources(Sources) {}

  /// The shortest part of the old grid that has the value of the count.
  std::optional<Rewording> byPartOfGrid() const {
    const Sym Wanted = Launch.bind(Count.Value).resolved();
    // A variable may equal a constant by chance.
    if (Wanted.current().constant() || !Values.ChevronsAreStable ||
        llvm::is_contained(Values.IsStable, false))
      return std::nullopt;
    llvm::StringRef Best = Count.Text.Text;
    for (auto [Part, Value] : llvm::zip(Site.Counts, Values.Counts))
      if (llvm::StringRef Text = Sources.text(Part.Where);
          Value.resolved() == Wanted && !isWord(Best) &&
          (isWord(Text) || Text.size() + MinGain <= Best.size()) &&
          mayStandIn(Part))
        Best = Text;
    return Best == Count.Text.Text ? std::nullopt
                                   : std::optional(saying(Best.str()));
  }

  /// A variable for an added bound, which the launch would otherwise compute
  /// both for the helper and for the kernel.
  std::optional<Rewording> byBound(llvm::ArrayRef<AddedParameter> Added,
                                   llvm::ArrayRef<Spelling> Bounds,
                                   bool Strides) const {
    for (auto [Index, Parameter, Value] : llvm::enumerate(Added, Bounds))
      if (!Value.IsPrimary && isCount(Value)) {
        // Only a stride loop needs a count in no wider a type than it had.
        const bool NeedsCast = Strides || Value.Text != Count.Text.Text ||
                               !Parameter.Ty.holds(Value.Ty);
        return naming(
            {Site.Arguments.size() + Index, Parameter.TypeName, Parameter.Name},
            NeedsCast ? Parameter.Ty : Count.Text.Ty);
      }
    return std::nullopt;
  }

  /// The same for a long argument, also where the old grid repeats it.
  std::vector<Rewording> byArgument() const {
    for (auto [Index, Passed] : llvm::enumerate(Site.Arguments)) {
      const llvm::StringRef Text = Sources.text(Passed.Where);
      const std::string &Name = Launch.Kernel->Variables[Index].Name;
      if (Text.size() < Long || Passed.IsPrimary || !Passed.Ty.isInteger() ||
          Passed.HasSideEffects || !Values.IsStable[Index] || Name.empty() ||
          !isCount({Text.str(), Passed.Ty, false}))
        continue;
      std::vector<Rewording> All{naming({Index, "auto", Name}, Passed.Ty)};
      if (std::optional<std::string> Grid = gridWith(All[0].Needs->Name, Index))
        All.push_back(
            {Sources.text(Site.Grid.Where).str(), *Grid, All[0].Needs});
      return All;
    }
    return {};
  }

  /// A reference to a struct with a long name, whose fields make the count.
  std::optional<Rewording> byStruct() const {
    for (auto [Index, Passed] : llvm::enumerate(Site.Arguments)) {
      const llvm::StringRef Text = Sources.text(Passed.Where);
      const std::string &Wanted = Launch.Kernel->Variables[Index].Name;
      llvm::SmallVector<llvm::StringRef> Between;
      llvm::StringRef(Count.Text.Text).split(Between, Text.str() + ".");
      // A temporary would be copied where it was moved, or be gone.
      if (Text.size() < Long || Between.size() < 2 ||
          Passed.Ty.Is != Type::Record || Passed.MakesObject ||
          Passed.HasSideEffects || !Values.IsStable[Index] || Wanted.empty())
        continue;
      const std::string Name = chooseName(*Launch.Source, Wanted, Sources);
      Rewording Result = saying(llvm::join(Between, Name + "."));
      Result.Needs = {Index, "auto &", Name};
      return Result;
    }
    return std::nullopt;
  }

private:
  /// An argument of this many characters is not repeated.
  static constexpr size_t Long = 28;
  /// Fewer characters than this are a matter of spacing.
  static constexpr size_t MinGain = 5;

  static bool isWord(llvm::StringRef Text) {
    return tokenize(Text).size() == 1;
  }

  bool isCount(const Spelling &Value) const {
    return Value.as(Count.Text.Ty).Text == Count.Text.Text;
  }

  Rewording saying(const std::string &Text) const {
    return {Count.Before + Count.Text.Text + Count.After,
            Count.Before + Text + Count.After};
  }

  Rewording naming(HelperCall::Hoisted Variable, Type Ty) const {
    Variable.Name = chooseName(*Launch.Source, Variable.Name, Sources);
    Rewording Result =
        saying(Spelling{Variable.Name, Ty}.as(Count.Text.Ty).Text);
    Result.Needs = std::move(Variable);
    return Result;
  }

  /// Whether a part with the right value means the same at the launch, and is
  /// not named for the old shape.
  bool mayStandIn(const Argument &Part) const {
    const std::vector<Variable> &Locals = Values.Stack.back()->Variables;
    const llvm::StringRef Text = Sources.text(Part.Where);
    bool IsAsItWas = true;
    for (const Token &T : tokenize(Text)) {
      if (T.Is != Token::Word)
        continue;
      const auto Named = llvm::make_filter_range(
          Locals, [&](const Variable &Each) { return T == Each.Name; });
      const size_t Namesakes = std::distance(Named.begin(), Named.end());
      if (Namesakes > 1 ||
          llvm::any_of(std::array{"block", "grid", "thread"},
                       [&](const char *Word) {
                         return T.Text.contains_insensitive(Word);
                       }))
        return false;
      IsAsItWas &= Namesakes == 1 && Named.begin()->IsFixed;
    }
    // What was computed from other values could now overflow, or trap.
    if (!IsAsItWas && !isWord(Text) && !Site.Grid.Where.contains(Part.Where))
      return false;
    // An int will do for a wider count, as the old code computed it in one.
    const Type Ty = Count.Text.Ty;
    return Part.Ty.code() == Ty.code() ||
           (Part.Ty.code() == Type::integer(4, true).code() &&
            Ty.holds(Part.Ty));
  }

  /// The old grid with Name in place of a part that equals an argument.
  std::optional<std::string> gridWith(const std::string &Name,
                                      size_t Index) const {
    const Span &Grid = Site.Grid.Where;
    const std::vector<Token> Tokens = tokenize(Sources.text(Grid));
    // A macro may use its argument again, without parentheses.
    for (auto [T, Next] : llvm::zip(Tokens, llvm::drop_begin(Tokens)))
      if (Next == "(" && llvm::binary_search(Launch.Source->In->Macros, T.Text))
        return std::nullopt;
    const Argument &Passed = Site.Arguments[Index];
    for (const Argument &Part : Site.Counts)
      if (Values.ChevronsAreStable && Grid.contains(Part.Where) &&
          Part.Ty.code() == Passed.Ty.code() &&
          Sources.text(Part.Where) == Sources.text(Passed.Where))
        return applyEdits(Sources.text(Grid), Grid.Begin, {{Part.Where, Name}});
    return std::nullopt;
  }

  const CopiedCount &Count;
  const Instance &Launch;
  const LaunchSite &Site;
  const LaunchValues &Values;
  SourceFiles &Sources;
};

} // namespace

std::vector<HelperCall::Rewording> rewordCount(const CopiedCount &Count,
                                               const Resizing &Found,
                                               llvm::ArrayRef<Spelling> Bounds,
                                               SourceFiles &Sources) {
  if (Found.Launch.site().IsInMacro || tokenize(Count.Text.Text).size() == 1)
    return {};
  const Reworder Find(Count, Found, Sources);
  if (std::optional<Rewording> Named =
          Find.byBound(Found.addedParameters(), Bounds, Found.Shape.strides()))
    return {*Named};
  if (std::vector<Rewording> Named = Find.byArgument(); !Named.empty())
    return Named;
  if (std::optional<Rewording> Part = Find.byPartOfGrid())
    return {*Part};
  if (std::optional<Rewording> Fields = Find.byStruct())
    return {*Fields};
  return {};
}

} // namespace launchfix
