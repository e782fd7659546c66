// j = threadIdx.x  ->  j = blockIdx.y * blockDim.x + threadIdx.x
// j += blockDim.x  ->  j += blockDim.x * gridDim.y

#include "Transform/Steps/BuiltinUses.h"
#include "Transform/Steps/LoopCounter.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

bool useSecondAxis(KernelEdit &Change) {
  const Instance &Launch = Change.Original;
  const Atom Thread = geometry(Builtin::ThreadIdx, 0);
  const Atom Length = geometry(Builtin::BlockDim, 0);
  const std::string Stride = "blockDim.x * gridDim.y";
  auto StridesOverBlock = [&](const LoopVariable &V) {
    return V.Start.mentions(Thread) &&
           !V.Start.mentions(geometry(Builtin::BlockIdx, 0)) &&
           Launch.provesEqual(V.step(), Length);
  };
  const auto Uses = findBuiltinUses(Change, 0);
  if (!Uses || Launch.Grid[1].resolved() != 1 ||
      Launch.Device->reads({Builtin::BlockIdx, Builtin::GridDim}, 1) ||
      llvm::none_of(Launch.Device->Loops, [&](const Loop &L) {
        return llvm::any_of(L.Variables, StridesOverBlock);
      }))
    return false;

  Change.Equalities.emplace_back(geometry(Builtin::GridDim, 1), 1);
  auto Scaled = [](Builtin Variable) {
    return Node::binary(Op::Multiply, Node::geometry(Variable, 1),
                        Node::geometry(Builtin::BlockDim, 0));
  };
  for (const auto &[Where, Use] : *Uses)
    if (Use.Of.Variable == Builtin::ThreadIdx)
      Change.replace(Where,
                     Node::binary(Op::Add, Scaled(Builtin::BlockIdx),
                                  Node::geometry(Builtin::ThreadIdx, 0)),
                     fit(Change, Where, Use,
                         "blockIdx.y * blockDim.x + threadIdx.x", true));
    else if (Use.Of.Variable == Builtin::BlockDim)
      Change.replace(Where, Scaled(Builtin::GridDim),
                     fit(Change, Where, Use, Stride, false));

  // A step may also be a number that is the size of the block.
  for (const Loop &L : Launch.Device->Loops)
    for (const LoopVariable &V : L.Variables)
      if (V.Variable && V.Ty.isInteger() && isUniform(V.step().resolved()) &&
          StridesOverBlock(V)) {
        const Expression Own = variableOf(Change.Edited, *V.Variable);
        Node Sum = Node::binary(Op::Add, Own.Tree,
                                Node::convert(Scaled(Builtin::GridDim), V.Ty));
        if (replaceStep(Change, L, *V.Variable,
                        {Node::store(Node::local(*V.Variable), std::move(Sum)),
                         {Own.Text.Text + " += " + Stride, V.Ty, false}}))
          Change.Equalities.emplace_back(V.step().resolved(), Length);
      }
  return true;
}

} // namespace launchfix
