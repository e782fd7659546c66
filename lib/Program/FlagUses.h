// With -DKERNEL=fill, a source uses `fill` and never names it. Such a flag may
// be in any script, and not only in the build that launchfix reads. A value
// that is not written out, such as $(K), is not traced: it may be any word of
// the project's scripts.

#ifndef LAUNCHFIX_PROGRAM_FLAGUSES_H
#define LAUNCHFIX_PROGRAM_FLAGUSES_H

#include "Project/Repository.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace launchfix {

class FlagUses {
public:
  /// Files has to be the whole repository.
  FlagUses(Repository &Files, llvm::StringRef Root);

  /// The definition of a macro, or the blank in a script's launch, that may
  /// bring a kernel's name into some code; nowhere, if there is none.
  Span findKernel(llvm::StringRef Name);

  /// Whether File, or a file that it includes, uses a macro that may expand to
  /// Name, or may be compiled with an unparsed text that has it.
  bool reaches(llvm::StringRef File, llvm::StringRef Name);

  /// Where a flag or a forced header makes Word a macro in a build of File.
  Span findMacro(llvm::StringRef File, llvm::StringRef Word);

  /// Where a script gives Macro a value such as `1<<20`, which is no single
  /// operand, in a build of File.
  Span findLooseValue(llvm::StringRef File, llvm::StringRef Macro);

private:
  struct Definition {
    std::string Macro;
    Span Where;
  };

  void readAll();
  void readScript(llvm::StringRef Script);
  void readForcedHeader(llvm::StringRef Header);
  bool areOfOneProject(llvm::StringRef One, llvm::StringRef Other) const;
  bool mayBeUnited(llvm::StringRef One, llvm::StringRef Other) const;
  /// The scripts that have Word, and could pass it on.
  const std::vector<llvm::StringRef> &offering(llvm::StringRef Word);
  Span find(llvm::StringRef Name,
            llvm::function_ref<bool(llvm::StringRef Macro)> IsUsed);

  Repository &Files;
  std::string Root;
  std::vector<std::string> Scripts;
  /// Those that may compile their sources as one.
  std::vector<llvm::StringRef> Uniters;
  bool IsRead = false;
  /// The folders that have a source in or below them.
  llvm::StringSet<> Projects;
  /// For each word, the macros whose values have it.
  llvm::StringMap<std::vector<Definition>> Spellers;
  /// The macros whose values are not written out.
  std::vector<Definition> Open;
  /// What is surely a macro of the compiler's, and not a setting of a script.
  llvm::StringMap<std::vector<Span>> Macros;
  /// The definitions whose values have an operator outside parentheses.
  llvm::StringMap<std::vector<Span>> Loose;
  llvm::StringMap<std::vector<llvm::StringRef>> Offers;
};

} // namespace launchfix

#endif
