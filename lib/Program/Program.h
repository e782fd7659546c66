// The units of a repository, joined: a launch here, its kernel there.

#ifndef LAUNCHFIX_PROGRAM_PROGRAM_H
#define LAUNCHFIX_PROGRAM_PROGRAM_H

#include "Frontend/ParseFiles.h"
#include "Project/PastedNames.h"
#include "Project/ProjectFlags.h"
#include "Project/Repository.h"
#include "Source/Overlay.h"
#include "Symbolic/Execute/Execute.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace launchfix {

/// A launch site with the values that reach it.
struct Launch {
  const Unit *In;
  const LaunchSite *Site;
  /// Null if the launch is never reached.
  const LaunchValues *Values = nullptr;
  const Trace *Host = nullptr;
  /// The same launch, as each caller of its function reaches it.
  std::vector<std::pair<const LaunchValues *, const Trace *>> FromCallers;

  /// Whether one of those comes to it by way of F.
  bool isReachedThrough(const Function *F) const {
    return llvm::any_of(FromCallers, [&](const auto &Way) {
      return llvm::is_contained(llvm::drop_begin(Way.first->Stack), F);
    });
  }
};

/// One launch as it is written, in all its instantiations, expansions and
/// calls.
using WrittenLaunch = std::vector<const Launch *>;

class KernelFinder;

class Program {
public:
  Program(ParseOptions Options, SourceFiles &Sources)
      : Options(std::move(Options)), Sources(Sources),
        Common(new Shared{{this->Options.Root, Sources, Repository::Tracked}}),
        Files(Common->Files),
        AllFiles(this->Options.Root, Sources, Repository::Everything),
        Homes(Common->Homes), Traces(Common->Traces) {}

  /// How a program in another build is made.
  struct Variant {
    /// For messages; empty if it has the user's own macros.
    std::string Name;
    /// It is parsed with these flags besides the user's,
    std::vector<std::string> Flags;
    /// or it takes its launches from one program and its kernels from another.
    Program *HostSide = nullptr, *DeviceSide = nullptr;
    /// Whether any host code may have run before each launch.
    bool DistrustsHost = false;
    /// Whether someone could compile it, so that a fix has to hold there too.
    bool IsBuild = true;
  };
  /// This program in another build. It has no units until they are loaded.
  Program &variant(Variant Given);
  /// The builds among those that are parsed with flags of their own.
  std::vector<Program *> parsedVariants() const;
  /// Its counterpart of one of those, which another program has made.
  Program &variantLike(const Program &Other) { return variant(Other.How); }
  const std::string &buildName() const { return How.Name; }

  /// Parses what it takes to see the launches in Named and in their headers.
  void want(llvm::ArrayRef<std::string> Named);

  /// The places of those launches, in order.
  std::vector<Span> wantedLaunches() const;
  const WrittenLaunch &launchAt(const Span &Place) const;

  /// Parses every file that includes File, as each may give its launches and
  /// kernels another meaning.
  Objection loadIncluders(llvm::StringRef File);
  void load(std::vector<std::string> Paths);
  /// Parses one file; a refusal if that fails.
  Objection loadMain(const std::string &Main);
  const Unit &unitNamed(const std::string &Main) const {
    return Units.at(Main).Facts;
  }
  /// Parses at once the files that may define the kernels of wanted launches.
  void loadKernels();

  /// The definition of what a launch calls; null if there is none to be found.
  const Function *kernelOf(const Launch &L);
  /// That kernel as the host's side of this build has it; null if it has none.
  const Function *onHost(const Function &Kernel);
  const Unit &unitOf(const Function &F) const { return *Homes.at(&F).In; }
  const Function &declared(const Unit &In, llvm::StringRef Key) const {
    return *Units.at(In.MainFile).Functions.at(Key);
  }
  const Trace &traceOf(const Function &Kernel);
  /// Finds callees for Like, or for a copy of it.
  FindCallee calleesOf(const Function &Like);

  /// A kernel and all that it may call.
  std::vector<const Function *> reachedFrom(const Function &Kernel);

  /// Every use of a kernel.
  struct Uses {
    std::vector<Span> Launches;
    std::vector<Declaration> Declarations;
    bool IsOverloaded = false;
  };
  /// A refusal, if the repository may hold a use that is none of these.
  OrRefusal<Uses> usesOf(const Function &Kernel);

