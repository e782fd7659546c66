#include "Builds/OtherBuilds.h"
#include "Builds/DeviceNames.h"
#include "Builds/Targets.h"
#include "Builds/Unreadable.h"
#include "Frontend/NvccView.h"
#include "Limits/Budget.h"
#include "Program/UnparsedWords.h"
#include "Project/Scripts.h"
#include "Source/RelativePaths.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace launchfix {

/// The include guard that leaves out the toolkit's `atomicAdd` of doubles.
static constexpr llvm::StringLiteral NoDoubleAtomics =
    "__SM_60_ATOMIC_FUNCTIONS_HPP__";

static std::string describe(const Build &Macros) {
  std::vector<std::string> Flags, Names;
  for (const auto &[Name, Value] : Macros) {
    if (Name == NoDoubleAtomics)
      continue;
    Flags.push_back((Value ? "-D" : "-U") + Name +
                    (Value && *Value != "1" ? "=" + *Value : ""));
    if (!isDeviceOnly(Name))
      Names.push_back(Name);
  }
  if (Flags.empty())
    return "";
  return "in a build with " + llvm::join(Flags, " ") +
         (Names.empty() ? "" : "; -D or -U settles " + llvm::join(Names, ", "));
}

Refusal inBuild(Refusal Why, const Program &Code) {
  if (!Code.buildName().empty())
    Why.Message += " (" + Code.buildName() + ")";
  return Why;
}

Program &OtherBuilds::parsed(const Build &Macros) {
  if (Macros.empty())
    return Own;
  Program::Variant How{describe(Macros)};
  for (const auto &[Name, Value] : Macros)
    // The libraries have to see the first two.
    if (Name == "NDEBUG" && !Value)
      How.Flags.push_back("-UNDEBUG");
    else if (Name == NoDoubleAtomics)
      How.Flags.push_back("-D" + Name);
    else
      How.Flags.push_back(showToUserFiles(Name, Value));
  return Own.variant(std::move(How));
}

Program &OtherBuilds::program(const Build &Macros, HostCode Trust) {
  Build OnHost;
  for (const auto &Macro : Macros)
    if (!isDeviceOnly(Macro.first) && Macro.first != NoDoubleAtomics)
      OnHost.insert(Macro);
  if (OnHost == Macros && Trust == HostCode::Seen)
    return parsed(Macros);
  Program::Variant How{describe(Macros)};
  How.HostSide = &parsed(OnHost);
  How.DeviceSide = &parsed(Macros);
  How.DistrustsHost = Trust == HostCode::Distrusted;
  return Own.variant(std::move(How));
}

/// Why the launch at Place cannot be proved at all in this program.
static Objection findUnparsed(Program &Code, const Span &Place,
                              const std::string &Main) {
  if (Objection Failure = Code.loadMain(Main))
    return Failure;
  for (const Launch *L : WrittenLaunch(Code.launchAt(Place))) {
    if (L->In->MainFile != Main || L->Site->IsUnused)
      continue;
    if (!L->Site->Problem.empty())
      return Refusal{"this does not parse: " + L->Site->Problem,
                     L->Site->Where};
    if (!L->Values || !Code.kernelOf(*L))
      return Refusal{L->Values ? "its kernel was not found"
                               : "the launch is never reached",
                     L->Site->Where};
    for (const Function *Kernel :
         {&Code.declared(*L->In, L->Site->Callee), Code.kernelOf(*L)})
      if (Kernel->Tie)
        return Kernel->Tie;
    if (Objection Rival = Code.findRivalDefinition(*L))
      return Rival;
    if (Objection Lost = findLostUse(*L->In, {L->Site->SharedThrough}, Place))
      return Lost;
  }
  return std::nullopt;
}

static std::vector<llvm::StringRef> newErrors(const Unit &Other,
                                              const Unit &Usual) {
  std::vector<llvm::StringRef> Messages;
  for (const Refusal &Error : Other.Errors)
    if (llvm::none_of(Usual.Errors, [&](const Refusal &Old) {
          return Old.Message == Error.Message;
        }))
      Messages.emplace_back(Error.Message);
  return Messages;
}

/// The names that Other uses without a declaration, unlike Usual.
static std::vector<llvm::StringRef> lostNames(const Unit &Other,
                                              const Unit &Usual) {
  std::vector<llvm::StringRef> Names;
  for (llvm::StringRef Error : newErrors(Other, Usual))
    if (Error.consume_front("use of undeclared identifier '"))
      Names.push_back(Error.split('\'').first);
  return Names;
}

