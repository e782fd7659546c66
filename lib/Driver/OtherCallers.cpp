#include "Driver/OtherCallers.h"
#include "Program/Mentions.h"

namespace launchfix {

/// Each costs a parse.
static constexpr size_t MaxSources = 4;

static std::set<std::string>
findSources(Repository &Files, const std::string &Home, llvm::StringRef Name) {
  std::set<std::string> Sources;
  for (const std::string &File : Files.mentioning(Name)) {
    const Mentions Found(Files, File, Name);
    // Found leaves out a call such as `sim.step(n)`, so the words are counted.
    const bool OnlyDeclares = kindOf(File) != FileKind::Source &&
                              Found.HasPrototype &&
                              llvm::count(Files.tokensOf(File), Name) == 1;
    if (Found.HasDefinition || OnlyDeclares)
      continue;
    for (const std::string &Root : Files.rootsOf(File))
      if (Root != Home && !areSeparatePrograms(Files, Root, Home, Name))
        Sources.insert(Root);
  }
  return Sources;
}

std::vector<Instance> inOtherCallers(const Instance &Launch,
                                     const Function &Root) {
  if (!Root.IsVisible || Root.IsTemplate || Root.Name == "main")
    return {};
  const std::string &Home = Launch.Source->In->MainFile;
  const std::set<std::string> Sources =
      findSources(Launch.Code->repository(), Home, Root.Name);
  if (Sources.size() > MaxSources)
    return {};

  // In one unit with the launch, they are followed as any caller is.
  Program::Variant How;
  How.Flags = {"-include", Home};
  How.IsBuild = false;
  Program &Joined = Launch.Code->variant(std::move(How));
  Joined.load({Sources.begin(), Sources.end()});
  std::vector<Instance> Found;
  for (const launchfix::Launch *Each :
       WrittenLaunch(Joined.launchAt(Launch.site().Chevrons.atBegin()))) {
    auto IsThroughRoot = [&](const auto &Way) {
      return llvm::any_of(
          llvm::drop_begin(Way.first->Stack),
          [&](const Function *F) { return F->Where == Root.Where; });
    };
    if (!Each->Values || llvm::none_of(Each->FromCallers, IsThroughRoot))
      continue;
    // Names may clash between the two files, and leave too little to judge.
    const Instance Called(Joined, *Each);
    if (!Each->Site->Problem.empty() || !Called.Kernel ||
        Called.Device->Obstacle)
      return {};
    Found.push_back(Called.believed());
  }
  return Found;
}

} // namespace launchfix
