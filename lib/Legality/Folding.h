// A compiler may unroll a loop of constant length, and work out itself what
// follows from the counter. It then rounds a product that the GPU would fuse
// with a sum, and is exact where the GPU only approximates.

#ifndef LAUNCHFIX_LEGALITY_FOLDING_H
#define LAUNCHFIX_LEGALITY_FOLDING_H

#include "Legality/Mapping.h"

namespace launchfix {

/// Where Serial may round otherwise once Shape.Loops are spread over threads.
Objection findFolding(const Trace &Serial, const Mapping &Shape);

} // namespace launchfix

#endif
