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
  // Of several bounds, the one that the launch was sized for.
  int Best = 0;
  for (const Range &Items : Candidates) {
    if (!llvm::all_of(Results, [&](const Effect *E) {
          return isGuarded(Launch, Shape, *E, D, Items);
        }))
      continue;
    bool IsCovered = covers(Launch, D, Items);
    int Rank = IsCovered ? 3 : covers(Launch.believed(), D, Items) ? 2 : 1;
    if (Rank > Best)
      std::tie(Best, Along.Items, Along.IsCovered) =
          std::tie(Rank, Items, IsCovered);
  }
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Branch && !Along.Where &&
        Shape.normal(E.Operands[0]).mentions(globalIndex(D)))
      Along.Where = E.Where;
  return Along;
}

} // namespace launchfix
