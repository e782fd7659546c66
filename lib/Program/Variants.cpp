// A program in another build, beside the user's own.

#include "Program/Program.h"
#include "Source/Paths.h"
#include "llvm/ADT/SetVector.h"

namespace launchfix {

Program::Program(Program &Own, Variant Given)
    : Options(Own.Options), Sources(Own.Sources), Files(Own.Files),
      AllFiles(Options.Root, Sources, Repository::Everything), Homes(Own.Homes),
      Traces(Own.Traces), Usual(&Own), How(std::move(Given)) {
  if (How.IsBuild)
    Options.Payer = Budget::Fixing;
  Options.FlagsFor = [this](llvm::StringRef File) {
    std::vector<std::string> Flags = Usual->flagsOfUser(File);
    llvm::append_range(Flags, How.Flags);
    return Flags;
  };
}

Program &Program::variant(Variant Given) {
  auto KeyOf = [](const Variant &V) {
    return std::tie(V.Flags, V.HostSide, V.DeviceSide, V.DistrustsHost,
                    V.IsBuild);
  };
  for (const std::unique_ptr<Program> &Old : Variants)
    if (KeyOf(Old->How) == KeyOf(Given))
      return *Old;
  return *Variants.emplace_back(new Program(*this, std::move(Given)));
}

std::vector<Program *> Program::parsedVariants() const {
  std::vector<Program *> Parsed;
  for (const std::unique_ptr<Program> &Each : Variants)
    if (Each->How.IsBuild && !Each->How.HostSide)
      Parsed.push_back(Each.get());
  return Parsed;
}

std::vector<std::string> Program::flagsOfUser(llvm::StringRef File) const {
  return Options.FlagsFor ? Options.FlagsFor(File) : std::vector<std::string>();
}

std::vector<std::string> Program::macrosOfUser(llvm::StringRef File) const {
  CompileFlags Flags;
  Flags.add(Sources.fileSystem(), flagsOfUser(File),
            realPath(Sources.fileSystem(), "."));
  std::vector<std::string> Names;
  Names.reserve(Flags.Macros.size());
  for (const MacroFlag &Macro : Flags.Macros)
    Names.push_back(Macro.name().str());
  return Names;
}

Objection Program::findUnfollowedFlag(const Unit &In,
                                      const Span &Launch) const {
  const CompileFlags Flags = BuildFlags.flagsFor(In.MainFile, Options.Root);
  if (Flags.Unfollowed.empty())
    return std::nullopt;
  return Refusal{"the build uses " + Flags.Unfollowed.begin()->second +
                     ", which may change the language in a way that "
                     "launchfix does not follow; change the launch by hand",
                 Launch};
}

bool Program::isUnknownMacro(const Unit &In, llvm::StringRef Macro) const {
  const std::vector<std::string> Settled = macrosOfUser(In.MainFile);
  if (!llvm::is_contained(In.Macros, Macro) ||
      llvm::is_contained(Settled, Macro))
    return false;
  const CompileFlags Flags = BuildFlags.flagsFor(In.MainFile, Options.Root);
  auto IsNamed = [&](const OuterMacro &Each) {
    return llvm::is_contained(Flags.UnknownMacros, Each.Name) &&
           !llvm::is_contained(Settled, Each.Name);
  };
  for (const OuterMacro &Each : In.Preprocessed.Tested)
    if (Each.Name == Macro)
      return IsNamed(Each) || (Flags.IsIncomplete && !Each.Value);
  // Some other macro chooses among its definitions.
  return llvm::any_of(In.Preprocessed.Tested, IsNamed);
}

/// Before each launch, lets unseen code change every variable.
static void doubtBeforeLaunches(Node &Code, size_t Variables) {
  for (Node &Kid : Code.Kids)
    doubtBeforeLaunches(Kid, Variables);
  if (Code.Is != Op::Launch)
    return;
  std::vector<Node> Steps{
      Node::make(Op::Unknown, {}, {}, 0, "code that was not analysed")};
  for (size_t Index = 0; Index < Variables; ++Index)
    Steps.push_back(Node::make(Op::Doubt, {}, {}, Index));
  Steps.push_back(std::move(Code));
  Code = Node::block(std::move(Steps));
}

void Program::copyFromHostSide(llvm::ArrayRef<std::string> Paths) {
  How.HostSide->load(Paths.vec());
  for (const std::string &Path : Paths) {
    if (How.HostSide->Failures.contains(Path))
      Failures[Path] = How.HostSide->Failures.at(Path);
    Unit Facts = How.HostSide->unitNamed(Path);
    if (How.DistrustsHost)
      for (Function &F : Facts.Functions)
        doubtBeforeLaunches(F.Body, F.Variables.size());
    add(std::move(Facts));
  }
}

std::vector<const Function *> Program::reachedFrom(const Function &Kernel) {
  llvm::SetVector<const Function *> All;
  All.insert(&Kernel);
  for (size_t Next = 0; Next < All.size(); ++Next) {
    const Function &Caller = *All[Next];
    forEachNode(Caller.Body, [&](const Node &N) {
      if (N.Is == Op::Call)
        All.insert(&calleesOf(Caller)(Caller, N.Text));
    });
  }
  return {All.begin(), All.end()};
}

/// This program's definition of another's kernel; null if it has none.
const Function *Program::counterpartOf(const Function &Kernel) {
  const std::string &Main = unitOf(Kernel).MainFile;
  load({Main});
  const Function *Same = Units.at(Main).Functions.lookup(Kernel.Key);
  return Same && Same->HasBody ? Same : nullptr;
}

const Function *Program::onHost(const Function &Kernel) {
  return How.HostSide == How.DeviceSide ? &Kernel
                                        : How.HostSide->counterpartOf(Kernel);
}

/// The kernel as the device's side has it. Where that is just as in the user's
/// build it is that very function, so what was proved of it still applies.
const Function *Program::onDevice(const Function &Kernel) {
  auto [It, IsNew] = OnDevice.try_emplace(&Kernel, &Kernel);
  if (!IsNew)
    return It->second;
  if (How.DeviceSide)
    It->second = How.DeviceSide->counterpartOf(Kernel);
  auto CodeOf = [&](const Function &Root) {
    Unit Copy;
    for (const Function *F : reachedFrom(Root))
      Copy.Functions.push_back(*F);
    return serialize(Copy);
  };
  if (It->second && Usual->Units.count(unitOf(Kernel).MainFile))
    if (const Function *Same = Usual->counterpartOf(Kernel))
      if (CodeOf(*Same) == CodeOf(*It->second))
        It->second = Same;
  return It->second;
}

} // namespace launchfix
