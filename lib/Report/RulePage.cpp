#include "Report/RulePage.h"
#include "llvm/Support/Format.h"
#include <map>

namespace launchfix {

static llvm::StringRef findPage(llvm::StringRef Name,
                                llvm::StringRef Otherwise) {
  static const std::map<llvm::StringRef, llvm::StringRef> Pages = {
#include "RulePages.inc"
  };
  auto Page = Pages.find(Name);
  return Page == Pages.end() ? Otherwise : Page->second;
}

llvm::StringRef rulePage(Rule Id) {
  return findPage(info(Id).Name, info(Id).Summary);
}

llvm::StringRef notAnalysedPage() { return findPage("not-analysed", ""); }

void printRuleList(llvm::raw_ostream &Out) {
  for (const RuleInfo &Info : allRules())
    Out << llvm::left_justify(Info.Name, 21) << Info.Summary
        << (Info.IsDefault ? "\n" : " (off by default)\n");
}

} // namespace launchfix