/// A header that is not on this machine may declare any name.
static bool lacksHeader(const Unit &Other, const Unit &Usual) {
  return llvm::any_of(newErrors(Other, Usual), [](llvm::StringRef Error) {
    return Error.contains("' was not found");
  });
}

/// Whether an undeclared name is meant to come from `-D`: another build has a
/// number for it, or for a macro that is just this name.
static bool isForFlag(llvm::StringRef Name, const SourceMap &Map) {
  auto IsNumber = [](const Directive *Line) {
    return Line->Operands.size() == 2 && Line->Operands[1].Is == Token::Number;
  };
  auto IsAlias = [&](const Directive *Line) {
    return Line->Operands.size() == 2 && Line->Operands[1] == Name;
  };
  return Map.declarationsOf(Name).empty() &&
         llvm::any_of(Map.Macros, [&](const auto &Macro) {
           return llvm::any_of(Macro.second, IsNumber) &&
                  (Macro.first() == Name ||
                   llvm::any_of(Macro.second, IsAlias));
         });
}

/// Whether Other skips the only declaration of a name in Chevrons.
static bool losesName(const Unit &Other, const Unit &Usual,
                      llvm::StringRef Chevrons, const SourceMap &Map,
                      SourceFiles &Sources) {
  for (llvm::StringRef Name : lostNames(Other, Usual))
    if (mentions(Chevrons, Name) && !isForFlag(Name, Map))
      for (const SourceDigest &File : Other.Files)
        for (const Span &Branch : File.Skipped)
          if (mentions(Sources.text(Branch), Name))
            return true;
  return false;
}

/// Whether Other is for a GPU that has no `atomicAdd` of doubles, and has one
/// of its own.
static bool bringsAtomicAdd(const Build &Macros, const Unit &Other,
                            const Unit &Usual) {
  constexpr unsigned FirstWithIt = 600;
  const auto Given = Macros.find(Architecture.str());
  unsigned Level = 0;
  return Given != Macros.end() && Given->second &&
         llvm::to_integer(*Given->second, Level) && Level < FirstWithIt &&
         llvm::any_of(
             newErrors(Other, Usual),
             [](llvm::StringRef Error) {
               return Error.contains("'atomicAdd'");
             });
}

/// Whoever makes a build that lacks a macro has to give that one too.
void OtherBuilds::complete(Build &Macros, const Unit &Main,
                           const SourceMap &Map) {
  Program &Partial = parsed(Macros);
  const Unit &Other = *Partial.loadLike(&Main).front();
  if (bringsAtomicAdd(Macros, Other, Main)) {
    Macros[NoDoubleAtomics.str()] = "1";
    Partial.NeverCompiled.insert(Main.MainFile);
  }
  if (lacksHeader(Other, Main))
    return;
  for (llvm::StringRef Name : lostNames(Other, Main))
    if (isForFlag(Name, Map) &&
        Macros.try_emplace(Name.str(), usualValueOf(Name, Map)).second)
      Partial.NeverCompiled.insert(Main.MainFile);
}

/// Drops the builds that could not compile the launch, as one without the GPU.
void OtherBuilds::dropImpossible(std::vector<Build> &Builds, const Span &Place,
                                 const Unit &Main, const SourceMap &Map) {
  if (Own.launchAt(Place).empty())
    return;
  llvm::StringRef Chevrons =
      Sources.text(Own.launchAt(Place).front()->Site->Chevrons);
  std::vector<Build> Broken, Impossible;
  for (const Build &Each : Builds) {
    const Unit &Other = *parsed(Each).loadLike(&Main).front();
    if (!losesName(Other, Main, Chevrons, Map, Sources))
      continue;
    Broken.push_back(Each);
    if (!lacksHeader(Other, Main))
      Impossible.push_back(Each);
  }
  for (const Build &Each : Broken)
    if (llvm::any_of(Impossible, [&](const Build &Part) {
          return llvm::includes(Each, Part);
        })) {
      parsed(Each).NeverCompiled.insert(Main.MainFile);
      llvm::erase(Builds, Each);
    }
}

/// Adds the launch at Place, as one file of a program has it.
static void addLaunch(Reach &Code, Program &In, const Span &Place,
                      const Unit &Main, HostCode Trust) {
  for (const Launch *L : WrittenLaunch(In.launchAt(Place))) {
    if (L->In->MainFile != Main.MainFile)
      continue;
    Code.addLaunch(In, *L);
    if (Trust == HostCode::Seen)
      Code.addHost(In, *L);
  }
}

