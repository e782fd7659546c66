#include "Report/Occupancy/Document.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {

void printJson(json::Object Fields, raw_ostream &Out) {
  Fields["version"] = 1;
  Out << formatv("{0:2}\n", json::Value(std::move(Fields)));
}

} // namespace launchfix
