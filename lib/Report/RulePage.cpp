#include "Report/RulePage.h"
#include "llvm/Support/Format.h"
#include <map>

namespace launchfix {

llvm::StringRef rulePage(Rule Id) {
  static const std::map<llvm::StringRef, llvm::StringRef> Pages = {
#include "RulePages.inc"
  };
  auto Page = Pages.find(info(Id).Name);
  return Page == Pages.end() ? info(Id).Summary : Page->second;
}

void printRuleList(llvm::raw_ostream &Out) {
  for (const RuleInfo &Info : allRules())
    Out << llvm::left_justify(Info.Name, 21) << Info.Summary
        << (Info.IsDefault ? "\n" : " (off by default)\n");
}

} // namespace launchfix
