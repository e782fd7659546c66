// x[threadIdx.x]  ->  x[blockIdx.x * blockDim.x + threadIdx.x]

#include "Transform/Speller.h"
#include "Transform/Steps/BuiltinUses.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

static bool reindex(KernelEdit &Change, unsigned D, bool IsOneBlock,
                    SizeForm Keep, bool MayInline) {
  Builtin Position = IsOneBlock ? Builtin::ThreadIdx : Builtin::BlockIdx;
  Builtin Size = IsOneBlock ? Builtin::BlockDim : Builtin::GridDim;
  Builtin Unused = IsOneBlock ? Builtin::BlockIdx : Builtin::ThreadIdx;
  const auto Uses = findBuiltinUses(Change, D);
  auto Count = [&](Builtin Variable) {
    return llvm::count_if(*Uses, [&](const auto &Entry) {
      return Entry.second.Of.Variable == Variable;
    });
  };
  if (!Uses || Count(Unused) > 0 || Count(Position) == 0)
    return false;

  Change.Equalities.emplace_back(
      geometry(IsOneBlock ? Builtin::GridDim : Builtin::BlockDim, D), 1);
  Change.Reindexed.insert(D);

  for (const auto &[Where, Is] : *Uses) {
    const Type Ty = Is.type();
    const bool IsPosition = Is.Of.Variable == Position;
    if (!IsPosition && Is.Of.Variable != Size)
      continue;
    if (!IsPosition && Keep == SizeForm::FollowLaunch) {
      Change.replace(Where, totalNode(D),
                     fit(Change, Where, Is, totalText(D, Ty), false));
    } else if (!IsPosition) {
      Node Old = Change.bound(D);
      Change.replace(Where, Old,
                     Spelling{Old.Text.str(), Old.Ty}.castTo(Ty).Text);
    } else if (MayInline && Count(Position) == 1 && Is.User != Op::Offset) {
      Change.HasInlineIndex = true;
      Change.replace(Where, positionNode(D),
                     fit(Change, Where, Is, positionText(D, Ty), true));
    } else {
      Change.replaceWithIndex(
          Where, D, Is.User == Op::Offset ? std::nullopt : std::optional(Ty));
    }
  }
  return true;
}

bool useGlobalIndex(KernelEdit &Change, SizeForm Keep, bool MayInline) {
  bool HasOneThreadBlocks = Change.Original.threadsPerBlock().resolved() == 1;
  bool Changed = false;
  for (unsigned D : Dimensions) {
    bool IsOneBlock = Change.Original.Grid[D].resolved() == 1;
    if (IsOneBlock ? Change.Original.Block[D].resolved() != 1 ||
                         Change.Original.isOneThread()
                   : HasOneThreadBlocks)
      Changed |= reindex(Change, D, IsOneBlock, Keep, MayInline);
  }
  return Changed;
}

} // namespace launchfix
