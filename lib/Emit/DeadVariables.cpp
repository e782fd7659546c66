#include "Emit/DeadVariables.h"
#include "Emit/AgreedDeclarations.h"

#include "Emit/FileStyle.h"
#include "Emit/TidyRemovals.h"
#include "Project/FileKind.h"
#include "Source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include <climits>
#include <map>

namespace launchfix {
namespace {

using Declarator = PlainDeclaration::Declarator;

using FixSet = std::set<size_t>;

class Sweeper {
public:
  Sweeper(llvm::ArrayRef<const Fix *> Fixes, OuterUses Outside,
          SourceFiles &Sources)
      : Outside(Outside), Sources(Sources) {
    for (auto [Index, Each] : llvm::enumerate(Fixes))
      for (const Edit &E : Each ? Each->Edits : std::vector<Edit>()) {
        if (E.Range.Begin != E.Range.End)
          Replaced[E.Range] = Gone[E.Range] = {Index};
        std::vector<Token> Tokens = tokenize(E.Text);
        for (auto [At, T] : llvm::enumerate(Tokens)) {
          RevivedMacros[T.Text].insert(E.Range);
          if (isQualified(Tokens, At))
            continue;
          Revived[T.Text].insert(E.Range);
          Writers[withScopes(Tokens, At)].insert(Index);
        }
      }
  }

  /// Whether a fix has taken or rewritten this text, as a kernel edit may.
  bool isReplaced(const Span &Text) const {
    auto After = Replaced.upper_bound({Text.File, Text.Begin, UINT_MAX});
    return After != Replaced.begin() && std::prev(After)->first.contains(Text);
  }

  /// Finds the names of Statement that are dead. Returns whether any is new, as
  /// its text may have held the last use of another.
  bool mark(const PlainDeclaration &Statement) {
    size_t Before = Dead.size();
    for (const Declarator &Each : llvm::reverse(Statement.Declarators)) {
      if (Dead.count(&Each) || !Each.IsRemovable)
        continue;
      std::optional<FixSet> Needed = killers(Statement, Each, false);
      if (!Needed || !isSameInAllBuilds(Statement) ||
          Outside.IsInFlag(Statement.Where.File, Each.Name) ||
          (Statement.Is == PlainDeclaration::Global &&
           Outside.IsIncluded(Statement.Where.File)))
        continue;
      Dead[&Each] = *Needed;
      markGone(Statement.Declarators.size() == 1 ? Statement.Where : Each.Where,
               *Needed);
      for (const Span &Assignment : Each.Assignments)
        markGone(Assignment, *Needed);
    }
    return Dead.size() != Before;
  }

  void sweep(const PlainDeclaration &Statement) {
    llvm::ArrayRef<Declarator> All = Statement.Declarators;
    DeadStatement Whole{Statement.Where};
    for (const Declarator &Each : All) {
      auto It = Dead.find(&Each);
      if (It == Dead.end()) {
        keepQuiet(Statement, Each);
        continue;
      }
      Whole.Names.push_back(Each.Name);
      Whole.After.insert(It->second.begin(), It->second.end());
      for (const Span &Assignment : Each.Assignments)
        Statements.push_back({Assignment, {Each.Name}, It->second});
    }
    if (Whole.Names.empty())
      return;
    if (Statement.Is == PlainDeclaration::Parameter)
      Removals.push_back(
          {{{Whole.Where, "/*" + All.front().Name + "*/"}}, Whole.After});
    else if (Whole.Names.size() == All.size())
      Statements.push_back(std::move(Whole));
    else
      Removals.push_back({dropDeclarators(All), Whole.After});
  }

  std::vector<Removal> finish() {
    llvm::erase_if(Statements, [&](const DeadStatement &Each) {
      return isReplaced(Each.Where);
    });
    // Nothing is edited within a function or a branch that goes itself.
    llvm::erase_if(Removals, [&](const Removal &Each) {
      return llvm::any_of(Statements, [&](const DeadStatement &Around) {
        const Span &Range = Each.Edits.front().Range;
        return Around.Where.contains(Range) && Range.Begin < Around.Where.End;
      });
    });
    auto KillersOf = [&](const Span &Name) {
      return killers({Name, {Name.File, 0, UINT_MAX}},
                     {Sources.text(Name).str(), Name}, false);
    };
    llvm::append_range(Removals,
                       tidyRemovals(std::move(Statements), KillersOf, Sources));
    return std::move(Removals);
  }

private:
  static bool isQualified(llvm::ArrayRef<Token> Tokens, size_t At) {
    return At > 0 && !Tokens[At].StartsLine &&
           (Tokens[At - 1] == "." || Tokens[At - 1] == "->" ||
            (At > 1 && Tokens[At - 1] == "::" &&
             Tokens[At - 2] == "launchfix"));
  }

