// What every generated program includes: its data, and the report of its
// results. launchfix sees no bodies, so it learns nothing from a call.
#ifndef LAUNCHFIX_HARNESS_INPUTS_H
#define LAUNCHFIX_HARNESS_INPUTS_H

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/// Sets the elements to numbers from 1 to 251, the same on every run. Floats
/// get a fraction, so that the order of a sum shows.
void fill(int *Data, long Count);
void fill(unsigned *Data, long Count);
void fill(float *Data, long Count);

/// Device memory for Count elements of four bytes; for none if it is negative.
void *allocate(long Count);

template <class T> T *filled(long Count) {
  T *Data = static_cast<T *>(allocate(Count));
  fill(Data, Count);
  return Data;
}

/// Returns its argument.
void *disguised(void *Pointer);

/// What allocate last returned.
void *latestAllocation();

/// Ends a case: prints the error state and a hash of each allocation, and frees
/// them. Without work, even a launch that used to fail must change nothing.
void report(long Size, bool HasWork);

#endif
