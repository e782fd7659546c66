// A launch that already takes its shape from launchfix.cuh.

#ifndef LAUNCHFIX_LEGALITY_SIZEDLAUNCH_H
#define LAUNCHFIX_LEGALITY_SIZEDLAUNCH_H

#include "Legality/Proof.h"

namespace launchfix {

/// What the helper is told, in the host's terms.
struct Contract {
  struct Extent {
    /// A count of 1 gets one thread, as an unused axis does.
    enum Kind { Items, One, Blocks, Unused };
    Kind Is = Unused;
    /// For Blocks, End is their number.
    Range Values{0, 1};
    /// Whether each item is promised a thread, although the call is strided.
    bool IsCovered = false;
  };
  /// The address of the kernel: a Kind::Global that is named by its key.
  Sym Kernel;
  bool IsStrided = false, IsByBlock = false;
  std::vector<Extent> Extents;
  std::optional<Sym> Block, Shared, Stream;
  /// The grid and then the block that `regroup` is given, from x to z.
  std::optional<std::array<Sym, 6>> Warps;
  bool IsLight = false;
  bool HasOldShape = false, NeedsManyBlocks = false;
  std::vector<Sym> Conditions;
  /// The text of `launchfix::each(...)`; nowhere in the inline form.
  Span Head;
};

/// A refusal, if the launch's grid and block do not come from one contract.
/// Nothing, if they are made from the helper's in some way of the user's own.
std::optional<OrRefusal<Contract>> readContract(const Instance &Launch);

/// The launch under any shape that the contract allows.
Instance underContract(const Instance &Launch, const Contract &Terms);

struct Breach {
  Refusal Why;
  /// If not, the call may be right, and only could not be shown to be.
  bool IsEstablished = true;
};

/// Why the call does not fit its kernel. A believed launch is given the benefit
/// of its likely values.
std::optional<Breach> checkContract(const Instance &Launch,
                                    const Contract &Terms);

/// A count as it was before the kernel made it unsigned. That changes only a
/// negative one, for which the helper keeps the old shape if it has that.
inline Sym beforeMadeUnsigned(Sym Count) {
  Atom Huge = atomOf(Count, Kind::Wrapped);
  return Huge && Type::fromCode(Huge->Number).isUnsigned() && (*Huge)[1] == 0
             ? (*Huge)[0]
             : Count;
}

/// A guard that may admit several items along an axis on which the launch has
/// one thread. A call has to say that it means to leave them out.
Span findUnsizedGuard(const Instance &Launch, unsigned Dimension);

} // namespace launchfix

#endif
