// A follower is a variable that moves by a fixed step along with a loop's
// counter, such as a pointer that is bumped. Once the loop is spread, it has to
// be worked out from the counter instead.

#ifndef LAUNCHFIX_TRANSFORM_STEPS_FOLLOWERS_H
#define LAUNCHFIX_TRANSFORM_STEPS_FOLLOWERS_H

#include "Transform/Steps/LoopText.h"

namespace launchfix {

/// A variable in one loop that is spread.
struct Follower {
  const Loop *In;
  LoopText *Text;
  /// How far it has moved at the top of the body. In bytes, for a pointer.
  Sym Offset;
  /// What declares it in a header that goes, such as `float *p = `.
  std::string Declaration;
};

/// Takes out what adds to Variable at the end of a loop's body, where nothing
/// reads it later. Within the spans of Except, it is not looked at. Returns the
/// places that still name it.
std::set<Span> dropLastSteps(KernelEdit &Change, const LoopText &Text,
                             unsigned Variable,
                             llvm::ArrayRef<Span> Except = {});

/// Makes Variable right for the item in each of Nest, which is a loop followed
/// by some that are in it. Start, its value before them, gets a name in Names.
bool placeFollower(KernelEdit &Change, unsigned Variable, Sym Start,
                   llvm::ArrayRef<Follower> Nest, KernelValues &Names);

} // namespace launchfix

#endif
