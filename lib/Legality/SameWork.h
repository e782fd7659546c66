// Compares two kernels: does the edited one do for each item what the original
// did?

#ifndef LAUNCHFIX_LEGALITY_SAMEWORK_H
#define LAUNCHFIX_LEGALITY_SAMEWORK_H

#include "Legality/Instance.h"

namespace launchfix {

/// Whether an integer has to keep its type wherever that can matter.
enum class Types { Same, MayWiden };

/// Edited must be the same launch, old shape and all, of the kernel as it is
/// parsed from its new text. The objection is at a place in the original.
Objection checkSameWork(const Instance &Original, const Instance &Edited,
                        Types Allowed = Types::Same);

/// The same, where the edit has put the whole body in a loop whose turns stand
/// for the old blocks along D.
Objection checkSameBlocks(const Instance &Original, const Instance &Edited,
                          unsigned D, Types Allowed);

} // namespace launchfix

#endif
