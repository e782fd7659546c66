// Which host functions of the patched text must match their old selves.

#include "Driver/CompareHosts.h"
#include "Driver/Trial.h"

namespace launchfix {

/// Compares each function that gains a call to the helper, unless a repair or
/// an unsafe fix is meant to change it.
void Trial::checkHosts() {
  std::vector<const Verdict *> Resized;
  std::vector<Span> Repaired;
  for (const Verdict &Launch : Result.Verdicts) {
    if (!Launch.FixIndex || !Chosen.count(*Launch.FixIndex))
      continue;
    const Fix &Change = Result.Fixes[*Launch.FixIndex];
    if (!Change.isSafe() ||
        llvm::any_of(Launch.Findings,
                     [](const Finding &Each) { return info(Each.Id).IsBug; }))
      for (const Edit &Each : Change.Edits)
        Repaired.push_back(Each.Range.atBegin());
    else if (!Change.IsOpenCl)
      Resized.push_back(&Launch);
  }

  std::map<const Function *, std::string> Differences;
  auto Compare = [&](const Instance &Was, const Instance &Is) -> Objection {
    const Function &Host = *Was.Source->Values->Stack.back();
    auto IsRepaired = [&](const Span &Place) {
      return llvm::any_of(
          Repaired, [&](const Span &Edited) { return Place.contains(Edited); });
    };
    auto [Found, IsNew] = Differences.try_emplace(&Host);
    // Its launches may be written in macros, elsewhere.
    bool IsMeant = IsRepaired(Host.Where);
    if (IsNew)
      forEachNode(Host.Body, [&](const Node &N) {
        IsMeant |= N.Is == Op::Launch &&
                   IsRepaired(Was.Source->In->Sites[N.Number].Where);
      });
    if (IsNew && !IsMeant)
      Found->second = compareHosts(
          Host, *Is.Source->Values->Stack.back(), Old.calleesOf(Host),
          [&](Span Place) { return original(Place); }, Sources, Patched);
    if (Found->second.empty())
      return std::nullopt;
    return Refusal{"in '" + Host.Name + "', " + Found->second,
                   Was.site().Chevrons};
  };
  for (const Verdict *Launch : Resized)
    if (Objection Flaw = checkLaunch(Launch->Chevrons.atBegin(), Compare))
      Failed.try_emplace(*Launch->FixIndex, *Flaw);
}

} // namespace launchfix
