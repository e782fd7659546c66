// k<<<launchfix::grid(k, n), launchfix::block(k, n)>>>(x, m)

#include "Rules/StaleHelperCall.h"

namespace launchfix {

HelperVerdict checkStaleHelperCall(const Instance &Launch) {
  std::optional<OrRefusal<Contract>> Read = readContract(Launch);
  if (!Read)
    return {std::nullopt, Breach{{"its shape is computed from the helper's",
                                  Launch.site().Chevrons},
                                 false}};
  if (!*Read)
    return {std::nullopt, Breach{Read->refusal()}};
  return {**Read, checkContract(Launch, **Read)};
}

} // namespace launchfix
