#include "Report/Report.h"
#include "Gpu/Calculator.h"
#include "Report/Quantities.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {

std::vector<std::reference_wrapper<const Verdict>> Report::launches() const {
  std::vector<std::reference_wrapper<const Verdict>> All(
      Result.Verdicts.begin(), Result.Verdicts.end());
  auto Cost = [&](const Verdict &Launch) {
    return measured(Launch) ? measured(Launch)->Seconds : -1;
  };
  sort(All, [&](const Verdict &A, const Verdict &B) {
    return std::pair(Cost(B), &A) < std::pair(Cost(A), &B);
  });
  return All;
}

ArrayRef<Finding> findingsOf(const Verdict &Launch) {
  if (Launch.State == Status::Reported || Launch.State == Status::Fixed)
    return Launch.Findings;
  return {};
}

size_t indexOf(Rule Id) {
  auto It =
      find_if(allRules(), [&](const RuleInfo &Info) { return Info.Id == Id; });
  assert(It != allRules().end() && "a rule that is not listed");
  return It - allRules().begin();
}

void printReport(const Report &Run, Format Output, raw_ostream &Out) {
  assert(Run.Patches.size() == Run.Result.Fixes.size());
  switch (Output) {
  case Format::Text:
    return printText(Run, Out);
  case Format::Json:
    return printJson(Run, Out);
  case Format::Sarif:
    return printSarif(Run, Out);
  case Format::GitHub:
    return printGitHub(Run, Out);
  case Format::GitLab:
    return printGitLab(Run, Out);
  }
}

StringRef severityOf(Rule Id) { return info(Id).IsBug ? "error" : "warning"; }

StringRef nameOf(Status State) {
  switch (State) {
  case Status::Ok:
    return "ok";
  case Status::Deliberate:
    return "deliberate";
  case Status::Suppressed:
    return "suppressed";
  case Status::Reported:
    return "reported";
  case Status::Fixed:
    return "fixed";
  case Status::NotAnalysed:
    return "not-analysed";
  }
  llvm_unreachable("every case returns");
}

std::string whyNotAnalysed(const Verdict &Launch) {
  std::string Of = Launch.Kernel.empty() ? "" : " of '" + Launch.Kernel + "'";
  return "launch" + Of + " not analysed: " + Launch.Reason;
}

std::string describe(const MeasuredLaunch &Ran) {
  return formatv("measured at {0} in {1}, {2} of the GPU time{3}",
                 duration(Ran.Seconds), counted(Ran.Calls, "call"),
                 percent(Ran.Share),
                 Ran.IsAmbiguous ? ", together with other launches that the "
                                   "profile cannot tell from this one"
                                 : "");
}

std::string whyNoSafeFix(const Verdict &Launch, const Fix *Offered) {
  if (Launch.Refused)
    return Launch.Refused->Message;
  return Offered ? Offered->Caveat : "";
}

} // namespace launchfix
