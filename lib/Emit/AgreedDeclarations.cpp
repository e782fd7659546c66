#include "Emit/AgreedDeclarations.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <set>

namespace launchfix {

static void forbidRemoval(PlainDeclaration &Statement) {
  for (PlainDeclaration::Declarator &Each : Statement.Declarators) {
    Each.IsRemovable = false;
    Each.Assignments.clear();
  }
}

static void merge(PlainDeclaration &Agreed, const PlainDeclaration &Other) {
  if (Agreed.Declarators.size() != Other.Declarators.size())
    return forbidRemoval(Agreed);
  for (auto [Own, Theirs] : llvm::zip(Agreed.Declarators, Other.Declarators)) {
    if (Own.Name != Theirs.Name)
      Own.Name.clear();
    Own.IsRemovable &= Theirs.IsRemovable && Own.Where == Theirs.Where;
    Own.IsReference &= Theirs.IsReference;
    llvm::erase_if(Own.Reads, [&, &Theirs = Theirs](const Span &Each) {
      return !llvm::is_contained(Theirs.Reads, Each);
    });
    llvm::erase_if(Own.Assignments, [&, &Theirs = Theirs](const Span &Each) {
      return !llvm::is_contained(Theirs.Assignments, Each);
    });
  }
}

static bool compiles(const Unit &In, const Span &Text) {
  return llvm::any_of(In.Files, [&](const SourceDigest &File) {
    return File.Path == Text.File &&
           llvm::none_of(File.Skipped, [&](const Span &Branch) {
             return Branch.contains(Text);
           });
  });
}

std::vector<PlainDeclaration>
agreedDeclarations(llvm::ArrayRef<const Unit *> Units) {
  std::map<Span, PlainDeclaration> Agreed;
  std::map<llvm::StringRef, std::set<Span>> ByMainFile;
  for (const Unit *In : Units)
    for (const PlainDeclaration &Each : In->Declarations) {
      merge(Agreed.try_emplace(Each.Where, Each).first->second, Each);
      ByMainFile[In->MainFile].insert(Each.Where);
    }
  for (const Unit *In : Units) {
    std::set<Span> Unlisted = ByMainFile[In->MainFile];
    for (const PlainDeclaration &Each : In->Declarations)
      Unlisted.erase(Each.Where);
    for (const Span &Where : Unlisted)
      if (compiles(*In, Where))
        forbidRemoval(Agreed.at(Where));
  }
  std::vector<PlainDeclaration> InOrder;
  llvm::append_range(InOrder, llvm::make_second_range(Agreed));
  return InOrder;
}

} // namespace launchfix
