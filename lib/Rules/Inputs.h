// What a launch's values are made from, such as a parameter or the size of a
// vector, and what those values come to once each input is given a number.

#ifndef LAUNCHFIX_RULES_INPUTS_H
#define LAUNCHFIX_RULES_INPUTS_H

#include "Legality/Instance.h"
#include "llvm/ADT/DenseMap.h"

namespace launchfix {

struct Input {
  /// As the source writes it; empty if it does not.
  std::string Name;
  Atom Value;
  int64_t Largest = INT32_MAX;
  /// Whether it stands for the iteration of a loop around the launch, whose
  /// counter is Value.
  bool IsIteration = false;
};

/// Indexes of inputs.
using InputSet = std::set<unsigned>;
/// A number for each input, by index.
using Numbers = std::vector<int64_t>;

bool isSubset(const InputSet &Part, const InputSet &Whole);

class Inputs {
public:
  Inputs(const Instance &Launch, SourceFiles &Sources)
      : Launch(Launch), Host(*Launch.Source->Host), Sources(Sources) {}

  /// Those that have been met so far.
  size_t size() const { return All.size(); }
  const Input &operator[](unsigned Index) const { return All[Index]; }

  /// The inputs that Values depend on, even if in a way that is not followed.
  InputSet of(llvm::ArrayRef<Sym> Values);
  /// The same without the iterations of loops, which the source decides.
  InputSet freeIn(llvm::ArrayRef<Sym> Values);

  /// Nothing, if Value is not known to follow from the inputs. It must have
  /// been through `of` before Given was sized.
  std::optional<int64_t> evaluate(Sym Value, const Numbers &Given);

  /// The text of a sum of products of inputs; else empty.
  std::string spell(Sym Value);

private:
  struct Meaning {
    enum { Computed, Free, Fixed, Counter, Unknown } Is;
    /// An index into All, or for Fixed the value. A counter whose loop has
    /// ended has -1.
    int64_t Number = -1;
    const Loop *Of = nullptr;
  };
  class Evaluation;

  Meaning meaningOf(Atom A);
  Meaning classify(Atom A);
  Meaning classifyUnknown(Atom A, const Origin &From);
  Meaning asInput(Atom A);

  const Instance &Launch;
  const Trace &Host;
  SourceFiles &Sources;
  std::vector<Input> All;
  llvm::DenseMap<Atom, Meaning> Meanings;
  std::map<LoopId, unsigned> Iterations;
};

} // namespace launchfix

#endif
