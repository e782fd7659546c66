// x[threadIdx.x]  ->  x[blockIdx.x * blockDim.x + threadIdx.x]

#include "Transform/Speller.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

/// Visits each node below Root with its nearest ancestor that is no conversion,
/// and the type in which that one takes it.
static void forEachUse(
    const Node &Root,
    llvm::function_ref<void(const Node &, const Node &User, Type As)> Visit) {
  for (const Node &Kid : Root.Kids) {
    const Node &Used = ignoreConversions(Kid);
    Visit(Used, Root, Kid.Ty);
    forEachUse(Used, Visit);
  }
}

static bool reindex(KernelEdit &Change, unsigned D, bool IsOneBlock, Sizes Keep,
                    bool MayInline) {
  Builtin Position = IsOneBlock ? Builtin::ThreadIdx : Builtin::BlockIdx;
  Builtin Size = IsOneBlock ? Builtin::BlockDim : Builtin::GridDim;
  Builtin Unused = IsOneBlock ? Builtin::BlockIdx : Builtin::ThreadIdx;
  struct Use {
    bool IsPosition;
    Op User;
    Type As;
  };
  std::map<Span, Use> Uses;
  bool IsPossible = true, HasPosition = false;
  forEachUse(Change.Edited.Body, [&](const Node &N, const Node &User, Type As) {
    IsPossible &= !N.reads(Unused, D);
    if (!N.reads(Position, D) && !N.reads(Size, D))
      return;
    IsPossible &= N.IsWritten && Change.Edited.Where.contains(N.Where);
    HasPosition |= N.reads(Position, D);
    Uses[N.Where] = {N.reads(Position, D), User.Is, As};
  });
  if (!IsPossible || !HasPosition)
    return false;

  Change.Equalities.emplace_back(
      geometry(IsOneBlock ? Builtin::GridDim : Builtin::BlockDim, D), 1);
  Change.Reindexed.insert(D);
  bool IsUsedOnce = llvm::count_if(Uses, [](const auto &Entry) {
                      return Entry.second.IsPosition;
                    }) == 1;
  // What stands for a built-in has its type. Only a value that is stored at
  // once may be widened, since no overload or template then sees the
  // difference.
  for (const auto &[Where, Is] : Uses) {
    bool IsStored = Is.User == Op::Store && Is.As.isInteger();
    Type Ty = IsStored ? Is.As : Unsigned;
    // Sums of 32-bit integers may be regrouped, and no others.
    auto Fit = [&, &Where = Where, &Is = Is](const std::string &Text,
                                             bool IsSum) {
      bool MayRegroup = !IsSum || Is.User == Op::Store ||
                        (Is.As.isInteger() && Is.As.Size == 4);
      return MayRegroup ? Change.fit(Where, Text, IsSum) : "(" + Text + ")";
    };
    if (!Is.IsPosition && Keep == Sizes::FollowLaunch) {
      Change.replace(Where, totalNode(D), Fit(totalText(D, Ty), false));
    } else if (!Is.IsPosition) {
      Node Old = Change.bound(D);
      Change.replace(Where, Old,
                     Spelling{Old.Text.str(), Old.Ty}.castTo(Ty).Text);
    } else if (MayInline && IsUsedOnce && Is.User != Op::Offset) {
      Change.HasInlineIndex = true;
      Change.replace(Where, positionNode(D), Fit(positionText(D, Ty), true));
    } else {
      Change.replaceWithIndex(
          Where, D, Is.User == Op::Offset ? std::nullopt : std::optional(Ty));
    }
  }
  return true;
}

bool useGlobalIndex(KernelEdit &Change, Sizes Keep, bool MayInline) {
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
