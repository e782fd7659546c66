#include "Settings/Mistakes.h"

using namespace llvm;

namespace launchfix {

Error errorsFrom(ArrayRef<std::string> Messages) {
  Error All = Error::success();
  for (const std::string &Message : Messages)
    All = joinErrors(std::move(All), createStringError(Message));
  return All;
}

} // namespace launchfix
