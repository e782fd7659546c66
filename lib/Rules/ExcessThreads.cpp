// k<<<n, 64>>>, for n items

#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

static constexpr int64_t ExcessFactor = 4;
/// Eight multiprocessors start this many at once, so the spare ones cost no
/// time.
static constexpr int64_t FewThreads = 8192;

Complaint checkExcessThreads(const Instance &Launch, const Mapping &Shape) {
  Sym Threads = 1, Items = 1;
  for (const ItemAxis &Along : Shape.axes())
    if (Along.Items) {
      Threads = Threads * Launch.bind(Along.Total).current();
      Items = Items * Launch.bind(Along.Items->count()).current();
    }
  if (Items.terms().empty() || Threads.terms().empty() || Launch.cooperates() ||
      known(Launch.blocks()) == 1)
    return std::nullopt;
  int64_t Factor =
      Threads.terms().back().Coefficient / Items.terms().back().Coefficient;
  bool IsMultiple = Threads.constant() ? Items.constant() &&
                                             Threads.constantTerm() > FewThreads
                                       : Threads == Items * Factor;
  if (!IsMultiple || Factor < ExcessFactor)
    return std::nullopt;
  return llvm::formatv("{0} threads start for each item, and {1} of them have "
                       "nothing to do; launch as many as there are items",
                       Factor, Factor - 1);
}

} // namespace launchfix
