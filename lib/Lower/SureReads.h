// The uses that keep a compiler from warning of a name. A word with the same
// spelling is not enough: it may be a namesake, the target of an assignment, an
// operand of sizeof, or an argument that a macro drops.

#ifndef LAUNCHFIX_LOWER_SUREREADS_H
#define LAUNCHFIX_LOWER_SUREREADS_H

#include "Lower/Gaps.h"

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace launchfix {

class SureReads {
public:
  SureReads(const clang::ASTContext &Context, Spans &Places,
            const Gaps &Unseen);

  /// The words that read D, or call it, whatever a macro is defined as.
  std::vector<Span> of(const clang::Decl *D) const;

private:
  Spans &Places;
  const Gaps &Unseen;
  /// By the place of the declaration, which a template's instances share.
  llvm::DenseMap<clang::SourceLocation, std::vector<clang::SourceLocation>>
      Reads;
};

} // namespace launchfix

#endif
