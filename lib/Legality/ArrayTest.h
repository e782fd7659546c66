// The test, at run time, that two arrays of a kernel do not overlap.

#ifndef LAUNCHFIX_LEGALITY_ARRAYTEST_H
#define LAUNCHFIX_LEGALITY_ARRAYTEST_H

#include "Legality/Overlap.h"
#include "Legality/Proof.h"

namespace launchfix {

/// Null, if A is not at an offset from a parameter.
const Variable *parameterOf(const Instance &Launch, const Access &A);

class ArrayTest {
public:
  ArrayTest(const Instance &Launch, const Mapping &Shape)
      : Launch(Launch), Shape(Shape) {}

  /// Adds a write, and an access that it must not meet. False if no test could
  /// show that.
  bool add(const Access &Write, const Access &Other);

  void require(Proof &Result) const;

private:
  struct Array {
    bool IsWritten = false;
    /// In elements. None is known to be less than another.
    std::vector<Sym> Counts;
  };

  bool isElementwise(const Access &A);
  bool measure(const Access &A);

  const Instance &Launch;
  const Mapping &Shape;
  /// By parameter. The first has, for each that is written, those that it must
  /// not overlap. It serves as long as all accesses are element for element.
  std::map<unsigned, std::set<unsigned>> Pairs;
  std::map<unsigned, Array> Arrays;
  std::map<const Access *, bool> Elementwise, Measured;
  std::set<Sym> Sizes;
  /// The counts that could wrap.
  std::vector<Sym> Capped;
  bool AreElementwise = true, AreMeasured = true;
};

} // namespace launchfix

#endif
