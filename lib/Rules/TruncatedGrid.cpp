// k<<<n / 256, 256>>>

#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// Whether the count is a multiple of the block, here or in all callers in
/// sight.
static bool alwaysDivides(const Instance &Launch, const ItemAxis &Along) {
  const unsigned D = Along.Dimension;
  Sym End = Launch.bind(Along.Items->End).current();
  std::optional<int64_t> Block =
      known(Launch.Block[D] * Launch.bind(Along.Items->Step));
  if (Block > 0 && llvm::all_of(End.terms(), [&](const Term &T) {
        return T.Coefficient % *Block == 0;
      }))
    return true;
  // Any usual block size divides a power of two.
  bool IsShift = End.atom() && End.atom()->applies("<<");
  if (Block ? IsShift && llvm::isPowerOf2_64(*Block)
            : IsShift || llvm::isPowerOf2_64(End.constant().value_or(0)))
    return true;
  const auto &Callers = Launch.Source->FromCallers;
  return !Callers.empty() && llvm::all_of(Callers, [&](const auto &Caller) {
    if (Launch.Source->isReachedThrough(Caller.first->Stack.front()))
      return true;
    Instance Called = Launch;
    Called.Grid = Caller.first->Grid;
    Called.Block = Caller.first->Block;
    Called.Arguments = Caller.first->Arguments;
    return known(Called.bind(Along.Items->at(Along.Total) - Along.Items->End))
               .value_or(-1) >= 0;
  });
}

Complaint checkTruncatedGrid(const Instance &Launch, const ItemAxis &Along) {
  if (!roundsDown(Launch, Along) || alwaysDivides(Launch, Along))
    return std::nullopt;
  std::optional<int64_t> Missed = missedItems(Launch, Along);
  return llvm::formatv(
      "the number of blocks is rounded down, so {0} get no thread; round it up",
      Missed ? "the last " + std::to_string(*Missed) + " items"
             : "the items of a last, partial block");
}

} // namespace launchfix
