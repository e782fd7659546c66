// flags -> scan of includes -> cached result? -> worker: preamble, parse, store

#include "Frontend/ParseFiles.h"
#include "Frontend/BuiltinHeaders.h"
#include "Frontend/ParseOne.h"
#include "Frontend/RunClang.h"
#include "Limits/Limits.h"
#include "Project/FindSources.h"
#include "Project/IncludeScanner.h"
#include "Project/ProjectFlags.h"
#include "Project/ReadSource.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;

namespace launchfix {
namespace {

/// The last byte of a worker's output says what the rest is.
constexpr char ExtractMark = 'E';
constexpr char FailureMark = 'F';

void accept(const Outcome &Done, ParsedFile &Result) {
  Result.Failure.clear();
  if (Done.Ended != Outcome::Finished) {
    Result.Failure = describeEnding(Done.Ended, "the parser");
    return;
  }
  assert(!Done.Output.empty() && "a worker ends its output with a mark");
  (Done.Output.back() == ExtractMark ? Result.Extract : Result.Failure) =
      StringRef(Done.Output).drop_back();
}

bool isTorchHeader(StringRef Name) {
  return is_contained({"ATen", "THC", "c10", "torch"}, Name.split('/').first);
}

/// Shown on a terminal, and wiped at the end.
void showProgress(size_t Done, size_t Total) {
  if (Total == 0 || !errs().is_displayed())
    return;
  // What goes to errs() is a warning, and keeps a run from being cached.
  raw_fd_ostream Terminal(STDERR_FILENO, /*shouldClose=*/false);
  Terminal << "\r\033[K";
  if (Done < Total)
    Terminal << "parsed " << Done << " of " << Total << " files\r";
}

class Run {
public:
  Run(FileSystem &FS, const ParseOptions &Options, const Toolchain &Tools,
      const MakeExtractor &Make)
      : FS(FS), Options(Options), Tools(Tools), Make(Make),
        Flags(FS, Options, Tools.SystemFolders),
        Includes(FS, Tools.SystemFolders, builtinPaths()) {
    if (Options.UseCache)
      Store = Cache::open(FS);
  }

  void parse(MutableArrayRef<ParsedFile> Results) {
    std::vector<Task> Pending;
    for (ParsedFile &Result : Results) {
      const Budget Loading(Options.Payer, Result.Path);
      Result.Failure = Loading.failure();
      if (!Result.Failure.empty())
        continue;
      if (Error Failed = readSource(FS, Result.Path).takeError()) {
        Result.Failure = "the file " + toString(std::move(Failed));
        continue;
      }
      ParseJob Job = plan(Result.Path);
      if (auto Known = Store ? Store->load(keyOf(Job)) : std::nullopt)
        Result.Extract = std::move(Known->Values.front());
      else
        Pending.emplace_back(std::move(Job), &Result);
    }

    if (Pending.empty())
      return;
    Pending = parseInWorkers(std::move(Pending));
    if (Store) {
      Store->prune(/*Now=*/false);
      // A full disk or a damaged precompiled header must not cost a file.
      Store.reset();
      parseInWorkers(std::move(Pending));
    }
  }

private:
  using Task = std::pair<ParseJob, ParsedFile *>;

  /// Returns the tasks whose worker died before its time.
  std::vector<Task> parseInWorkers(std::vector<Task> Tasks) {
    std::vector<Outcome> Outcomes = runWorkers(
        Tasks.size(), {Options.Jobs, TimeLimit.value(), MemoryLimit.value()},
        [&](size_t I) { return work(Tasks[I].first); },
        [&](size_t Done) { showProgress(Done, Tasks.size()); });
    std::vector<Task> Lost;
    for (auto [Done, Tried] : zip(Outcomes, Tasks)) {
      accept(Done, *Tried.second);
      // Loading the entry shows FS all that the worker has looked at.
      if (!Store || !Store->load(keyOf(Tried.first)))
        noteMishap();
      if (Done.Ended == Outcome::Crashed || Done.Ended == Outcome::OutOfMemory)
        Lost.push_back(std::move(Tried));
    }
    return Lost;
  }

  ParseJob plan(const std::string &File) {
    std::string Root = isWithin(File, Options.Root)
                           ? Options.Root
                           : findRepositoryRoot(FS, File);
    if (!isWithin(File, Root))
      Root = sys::path::parent_path(File);
    ParseJob Job{File, Flags.flagsFor(File, Root)};
    Includes.scan(Job, Root);
    // The built-in declarations would not mix with any of the real ones.
    if (any_of(Job.Missing, isTorchHeader) &&
        none_of(Job.Present, isTorchHeader)) {
      Job = {File, Job.Flags};
      Job.Flags.SystemFolders.push_back(TorchFolder.str());
      Includes.scan(Job, Root);
    }
    return Job;
  }

  std::string keyOf(const ParseJob &Job) const {
    std::vector<std::string> Parts = clangArguments(Tools, Job.Flags, "");
    append_values(Parts, Job.File, Options.Root, describeProgram());
    for (const auto &[Name, Header] : Job.Found)
      append_values(Parts, Name, Header.Path, Header.Rival);
    // So that the parse of a text and that of its rewrite do not evict each
    // other.
    for (uint64_t Hash : Job.TextHashes)
      Parts.push_back(utohexstr(Hash));
    return Cache::makeKey(Parts);
  }

  /// Runs in a worker.
  std::string work(const ParseJob &Job) {
    // To precompile PyTorch reserves much more memory than it touches.
    if (any_of(Job.Present, isTorchHeader))
      allowMoreHeap(MemoryLimit.value());
    Preamble Start = Store && Job.Flags.ParsedAs == Language::Cuda
                         ? preparePreamble(FS, Job, Tools, *Store)
                         : Preamble();
    Expected<CacheEntry> Parsed = parseOne(FS, Job, Tools, Start, Make);
    if (!Parsed)
      giveUpParse(toString(Parsed.takeError()));
    if (Store)
      Store->store(keyOf(Job), *Parsed);
    return Parsed->Values.front() + ExtractMark;
  }

  FileSystem &FS;
  const ParseOptions &Options;
  const Toolchain &Tools;
  const MakeExtractor &Make;
  ProjectFlags Flags;
  IncludeScanner Includes;
  std::optional<Cache> Store;
};

} // namespace

Error checkOptions(FileSystem &FS, const ParseOptions &Options) {
  if (Error Failed = checkLimits())
    return Failed;
  if (!Options.BuildPath.empty())
    if (Error Failed = CompileDatabase::load(FS, Options.BuildPath).takeError())
      return createStringError("-p: " + toString(std::move(Failed)));
  return checkToolchain(Options.CudaPath);
}

std::vector<ParsedFile> parseFiles(FileSystem &FS, ArrayRef<std::string> Files,
                                   const ParseOptions &Options,
                                   const MakeExtractor &Make) {
  std::vector<ParsedFile> Results;
  for (const std::string &File : Files)
    Results.push_back({File});
  if (Files.empty())
    return Results;
  const Budget Shared;
  if (Expected<Toolchain> Tools = findToolchain(Options.CudaPath)) {
    Run(FS, Options, *Tools, Make).parse(Results);
  } else {
    std::string Why = toString(Tools.takeError());
    for (ParsedFile &Result : Results)
      Result.Failure = Why;
  }
  return Results;
}

void giveUpParse(StringRef Why) {
  finishWorker((Why + Twine(FailureMark)).str());
}

} // namespace launchfix
