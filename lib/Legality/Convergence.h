// What the threads of a block that is kept, or of one of its warps, agree on.

#ifndef LAUNCHFIX_LEGALITY_CONVERGENCE_H
#define LAUNCHFIX_LEGALITY_CONVERGENCE_H

#include "Legality/Mapping.h"

namespace launchfix {

enum class Group { Warp, Block };

/// Whether all threads of a group have the same Value in one turn of the loop
/// At.
bool isCommon(const Instance &Launch, const Mapping &Shape, Sym Value,
              LoopId At, Group Among);

/// The threads that take part in a barrier, a shuffle or a vote.
Group groupOf(const Effect &Meeting);

/// Whether the paths of later effects may not show whom E keeps from them.
bool isHidden(const Trace &Device, const Effect &E);

/// Whether, for each item, all of that group or none of it comes to Meeting. A
/// thread that has ended is not waited for, but one with a further item is.
bool isConvergent(const Instance &Launch, const Mapping &Shape,
                  const Effect &Meeting);

/// The effects from the first on whose paths tell exactly which threads come to
/// them in a turn of the loop Item, but for those in a loop with an exit.
llvm::ArrayRef<Effect> effectsWithWholePaths(const Trace &Device, LoopId Item);

} // namespace launchfix

#endif
