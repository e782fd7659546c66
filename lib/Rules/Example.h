// Looks for an input that breaks a launch, by trying numbers. An example has
// passed every check on the way to the launch, so one that is found is real;
// where something cannot be computed, none is found.

#ifndef LAUNCHFIX_RULES_EXAMPLE_H
#define LAUNCHFIX_RULES_EXAMPLE_H

#include "Rules/Arrivals.h"

namespace launchfix {

constexpr std::array<int64_t, 3> MaxBlock{1024, 1024, 64};
constexpr std::array<int64_t, 3> MaxGrid{INT32_MAX, 65535, 65535};

struct Example {
  Arrival *On;
  Numbers Given;
  /// Such as "with n = 1000, ", to begin a message. It may be empty.
  std::string Lead;

  /// Zero, for a value that cannot be computed.
  int64_t operator()(Sym Value) const;
};

/// Which inputs are tried.
enum class Sizes {
  /// None: only what the source itself gives counts.
  Known,
  /// From 1 to a few thousand, under which the launch is valid.
  Ordinary,
  /// Up to two thousand million, or beyond 32 bits, under which the launch is
  /// valid. The example is made as small as it can be.
  Large,
  Huge,
  /// As Large, or from 0 to a few thousand, whatever the launch then is.
  Any,
  Empty,
};

/// An input under which the host comes to the launch and Failure holds.
std::optional<Example> findExample(Arrival &On, Sym Failure, Sizes Tried);

inline Sym either(Sym A, Sym B) {
  return negation(conjunction(negation(A), negation(B)));
}
inline Sym smaller(Sym A, Sym B) { return select(less(A, B), A, B); }

} // namespace launchfix

#endif
