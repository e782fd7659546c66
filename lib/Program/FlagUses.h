// With -DKERNEL=fill, a source uses `fill` and never names it. Such a flag may
// be in any script, and not only in the build that launchfix reads.

#ifndef LAUNCHFIX_PROGRAM_FLAGUSES_H
#define LAUNCHFIX_PROGRAM_FLAGUSES_H

#include "Project/Repository.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace launchfix {

class FlagUses {
public:
  /// Reads the scripts among Paths, and each CMakeLists.txt above one of them.
  FlagUses(Repository &Files, llvm::ArrayRef<std::string> Paths,
           llvm::StringRef Root);

  /// The definition of a macro that passes IsUsed and may expand to Name;
  /// nowhere, if there is none.
  Span find(llvm::StringRef Name,
            llvm::function_ref<bool(llvm::StringRef Macro)> IsUsed) const;

  /// Whether File, or a file that it includes, uses such a macro.
  bool reaches(llvm::StringRef File, llvm::StringRef Name) const;

private:
  struct Definition {
    std::string Macro;
    Span Where;
  };

  void readScript(llvm::StringRef Script);
  void readForcedHeaders(llvm::StringRef Name);

  Repository &Files;
  /// For each word, the macros whose values may have it.
  llvm::StringMap<std::vector<Definition>> Spellers;
};

} // namespace launchfix

#endif
