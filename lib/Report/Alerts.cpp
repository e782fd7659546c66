#include "Report/Alerts.h"
#include "Source/Printable.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include <map>

using namespace llvm;

namespace launchfix {

static std::string advice(const Verdict &Launch, const Fix *Offered) {
  if (Offered && Offered->isSafe())
    return ". Run launchfix to fix it.";
  std::string Reason = whyNoSafeFix(Launch, Offered);
  return (Reason.empty() ? "." : ". No safe fix: " + Reason + ".") +
         (Offered ? " --unsafe-fixes has one." : "");
}

static std::string costOf(const Verdict &Launch, const Report &Run) {
  const MeasuredLaunch *Ran = Run.measured(Launch);
  return Ran ? " (" + describe(*Ran) + ")" : "";
}

std::vector<Alert> listAlerts(const Report &Run) {
  std::vector<Alert> Alerts;
  StringMap<unsigned> Twins;
  auto Add = [&](const Verdict &Launch, std::optional<Rule> Id,
                 const std::string &Message) {
    Alert Next{Launch, Id, relativePath(Launch.Launch.File, Run.Root),
               printable(oneLine(Message))};
    std::string Code = Run.Sources.text(Launch.Launch).str();
    erase_if(Code, isSpace);
    std::string Key = join_items('\n', Next.Path, Next.ruleName(), Code);
    Key += '\n' + utostr(Twins[Key]++);
    Next.Fingerprint = MD5::hash(arrayRefFromStringRef(Key)).digest().str();
    Alerts.push_back(std::move(Next));
  };
  for (const Verdict &Launch : Run.Result.Verdicts)
    if (Launch.State == Status::NotAnalysed)
      Add(Launch, std::nullopt, whyNotAnalysed(Launch));
    else if (Launch.State == Status::Reported)
      for (const Finding &Each : Launch.Findings)
        Add(Launch, Each.Id,
            Each.Message + costOf(Launch, Run) +
                advice(Launch, Run.fixFor(Launch)));
  // Only now, since a fingerprint is not to depend on the profile.
  std::map<const Verdict *, std::vector<Alert>> ByLaunch;
  for (Alert &Each : std::exchange(Alerts, {}))
    ByLaunch[&Each.Launch].push_back(std::move(Each));
  for (const Verdict &Launch : Run.launches())
    move(ByLaunch[&Launch], std::back_inserter(Alerts));
  return Alerts;
}

} // namespace launchfix
