// How a kernel deals its items to the threads of a launch.
//
// A mapping is only a proposal. Proof.h verifies it.

#ifndef LAUNCHFIX_LEGALITY_MAPPING_H
#define LAUNCHFIX_LEGALITY_MAPPING_H

#include "Legality/Instance.h"

namespace launchfix {

/// A larger step could wrap an index in a launch of ordinary size.
constexpr int64_t MaxStep = 1 << 16;

/// The values First, First + Step, ... below End, in the kernel's terms.
struct Range {
  Sym First, End, Step = 1;
  /// AsUnsigned and As64Bits, for the test against End.
  int64_t Comparison = 0;
  /// What the index is divided by for that test. Each has to be positive.
  std::vector<Sym> Divisors;

  bool isPlain() const { return First.resolved() == 0 && Step.resolved() == 1; }
  Sym at(Sym Index) const { return First + Step * Index; }
  Sym count() const { return divide(End - First + Step - 1, Step.resolved()); }
  bool operator==(const Range &Other) const;
};

/// One direction in which the items are numbered.
struct ItemAxis {
  /// What an item is dealt to.
  enum Level {
    /// A thread anywhere in the grid, so that the block may change.
    Global,
    /// A whole block, which stays as it is. Only the grid may change.
    Block,
    /// One of a number of blocks that has to stay.
    Batch,
    /// A thread that stays in its place, in a block that does too.
    Fixed,
  };
  Level On = Global;
  /// Of the launch: x, y or z.
  unsigned Dimension = 0;
  /// The number of a thread's first item, in the built-in variables.
  Sym Position;
  /// How many such numbers a launch has.
  Sym Total;
  /// Whether a loop goes on from there, in steps of Total.
  bool IsLoop = false;
  /// None where every thread works, however many there are.
  std::optional<Range> Items;

  /// Whether the launch has a thread for each of Items.
  bool IsCovered = false;
  /// The narrowest counter of its stride loops.
  Type Counter;
  /// Its guard or loop.
  Span Where;

  /// One item for each thread of the grid, with no bound.
  static ItemAxis global(unsigned Dimension) {
    return {Global, Dimension, threadPosition(Dimension),
            threadTotal(Dimension)};
  }
  /// One item for each block.
  static ItemAxis ofBlocks(Level On, unsigned Dimension) {
    return {On, Dimension, geometry(Builtin::BlockIdx, Dimension),
            geometry(Builtin::GridDim, Dimension)};
  }
  /// This axis, with its blocks kept as they are.
  ItemAxis asBatch() const;

  bool strides() const { return IsLoop; }
  bool isGuarded() const { return Items && !strides(); }
  bool isResized() const { return On == Global || On == Block; }
};

struct StrideLoop {
  unsigned Dimension;
  Atom Counter;
  Range Items;
  /// Where the first thread starts, if the counter cannot be negative.
  std::optional<Sym> UnsignedStart;
  /// Whether all threads count alike, as with `base = 0`, and each adds its own
  /// position. Mapping::normal then has Counter stand for that sum.
  bool IsInRounds = false;
  /// What its test adds to the counter, as in `i + 1 < n`.
  Sym Offset;
};

class Mapping {
public:
  /// With no axis: all of the work is one thread's.
  Mapping() : Mapping(/*KeepsBlock=*/false) {}
  explicit Mapping(bool KeepsBlock);
  /// Each thread is an item, and keeps its warp. Only the ends of the blocks
  /// along one axis move.
  static Mapping ofWarps(unsigned Dimension);

  /// In the order of their dimensions. One with no axis has one thread, now and
  /// after a fix.
  llvm::ArrayRef<ItemAxis> axes() const { return Axes; }
  /// Null if there is none.
  const ItemAxis *along(unsigned Dimension) const;
  /// Replaces the axis of the same dimension.
  void set(const ItemAxis &Axis);
  void remove(unsigned Dimension);

  /// Whether the items go to whole blocks. What a thread does may then depend
  /// on threadIdx and blockDim in any way.
  bool keepsBlock() const { return KeepsBlock; }
  bool regroups() const { return Regrouped.has_value(); }
  /// The number of dimensions that the position along x runs through.
  unsigned flattened() const;

  /// Whether that is so of an axis that is resized.
  bool strides() const;
  bool hasGuard() const;
  bool isResized() const;
  bool stridesAlongXAlone() const {
    return Axes.size() == 1 && Axes[0].Dimension == 0 && Axes[0].strides();
  }

  /// Value in terms of the items' numbers. A built-in variable that is left is
  /// a use of the shape itself.
  Sym normal(Sym Value) const;

  std::map<LoopId, StrideLoop> Loops;
  /// blockDim.x, where the block is kept and that is a constant.
  std::optional<int64_t> KeptRow;

private:
  Sym inWarps(Sym Value) const;

  bool KeepsBlock;
  std::optional<unsigned> Regrouped;
  std::vector<ItemAxis> Axes;
  std::map<Atom, Sym> ToIndex;
};

/// What the recognisers make of a launch.
Mapping findMapping(const Instance &Launch);

/// The same, with whole blocks for threads. Nothing, if no loop strides.
std::optional<Mapping> findBlockMapping(const Instance &Launch);

/// Whether Value is the same in every thread and under every shape.
bool isUniform(Sym Value);
/// The range that Condition, as a bound on Variable from above, describes.
std::optional<Range> upperBound(Sym Condition, Atom Variable);
/// Whether the launch has a position along an axis for each of Items.
bool covers(const Instance &Launch, const ItemAxis &Along, const Range &Items);

} // namespace launchfix

#endif