  /// `a::b::n`, for its last word.
  static std::string withScopes(llvm::ArrayRef<Token> Tokens, size_t At) {
    std::string Name = Tokens[At].Text.str();
    for (; At > 0 && Tokens[At - 1] == "::"; At -= 2) {
      Name.insert(0, "::");
      if (At < 2 || Tokens[At - 2].Is != Token::Word)
        break;
      Name.insert(0, Tokens[At - 2].Text);
    }
    return Name;
  }

  bool isSameInAllBuilds(const PlainDeclaration &Statement) {
    std::vector<Token> Tokens = tokenize(Sources.text(Statement.Where));
    return Tokens.front().InDirective ||
           llvm::none_of(Tokens, std::mem_fn(&Token::InDirective));
  }

  void markGone(const Span &Range, const FixSet &Needed) {
    auto Inner = Gone.lower_bound(Range.atBegin());
    while (Inner != Gone.end() && Range.contains(Inner->first))
      Inner = Gone.erase(Inner);
    if (Inner == Gone.begin() || !std::prev(Inner)->first.contains(Range))
      Gone[Range] = Needed;
  }

  /// Each goes with the comma before it, or after it if none before it stays.
  std::vector<Edit> dropDeclarators(llvm::ArrayRef<Declarator> All) const {
    std::vector<Edit> Edits;
    bool KeepsEarlier = false;
    for (auto [Index, Each] : llvm::enumerate(All)) {
      Span Range = Each.Where;
      if (!Dead.count(&Each)) {
        KeepsEarlier = true;
        continue;
      }
      if (KeepsEarlier)
        Range.Begin = All[Index - 1].Where.End;
      else
        Range.End = All[Index + 1].Where.Begin;
      Edits.push_back({Range, ""});
    }
    return Edits;
  }

  /// The brace that the last token of Scope closes; nowhere, if none does.
  Span openingOfBody(const Span &Scope) {
    const std::vector<Token> Tokens =
        tokenize(Sources.text(Scope), Scope.Begin);
    for (auto [At, T] : llvm::enumerate(Tokens))
      if (T == "{" && !T.InDirective &&
          closingBracket(Tokens, At) + 1 == Tokens.size())
        return {Scope.File, T.Offset, T.end()};
    return {};
  }

  /// One outside directives, which are indented in their own way.
  Span firstTokenAfter(Span Place) {
    forEachToken(Sources.text({Place.File, Place.End, UINT_MAX}),
                 Comments::Drop, [&](const Token &T) {
                   if (T.InDirective || T.ClangKind == clang::tok::eod)
                     return true;
                   Place.End += T.Offset;
                   return false;
                 });
    return Place.atEnd();
  }

  /// What has to stay draws a warning in a build that never reads it.
  void keepQuiet(const PlainDeclaration &Statement, const Declarator &Each) {
    // Neither a macro nor an alias is marked.
    if (llvm::is_contained(
            {"#", "using", "typedef"},
            tokenize(Sources.text(Statement.Where)).front().Text))
      return;
    const std::optional<FixSet> Needed = killers(Statement, Each, true);
    if (!Needed)
      return;
    if (Statement.Is == PlainDeclaration::Parameter)
      return useAtStartOfBody(Statement.Scope, Each.Name, *Needed);
    // One mark serves all the names of a statement.
    if ((Statement.Is == PlainDeclaration::Local ||
         isCudaSource(Statement.Where.File) ||
         !Outside.IsIncluded(Statement.Where.File)) &&
        Marked.insert(&Statement).second)
      Removals.push_back(
          {{{Statement.Where.atBegin(), "[[maybe_unused]] "}}, *Needed});
  }

  /// nvcc warns of a parameter that is only assigned, however it is marked,
  /// unless its address is taken.
  void useAtStartOfBody(const Span &Scope, const std::string &Name,
                        const FixSet &Needed) {
    const Span Brace = openingOfBody(Scope);
    if (!Brace)
      return;
    Span Rest = Sources.lineOf(Brace);
    Rest.Begin = Brace.End;
    const llvm::StringRef Tail = Sources.text(Rest).trim();
    const std::string Use = "(void)&" + Name + ";";
    const Span Model = firstTokenAfter(Brace);
    if (Tail.empty() || (Tail.starts_with("//") && !Tail.ends_with("\\")))
      Removals.push_back(
          {{{Rest.atEnd(),
             (Sources.lineBreak(Rest.File) +
              indentationOf(Sources.text(Sources.lineOf(Model))) + Use)
                 .str()}},
           Needed});
    else
      Removals.push_back({{{Rest.atBegin(), " " + Use}}, Needed});
  }

  struct Mention {
    unsigned Offset;
    /// How many #if are around it.
    unsigned Depth;

    /// A build may drop it.
    bool IsInAssert;
    /// Whether only a macro could be meant, as after a `.`.
    bool IsQualified;
    std::string WithScopes;
  };