const SourceMap &OtherBuilds::mapOf(const Reach &Code) {
  llvm::ArrayRef<const Unit *> Units = Code.Units.getArrayRef();
  return Maps.try_emplace(Units.vec(), Units, Files, Own.repository(), Sources)
      .first->second;
}

/// The names that File declares or defines, and that bear on Text.
static std::vector<llvm::StringRef> namesFrom(const FileMap &File,
                                              const Slice &Text) {
  std::vector<llvm::StringRef> Names;
  for (const TopLevel &Declaration : File.Declarations)
    llvm::append_range(Names, Declaration.Names);
  for (const Directive &Line : File.Directives)
    if (Line.isDefine() && !Line.isDefault())
      Names.push_back(Line.Operand);
  llvm::erase_if(Names,
                 [&](llvm::StringRef Name) { return !Text.dependsOn(Name); });
  return Names;
}

/// Only one command is read for a file, and another may force in another
/// header.
static Objection findRivalForcedHeader(const Slice &Text, Repository &Project,
                                       FileMaps &Known, const Span &Place) {
  const std::set<std::string> Forced = Project.includedBy(CommandLine);
  llvm::StringSet<> Given;
  for (const std::string &Path : Forced)
    if (const FileMap *File = Text.Map.file(Path))
      Given.insert_range(namesFrom(*File, Text));
  for (const std::string &Path : Forced) {
    if (Given.empty() || Text.Map.file(Path) || Project.isIgnored(Path))
      continue;
    const FileMap &File =
        Known.try_emplace(Path, intern(Path), Project.textOf(Path))
            .first->second;
    for (llvm::StringRef Name : namesFrom(File, Text))
      if (Given.contains(Name))
        return Refusal{"another build may force in '" + shortPath(Path) +
                           "', which has its own '" + Name.str() + "'",
                       Place};
  }
  return std::nullopt;
}

/// A sweep may write each of several variants over a header, and build again.
static Objection findReplacedHeader(const Slice &Text, Program &Own,
                                    const Span &Place) {
  Repository &Project = Own.wholeRepository();
  std::set<llvm::StringRef> Scripts;
  auto AddScriptsOf = [&](llvm::StringRef Header) {
    for (const std::string &Script :
         Project.scriptsContaining(llvm::sys::path::filename(Header)))
      Scripts.insert(Script);
  };
  // A link has another name than its target.
  for (auto [Line, Target] : Text.Map.Included)
    AddScriptsOf(Line->Operand);
  for (const auto &[Path, File] : Text.Map.Files)
    if (Path != Place.File)
      AddScriptsOf(Path);
  for (const llvm::StringRef Script : Scripts)
    for (const std::string &Path : Project.writtenBy(Script)) {
      const FileMap *File =
          Text.Map.file(realPath(Own.sources().fileSystem(), Path));
      if (File && File->Path != Place.File && !namesFrom(*File, Text).empty())
        return Refusal{"'" + shortPath(Script) + "' replaces '" +
                           shortPath(Path) +
                           "', so another build may have other code here",
                       Place};
    }
  return std::nullopt;
}

OrRefusal<std::vector<Build>> OtherBuilds::list(const Reach &Code,
                                                const Span &Place) {
  Slice Text(mapOf(Code));
  Code.addTo(Text);
  llvm::SetVector<const Unit *> Usual;
  llvm::StringSet<> Settled;
  for (const Unit *Each : Code.Units) {
    for (const Refusal &Unsure : Each->Preprocessed.Unsure)
      if (Text.overlaps(Unsure.Where) &&
          !isTargetWord(Sources.text(Unsure.Where)))
        return Unsure;
    if (Objection Failure = Own.loadMain(Each->MainFile))
      return *Failure;
    Usual.insert(&Own.unitNamed(Each->MainFile));
    Settled.insert_range(Own.macrosOfUser(Each->MainFile));
  }
  // nvcc defines it for the device, whatever the flags.
  Settled.erase(Architecture);
  if (Objection Unread = findUnreadable(Text, Settled))
    return *Unread;
  if (Objection Generated = findGeneratedMacro(Text, Settled, Own.repository()))
    return *Generated;
  if (Objection Rival =
          findRivalForcedHeader(Text, Own.wholeRepository(), Files, Place))
    return *Rival;
  if (Objection Replaced = findReplacedHeader(Text, Own, Place))
    return *Replaced;
  if (Objection Open = findOpenConstant(Text, Settled, Place))
    return *Open;
  OrRefusal<std::vector<Build>> Builds =
      listBuilds(Text, Usual.getArrayRef(), Settled, Place);
  if (Objection Excess =
          Builds ? addTargets(*Builds, Text, Place) : std::nullopt)
    return *Excess;
  return Builds;
}

