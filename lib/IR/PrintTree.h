// A function as text that looks like C, for --dump=tree.

#ifndef LAUNCHFIX_IR_PRINTTREE_H
#define LAUNCHFIX_IR_PRINTTREE_H

#include "IR/Unit.h"
#include "llvm/Support/raw_ostream.h"

namespace launchfix {

/// "i32", "u64", "f32", "ptr" and so on.
std::string nameOf(Type Ty);

void printTree(const Function &Code, llvm::raw_ostream &Out);

} // namespace launchfix

#endif
