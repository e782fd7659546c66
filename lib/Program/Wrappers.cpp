// A launch in a wrapper, such as `launch(kernel, n, args...)`, means nothing
// until the wrapper is called. So it has an instance for each call, as a launch
// in a macro has one for each expansion.

#include "Program/Mentions.h"
#include "Program/Program.h"

namespace launchfix {

static std::string whyUnseen(const LaunchSite &Site) {
  return "'" + Site.SharedThrough +
         "' may have a caller whose kernel and arguments are not seen";
}

std::vector<const Launch *> Program::instancesOf(LoadedUnit &Loaded,
                                                 Launch &Own) {
  const LaunchSite &Site = *Own.Site;
  if (!Site.WrapperUses)
    return {&Own};
  auto Calls = Own.FromCallers;
  llvm::erase_if(Calls, [](const auto &Each) {
    return Each.first->Stack.size() != 2 || Each.first->Stack.back()->Gap;
  });
  std::set<const Node *> Seen;
  for (auto [Values, Host] : Calls)
    Seen.insert(Values->CallNode);
  const bool SeesAll = Seen.size() == *Site.WrapperUses;

  // A wrapper that names its kernel can still be judged by itself.
  if (Calls.empty() || (!SeesAll && !Site.Callee.empty())) {
    if (SeesAll && Site.Callee.empty()) {
      Own.Site = &Loaded.Sites.emplace_back(Site);
      Loaded.Sites.back().IsUnused = true;
    }
    return {&Own};
  }

  std::vector<const Launch *> All;
  for (auto [Values, Host] : Calls) {
    LaunchSite &Called = Loaded.Sites.emplace_back(Site);
    Atom Named = Values->IsTargetEvident ? atomOf(Values->Target, Kind::Global)
                                         : nullptr;
    if (const Function *Kernel =
            Named ? Loaded.Functions.lookup(Named->Text) : nullptr)
      std::tie(Called.Callee, Called.KernelName) =
          std::tie(Kernel->Key, Kernel->Name);
    if (!SeesAll)
      Called.Frozen = {whyUnseen(Site), Site.Chevrons};
    Launch &Made =
        Loaded.Launches.emplace_back(Launch{Own.In, &Called, Values, Host});
    for (auto [Outer, From] : Own.FromCallers)
      if (Outer->Stack.size() > 2 &&
          Outer->Stack.end()[-2] == Values->Stack.front() &&
          Outer->Target == Values->Target)
        Made.FromCallers.emplace_back(Outer, From);
    All.push_back(&Made);
  }
  return All;
}

/// Another file can call a wrapper through a prototype.
Objection Program::findUnseenCaller(const Launch &L) {
  if (!L.Values || !L.Values->IsInCallee || !L.Values->Stack.back()->IsVisible)
    return std::nullopt;
  const std::string &Name = L.Site->SharedThrough;
  const std::string Home = L.Site->Where.File.str();
  for (const std::string &File : AllFiles.mentioning(Name)) {
    const Mentions Own(AllFiles, File, Name);
    if (!Own.MayImport)
      continue;
    for (const std::string &Root : AllFiles.rootsOf(File))
      if (Root != Home && !AllFiles.includedBy(Root).count(Home) &&
          !areSeparatePrograms(AllFiles, Root, Home, Name))
        return Refusal{whyUnseen(*L.Site), Own.Words.front()};
  }
  return std::nullopt;
}

} // namespace launchfix
