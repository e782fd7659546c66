// The driver loads the library that CUDA_INJECTION64_PATH names into each
// process that starts CUDA, and calls InitializeInjection. From then on CUPTI
// hands over a record of each launch, and calls back after each copy.
//
// The totals are saved as the program runs, so that a crash loses little.

#include "Probe/CopiedBack.h"
#include "Probe/Json.h"
#include "Probe/KernelTotals.h"
#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <unistd.h>
#include <utility>

namespace launchfix::probe {
namespace {

constexpr size_t BufferSize = 512 << 10;
constexpr std::chrono::milliseconds SavePeriod(100);
/// A program may be over within one period, so its first waits for the GPU are
/// each followed by a save.
constexpr int EarlySaves = 100;

constexpr Call Waits[] = {Call::cuCtxSynchronize, Call::cuCtxSynchronize_v2,
                          Call::cuEventSynchronize, Call::cuStreamSynchronize,
                          Call::cuStreamSynchronize_ptsz};

enum class Moment { Running, Stopped, Exiting };

class Probe {
public:
  explicit Probe(const std::string &Folder)
      : Stop(Folder + '/' + StopFile),
        Stem(Folder + '/' + std::to_string(Process) + '-' +
             std::to_string(
                 std::chrono::steady_clock::now().time_since_epoch().count())) {
  }

  void start(const char *CuptiPath);

private:
  std::string subscribe();
  void takeRecords(void *Context, uint32_t Stream, uint8_t *Buffer,
                   size_t Used);
  void called(Call Id, const CallData &Data);
  void saveNowAndThen();
  void save(Moment When);
  std::string json(Moment When);
  void write(const char *Extension, const std::string &Text) const;

  const pid_t Process = getpid();
  const std::string Stop, Stem;
  Libraries Cuda{};
  CopiedBack Copies{Cuda};
  std::atomic<int> SavesLeft = EarlySaves;
  std::atomic<bool> IsOver = false;

  std::mutex KernelLock;
  KernelTotals Kernels;

  std::mutex SaveLock;
  std::string Saved;
};

/// Never destroyed, as the driver's threads outlive static objects.
Probe *TheProbe;

void Probe::start(const char *CuptiPath) {
  write(".json", json(Moment::Running));
  std::string Failure = Cuda.load(CuptiPath);
  if (Failure.empty())
    Failure = subscribe();
  if (!Failure.empty())
    return write(".error", Failure);

  // Registered after CUPTI's own, so that it runs before them.
  std::atexit([] { TheProbe->save(Moment::Exiting); });
  // The program's signals are for its own threads.
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  std::thread(&Probe::saveNowAndThen, this).detach();
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

std::string Probe::subscribe() {
  void *Subscriber = nullptr;
  int Status = Cuda.Subscribe(
      &Subscriber,
      [](void *, uint32_t, Call Id, const CallData *Data) {
        TheProbe->called(Id, *Data);
      },
      nullptr);
  if (!Status)
    Status = Cuda.RegisterBuffers(
        [](uint8_t **Buffer, size_t *Size, size_t *MostRecords) {
          *Buffer = static_cast<uint8_t *>(std::malloc(BufferSize));
          *Size = *Buffer ? BufferSize : 0;
          *MostRecords = 0;
        },
        [](void *Context, uint32_t Stream, uint8_t *Buffer, size_t,
           size_t Used) {
          TheProbe->takeRecords(Context, Stream, Buffer, Used);
          std::free(Buffer);
        });
  for (RecordKind Kind : {DeviceKind, KernelKind, CopyKind, AllocationKind})
    if (!Status)
      Status = Cuda.EnableRecords(Kind);
  if (Status) {
    const char *Text = nullptr;
    Cuda.Describe(Status, &Text);
    return Text ? Text : "error " + std::to_string(Status);
  }

  // An older CUPTI refuses the calls that came after it. A copy that is missed
  // for any other reason still shows in the records.
  for (Call Id : CopiedBack::calls())
    Cuda.EnableCallback(1, Subscriber, DriverDomain, Id);
  for (Call Id : Waits)
    Cuda.EnableCallback(1, Subscriber, DriverDomain, Id);
  return "";
}

void Probe::takeRecords(void *Context, uint32_t Stream, uint8_t *Buffer,
                        size_t Used) {
  std::lock_guard Guard(KernelLock);
  for (const RecordKind *Record = nullptr;
       Used && !Cuda.NextRecord(Buffer, Used, &Record);)
    if (*Record == KernelKind)
      Kernels.add(*reinterpret_cast<const KernelRecord *>(Record));
    else if (*Record == DeviceKind)
      Kernels.add(*reinterpret_cast<const DeviceRecord *>(Record));
    else if (*Record == CopyKind)
      Copies.add(*reinterpret_cast<const CopyRecord *>(Record));
    else if (*Record == AllocationKind)
      Copies.add(*reinterpret_cast<const AllocationRecord *>(Record));
  if (size_t Dropped = 0; !Cuda.CountDropped(Context, Stream, &Dropped))
    Kernels.addUntimed(Dropped);
}

void Probe::called(Call Id, const CallData &Data) {
  // The probe calls the driver too.
  static thread_local bool IsInside = false;
  if (Data.Site != CallData::Returning || *Data.Status || IsOver ||
      std::exchange(IsInside, true))
    return;
  const bool HasWaited = std::count(std::begin(Waits), std::end(Waits), Id) ||
                         Copies.called(Id, Data.Parameters);
  if (HasWaited && SavesLeft > 0) {
    --SavesLeft;
    save(Moment::Running);
  }
  IsInside = false;
}

void Probe::saveNowAndThen() {
  while (!IsOver) {
    std::this_thread::sleep_for(SavePeriod);
    save(access(Stop.c_str(), F_OK) == 0 ? Moment::Stopped : Moment::Running);
  }
}

void Probe::save(Moment When) {
  // A forked child inherits the exit handler, but not CUPTI's threads.
  if (getpid() != Process)
    return;
  std::lock_guard Guard(SaveLock);
  if (IsOver)
    return;
  // Forcing gives up on the kernels that are still running.
  Cuda.Flush(When == Moment::Running ? 0 : FlushForced);
  IsOver = When != Moment::Running;
  std::string Now = json(When);
  if (Now != Saved)
    write(".json", Now);
  Saved = std::move(Now);
}

std::string Probe::json(Moment When) {
  std::lock_guard Guard(KernelLock);
  return List()
      .add("format", quoted("launchfix-run"))
      .add("version", 1)
      .add("ending", quoted(When == Moment::Stopped ? "stopped" : "exited"))
      .add("processes", 1)
      .add("unfinished", When != Moment::Exiting || !Copies.isSettled())
      .add("copies", Copies.json())
      .add(Kernels.json())
      .object();
}

/// Whenever the process dies, the file is whole.
void Probe::write(const char *Extension, const std::string &Text) const {
  const std::string Draft = Stem + ".draft";
  std::FILE *File = std::fopen(Draft.c_str(), "we");
  if (!File)
    return;
  const bool IsWritten = std::fputs(Text.c_str(), File) >= 0;
  if (std::fclose(File) == 0 && IsWritten)
    std::rename(Draft.c_str(), (Stem + Extension).c_str());
}

} // namespace
} // namespace launchfix::probe

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace launchfix::probe;
  const char *Folder = std::getenv(FolderVariable);
  const char *Cupti = std::getenv(CuptiVariable);
  if (Folder && Cupti && !TheProbe) {
    TheProbe = new Probe(Folder);
    TheProbe->start(Cupti);
  }
  return 1;
}
