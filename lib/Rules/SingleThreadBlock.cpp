// k<<<n, 1>>>

#include "Rules/Checks.h"

namespace launchfix {

Complaint checkSingleThreadBlock(const Instance &Launch, const Mapping &) {
  if (known(Launch.threadsPerBlock()) != 1 || known(Launch.blocks()) == 1)
    return std::nullopt;
  return "each block has 1 thread, so 1 of 32 lanes does work; size the block "
         "from the kernel's occupancy";
}

} // namespace launchfix
