// k<<<1, 256>>>

#include "Rules/Checks.h"

namespace launchfix {

Complaint checkSingleBlock(const Instance &Launch, const Mapping &) {
  if (known(Launch.blocks()) != 1)
    return std::nullopt;
  return std::string(
             known(Launch.threadsPerBlock()) == 1
                 ? "1 thread does all the work, on 1 lane of 1 multiprocessor"
                 : "1 block does all the work, on 1 of the device's "
                   "multiprocessors") +
         "; spread it over a grid";
}

} // namespace launchfix
