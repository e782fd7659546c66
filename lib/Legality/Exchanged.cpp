#include "Legality/Exchanged.h"
#include "Legality/SameWork.h"
#include "Symbolic/Execute/Execute.h"

namespace launchfix {

static void exchangeIn(Node &Tree) {
  if (Tree.Is == Op::Geometry)
    if (auto [Variable, D] = Geometry::fromCode(Tree.Number); D < 2)
      Tree.Number = Geometry{Variable, 1 - D}.code();
  for (Node &Kid : Tree.Kids)
    exchangeIn(Kid);
}

Objection checkExchanged(const Instance &Original, const Instance &Edited) {
  std::map<const Function *, Function> Copies;
  std::map<const Function *, const Function *> Sources;
  auto Exchanged = [&](const Function &Code) -> const Function & {
    auto [It, IsNew] = Copies.try_emplace(&Code, Code);
    if (IsNew)
      exchangeIn(It->second.Body);
    Sources[&It->second] = &Code;
    return It->second;
  };
  auto Find = [&](const Function &Caller,
                  llvm::StringRef Key) -> const Function & {
    return Exchanged(Edited.Callees(*Sources.at(&Caller), Key));
  };
  Instance Restored = Original;
  Restored.Kernel = &Exchanged(*Edited.Kernel);
  const Trace Device = traceKernel(*Restored.Kernel, Find);
  Restored.Device = &Device;
  return checkSameWork(Original, Restored);
}

} // namespace launchfix
