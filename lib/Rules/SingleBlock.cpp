// k<<<1, 256>>>

#include "Rules/Checks.h"

namespace launchfix {

static bool hasWorkForOneBlock(const Instance &Launch, const Mapping &Shape) {
  return Shape.keepsBlock() && !Shape.axes().empty() &&
         llvm::all_of(Shape.axes(), [&](const ItemAxis &Along) {
           return Along.Items && known(Launch.bind(Along.Items->count())) == 1;
         });
}

Complaint checkSingleBlock(const Instance &Launch, const Mapping &Shape) {
  if (known(Launch.blocks()) != 1 || hasWorkForOneBlock(Launch, Shape))
    return std::nullopt;
  return std::string(
             known(Launch.threadsPerBlock()) == 1
                 ? "1 thread does all the work, on 1 lane of 1 multiprocessor"
                 : "1 block does all the work, on 1 of the device's "
                   "multiprocessors") +
         "; spread it over a grid";
}

} // namespace launchfix
