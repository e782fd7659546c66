// i = index; if (i < n)

#include "Legality/Guards.h"
#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

ItemAxis recogniseGuard(const Instance &Launch, const Mapping &Shape,
                        unsigned D) {
  std::vector<const Effect *> Results;
  std::vector<Range> Candidates;
  for (const Effect &E : Launch.Device->Effects)
    if ((E.writes() || E.Is == Effect::Print) && !E.cooperates()) {
      Results.push_back(&E);
      for (const Range &Guard : guardsOf(Shape, E, D))
        if (!llvm::is_contained(Candidates, Guard))
          Candidates.push_back(Guard);
    }

  ItemAxis Along = ItemAxis::global(D);
  for (const Range &Items : Candidates) {
    if (!llvm::all_of(Results, [&](const Effect *E) {
          return isGuarded(Launch, Shape, *E, D, Items);
        }))
      continue;
    bool IsCovered = covers(Launch, D, Items);
    if (!Along.Items || (IsCovered && !Along.IsCovered))
      std::tie(Along.Items, Along.IsCovered) = std::tie(Items, IsCovered);
  }
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Branch && !Along.Where &&
        Shape.normal(E.Operands[0]).mentions(globalIndex(D)))
      Along.Where = E.Where;
  return Along;
}

} // namespace launchfix
