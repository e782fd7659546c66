// Removes what has lost its last use to a fix: a variable such as `blocks`, a
// static function, a #define, or the name of a parameter.

#ifndef LAUNCHFIX_EMIT_DEADVARIABLES_H
#define LAUNCHFIX_EMIT_DEADVARIABLES_H

#include "Emit/Fix.h"
#include "IR/Unit.h"
#include "Source/SourceFiles.h"
#include <set>

namespace launchfix {

/// How text that no parse shows could use what a file declares.
struct OuterUses {
  /// The globals of a file that another includes have to stay.
  llvm::function_ref<bool(llvm::StringRef File)> IsIncluded;
  /// So does whatever a flag of some build spells.
  llvm::function_ref<bool(llvm::StringRef File, llvm::StringRef Name)> IsInFlag;
};

struct Removal {
  std::vector<Edit> Edits;
  /// The fixes that it needs, all of them, as indexes.
  std::set<size_t> After;
};

/// Units are the parses of the edited files, in all builds. Fixes are the ones
/// that will be applied; null for one that will not.
std::vector<Removal> removeDeadVariables(llvm::ArrayRef<const Unit *> Units,
                                         llvm::ArrayRef<const Fix *> Fixes,
                                         OuterUses Outside,
                                         SourceFiles &Sources);

} // namespace launchfix

#endif
