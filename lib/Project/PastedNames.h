// Finds where `##` could make a name that is written nowhere.

#ifndef LAUNCHFIX_PROJECT_PASTEDNAMES_H
#define LAUNCHFIX_PROJECT_PASTEDNAMES_H

#include "Project/Repository.h"
#include <map>

namespace launchfix {

class PastedNames {
public:
  explicit PastedNames(Repository &Files) : Files(Files) {}

  /// The roots that read a macro whose own words fit Name.
  std::set<std::string> candidatesFor(llvm::StringRef Name);
  /// The uses of such macros under Root, if it has the pieces of Name.
  std::vector<Span> usesUnder(const std::string &Root, llvm::StringRef Name);

private:
  struct Macro {
    llvm::StringRef Name;
    /// The words of its body, less its parameters.
    std::vector<llvm::StringRef> Words;
    /// For each run of `a ## b ## c`, the operands that are no parameters.
    std::vector<std::vector<llvm::StringRef>> Pastes;

    bool mayMake(llvm::StringRef Pasted) const;
  };
  const std::vector<Macro> &macrosOf(const std::string &File);

  Repository &Files;
  std::optional<std::vector<std::string>> Pasting;
  std::map<std::string, std::vector<Macro>> Macros;
};

} // namespace launchfix

#endif
