#include "Emit/DeadVariables.h"
#include "Source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace launchfix {
namespace {

using Declarator = PlainDeclaration::Declarator;

class Sweeper {
public:
  Sweeper(llvm::ArrayRef<const Fix *> Fixes, SourceFiles &Sources)
      : Sources(Sources) {
    for (auto [Index, Each] : llvm::enumerate(Fixes))
      for (const Edit &E : Each ? Each->Edits : std::vector<Edit>()) {
        if (E.Range.Begin != E.Range.End)
          Gone[E.Range] = {Index};
        for (const Token &T : tokenize(E.Text))
          if (T.Is == Token::Word && !isQualified(E.Text, T.Offset))
            Revived[T.Text].insert(E.Range);
      }
  }

  /// A later variable may be all that uses an earlier one, so go backward.
  std::optional<Removal> sweep(const PlainDeclaration &Statement) {
    Removal Result;
    std::vector<bool> IsDead(Statement.Declarators.size());
    for (size_t Index = IsDead.size(); Index-- > 0;) {
      const Declarator &Each = Statement.Declarators[Index];
      std::optional<std::set<size_t>> Needed = killers(Statement, Each);
      if (!Needed)
        continue;
      IsDead[Index] = true;
      Result.After.insert(Needed->begin(), Needed->end());
      Gone[Each.Where] = *Needed;
      for (const Span &Assignment : Each.Assignments) {
        Gone[Assignment] = *Needed;
        Result.Edits.push_back({wholeStatement(Assignment), ""});
      }
    }
    if (Result.After.empty())
      return std::nullopt;
    if (llvm::all_of(IsDead, [](bool Dead) { return Dead; })) {
      Result.Edits.push_back({wholeStatement(Statement.Where), ""});
      return Result;
    }
    // Each goes with the comma before it, or after it if none before it stays.
    llvm::ArrayRef<Declarator> All = Statement.Declarators;
    bool KeepsEarlier = false;
    for (size_t Index = 0; Index < All.size(); ++Index) {
      Span Range = All[Index].Where;
      KeepsEarlier |= !IsDead[Index];
      if (!IsDead[Index])
        continue;
      if (KeepsEarlier)
        Range.Begin = All[Index - 1].Where.End;
      else
        Range.End = All[Index + 1].Where.Begin;
      Result.Edits.push_back({Range, ""});
    }
    return Result;
  }

private:
  static bool isQualified(llvm::StringRef Text, size_t Offset) {
    llvm::StringRef Before = Text.take_front(Offset);
    return Before.ends_with(".") || Before.ends_with("->") ||
           Before.ends_with("launchfix::");
  }

  /// The offsets of each word of a file, skipped branches and macros included.
  const std::vector<unsigned> &mentionsOf(llvm::StringRef File,
                                          llvm::StringRef Name) {
    auto [It, IsNew] = Words.try_emplace(File);
    if (IsNew)
      for (const Token &T : tokenize(Sources.text(File)))
        if (T.Is == Token::Word && !isQualified(Sources.text(File), T.Offset))
          It->second[T.Text].push_back(T.Offset);
    return It->second[Name];
  }

  /// The fixes that together take every use of a variable, if any do.
  std::optional<std::set<size_t>> killers(const PlainDeclaration &Statement,
                                          const Declarator &Each) {
    const Span &Scope = Statement.Scope;
    const std::set<Span> &NewUses = Revived[Each.Name];
    auto NewUse = NewUses.lower_bound(Scope.atBegin());
    if (Each.Name.empty() ||
        (NewUse != NewUses.end() && Scope.contains(*NewUse)))
      return std::nullopt;
    for (const Token &T :
         tokenize(Sources.text(Statement.Where), 0, Comments::Keep))
      if (T.Is == Token::Comment || T.InDirective)
        return std::nullopt;

    std::set<size_t> Needed;
    const std::vector<unsigned> &Offsets = mentionsOf(Scope.File, Each.Name);
    for (auto It = llvm::lower_bound(Offsets, Scope.Begin);
         It != Offsets.end() && *It < Scope.End; ++It) {
      Span Mention{Scope.File, *It, *It + 1};
      auto Holds = [&](const Span &Range) { return Range.contains(Mention); };
      if (Holds(Each.Where) || llvm::any_of(Each.Assignments, Holds))
        continue;
      auto After = Gone.upper_bound({Scope.File, *It, UINT_MAX});
      if (After == Gone.begin() || !Holds(std::prev(After)->first))
        return std::nullopt;
      Needed.insert(std::prev(After)->second.begin(),
                    std::prev(After)->second.end());
    }
    return Needed.empty() ? std::nullopt : std::optional(Needed);
  }

  /// With its semicolon, and with its line if nothing else is on that.
  Span wholeStatement(Span Range) {
    llvm::StringRef Text = Sources.text(Range.File);
    Range.End = Text.find(';', Range.End) + 1;
    Range.End = std::min(Text.find_first_not_of(" \t", Range.End), Text.size());
    unsigned LineBegin = Sources.lineOf(Range).Begin;
    if (Range.End == Sources.lineOf(Range.atEnd()).End &&
        Text.slice(LineBegin, Range.Begin).trim().empty())
      Range = {
          Range.File, LineBegin,
          unsigned(std::min(Text.find('\n', Range.End), Text.size() - 1) + 1)};
    return Range;
  }

  SourceFiles &Sources;
  /// Text that goes, and the fixes by which it does.
  std::map<Span, std::set<size_t>> Gone;
  /// Where new text names a variable.
  llvm::StringMap<std::set<Span>> Revived;
  llvm::StringMap<llvm::StringMap<std::vector<unsigned>>> Words;
};

} // namespace

std::vector<Removal>
removeDeadVariables(llvm::ArrayRef<const PlainDeclaration *> Declarations,
                    llvm::ArrayRef<const Fix *> Fixes, SourceFiles &Sources) {
  // One text may come from several instantiations, which have to agree.
  std::map<Span, const PlainDeclaration *> InOrder;
  for (const PlainDeclaration *Each : Declarations) {
    auto [It, IsNew] = InOrder.try_emplace(Each->Where, Each);
    auto IsAlike = [](const Declarator &A, const Declarator &B) {
      return A.Name == B.Name && A.Assignments == B.Assignments;
    };
    if (It->second &&
        !llvm::equal(Each->Declarators, It->second->Declarators, IsAlike))
      It->second = nullptr;
  }
  Sweeper Sweep(Fixes, Sources);
  std::vector<Removal> Removals;
  for (auto [Where, Statement] : llvm::reverse(InOrder))
    if (std::optional<Removal> Done =
            Statement ? Sweep.sweep(*Statement) : std::nullopt)
      Removals.push_back(std::move(*Done));
  return Removals;
}

} // namespace launchfix
