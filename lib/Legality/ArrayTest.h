// The test, at run time, that two arrays of a kernel do not overlap.

#ifndef LAUNCHFIX_LEGALITY_ARRAYTEST_H
#define LAUNCHFIX_LEGALITY_ARRAYTEST_H

#include "Legality/Overlap.h"
#include "Legality/Proof.h"

namespace launchfix {

/// A pointer that the launch can name: a parameter, or a member of one.
struct ArrayArgument {
  Atom Base;
  /// As the kernel writes it.
  std::string Name;
  /// The number of the parameter, and the offset of the member.
  std::pair<int64_t, uint64_t> Place;
  int64_t ElementSize;
  /// Whether it is a `void *`, which is then counted in bytes.
  bool IsUntyped = false;
  bool IsRestrict = false;

  bool operator<(const ArrayArgument &Other) const {
    return Place < Other.Place;
  }
};

std::optional<ArrayArgument> arrayArgument(const Instance &Launch, Atom Base);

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

  bool isElementwise(const Access &A, const ArrayArgument &In);
  bool measure(const Access &A, const ArrayArgument &In);

  const Instance &Launch;
  const Mapping &Shape;
  /// For each array that is written, those that it must not overlap. This
  /// serves as long as all accesses are element for element.
  std::map<ArrayArgument, std::set<ArrayArgument>> Pairs;
  std::map<ArrayArgument, Array> Arrays;
  std::map<const Access *, bool> Elementwise, Measured;
  std::set<Sym> Sizes;
  /// The counts that could wrap.
  std::vector<Sym> Capped;
  bool AreElementwise = true, AreMeasured = true;
};

} // namespace launchfix

#endif
