// Condition 9 for an index that is scaled in parts. With
//
//   rows = x + (size_t)blockIdx.x * blockDim.x * pitch;
//   rows[threadIdx.x * pitch] = 0;
//
// the address follows the global index alone. But each part depends on the
// shape, and one that has 32 bits may wrap under a new one. An unsigned one may
// also go below zero, as in `rows[threadIdx.x - 1]`.

#ifndef LAUNCHFIX_LEGALITY_INDEXPARTS_H
#define LAUNCHFIX_LEGALITY_INDEXPARTS_H

#include "Legality/Mapping.h"

namespace launchfix {

/// A multiple of something that is at most the index along Dimension.
struct IndexPart {
  unsigned Dimension;
  Sym Scale;
  /// Whether that is also at most the length of a block.
  bool IsWithinBlock;
  const IntegerUse *Use;

  struct Limit {
    Sym Value;
    int64_t Most;
  };
  /// What keeps the part within an int, for each index below Count.
  Limit limit(Sym Count) const;
  Refusal mayWrap() const;
};

/// The parts of 32 bits that are widened, or added to a pointer, on their own.
std::vector<IndexPart> findIndexParts(const Instance &Launch,
                                      const Mapping &Shape);

/// An unsigned part that is added to a pointer, and is not plainly natural.
struct UnsignedPart {
  /// It is natural if these are, which the launch knows. None if there are no
  /// such values.
  std::optional<std::vector<Sym>> Sizes;
  /// Whether it stays as it is under another grid of the same blocks.
  bool IsWithinBlock;
  const IntegerUse *Use;

  Refusal mayBeNegative() const;
};

std::vector<UnsignedPart> findUnsignedParts(const Instance &Launch,
                                            const Mapping &Shape);

} // namespace launchfix

#endif
