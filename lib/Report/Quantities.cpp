#include "Report/Quantities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {

std::string duration(double Seconds) {
  if (Seconds >= 1)
    return formatv("{0:F2} s", Seconds);
  if (Seconds >= 1e-3)
    return formatv("{0:F2} ms", Seconds * 1e3);
  return formatv("{0:F1} us", Seconds * 1e6);
}

std::string byteSize(uint64_t Bytes) {
  for (auto [Size, Unit] : {std::pair{1e9, "GB"}, {1e6, "MB"}, {1e3, "kB"}})
    if (Bytes >= Size)
      return formatv("{0:F1} {1}", Bytes / Size, Unit);
  return counted(Bytes, "byte");
}

std::string counted(uint64_t Count, StringRef One, StringRef Many) {
  if (Count != 1 && !Many.empty())
    return formatv("{0} {1}", Count, Many);
  return formatv("{0} {1}{2}", Count, One, Count == 1 ? "" : "s");
}

} // namespace launchfix
