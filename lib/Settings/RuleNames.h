// Reads the names that users type, and helps with the ones they mistype.

#ifndef LAUNCHFIX_SETTINGS_RULENAMES_H
#define LAUNCHFIX_SETTINGS_RULENAMES_H

#include "Rules/Rule.h"
#include "llvm/Support/Error.h"

namespace launchfix {

/// "unknown KIND 'NAME'; did you mean 'NEAREST'?"
llvm::Error unknownName(llvm::StringRef Kind, llvm::StringRef Name,
                        llvm::ArrayRef<llvm::StringRef> Known);

llvm::Expected<Rule> parseRule(llvm::StringRef Name);

/// Names are separated by commas or spaces.
llvm::Error addRules(llvm::StringRef Names, RuleSet &Rules);

} // namespace launchfix

#endif
