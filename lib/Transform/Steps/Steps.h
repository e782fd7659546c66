// The kinds of kernel edit, each in a file of its name. A step adds to an edit,
// and returns whether it did anything.

#ifndef LAUNCHFIX_TRANSFORM_STEPS_STEPS_H
#define LAUNCHFIX_TRANSFORM_STEPS_STEPS_H

#include "Transform/KernelEdit.h"

namespace launchfix {

/// What stands in for a size, such as gridDim.x under one-thread blocks.
enum class SizeForm { FollowLaunch, KeepValue };

/// Turns a lone threadIdx or blockIdx into the global index. With MayInline, a
/// single use gets the formula itself, and no variable.
bool useGlobalIndex(KernelEdit &Change, SizeForm Keep, bool MayInline);

/// Turns a constant that stands for blockDim into blockDim.
bool useBlockDim(KernelEdit &Change);

/// Makes loops that step by this launch's thread count step by any launch's.
bool useGridStride(KernelEdit &Change);

/// Computes the block's and the thread's number from the global index, for a
/// kernel that takes its row from one and its column from the other.
bool splitIndex(KernelEdit &Change);
/// Whether the kernel keeps both in variables that are named for its data.
bool namesRowAndColumn(const KernelEdit &Change);

/// Lets each warp stand for a block, where the blocks are one warp each.
bool packWarps(KernelEdit &Change);

/// Makes the loops that stride over one block stride over the grid's y too.
bool useSecondAxis(KernelEdit &Change);

/// Puts y for x and x for y. Unlike the other steps, it changes the launch too.
bool exchangeAxes(KernelEdit &Change);

/// Takes out the tests for the first thread, under a launch that has no other.
bool dropThreadTests(KernelEdit &Change);

/// Spreads the serial loops at each of Depths over threads, the last along x.
bool spreadLoops(KernelEdit &Change, llvm::ArrayRef<unsigned> Depths);

/// Turns loops over a run of neighbouring items into grid-stride loops. Unlike
/// the other steps, this gives the items to other threads.
bool dealChunks(KernelEdit &Change);

/// Stops the threads beyond the old launch's, in the unguarded dimensions.
bool addGuards(KernelEdit &Change, const Mapping &Shape, bool AfterOwnIndex);

/// Turns one item a thread into grid-stride loops. Comes last, and after the
/// proof that gave Shape, which it updates.
bool wrapInLoops(KernelEdit &Change, Mapping &Shape);

} // namespace launchfix

#endif
