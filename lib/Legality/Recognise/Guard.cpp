// i = index; if (i < n)

#include "Legality/Guards.h"
#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

/// `if (i < a) ... else if (i < b) ...` has as many items as the larger admits.
static std::optional<Range> widerOfTwo(llvm::ArrayRef<Range> Guards) {
  if (Guards.size() != 2 || Guards[0].Comparison != Guards[1].Comparison ||
      llvm::any_of(Guards, [](const Range &Each) {
        return !Each.isPlain() || !Each.Divisors.empty();
      }))
    return std::nullopt;
  Range Wider = Guards[0];
  Wider.End = select(less(Wider.End, Guards[1].End, Wider.Comparison),
                     Guards[1].End, Wider.End);
  return Wider;
}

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

  auto GuardsAll = [&](const Range &Items) {
    return llvm::all_of(Results, [&](const Effect *E) {
      return isGuarded(Launch, Shape, *E, D, Items);
    });
  };
  std::optional<Range> Wider = widerOfTwo(Candidates);
  llvm::erase_if(Candidates, std::not_fn(GuardsAll));
  if (Candidates.empty() && Wider && GuardsAll(*Wider))
    Candidates = {*Wider};

  ItemAxis Along = *Shape.along(D);
  // Of several bounds, the one that the launch was sized for.
  int Best = 0;
  for (const Range &Items : Candidates) {
    bool IsCovered = covers(Launch, Along, Items);
    int Rank = IsCovered ? 3 : covers(Launch.believed(), Along, Items) ? 2 : 1;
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
