// One pass over the user's code in a translation unit, for what lowering needs
// to know before it starts.

#ifndef LAUNCHFIX_LOWER_SURVEY_H
#define LAUNCHFIX_LOWER_SURVEY_H

#include "Lower/Spans.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class ASTContext;
class CUDAKernelCallExpr;
class Decl;
class DeclRefExpr;
class FunctionDecl;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace launchfix {

struct Survey {
  /// Every function with a body, instantiations and lambdas included.
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  /// Those that hold a launch, and those that come to one within a few calls.
  llvm::SetVector<const clang::FunctionDecl *> Launchers, Callers;
  /// How often each function is named, in a call or otherwise.
  llvm::DenseMap<const clang::Decl *, unsigned> Uses;
  /// Every launch and the function that holds it, in templates too.
  std::vector<
      std::pair<const clang::CUDAKernelCallExpr *, const clang::FunctionDecl *>>
      Launches;
  /// The launches for which Clang picked no kernel, with a guess at it.
  llvm::DenseMap<const clang::CUDAKernelCallExpr *, const clang::FunctionDecl *>
      Sketches;

  /// Variables that may change once they are initialized, and those of them
  /// that may do so through a pointer, a reference or a closure.
  llvm::DenseSet<const clang::ValueDecl *> Written, Escaping;
  /// An object, and another name for it.
  std::vector<std::pair<const clang::ValueDecl *, const clang::ValueDecl *>>
      Aliases;
  /// Variables that the body of a macro refers to by name.
  llvm::DenseSet<const clang::ValueDecl *> NamedInMacros;
  /// The names that something other than a global declares.
  llvm::StringSet<> InnerNames;
  /// Whether a name could also mean something in a library's namespace, of
  /// which this parse may see only a part.
  bool SeesUnknownNames = false;
  /// Whether there is a `using namespace std`.
  bool OpensStd = false;
  /// The uses of kernels other than in a launch.
  std::vector<const clang::DeclRefExpr *> KernelAddresses;
  std::vector<const clang::VarDecl *> Globals;
  /// The text of each top-level declaration.
  std::vector<Span> TopLevel;

  bool comesToLaunch(const clang::FunctionDecl *D) const;
  /// Lets each object escape that is written under another name.
  void spreadWrites();
};

Survey survey(clang::ASTContext &Context, Spans &Places);

} // namespace launchfix

#endif
