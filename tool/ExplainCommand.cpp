#include "ExplainCommand.h"
#include "Report/RulePage.h"
#include "Settings/RuleNames.h"
#include "Subcommand.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace launchfix {

int runExplain(int argc, const char **argv) {
  cl::opt<std::string> Name(cl::Positional, cl::desc("[<rule>]"));
  if (!parseArguments(argc, argv, "Describe a rule, or list them all.\n"))
    return ExitError;

  if (Name.empty()) {
    printRuleList(outs());
    return ExitClean;
  }
  if (Name == "not-analysed") {
    outs() << notAnalysedPage();
    return ExitClean;
  }
  Expected<Rule> Id = parseRule(Name);
  if (!Id)
    return fail(Id.takeError());
  outs() << rulePage(*Id).rtrim() << '\n';
  return ExitClean;
}

} // namespace launchfix
