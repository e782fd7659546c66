// Device and shared memory, watched for data races. Threads that run one at a
// time never lose an update, so no order of them would expose `*sum += x[i]`.
#ifndef LAUNCHFIX_HARNESS_MEMORY_H
#define LAUNCHFIX_HARNESS_MEMORY_H

#include <cstddef>

namespace harness {

/// Forgets the last launch's shared memory, and makes the dynamic part anew.
void resetSharedMemory(size_t DynamicBytes);

/// Prints a hash of each allocation, and frees them all.
void printAndFreeAllocations();

} // namespace harness

#endif