  /// Parses the files that may give a launch more instances, and objects to
  /// anything outside its own file that a fix could not allow for.
  Objection checkOtherFiles(const Span &Place);
  /// The part of that which depends on what this build of the kernel calls.
  Objection findRivalDefinition(const Launch &L);
  /// Whether a build of Root, which includes the launch at Place, could have an
  /// instance of it.
  bool mayInstantiate(const std::string &Root, const Span &Place);

  Repository &repository() { return Files; }
  /// With the files that git ignores.
  Repository &wholeRepository() { return AllFiles; }
  SourceFiles &sources() { return Sources; }
  const std::string &root() const { return Options.Root; }
  KernelFinder &openCl();
  /// A unit for each set of flags and of Texts, which stand in for files.
  const Unit &loadOpenClC(const std::string &File, Language Standard,
                          const std::vector<std::string> &Flags,
                          const FileTexts &Texts);
  /// The macros that the user's own -D and -U flags name for File.
  std::vector<std::string> macrosOfUser(llvm::StringRef File) const;

  /// Whether the Makefile of In may give Macro another value, in a way that
  /// could not be read.
  bool isUnknownMacro(const Unit &In, llvm::StringRef Macro) const;

  std::vector<const Unit *> units() const;
  /// Parses the files of another program's units in the same way. Returns the
  /// counterpart of each.
  std::vector<const Unit *> loadLike(llvm::ArrayRef<const Unit *> Others);

  /// The files that nobody could compile in this build.
  llvm::StringSet<> NeverCompiled;

  bool hasRead(llvm::StringRef File) const { return Read.contains(File); }
  bool isWanted(llvm::StringRef File) const { return Wanted.contains(File); }
  /// Searches the ignored files too, which takes time.
  bool isIncluded(llvm::StringRef File) {
    return !AllFiles.includersOf(File).empty();
  }

private:
  struct LoadedUnit {
    Unit Facts;
    llvm::StringMap<const Function *> Functions;
    std::deque<Trace> Hosts;
    std::deque<Launch> Launches;
    /// Those of wrappers, as each call has them.
    std::deque<LaunchSite> Sites;
  };

  Objection loadAllOrRefuse(const std::vector<std::string> &Mains);
  Unit unparsed(const ParsedFile &File);
  void add(Unit Facts);
  void traceLaunches(LoadedUnit &Loaded);
  const Function &resolve(const Unit &From, llvm::StringRef Key);
  std::vector<std::string> definersOf(const Function &Declared);

  class UseFinder;
  Objection findUnseenInstance(const Span &Place);
  Objection findClusterSetting(const Function &Kernel);

  // Wrappers.cpp
  /// Own, or if that is in a wrapper, one for each call.
  static std::vector<const Launch *> instancesOf(LoadedUnit &Loaded,
                                                 Launch &Own);
  Objection findUnseenCaller(const Launch &L);

  // Variants.cpp
  Program(Program &Own, Variant Given);
  std::vector<std::string> flagsOfUser(llvm::StringRef File) const;
  Objection findUnfollowedFlag(const Unit &In, const Span &Launch) const;
  void copyFromHostSide(llvm::ArrayRef<std::string> Paths);
  const Function *counterpartOf(const Function &Kernel);
  const Function *onDevice(const Function &Kernel);

  struct Home {
    Program *Code;
    const Unit *In;
  };
  /// What the programs of all builds have in common.
  struct Shared {
    Repository Files;
    std::map<const Function *, Home> Homes;
    std::map<const Function *, Trace> Traces;
  };

  ParseOptions Options;
  SourceFiles &Sources;
  mutable ProjectFlags BuildFlags{Sources.fileSystem(), Options, {}};
  std::unique_ptr<Shared> Common;
  Repository &Files;
  Repository AllFiles;
  PastedNames Pasted{AllFiles};
  std::map<const Function *, Home> &Homes;
  std::map<const Function *, Trace> &Traces;
  /// The user's own build, which owns the others; null in that one.
  Program *Usual = nullptr;
  Variant How;
  std::vector<std::unique_ptr<Program>> Variants;

  std::shared_ptr<KernelFinder> OpenCl;
  std::map<std::string, LoadedUnit> Units;
  /// Those in OpenCL C, which nothing links to.
  std::map<std::string, Unit> KernelUnits;
  llvm::StringMap<std::string> Failures;
  llvm::StringMap<std::vector<const Function *>> Definitions;
  std::map<const Function *, const Function *> Resolved, OnDevice;
  std::map<Span, WrittenLaunch> Launches;
  /// The files that some unit reads, and those whose launches are reported.
  llvm::StringSet<> Read, Wanted;
};

} // namespace launchfix

#endif
