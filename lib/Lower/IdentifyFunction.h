// Tells the declarations of CUDA and of the C and C++ libraries from their
// namesakes. A function has a Role only if its header, its scope and its
// signature are all those of a known one.

#ifndef LAUNCHFIX_LOWER_IDENTIFYFUNCTION_H
#define LAUNCHFIX_LOWER_IDENTIFYFUNCTION_H

#include "IR/KnownFunctions.h"
#include <optional>

namespace clang {
class CallExpr;
class Decl;
class Expr;
class FunctionDecl;
class NamedDecl;
class QualType;
class Stmt;
} // namespace clang

namespace launchfix {

/// Empty for null, and for an operator or the like.
llvm::StringRef nameOf(const clang::NamedDecl *D);
llvm::StringRef topNamespaceOf(const clang::Decl *D);

/// Whether D comes from the toolkit, the compiler, the C or C++ library or our
/// stand-ins for them, and not from the user or from some other library.
bool isStandard(const clang::Decl *D);
/// Whether D is standard, and somewhere inside that top-level namespace.
bool isStandardIn(const clang::Decl *D, llvm::StringRef Namespace);
/// The name of T, or of what T refers to, if that is a standard class.
llvm::StringRef standardClassName(clang::QualType T);
bool isDim3(clang::QualType T);
/// Whether T is a number or a struct of the library's, and holds no code of the
/// user's.
bool isPlain(clang::QualType T);
/// Whether D is global, or in a namespace that repeats that one, as std does.
bool isInLibraryScope(const clang::FunctionDecl *D);

Role identify(const clang::FunctionDecl *Callee);
/// Also knows the functions whose effects depend on an argument.
Role identify(const clang::CallExpr *Call);

/// Whether T is a std::array of them.
bool isArrayOfIntegers(clang::QualType T);

/// Whether it is the subscript of a std::array, which only forms an address.
bool takesArrayElement(const clang::FunctionDecl *Callee);

/// `v.data()`, `v.data() + i` or `&v[i]` of a Thrust vector, made a plain
/// pointer by raw_pointer_cast or `get`.
struct RawPointer {
  /// Or a pointer to it.
  const clang::Expr *Vector;
  /// May be null.
  const clang::Expr *Index;
};
std::optional<RawPointer> asRawPointer(const clang::Stmt *S);

} // namespace launchfix

#endif
