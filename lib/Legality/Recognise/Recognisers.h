// Each of these knows one way of dealing items to threads, and has a file of
// its own. What one proposes is verified later, so a wrong guess costs only a
// fix.

#ifndef LAUNCHFIX_LEGALITY_RECOGNISE_RECOGNISERS_H
#define LAUNCHFIX_LEGALITY_RECOGNISE_RECOGNISERS_H

#include "Legality/Mapping.h"

namespace launchfix {

// The first two start from the axis that Shape has along Dimension.

/// Loops that start at its position and step by its total. It adds those to
/// Shape.
bool recogniseStrideLoops(const Instance &Launch, Mapping &Shape,
                          unsigned Dimension);

/// One item for each thread, with the bound that all results are within.
ItemAxis recogniseGuard(const Instance &Launch, const Mapping &Shape,
                        unsigned Dimension);

/// A position that runs through several dimensions of the grid or the block.
std::optional<ItemAxis> recogniseFlattened(const Instance &Launch);

/// The axes of Shape that number blocks, as a batch in blockIdx.y does.
std::vector<ItemAxis> recogniseBatches(const Instance &Launch,
                                       const Mapping &Shape);

} // namespace launchfix

#endif
