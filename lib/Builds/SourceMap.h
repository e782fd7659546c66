// All of the user's files that some units could read in any build, and where
// each name is defined in them.

#ifndef LAUNCHFIX_BUILDS_SOURCEMAP_H
#define LAUNCHFIX_BUILDS_SOURCEMAP_H

#include "Builds/FileMap.h"
#include "IR/Unit.h"
#include "Project/Repository.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace launchfix {

/// Each file is mapped once.
using FileMaps = llvm::StringMap<FileMap>;

/// A `pack`, `push_macro` or `pop_macro` that may reach a `_Pragma`.
struct PragmaWord {
  llvm::StringRef Name;
  /// What is pushed or popped; empty if that is not written there.
  llvm::StringRef Macro;
  Span Where;
};

class SourceMap {
public:
  SourceMap(llvm::ArrayRef<const Unit *> Units, FileMaps &Known,
            Repository &Project, SourceFiles &Sources);

  /// Null for a library's file.
  const FileMap *file(llvm::StringRef Path) const { return Files.lookup(Path); }
  /// Each `#define`, `#undef`, `push_macro` and `pop_macro` of Name.
  llvm::ArrayRef<const Directive *> macrosNamed(llvm::StringRef Name) const;
  llvm::ArrayRef<const TopLevel *> declarationsOf(llvm::StringRef Name) const;

  std::vector<const Unit *> Units;
  llvm::MapVector<llvm::StringRef, const FileMap *> Files;
  /// Each `#include`, with each file of the user's that it leads to in a unit.
  llvm::SetVector<std::pair<const Directive *, const FileMap *>> Included;
  llvm::StringMap<std::vector<const Directive *>> Macros;
  llvm::StringMap<std::vector<const TopLevel *>> Declared;
  /// The names that may mean something else on the device.
  llvm::StringSet<> DeviceNames;
  /// The declarations of some builds that no word may lead to.
  std::vector<const TopLevel *> HiddenOptions;
  std::vector<PragmaWord> PragmaWords;
  /// Each `#include` of a library's header that some build leaves out.
  std::vector<const Directive *> OptionalLibraries;

private:
  void addNames(const TopLevel &Declaration);
  void findPragmaWords();
};

} // namespace launchfix

#endif
