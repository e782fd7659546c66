// An object that is made in its last place has one address, and in a trace it
// has several. A kernel that could tell is not followed.

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

Sym Executor::handOn(const Node &Load) {
  const Sym Address = evaluate(Load[0]), Value = load(Address, Load.Ty);
  if (const auto It = Infos.find(Address.atom()); It != Infos.end())
    It->second.HasMoved = true;
  return Value;
}

void Executor::checkUnmoved(Atom Object) {
  if (Infos.at(Object).HasMoved)
    obstruct("this uses an object through a pointer from before it was "
             "returned or copied");
}

/// What gives an object its value may be making it already.
void Executor::checkUnreached(Sym Address, Type Ty, size_t FirstTouch) {
  const Touch New{Address.base(),
                  (Address - Address.base()).resolved().constant(),
                  int64_t(Ty.Size)};
  if (llvm::any_of(llvm::drop_begin(Touches, FirstTouch),
                   [&](const Touch &Each) { return Each.meets(New); }))
    obstruct("an initializer uses the object that it is to make");
}

} // namespace launchfix
