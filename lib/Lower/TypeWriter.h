// Writes the types of a launched kernel in the words of the code around the
// launch, so that one text serves each instantiation and each build.

#ifndef LAUNCHFIX_LOWER_TYPEWRITER_H
#define LAUNCHFIX_LOWER_TYPEWRITER_H

#include "Lower/Lowering.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"

namespace launchfix {

class TypeWriter {
public:
  /// Nothing, where the type has no name at the launch.
  using Text = std::optional<std::string>;

  TypeWriter(UnitLowering &Outer, const clang::FunctionDecl *Holder,
             const clang::CUDAKernelCallExpr *Launch);

  /// One of the kernel's template arguments.
  Text templateArgument(unsigned Index) const;
  /// The type of one of its parameters, as it may stand in a list of them.
  Text parameter(unsigned Index) const;

private:
  /// A type with its aliases, and its text if that is known.
  struct Spelled {
    clang::QualType Type;
    clang::TypeLoc Written = {};
    /// Whether a plain `float` in it was written so. In the type of an
    /// expression, it may be what is left of a T.
    bool IsExact = false;
  };
  /// A template around the launch.
  struct Level {
    const clang::Decl *Instance;
    const clang::TemplateParameterList *Parameters;
  };

  void bindTemplates();
  void bind(const clang::Decl *Instance,
            const clang::TemplateParameterList *Parameters,
            const clang::TemplateArgumentList &Values);
  void bindAliases(const clang::Stmt *S);
  void bindLambda(const clang::Expr *Argument);

  static Spelled inList(Spelled T);
  Spelled typeOf(const clang::Expr *Argument) const;
  std::optional<Spelled> deduce(unsigned Index, clang::QualType Pattern,
                                Spelled Given) const;

  Text ofArgument(const clang::Expr *Argument, Spelled Part) const;
  Text ofVariable(const clang::Expr *Argument, bool IsInList) const;
  bool isDependentVariable(const clang::Expr *Argument) const;
  bool isHidden(const clang::NamedDecl *Alias) const;

  Text write(Spelled T) const;
  Text ownName(const clang::Type *T) const;
  Text instance(const clang::Type *T) const;
  Text byValue(clang::QualType T) const;
  Text qualified(clang::QualType T) const;
  llvm::StringRef macroFor(clang::TypeLoc Written) const;

  UnitLowering &Outer;
  const clang::FunctionDecl *Holder, *Kernel;
  const clang::CUDAKernelCallExpr *Launch;
  const clang::ASTContext &Context;
  std::vector<Level> Levels;
  /// The names that the launch has for some types in this instance.
  std::vector<std::pair<clang::QualType, std::string>> Known;
  /// Whether the type that is being written differs between instances.
  mutable bool Varies = false;
};

} // namespace launchfix

#endif
