// What `launchfix measure` learns from a run, and the file that stores it.
//
//   findCupti -> record (runCommand, with lib/Probe inside) -> compare

#ifndef LAUNCHFIX_GPU_MEASURE_RECORDING_H
#define LAUNCHFIX_GPU_MEASURE_RECORDING_H

#include "Gpu/Profile.h"
#include "llvm/Support/JSON.h"
#include <array>

namespace launchfix {

struct RecordedGpu {
  std::string Name, Capability;
  uint64_t Multiprocessors = 0;
};

struct Extent {
  std::array<uint64_t, 3> Sides{1, 1, 1};
  uint64_t volume() const { return Sides[0] * Sides[1] * Sides[2]; }
};

/// The launches of one kernel in one shape.
struct RecordedShape {
  /// Mangled.
  std::string Name;
  /// Into Recording::Gpus.
  std::optional<uint64_t> Gpu;
  Extent Grid, Block;
  /// Less than Grid holds where a kernel had too many grids to list each.
  uint64_t FewestBlocks = 1;
  uint64_t Registers = 0, StaticShared = 0, DynamicShared = 0;
  uint64_t Calls = 0, Nanoseconds = 0;

  double seconds() const { return Nanoseconds * 1e-9; }
};

/// What came back from the device; Probe/Protocol.h says what a part is.
struct Copies {
  struct Part {
    uint64_t Count = 0, Digest = 0;
  };
  std::vector<Part> Parts;
  uint64_t Bytes = 0;
  /// Of the host, that made them.
  uint64_t Threads = 0;
  /// Other ways in which results may have come: "managed", "mapped",
  /// "indirect".
  std::vector<std::string> Unseen;
  /// Whether further runs of the same program copied back the same, if known.
  std::optional<bool> Repeats;

  uint64_t count() const;
};

enum class Ending { Exited, Signalled, Stopped };

struct Recording {
  std::vector<std::string> Command;
  Ending End = Ending::Exited;
  /// The exit status, or the signal.
  uint64_t Status = 0;
  /// That started CUDA, and those of them that were not followed to their end.
  uint64_t Processes = 0, Unfinished = 0;
  /// Launches whose time is not known.
  uint64_t Untimed = 0;
  std::vector<RecordedGpu> Gpus;
  std::vector<RecordedShape> Shapes;
  Copies Back;

  /// Whether all that the command does is in here.
  bool isWhole() const { return End == Ending::Exited && !Unfinished; }
  double seconds() const;
  /// Takes in another process of the same command.
  void add(const Recording &Process);
};

/// Its Shapes are in the order of Run's.
Profile profileOf(const Recording &Run);

llvm::StringRef nameOf(Ending End);
llvm::Expected<Recording> parseRecording(llvm::StringRef Text);
llvm::Expected<Recording> readRecording(FileSystem &FS, llvm::StringRef Path);
llvm::Error writeRecording(const Recording &Run, llvm::StringRef Path);

llvm::json::Value toJSON(const RecordedGpu &Gpu);
llvm::json::Value toJSON(const Extent &Size);

} // namespace launchfix

#endif
