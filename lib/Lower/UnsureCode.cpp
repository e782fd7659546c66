// Host code that may not run, or not in the order in which it is written. What
// it computes and assigns is only likely.

#include "Lower/LocalWrites.h"
#include "Lower/Lowering.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace launchfix {

Node FunctionLowering::withUnsureWrites(Node Code, bool IsValueUnsure) {
  if (isDeviceCode())
    return Code;
  llvm::SetVector<int64_t> Unsure;
  forEachWrite(Code, {}, [&](size_t Index, const Span &) {
    // No proof trusts a variable that escapes.
    if (Result.Variables[Index].IsWritten && !Result.Variables[Index].Escapes)
      Unsure.insert(Index);
  });
  if (Unsure.empty() && !IsValueUnsure)
    return Code;
  std::vector<Node> Steps;
  std::optional<Node> Value;
  if (Code.Ty.Is == Type::Void) {
    Steps.push_back(std::move(Code));
  } else {
    Value = keep(Steps, std::move(Code));
    if (IsValueUnsure)
      Unsure.insert((*Value)[0].Number);
  }
  for (int64_t Index : Unsure)
    Steps.push_back(Node::make(Op::Doubt, {}, {}, Index));
  Steps.push_back(Value ? std::move(*Value) : Node::make(Op::Block, {}));
  return Node::block(std::move(Steps));
}

void FunctionLowering::runBounds(llvm::ArrayRef<const Expr *> Bounds,
                                 std::vector<Node> &Steps) {
  for (const Expr *Bound : Bounds)
    if (freedomOf(Bound, Context).hasSideEffects())
      Steps.push_back(withUnsureWrites(
          unknown("the length of this array", {}, {expression(Bound)})));
}

} // namespace launchfix
