// Runs the threads of a launch one at a time, in a chosen order.
#ifndef LAUNCHFIX_HARNESS_THREADS_H
#define LAUNCHFIX_HARNESS_THREADS_H

#include "cuda_runtime.h"

#include <cstdint>

namespace harness {

enum class Order { Forward, Backward, Shuffled };

/// Who is running. Blocks are numbered from 1, across all launches.
struct Moment {
  uint32_t Block;
  uint16_t Thread;
  uint16_t Barriers;
};

/// The running thread; its Block is 0 in host code.
extern Moment Now;

/// Whether something done Earlier is certain to be complete by now.
bool happenedBefore(Moment Earlier);

/// Ends the program, with a line that cpu.py reports.
[[noreturn]] void stop(const char *Why);

void runGrid(dim3 Grid, dim3 Block, Order ThreadOrder,
             void (*Thread)(const void *), const void *Arguments);

} // namespace harness

#endif
