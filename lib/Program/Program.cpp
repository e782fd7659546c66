// Loading units, and linking their functions.

#include "Program/Program.h"
#include "Frontend/Extractor.h"
#include "Limits/Budget.h"
#include "Lower/LowerUnit.h"
#include "Program/LoadProgram.h"
#include "Program/Mentions.h"
#include "Program/OpenCl/KernelFinder.h"
#include "Project/OpenClNames.h"
#include "Source/Encoding.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace launchfix {

std::shared_ptr<Program> loadProgram(llvm::ArrayRef<std::string> Files,
                                     const ParseOptions &Options,
                                     SourceFiles &Sources) {
  auto Code = std::make_shared<Program>(Options, Sources);
  Code->want(Files);
  Code->loadKernels();
  return Code;
}

static bool mayLaunch(llvm::StringRef Text) {
  // In UTF-16, which the front end will name.
  if (containsInUtf16(Text, "<<") || holdsEnqueue(Text))
    return true;
  for (size_t At = 0; (At = Text.find("<<", At)) != llvm::StringRef::npos;
       At += 2)
    if (Text.substr(At + 2).ltrim().starts_with("<"))
      return true;
  return false;
}

void Program::want(llvm::ArrayRef<std::string> Named) {
  Files.addFiles(Named);
  AllFiles.addFiles(Named);
  auto Launches = [&](const std::string &File) {
    return !isOpenClHeader(File) && mayLaunch(Sources.text(File));
  };
  auto IsMain = [&](const std::string &File) {
    return isCudaSource(File) || (kindOf(File) == FileKind::Source &&
                                  openCl().languageOf(File) != Language::Cuda);
  };
  std::vector<std::string> Mains, Parts;
  for (const std::string &File : Named) {
    Wanted.insert(File);
    if (!Launches(File) && llvm::none_of(Files.includedBy(File), Launches))
      continue;
    // A fragment may not parse without what its includer declares.
    bool IsPart =
        !IsMain(File) || llvm::any_of(Files.includersOf(File), IsMain);
    (IsPart ? Parts : Mains).push_back(File);
  }
  load(Mains);
  for (const std::string &File : Mains)
    for (const SourceDigest &Part : Units.at(File).Facts.Files)
      Wanted.insert(Part.Path);

  llvm::erase_if(Parts, [&](const std::string &File) {
    return !Launches(File) && !isCudaSource(File);
  });
  std::vector<std::string> Includers;
  for (const std::string &File : Parts)
    if (!Read.contains(File))
      llvm::copy_if(Files.includersOf(File), std::back_inserter(Includers),
                    IsMain);
  // A source of another name that holds a launch is compiled as CUDA too.
  llvm::copy_if(Parts, std::back_inserter(Includers),
                [&](llvm::StringRef File) {
                  return kindOf(File) == FileKind::Source &&
                         Files.includersOf(File).empty();
                });
  load(Includers);
  llvm::erase_if(Parts,
                 [&](const std::string &File) { return Read.contains(File); });
  load(Parts);
}

void Program::load(std::vector<std::string> Paths) {
  llvm::sort(Paths);
  Paths.erase(llvm::unique(Paths), Paths.end());
  llvm::erase_if(Paths,
                 [&](const std::string &Path) { return Units.count(Path); });
  if (Paths.empty())
    return;
  if (How.HostSide)
    return copyFromHostSide(Paths);
  ParseOptions Chosen = Options;
  Chosen.LanguageOf = [&](llvm::StringRef File) {
    return openCl().languageOf(File);
  };
  for (ParsedFile &File :
       parseFiles(Sources.fileSystem(), Paths, Chosen, makeUnitExtractor)) {
    const Budget Loading(Options.Payer, File.Path);
    std::optional<Unit> Facts = deserialize(File.Extract);
    if (!Facts && File.Failure.empty())
      File.Failure = "its cached analysis is damaged; try --no-cache";
    if (Facts)
      for (const SourceDigest &Part : Facts->Files)
        if (llvm::xxh3_64bits(Sources.text(Part.Path)) != Part.Hash)
          File.Failure = Part.Path + " changed during the run";
    if (!File.Failure.empty())
      Facts = unparsed(File);
    Facts->MainFile = File.Path;
    add(std::move(*Facts));
  }
}

KernelFinder &Program::openCl() {
  if (!OpenCl)
    OpenCl = std::make_shared<KernelFinder>(*this);
  return *OpenCl;
}

const Unit &Program::loadOpenClC(const std::string &File, Language Standard,
                                 const std::vector<std::string> &Flags,
                                 const FileTexts &Texts) {
  std::string Key = File + char(Standard) + llvm::join(Flags, "\n");
  for (const auto &[Path, Text] : Texts)
    Key += Path + Text;
  auto [It, IsNew] = KernelUnits.try_emplace(Key);
  Unit &Facts = It->second;
  if (!IsNew)
    return Facts;
  ParseOptions Chosen = Options;
  Chosen.FlagsFor = [&](llvm::StringRef) { return Flags; };
  Chosen.LanguageOf = [&](llvm::StringRef) { return Standard; };
  const ParsedFile Parsed = parseFiles(*overlay(&Sources.fileSystem(), Texts),
                                       File, Chosen, makeUnitExtractor)
                                .front();
  Facts = deserialize(Parsed.Extract).value_or(Unit());
  if (Facts.Files.empty())
    Facts.Errors.push_back({Parsed.Failure, {intern(File)}});
  for (const Function &F : Facts.Functions)
    Homes[&F] = {this, &Facts};
  Facts.MainFile = File;
  return Facts;
}

