// Clang keeps nothing of `template void run<SIZE>(int);` but the instance that
// it made. What such a statement depends on has to be read from its text.

#ifndef LAUNCHFIX_LOWER_EXPLICITINSTANCES_H
#define LAUNCHFIX_LOWER_EXPLICITINSTANCES_H

#include "Lower/Gaps.h"

namespace launchfix {

class ExplicitInstances {
public:
  ExplicitInstances(const Gaps &Unseen, Spans &Places, clang::Preprocessor &PP);

  /// The statements that may have this name once their macros are expanded.
  std::vector<Span> naming(llvm::StringRef Name) const;

  /// The settings that give one of them a value, and not a type or the like.
  std::set<FixedSetting> Settings;

private:
  /// Starts has the words of those that paste, which may begin a longer name.
  llvm::StringMap<std::vector<Span>> Words, Starts;
};

} // namespace launchfix

#endif
