// The --format of `occupancy` and `devices`, which print no findings and so
// have no use for the linter's formats.

#ifndef LAUNCHFIX_TOOL_OCCUPANCYFORMAT_H
#define LAUNCHFIX_TOOL_OCCUPANCYFORMAT_H

#include "Report/Occupancy/Document.h"
#include "llvm/Support/CommandLine.h"

namespace launchfix {

class AnswerFormat {
public:
  void print(Answer Given) const {
    if (Choice == Kind::Text)
      printText(Given.Text, llvm::outs());
    else
      printJson(std::move(Given.Fields), llvm::outs());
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