  /// Each word of a file, skipped branches and macros included.
  llvm::ArrayRef<Mention> mentionsOf(llvm::StringRef File,
                                     llvm::StringRef Name) {
    auto [It, IsNew] = Words.try_emplace(File);
    if (!IsNew)
      return It->second[Name];
    std::vector<Token> Tokens = tokenize(Sources.text(File));
    auto Is = [&](size_t At, llvm::StringRef Text) {
      return At < Tokens.size() && Tokens[At] == Text;
    };
    unsigned Depth = 0;
    size_t AssertEnd = 0;
    for (auto [At, T] : llvm::enumerate(Tokens)) {
      if (T.Is != Token::Word)
        continue;
      if (T.InDirective && Tokens[At - 1].StartsLine)
        Depth += T.Text.starts_with("if") - (T == "endif");
      if (T.Text.contains_insensitive("assert") && Is(At + 1, "("))
        AssertEnd = std::max(AssertEnd, closingBracket(Tokens, At + 1));
      It->second[T.Text].push_back({T.Offset, Depth, At < AssertEnd,
                                    isQualified(Tokens, At),
                                    withScopes(Tokens, At)});
    }
    return It->second[Name];
  }

  /// The fixes that together take every use of a name, if any do; with
  /// OnlyReads, every use that is sure to read it in all builds.
  std::optional<FixSet> killers(const PlainDeclaration &Statement,
                                const Declarator &Each, bool OnlyReads) {
    const Span &Scope = Statement.Scope;
    const bool IsMacro = Sources.text(Statement.Where).starts_with("#");
    const std::set<Span> &NewUses =
        (IsMacro ? RevivedMacros : Revived)[Each.Name];
    auto NewUse = NewUses.lower_bound(Scope.atBegin());
    const bool MayBeRevived =
        NewUse != NewUses.end() && Scope.contains(*NewUse);
    if (Each.Name.empty() || (MayBeRevived && !OnlyReads))
      return std::nullopt;

    FixSet Needed;
    unsigned OwnDepth = 0;

    for (const auto &[Offset, Depth, IsInAssert, IsQualified, WithScopes] :
         mentionsOf(Scope.File, Each.Name)) {
      Span Word{Scope.File, Offset, Offset + 1};
      auto Holds = [&](const Span &Range) { return Range.contains(Word); };
      if (Holds(Each.Where))
        OwnDepth = Depth;
      if (!Holds(Scope) || (IsQualified && !IsMacro) || Holds(Each.Where) ||
          llvm::any_of(Each.Assignments, Holds))
        continue;

      auto After = Gone.upper_bound({Scope.File, Offset, UINT_MAX});
      const bool IsRead = llvm::any_of(Each.Reads, Holds);
      if (After == Gone.begin() || !Holds(std::prev(After)->first)) {
        if (!OnlyReads || (IsRead && !IsInAssert && Depth <= OwnDepth))
          return std::nullopt;
        continue;
      }
      // New text may mean a namesake, unless it repeats a read that it took.
      const FixSet &Takers = std::prev(After)->second;
      if (MayBeRevived && IsRead &&
          llvm::any_of(Writers[WithScopes],
                       [&](size_t Index) { return Takers.count(Index); }))
        return std::nullopt;
      Needed.insert(Takers.begin(), Takers.end());
    }
    return Needed.empty() ? std::nullopt : std::optional(Needed);
  }

  OuterUses Outside;
  SourceFiles &Sources;
  /// Text that goes, and the fixes by which it does.
  std::map<Span, FixSet> Gone, Replaced;
  std::map<const Declarator *, FixSet> Dead;
  std::set<const PlainDeclaration *> Marked;
  /// Where new text names a variable, and where it would expand a macro.
  llvm::StringMap<std::set<Span>> Revived, RevivedMacros;
  /// The fixes whose new text has a name, with its scopes.
  llvm::StringMap<FixSet> Writers;
  llvm::StringMap<llvm::StringMap<std::vector<Mention>>> Words;

  std::vector<DeadStatement> Statements;
  std::vector<Removal> Removals;
};

} // namespace

std::vector<Removal> removeDeadVariables(llvm::ArrayRef<const Unit *> Units,
                                         llvm::ArrayRef<const Fix *> Fixes,
                                         OuterUses Outside,
                                         SourceFiles &Sources) {
  std::vector<PlainDeclaration> All = agreedDeclarations(Units);
  Sweeper Sweep(Fixes, Outside, Sources);
  llvm::erase_if(All, [&](const PlainDeclaration &Statement) {
    return Sweep.isReplaced(Statement.Where);
  });
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const PlainDeclaration &Statement : llvm::reverse(All))
      Grew |= Sweep.mark(Statement);
  for (const PlainDeclaration &Statement : All)
    Sweep.sweep(Statement);
  return Sweep.finish();
}

} // namespace launchfix