OrRefusal<std::vector<Build>>
OtherBuilds::findFor(const Span &Place, const Unit &Main, HostCode Trust) {
  Reach Code;
  addLaunch(Code, Own, Place, Main, Trust);
  if (Code.Units.empty())
    Code.addSkipped(Main, Place);
  const std::vector<const Unit *> Usual = Code.Units.getArrayRef();
  while (true) {
    size_t Known = Code.size();
    OrRefusal<std::vector<Build>> Builds = list(Code, Place);
    if (!Builds)
      return Builds;
    dropImpossible(*Builds, Place, Main, mapOf(Code));
    for (Build &Each : *Builds)
      complete(Each, Main, mapOf(Code));
    for (const Build &Each : *Builds) {
      Code.Units.insert_range(parsed(Each).loadLike(Usual));
      Program &Other = program(Each, HostCode::Seen);
      if (Objection Flaw = findUnparsed(Other, Place, Main.MainFile))
        return inBuild(*Flaw, Other);
      addLaunch(Code, Other, Place, Main, Trust);
    }
    if (Code.size() == Known)
      return Builds;
  }
}

static llvm::SetVector<const Unit *> unitsWith(const Span &Place,
                                               const Program &Code) {
  llvm::SetVector<const Unit *> Units;
  for (const Launch *L : Code.launchAt(Place))
    Units.insert(L->In);
  return Units;
}

/// The units in which a conditional leaves out the launch, or its file.
std::vector<const Unit *> OtherBuilds::unitsThatSkip(const Span &Place) {
  std::vector<const Unit *> Units;
  for (const std::string &Root : Own.repository().rootsOf(Place.File)) {
    if (Root == Place.File || kindOf(Root) != FileKind::Source ||
        !Own.mayInstantiate(Root, Place) || Own.loadMain(Root))
      continue;
    const Unit &Main = Own.unitNamed(Root);
    auto Compiles = [&](const SourceDigest &File) {
      return File.Path == Place.File &&
             llvm::none_of(File.Skipped, [&](const Span &Branch) {
               return Branch.contains(Place);
             });
    };
    if (llvm::any_of(Main.Files, Compiles))
      continue;
    Reach Code;
    Code.addSkipped(Main, Place);
    if (mapOf(Code).file(Place.File))
      Units.push_back(&Main);
  }
  return Units;
}

void OtherBuilds::parseAhead(llvm::ArrayRef<Span> Places,
                             llvm::function_ref<bool(const Span &)> IsNeeded) {
  std::map<Build, std::vector<const Unit *>> Wanted;
  for (const Span &Place : Places)
    for (const Unit *Main : unitsWith(Place, Own)) {
      const Budget Fixing(Budget::Fixing, Place.File);
      if (!Fixing.failure().empty())
        break;
      Reach Code;
      addLaunch(Code, Own, Place, *Main, HostCode::Seen);
      OrRefusal<std::vector<Build>> Builds = list(Code, Place);
      if (!Builds || Builds->empty())
        continue;
      if (!IsNeeded(Place))
        break;
      for (const Build &Each : *Builds)
        llvm::append_range(Wanted[Each], Code.Units);
    }
  for (const auto &[Each, Units] : Wanted)
    parsed(Each).loadLike(Units);
}

OrRefusal<std::vector<Program *>> OtherBuilds::find(const Span &Place,
                                                    HostCode Trust) {
  llvm::SetVector<Program *> All;
  llvm::SetVector<const Unit *> Mains = unitsWith(Place, Own);
  Mains.insert_range(unitsThatSkip(Place));
  for (const Unit *Main : Mains) {
    OrRefusal<std::vector<Build>> Builds = findFor(Place, *Main, Trust);
    if (!Builds)
      return Builds.refusal();
    Builds->emplace(Builds->begin());
    for (const Build &Each : *Builds) {
      Program &Code = program(Each, Trust);
      if (Objection Failure = Code.loadMain(Main->MainFile))
        return inBuild(*Failure, Code);
      if (All.empty() || !Code.launchAt(Place).empty())
        All.insert(&Code);
    }
  }
  return std::vector<Program *>(All.begin(), All.end());
}

OrRefusal<std::vector<Program *>> OtherBuilds::of(const Span &Place) {
  if (OrRefusal<std::vector<Program *>> All = find(Place, HostCode::Seen))
    return All;
  return find(Place, HostCode::Distrusted);
}

} // namespace launchfix