/// Accounts for the launches of a file that could not be parsed.
Unit Program::unparsed(const ParsedFile &File) {
  Failures[File.Path] = File.Failure;
  Unit Facts;
  Facts.Errors.push_back({File.Failure});
  llvm::StringRef Path = intern(File.Path);
  std::vector<Token> Tokens = tokenize(Sources.text(Path));
  auto Add = [&](Span Where, llvm::StringRef Kernel) {
    Facts.Sites.push_back({Where, Where, Kernel.str(), File.Failure});
  };
  for (size_t At : findChevrons(Tokens))
    Add({Path, Tokens[At - 1].Offset, Tokens[At].end()},
        Tokens[At - 1].Is == Token::Word ? Tokens[At - 1].Text : "");
  for (size_t At : findEnqueues(Tokens)) {
    Add({Path, Tokens[At].Offset, Tokens[At].end()}, Tokens[At].Text);
    Facts.Sites.back().OpenCl.emplace();
  }
  if (Facts.Sites.empty())
    Add({Path, 0, 0}, "");
  return Facts;
}

void Program::add(Unit Facts) {
  LoadedUnit &Loaded = Units[Facts.MainFile];
  Loaded.Facts = std::move(Facts);
  for (const SourceDigest &File : Loaded.Facts.Files)
    Read.insert(File.Path);
  for (const Function &F : Loaded.Facts.Functions) {
    Loaded.Functions[F.Key] = &F;
    Homes[&F] = {this, &Loaded.Facts};
    if (F.IsExternal && F.HasBody)
      Definitions[F.Key].push_back(&F);
  }
  traceLaunches(Loaded);
}

void Program::traceLaunches(LoadedUnit &Loaded) {
  for (const LaunchSite &Site : Loaded.Facts.Sites)
    Loaded.Launches.push_back({&Loaded.Facts, &Site});
  bool MetGap = false;
  FindCallee Find = [&](const Function &,
                        llvm::StringRef Key) -> const Function & {
    const Function *Callee = Loaded.Functions.at(Key);
    MetGap |= Callee->Gap && llvm::is_contained(Loaded.Facts.Launchers, Key);
    return *Callee;
  };
  auto IsBehindGap = [](const LaunchValues &Values) {
    return llvm::any_of(llvm::drop_begin(Values.Stack),
                        [](const Function *F) { return F->Gap.has_value(); });
  };
  for (const std::string &Key : Loaded.Facts.Launchers) {
    const Function &Root = *Loaded.Functions.at(Key);
    Trace &Host = Loaded.Hosts.emplace_back(traceHost(Root, Find));
    for (LaunchValues &Values : Host.Launches) {
      if (How.DistrustsHost)
        Values.Path.clear();
      Launch &L = Loaded.Launches[Values.Site];
      if (Values.IsInCallee)
        L.FromCallers.emplace_back(&Values, &Host);
      else
        std::tie(L.Values, L.Host) = std::pair(&Values, &Host);
    }
    if (!MetGap)
      continue;
    // What a launch behind a gap is given may still speak against a fix.
    const Trace &Likely =
        Loaded.Hosts.emplace_back(traceHostPastGaps(Root, Find));
    MetGap = false;
    for (const LaunchValues &Values : Likely.Launches)
      if (!Values.OpenCl && IsBehindGap(Values))
        Loaded.Launches[Values.Site].FromCallers.emplace_back(&Values, &Likely);
  }
  for (auto [Index, Site] : llvm::enumerate(Loaded.Facts.Sites))
    llvm::append_range(Launches[Site.Chevrons.atBegin()],
                       instancesOf(Loaded, Loaded.Launches[Index]));
}

std::vector<Span> Program::wantedLaunches() const {
  std::vector<Span> Places;
  for (const auto &[Place, Written] : Launches)
    if (Wanted.contains(Place.File))
      Places.push_back(Place);
  return Places;
}

const WrittenLaunch &Program::launchAt(const Span &Place) const {
  static const WrittenLaunch None;
  auto It = Launches.find(Place);
  return It == Launches.end() ? None : It->second;
}

std::vector<const Unit *> Program::units() const {
  std::vector<const Unit *> All;
  All.reserve(Units.size());
  for (const auto &[Main, Loaded] : Units)
    All.push_back(&Loaded.Facts);
  return All;
}

