// Clang drops a declaration or a base class that does not parse. A name that it
// would have hidden then finds an outer declaration, with no error.

#ifndef LAUNCHFIX_LOWER_LOSTDECLARATIONS_H
#define LAUNCHFIX_LOWER_LOSTDECLARATIONS_H

#include "Lower/Lowering.h"

namespace launchfix {

/// Whether a statement that is lost in Holder, or in a class around it, may
/// declare the name of Use, or a lost base class have it.
bool mayMeanLostName(UnitLowering &Outer, const clang::DeclRefExpr *Use,
                     const clang::FunctionDecl *Holder);

/// The same for the function that E calls, or the shape or the local constant
/// that it reads.
bool mayYieldLostValue(UnitLowering &Outer, const clang::Expr *E,
                       const clang::FunctionDecl *Holder);

/// Whether a global Name needs a leading `::` to be sure of its meaning at Use.
bool mayBeHidden(UnitLowering &Outer, llvm::StringRef Name,
                 const clang::Expr *Use, const clang::FunctionDecl *Holder);

/// Whether a library's header, which another build includes before Use, could
/// make a macro of Name without any effect on the rest of the file. Declared is
/// invalid where it is not known.
bool mayBecomeMacro(UnitLowering &Outer, llvm::StringRef Name,
                    clang::SourceLocation Declared, const clang::Expr *Use);

} // namespace launchfix

#endif
