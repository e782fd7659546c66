// The --format of `occupancy` and `devices`, which print no findings and so
// have no use for the linter's formats.

#ifndef LAUNCHFIX_TOOL_OCCUPANCYFORMAT_H
#define LAUNCHFIX_TOOL_OCCUPANCYFORMAT_H

#include "Report/Occupancy/Document.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace launchfix {

class AnswerFormat {
public:
  void print(const Document &Text, llvm::json::Object Fields) const {
    if (Choice == Kind::Text)
      return printText(Text, llvm::outs());
    Fields["version"] = 1;
    llvm::outs() << llvm::formatv("{0:2}\n",
                                  llvm::json::Value(std::move(Fields)));
  }

private:
  enum class Kind { Text, Json };
  llvm::cl::opt<Kind> Choice{
      "format", llvm::cl::desc("The form of the answer"),
      llvm::cl::init(Kind::Text),
      llvm::cl::values(clEnumValN(Kind::Text, "text", "For people (default)"),
                       clEnumValN(Kind::Json, "json", "For programs"))};
};

} // namespace launchfix

#endif
