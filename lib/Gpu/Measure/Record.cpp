#include "Gpu/Measure/Record.h"
#include "Gpu/Scratch.h"
#include "Probe/Protocol.h"
#include "Source/Paths.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <dlfcn.h>
#include <set>
#include <sys/wait.h>

using namespace llvm;

namespace launchfix {
namespace {

constexpr const char *InjectionVariable = "CUDA_INJECTION64_PATH";
/// Seconds for the probes to save in, once they have been told to.
constexpr double Patience = 3;

constexpr unsigned char ProbeBytes[] = {
#include "ProbeBytes.inc"
};

Error writeFile(StringRef Path, ArrayRef<unsigned char> Bytes) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out.write(reinterpret_cast<const char *>(Bytes.data()), Bytes.size());
    return Error::success();
  });
}

/// The driver says nothing when it cannot load the probe, so try that here.
Error installProbe(const std::string &Path) {
  if (Error Unwritten = writeFile(Path, ProbeBytes))
    return Unwritten;
  if (!dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL))
    return createStringError(Twine("cannot load the probe (") + dlerror() +
                             "); set TMPDIR to a folder that allows programs");
  return Error::success();
}

std::set<std::string> filesIn(const Scratch &Folder, StringRef Extension) {
  std::set<std::string> Names;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder.Path, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (sys::path::extension(Entry->path()) == Extension)
      Names.insert(sys::path::filename(Entry->path()).str());
  return Names;
}

/// Whether the probe that writes the file Name may still add to it.
bool isRecording(const Scratch &Folder, StringRef Name) {
  pid_t Id = 0;
  if (StringRef(Name).consumeInteger(10, Id) || kill(Id, 0) != 0)
    return false;
  std::optional<Recording> SoFar =
      expectedToOptional(parseRecording(Folder.read(Name)));
  return SoFar && SoFar->Unfinished && SoFar->End != Ending::Stopped;
}

Error collect(const Scratch &Folder, StringRef Cupti, Recording &Run) {
  for (const std::string &Name : filesIn(Folder, ".error"))
    return createStringError(
        "nothing was measured, as '" + Cupti + "' could not start (" +
        Folder.read(Name) +
        "); it has to suit the GPU, be no newer than the driver, and not be in "
        "use by another profiler; --cuda-path names another toolkit");
  for (const std::string &Name : filesIn(Folder, ".json")) {
    Expected<Recording> Process = parseRecording(Folder.read(Name));
    if (!Process)
      return Process.takeError();
    Run.add(*Process);
  }
  return Error::success();
}

} // namespace

Expected<Recording> record(const RecordOptions &Given) {
  if (const char *Other = std::getenv(InjectionVariable); Other && *Other)
    return createStringError(
        Twine(InjectionVariable) +
        " is set, so another tool already watches this command");
  const Scratch Folder;
  if (Folder.Problem)
    return createStringError("cannot make a temporary folder: " +
                             Folder.Problem.message());
  // The command may change its folder.
  const std::string Shared = realPath(Folder.Path);
  const std::string Probe = joinPath(Shared, "launchfix-probe.so");
  if (Error Wrong = installProbe(Probe))
    return Wrong;
  Expected<Process> Command =
      Process::start(Given.Command,
                     {InjectionVariable + ("=" + Probe),
                      probe::FolderVariable + ("=" + Shared),
                      probe::CuptiVariable + ("=" + Given.Cupti)},
                     Given.Sent);
  if (!Command)
    return Command.takeError();

  Recording Run{Given.Command, Ending::Stopped};
  if (waitUntil([&] { return Command->status().has_value(); }, Given.Seconds)) {
    const int Status = *Command->status();
    Run.End = WIFSIGNALED(Status) ? Ending::Signalled : Ending::Exited;
    Run.Status = WIFSIGNALED(Status) ? WTERMSIG(Status) : WEXITSTATUS(Status);
  }

  // A command that has ended may have left processes running, too.
  Error Unwritten = writeFile(Folder / probe::StopFile, {});
  waitUntil(
      [&] {
        Command->status();
        return none_of(filesIn(Folder, ".json"), [&](StringRef Name) {
          return isRecording(Folder, Name);
        });
      },
      Patience);
  if (Run.End == Ending::Stopped)
    Command->end();
  if (Error Wrong =
          joinErrors(std::move(Unwritten), collect(Folder, Given.Cupti, Run)))
    return Wrong;
  return Run;
}

} // namespace launchfix
