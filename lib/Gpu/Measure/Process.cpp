#include "Gpu/Measure/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace launchfix {
namespace {

/// Seconds for a process to end in, once it has been told to.
constexpr double Grace = 2;

std::atomic<pid_t> Running;
std::atomic<bool> Interrupted;

void passOn(int Signal, siginfo_t *Sender, void *) {
  Interrupted = true;
  // The terminal has told the whole group.
  if (pid_t Id = Running; Id && Sender->si_code != SI_KERNEL)
    kill(Id, Signal);
}

void passSignalsOn() {
  struct sigaction Handler = {}, Before;
  Handler.sa_sigaction = passOn;
  Handler.sa_flags = SA_SIGINFO | SA_RESTART;
  for (int Signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP})
    // Under nohup, the command is to ignore it too.
    if (!sigaction(Signal, nullptr, &Before) && Before.sa_handler != SIG_IGN)
      sigaction(Signal, &Handler, nullptr);
  // If it is ignored, no exit status is kept.
  std::signal(SIGCHLD, SIG_DFL);
}

/// The processes below this one.
std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> Children;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry("/proc", Failure), End;
       !Failure && Entry != End; Entry.increment(Failure)) {
    pid_t Id = 0, Parent = 0;
    if (!to_integer(sys::path::filename(Entry->path()), Id, 10))
      continue;
    // "ID (NAME) STATE PARENT ..."
    if (auto File = MemoryBuffer::getFileAsStream(Entry->path() + "/stat"))
      if (StringRef Rest = (*File)->getBuffer().rsplit(") ").second;
          to_integer(Rest.substr(2).split(' ').first, Parent, 10))
        Children.emplace(Parent, Id);
  }
  std::vector<pid_t> Found{getpid()};
  for (size_t Next = 0; Next < Found.size(); ++Next)
    while (auto Child = Children.extract(Found[Next]))
      Found.push_back(Child.mapped());
  Found.erase(Found.begin());
  return Found;
}

void addString(std::vector<char *> &List, const std::string &Text) {
  List.push_back(const_cast<char *>(Text.c_str()));
}

} // namespace

bool waitUntil(function_ref<bool()> Done, double Seconds) {
  using Clock = std::chrono::steady_clock;
  for (const auto Start = Clock::now(); !Done();
       std::this_thread::sleep_for(std::chrono::milliseconds(10)))
    if (std::chrono::duration<double>(Clock::now() - Start).count() > Seconds)
      return false;
  return true;
}

Expected<Process> Process::start(ArrayRef<std::string> Command,
                                 ArrayRef<std::string> Variables, Output Sent) {
  std::vector<char *> Arguments, Environment;
  for (const std::string &Word : Command)
    addString(Arguments, Word);
  for (const std::string &Variable : Variables)
    addString(Environment, Variable);
  for (char **Own = environ; *Own; ++Own)
    if (none_of(Variables, [&](StringRef New) {
          return New.split('=').first == StringRef(*Own).split('=').first;
        }))
      Environment.push_back(*Own);
  Arguments.push_back(nullptr);
  Environment.push_back(nullptr);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  if (Sent == Output::Discarded) {
    posix_spawn_file_actions_addopen(&Files, STDERR_FILENO, "/dev/null",
                                     O_WRONLY, 0);
    // Its prompts would not be seen.
    if (isatty(STDIN_FILENO))
      posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null",
                                       O_RDONLY, 0);
  }
  if (Sent != Output::Passed)
    posix_spawn_file_actions_adddup2(&Files, STDERR_FILENO, STDOUT_FILENO);

  // Orphans become our children, so that end() finds them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  passSignalsOn();
  pid_t Id = 0;
  const int Failure = posix_spawnp(&Id, Arguments.front(), &Files, nullptr,
                                   Arguments.data(), Environment.data());
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return createStringError("cannot run '" + Command.front() +
                             "': " + std::strerror(Failure));
  Running = Id;
  return Process(Id);
}

std::optional<int> Process::status() {
  int Result = 0;
  for (pid_t Ended; (Ended = waitpid(-1, &Result, WNOHANG)) > 0;)
    if (Ended == Id && !Status) {
      Running = 0;
      Status = Result;
    }
  return Status;
}

void Process::end() {
  for (pid_t Each : descendants())
    kill(Each, SIGTERM);
  auto IsOver = [&] { return status() && descendants().empty(); };
  if (!waitUntil(IsOver, Grace))
    waitUntil(
        [&] {
          for (pid_t Each : descendants())
            kill(Each, SIGKILL);
          return IsOver();
        },
        Grace);
}

bool Process::wasInterrupted() { return Interrupted; }

} // namespace launchfix
