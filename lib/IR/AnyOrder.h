// The kids of a node may run in any order, as the operands of C++ may. Only
// control flow and blocks have one, and this marks a block that has none.

#ifndef LAUNCHFIX_IR_ANYORDER_H
#define LAUNCHFIX_IR_ANYORDER_H

#include "IR/Tree.h"

namespace launchfix {

/// The Text of such a block.
inline constexpr llvm::StringLiteral AnyOrder = "any order";

/// Makes the steps from First on, which compute operands, into one such block.
inline void freeOrder(std::vector<Node> &Steps, size_t First = 0) {
  std::vector<Node> Operands(std::make_move_iterator(Steps.begin() + First),
                             std::make_move_iterator(Steps.end()));
  Steps.resize(First);
  Steps.push_back(Node::make(Op::Block, {}, std::move(Operands), 0, AnyOrder));
}

} // namespace launchfix

#endif