std::vector<const Unit *>
Program::loadLike(llvm::ArrayRef<const Unit *> Others) {
  std::vector<std::string> Mains;
  for (const Unit *Each : Others)
    Mains.push_back(Each->MainFile);
  Files.addFiles(Mains);
  AllFiles.addFiles(Mains);
  load(Mains);
  std::vector<const Unit *> Own;
  Own.reserve(Mains.size());
  for (const std::string &Main : Mains)
    Own.push_back(&Units.at(Main).Facts);
  return Own;
}

Objection Program::loadMain(const std::string &Main) {
  load({Main});
  if (auto It = Failures.find(Main); It != Failures.end())
    return Refusal{"this file was not analysed: " + It->second, {intern(Main)}};
  return std::nullopt;
}

Objection Program::loadIncluders(llvm::StringRef File) {
  std::vector<std::string> Mains;
  llvm::copy_if(Files.includersOf(File), std::back_inserter(Mains),
                isCudaSource);
  return loadAllOrRefuse(Mains);
}

/// Mains all include the file of a launch or a kernel.
Objection Program::loadAllOrRefuse(const std::vector<std::string> &Mains) {
  load(Mains);
  for (const std::string &Main : Mains)
    if (auto It = Failures.find(Main); It != Failures.end())
      return Refusal{
          llvm::sys::path::filename(Main).str() +
              " includes this file, and was not analysed: " + It->second,
          {intern(Main)}};
  return std::nullopt;
}

/// The main files that may compile a definition of Declared.
std::vector<std::string> Program::definersOf(const Function &Declared) {
  std::vector<std::string> Mains;
  if (Declared.HasBody || !Declared.IsExternal)
    return Mains;
  for (const std::string &File : Files.mentioning(Declared.Name)) {
    if (Mentions(Files, File, Declared.Name).MayDefine.empty())
      continue;
    size_t Before = Mains.size();
    llvm::copy_if(Files.includersOf(File), std::back_inserter(Mains),
                  isCudaSource);
    if (Mains.size() == Before && isCudaSource(File))
      Mains.push_back(File);
  }
  return Mains;
}

void Program::loadKernels() {
  std::set<const Function *> Kernels;
  for (const Span &Place : wantedLaunches())
    for (const Launch *L : launchAt(Place))
      if (!L->Site->Callee.empty())
        Kernels.insert(Units.at(L->In->MainFile).Functions.at(L->Site->Callee));
  std::vector<std::string> Mains;
  for (const Function *Kernel : Kernels)
    llvm::append_range(Mains, definersOf(*Kernel));
  load(Mains);
}

/// How many folders two paths share, and then how few more the second has.
static std::pair<int, int> kinship(llvm::StringRef A, llvm::StringRef B) {
  size_t Common =
      std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first - A.begin();
  return {A.take_front(Common).count('/'), -int(B.count('/'))};
}

const Function &Program::resolve(const Unit &From, llvm::StringRef Key) {
  // A unit in OpenCL C holds all that it calls.
  if (!Units.count(From.MainFile) || &unitNamed(From.MainFile) != &From)
    return *llvm::find_if(From.Functions,
                          [&](const Function &F) { return F.Key == Key; });
  const Function &Declared = declared(From, Key);
  if (Declared.HasBody || !Declared.IsExternal)
    return Declared;
  auto [It, IsNew] = Resolved.try_emplace(&Declared, &Declared);
  if (!IsNew)
    return *It->second;
  load(definersOf(Declared));

  // A repository may hold many programs. The definition in the nearest folder
  // is taken for this program's; between two as near, there is no telling.
  std::vector<const Function *> Nearest = Definitions.lookup(Key);
  auto Nearness = [&](const Function *F) {
    return kinship(From.MainFile, unitOf(*F).MainFile);
  };
  std::pair<int, int> Best;
  for (const Function *F : Nearest)
    Best = std::max(Best, Nearness(F));
  llvm::erase_if(Nearest,
                 [&](const Function *F) { return Nearness(F) < Best; });
  if (!Nearest.empty() && llvm::all_of(Nearest, [&](const Function *F) {
        return F->Where == Nearest.front()->Where;
      }))
    It->second = Nearest.front();
  return *It->second;
}

const Function *Program::kernelOf(const Launch &L) {
  if (L.Site->OpenCl) {
    const std::vector<const Function *> &Kernels = openCl().likely(L).Kernels;
    return Kernels.empty() ? nullptr : Kernels.front();
  }
  if (L.Site->Callee.empty())
    return nullptr;
  const Function &Kernel = resolve(*L.In, L.Site->Callee);
  if (!Kernel.HasBody)
    return nullptr;
  return Usual ? onDevice(Kernel) : &Kernel;
}

FindCallee Program::calleesOf(const Function &Like) {
  return [this, &Like](const Function &Caller,
                       llvm::StringRef Key) -> const Function & {
    const Home &From = Homes.at(Homes.count(&Caller) ? &Caller : &Like);
    return From.Code->resolve(*From.In, Key);
  };
}

const Trace &Program::traceOf(const Function &Kernel) {
  auto [It, IsNew] = Traces.try_emplace(&Kernel);
  if (IsNew)
    It->second = traceKernel(Kernel, calleesOf(Kernel));
  return It->second;
}

} // namespace launchfix
