// What the linker may do with a function whose body is in sight.

#ifndef LAUNCHFIX_LOWER_LINKAGE_H
#define LAUNCHFIX_LOWER_LINKAGE_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace launchfix {

/// Whether a call of D may run another file's body.
bool mayRunOtherBody(const clang::FunctionDecl *D);

} // namespace launchfix

#endif
