// The new text of a launch.

#ifndef LAUNCHFIX_EMIT_SIZEWITHHELPER_H
#define LAUNCHFIX_EMIT_SIZEWITHHELPER_H

#include "Transform/Resizing.h"

namespace launchfix {

/// Puts calls to the helper between the chevrons. Found has no flaw.
OrRefusal<std::vector<Edit>> sizeWithHelper(const Resizing &Found,
                                            SourceFiles &Sources);

/// Passes the launch's present number of threads to each added parameter.
OrRefusal<std::vector<Edit>> passBounds(const Instance &Launch,
                                        llvm::ArrayRef<AddedParameter> Added,
                                        SourceFiles &Sources);

} // namespace launchfix

#endif
