// How a kernel divides its work among the threads of a launch, and whether
// another shape would divide the same work.

#ifndef LAUNCHFIX_LEGALITY_WORK_H
#define LAUNCHFIX_LEGALITY_WORK_H

#include "Legality/Instance.h"

namespace launchfix {

/// The values First, First + Step, ... below End, in the kernel's terms.
struct Range {
  Sym First, End, Step = 1;
  /// AsUnsigned and As64Bits, for the test against End.
  int64_t Comparison = 0;

  bool isPlain() const { return First.resolved() == 0 && Step.resolved() == 1; }
  Sym at(Sym Index) const { return First + Step * Index; }
  Sym count() const { return divide(End - First + Step - 1, Step.resolved()); }
  /// The least type in which End can be computed as the kernel does.
  Type narrowest() const {
    return Type::integer(Comparison & As64Bits ? 8 : 2,
                         !(Comparison & AsUnsigned));
  }
  bool operator==(const Range &Other) const;
};

/// One of x, y and z.
struct Axis {
  enum Form {
    /// One thread, now and after a fix.
    Unused,
    /// One item a thread, for as many threads as there are.
    Unguarded,
    /// One item a thread, within Items.
    Guarded,
    /// A grid-stride loop over Items.
    Strided,
  };
  Form Is = Unused;
  Range Items;
  /// Whether the launch has a thread for each of Items.
  bool IsCovered = false;
  /// Whether it keeps its blocks of one thread while other axes change.
  bool IsKept = false;
  /// The narrowest counter of its stride loops.
  Type Counter;
  /// Its guard or loop.
  Span Where;

  bool isResized() const { return Is != Unused && !IsKept; }
};

struct StrideLoop {
  unsigned Dimension;
  Atom Counter;
  Range Items;
};

struct Work {
  std::array<Axis, 3> Axes;
  std::map<LoopId, StrideLoop> Loops;
  /// Rewrites the built-in variables in terms of the global index. Any that is
  /// left after that is a use of the shape itself.
  std::map<Atom, Sym> ToIndex;

  Sym normal(Sym Value) const { return Value.substitute(ToIndex); }
  bool has(Axis::Form Is) const {
    return llvm::any_of(Axes,
                        [&](const Axis &A) { return A.Is == Is && !A.IsKept; });
  }
};

// DescribeWork.cpp
Work describeWork(const Instance &Launch);
/// The bounds on the global index under which E happens.
std::vector<Range> guardsOf(const Work &Shape, const Effect &E,
                            unsigned Dimension);
/// Whether E happens only in the first thread, which every shape has.
bool isInFirstThread(const Work &Shape, const Effect &E, unsigned Dimension);
/// Whether E happens only in threads within Items, or only in the first.
bool isGuarded(const Instance &Launch, const Work &Shape, const Effect &E,
               unsigned Dimension, const Range &Items);

// Leaks.cpp
/// What the kernel's results depend on, other than its items.
struct Leaks {
  /// By dimension: a use of the shape itself (condition 2).
  std::array<Objection, 3> Geometry;
  /// State that passes between the iterations of a stride loop (condition 6).
  Objection Carried;
  /// Where the result of an atomic is used (condition 8).
  Span AtomicResult;
  std::array<bool, 3> UsesIndex{};

  Objection anyGeometry() const;
};
Leaks findLeaks(const Instance &Launch, const Work &Shape);
/// The same, for one value that is used within a loop.
Leaks findLeaks(const Instance &Launch, const Work &Shape, Sym Value,
                LoopId Within);

// Legality.cpp
/// Whether a fix may reach items that the launch missed.
enum class Coverage { Same, MayGrow };
/// Why another shape might do other work (conditions 1 to 6).
Objection checkWork(const Instance &Launch, const Work &Shape,
                    Coverage Allowed);
/// Why one of Shape.Loops is no real stride loop (condition 6).
Objection checkStrideLoop(const Trace &Device, const Work &Shape, LoopId Id);
/// The first effect that ties threads together; else null.
const Effect *findCooperation(const Trace &Device);

/// What a proof needs beyond itself.
struct Proviso {
  /// What may change in the results; then the fix is unsafe.
  std::string Caveat;
  /// Where that comes from.
  Span Where;
  /// For each pointer parameter that is written: those that it must not
  /// overlap, which has to be checked at run time.
  std::map<unsigned, std::set<unsigned>> Apart;
  /// The work is independent if two pointers are apart, which is not known.
  Objection MayOverlap;
};

// Independence.cpp
/// Whether items that shared a thread may be parted (conditions 7 and 8).
OrRefusal<Proviso> checkIndependence(const Instance &Launch, const Work &Shape);

// Reduction.cpp
/// Whether the kernel combines its items into results that are the same for
/// any number of blocks of the present size (condition 3).
OrRefusal<Proviso> checkReduction(const Instance &Launch, const Work &Shape);

} // namespace launchfix

#endif
