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
    /// A block that is one thread long in Dimension, which has to stay so.
    Block,
  };
  Level On = Global;
  /// Of the launch: x, y or z.
  unsigned Dimension = 0;
  /// The number of a thread's first item, in the built-in variables.
  Sym Position;
  /// From the number of one of its items to the next; 0 if it has only one.
  Sym Step = 0;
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
    return {Global, Dimension, threadPosition(Dimension)};
  }
  /// This axis, with its blocks of one thread kept as they are.
  ItemAxis asBatch() const {
    ItemAxis Batch = *this;
    Batch.On = Block;
    Batch.Position = geometry(Builtin::BlockIdx, Dimension);
    return Batch;
  }
  bool strides() const { return Step != 0; }
  bool isGuarded() const { return Items && !strides(); }
  bool isResized() const { return On == Global; }
};

struct StrideLoop {
  unsigned Dimension;
  Atom Counter;
  Range Items;
};

class Mapping {
public:
  /// With no axis: all of the work is one thread's.
  Mapping();

  /// In the order of their dimensions. One with no axis has one thread, now and
  /// after a fix.
  llvm::ArrayRef<ItemAxis> axes() const { return Axes; }
  /// Null if there is none.
  const ItemAxis *along(unsigned Dimension) const;
  /// Replaces the axis of the same dimension.
  void set(const ItemAxis &Axis);
  void remove(unsigned Dimension);

  /// Whether that is so of an axis that is resized.
  bool strides() const;
  bool hasGuard() const;
  bool isResized() const;
  bool stridesAlongXAlone() const {
    return Axes.size() == 1 && Axes[0].Dimension == 0 && Axes[0].strides();
  }

  /// Value in terms of the items' numbers. A built-in variable that is left is
  /// a use of the shape itself.
  Sym normal(Sym Value) const { return Value.substitute(ToIndex); }

  std::map<LoopId, StrideLoop> Loops;

private:
  std::vector<ItemAxis> Axes;
  std::map<Atom, Sym> ToIndex;
};

/// What the recognisers make of a launch.
Mapping findMapping(const Instance &Launch);

/// Whether Value is the same in every thread and under every shape.
bool isUniform(Sym Value);
/// The range that Condition, as a bound on Variable from above, describes.
std::optional<Range> upperBound(Sym Condition, Atom Variable);
/// Whether the launch has a thread for each of Items.
bool covers(const Instance &Launch, unsigned Dimension, const Range &Items);

} // namespace launchfix

#endif
