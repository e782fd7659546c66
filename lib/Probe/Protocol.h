// What launchfix and its probe agree on.
//
// launchfix makes a folder and names it in the environment. Each process that
// starts CUDA keeps one file there up to date, PID-TIME.json, in the format of
// docs/measuring.md, and leaves a PID-TIME.error if it cannot measure.

#ifndef LAUNCHFIX_PROBE_PROTOCOL_H
#define LAUNCHFIX_PROBE_PROTOCOL_H

#include <cstddef>
#include <cstdint>

namespace launchfix::probe {

constexpr const char *FolderVariable = "LAUNCHFIX_PROBE_FOLDER";
constexpr const char *CuptiVariable = "LAUNCHFIX_PROBE_CUPTI";
/// A file of this name asks every probe to save what it has, and to stop.
constexpr const char *StopFile = "stop";

/// The copies that a thread makes are digested in parts: one for each of the
/// first few, and then parts that double in size. So the list stays short, and
/// runs of different lengths still have parts in common.
constexpr size_t SingleParts = 32;

constexpr uint64_t copiesInPart(size_t Part) {
  return Part < SingleParts ? 1 : uint64_t(SingleParts) << (Part - SingleParts);
}

/// Enough for more copies than any program makes.
constexpr size_t MostParts = SingleParts + 48;

} // namespace launchfix::probe

#endif
