// Reads the statements of a kernel that is being edited, and removes them.

#ifndef LAUNCHFIX_TRANSFORM_STEPS_STATEMENTS_H
#define LAUNCHFIX_TRANSFORM_STEPS_STATEMENTS_H

#include "Source/Tokens.h"
#include "Transform/KernelEdit.h"

namespace launchfix {

/// The tokens of the kernel from the one at Offset on.
std::vector<Token> tokensFrom(const KernelEdit &Change, unsigned Offset);
/// Where a tree names a variable.
std::set<Span> mentionsOf(const Node &Root, unsigned Variable);
/// Whether Root computes, reads and assigns to variables, and does no more.
/// Those that it assigns to are added to Assigned.
bool onlyComputes(const Function &Kernel, const Node &Root,
                  std::set<unsigned> &Assigned);
bool onlyReturns(const Node &N);
/// Whether Statement does nothing but declare variables.
bool isDeclaration(const Node &Statement);
/// Whether N is a block in braces.
bool isCompound(const KernelEdit &Change, const Node &N);
/// Where a statement ends, with the semicolon that Clang leaves out of some.
unsigned endOf(const KernelEdit &Change, const Span &Statement);
/// The statements of a loop's body, which need not have braces.
llvm::ArrayRef<Node> statementsOf(const KernelEdit &Change, const Node &Loop);
/// The condition of an `if` with no `else`, where testing it has no effect.
std::optional<Sym> plainTest(const KernelEdit &Change, const Node &Guard);
/// Text with its line, if no other code is there.
Span withItsLine(SourceFiles &Sources, Span Text);
/// Takes a statement of a block out of the tree and the text.
void removeStatement(KernelEdit &Change, Span Statement);

} // namespace launchfix

#endif
