#include "Driver/OtherCallers.h"
#include "Program/Mentions.h"

namespace launchfix {

/// Each costs a parse.
static constexpr size_t MaxSources = 4;

/// Mentions leaves out `sim.step(n)`, and takes `if (c) step(n)` for a
/// prototype.
static bool isOnlyDeclared(llvm::StringRef Name, llvm::ArrayRef<Token> Header) {
  const Token *Word = llvm::find(Header, Name);
  return llvm::count(Header, Name) == 1 && Word != Header.begin() &&
         Word[-1] != ")";
}

static std::set<std::string>
findSources(Repository &Files, const std::string &Home, llvm::StringRef Name) {
  std::set<std::string> Sources;
  for (const std::string &File : Files.mentioning(Name)) {
    const Mentions Found(Files, File, Name);
    if (Found.HasDefinition ||
        (kindOf(File) != FileKind::Source && Found.HasPrototype &&
         isOnlyDeclared(Name, Files.tokensOf(File))))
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
