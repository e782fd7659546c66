// GitLab's code quality report.

#include "Report/Alerts.h"
#include "Source/Printable.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace launchfix {

static StringRef severity(const Alert &Issue) {
  if (!Issue.Id)
    return "info";
  return info(*Issue.Id).IsBug ? "major" : "minor";
}

static json::Object describeIssue(const Alert &Issue, Locator &Now) {
  json::Object Lines{{"begin", Now.begin(Issue.Launch.Launch).Line},
                     {"end", Now.end(Issue.Launch.Launch).Line}};
  return json::Object{{"check_name", Issue.ruleName()},
                      {"description", Issue.Message},
                      {"fingerprint", Issue.Fingerprint},
                      {"severity", severity(Issue)},
                      {"location", json::Object{{"path", validUTF8(Issue.Path)},
                                                {"lines", std::move(Lines)}}}};
}

void printGitLab(const Report &Run, raw_ostream &Out) {
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.array([&] {
    for (const Alert &Each : listAlerts(Run))
      Json.value(describeIssue(Each, Run.Now));
  });
  Out << '\n';
}

} // namespace launchfix
