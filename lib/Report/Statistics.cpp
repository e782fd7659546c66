#include "Report/Statistics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace launchfix {

std::vector<RuleCount> countByRule(const Report &Run) {
  std::vector<RuleCount> Counts;
  for (const RuleInfo &Info : allRules())
    Counts.push_back({Info.Id});
  for (const Verdict &Launch : Run.Result.Verdicts) {
    const Fix *Offered = Run.fixFor(Launch);
    for (const Finding &Each : findingsOf(Launch)) {
      ++Counts[indexOf(Each.Id)].Findings;
      Counts[indexOf(Each.Id)].WithSafeFix += Offered && Offered->isSafe();
    }
  }
  erase_if(Counts, [](const RuleCount &Count) { return !Count.Findings; });
  sort(Counts, [](const RuleCount &A, const RuleCount &B) {
    return std::pair(B.Findings, indexOf(A.Id)) <
           std::pair(A.Findings, indexOf(B.Id));
  });
  return Counts;
}

void printStatistics(const Report &Run, raw_ostream &Out) {
  for (const RuleCount &Count : countByRule(Run))
    Out << formatv("{0,5}  {1,-19}  {2} with a safe fix\n", Count.Findings,
                   info(Count.Id).Name, Count.WithSafeFix);
}

/// "1 fixed, 2 reported", without the parts that count nothing.
static std::string listCounts(ArrayRef<std::pair<unsigned, StringRef>> Counts) {
  std::vector<std::string> Parts;
  for (auto [Count, Label] : Counts)
    if (Count)
      Parts.push_back(utostr(Count) + " " + Label.str());
  return join(Parts, ", ");
}

void printSummary(const Report &Run, raw_ostream &Out) {
  std::map<Status, unsigned> Launches;
  unsigned Safe = 0, Unsafe = 0;
  for (const Verdict &Launch : Run.Result.Verdicts) {
    ++Launches[Launch.State];
    if (const Fix *Offered = Run.fixFor(Launch);
        Offered && Launch.State == Status::Reported)
      ++(Offered->isSafe() ? Safe : Unsafe);
  }
  std::string Fixable = listCounts(
      {{Safe, "with a safe fix"}, {Unsafe, "fixable with --unsafe-fixes"}});
  std::string Reported =
      Fixable.empty() ? "reported" : "reported (" + Fixable + ")";
  std::string Outcome =
      listCounts({{Launches[Status::Fixed], "fixed"},
                  {Launches[Status::Reported], Reported},
                  {Launches[Status::Suppressed], "suppressed"},
                  {Launches[Status::NotAnalysed], "not analysed"}});
  size_t Total = Run.Result.Verdicts.size();
  Out << Total << (Total == 1 ? " launch: " : " launches: ")
      << (Outcome.empty() ? "nothing to report" : Outcome) << ".\n";
}

} // namespace launchfix
