#include "Legality/Guards.h"

namespace launchfix {

std::vector<Range> guardsOf(const Mapping &Shape, const Effect &E, unsigned D) {
  std::vector<Range> Guards;
  for (Sym Condition : conjuncts(E.Path))
    if (auto Items = upperBound(Shape.normal(Condition), globalIndex(D)))
      // An address is no number of items.
      if (isUniform(Items->First) && isUniform(Items->End) &&
          !Items->First.base() && !Items->End.base())
        Guards.push_back(*Items);
  return Guards;
}

bool isWithin(const Instance &Launch, const Mapping &Shape, const Effect &E,
              unsigned D, const Range &Items) {
  for (const Range &Guard : guardsOf(Shape, E, D))
    if ((Guard == Items && Guard.Divisors == Items.Divisors) ||
        (Guard.Divisors.empty() && (Guard.Step - Items.Step).resolved() == 0 &&
         Guard.Comparison == Items.Comparison &&
         (Guard.First - Items.First).resolved() == 0 &&
         Launch.facts().provesAtLeast(Launch.bind(Items.End),
                                      Launch.bind(Guard.End))))
      return true;
  return false;
}

bool isInFirstThread(const Mapping &Shape, const Effect &E, unsigned D) {
  return llvm::any_of(conjuncts(E.Path), [&](Sym Condition) {
    return Shape.normal(Condition).resolved() == equal(globalIndex(D), 0);
  });
}

} // namespace launchfix
