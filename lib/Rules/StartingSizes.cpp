#include "Rules/StartingSizes.h"

namespace launchfix {

static std::optional<Sym> startingValue(const Instance &Launch, Sym Address) {
  const Atom Object = Address.base();
  if (!Object || Object->Is != Kind::Global)
    return std::nullopt;
  for (const auto &Given : Launch.Source->In->Constructed.Given) {
    if (Given.Object != Object->Text)
      continue;
    for (const Unit *Definer : Launch.Code->units())
      for (const auto &Stored : Definer->Constructed.Stored)
        if (Stored.Constructor == Given.Constructor &&
            Stored.Index == Given.Index && Address - Object == Stored.Offset)
          return Given.Value;
  }
  return std::nullopt;
}

std::optional<Instance> withStartingSizes(const Instance &Launch) {
  Instance Started = Launch;
  for (auto [Believed, Passed] :
       llvm::zip(Started.Arguments, Launch.Source->Values->Arguments)) {
    const Sym Known = Passed.rewrite([&](Atom A) {
      return A->Is == Kind::Likely ? startingValue(Launch, (*A)[1])
                                   : std::nullopt;
    });
    if (Known != Passed)
      Believed = Known.believed();
  }
  return Started.Arguments == Launch.Arguments ? std::nullopt
                                               : std::optional(Started);
}

} // namespace launchfix
