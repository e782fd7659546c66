// Whether a kernel rounds as it did, once an edit has changed its loops.
//
// nvcc fuses a product with a sum only if the two end up side by side, and of
// two products it fuses one. So the last bit depends on what it hoists, unrolls
// and unswitches. test/gpu/rounding.py holds these rules to what a GPU does.

#ifndef LAUNCHFIX_LEGALITY_ROUNDING_H
#define LAUNCHFIX_LEGALITY_ROUNDING_H

#include "Legality/Mapping.h"

namespace launchfix {

/// Where Old may round otherwise if those of Shape.Loops that had a constant
/// step get one that is known only at run time.
Objection checkRoundingOfNewSteps(const Instance &Old, const Mapping &Shape);

/// Where Old may round otherwise once its body is behind a test.
Objection checkRoundingBehindNewGuard(const Instance &Old);

/// Where Old may round otherwise inside a new loop along each of Dimensions.
Objection checkRoundingInNewLoops(const Instance &Old,
                                  llvm::ArrayRef<unsigned> Dimensions);

} // namespace launchfix

#endif
