// k<<<60, 256>>>, over a grid-stride loop

#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// A cap above this is a limit of the device rather than a guess at its size.
static constexpr int64_t MaxGuessedGrid = 512;

/// The number of blocks along a stride loop, if the code fixes or caps it.
static std::optional<int64_t>
hardCodedBlocks(const Instance &Launch, const ItemAxis *Along, unsigned D) {
  Sym Blocks = Launch.Grid[D];
  if (!Along || !Along->strides())
    return std::nullopt;
  if (std::optional<int64_t> Count = known(Blocks)) {
    bool IsFromWork =
        Blocks.find([](Atom A) { return A->Is == Kind::Quotient; });
    bool Covers =
        known(Launch.bind(Along->Items->count())).value_or(INT64_MAX) <=
        known(Launch.total(D)).value_or(0);
    return Covers || (IsFromWork && *Count > MaxGuessedGrid) ? std::nullopt
                                                             : Count;
  }
  if (Atom Choice = atomOf(Blocks.current(), Kind::Select))
    for (Sym Cap : llvm::drop_begin(Choice->Operands))
      if (Cap.constant().value_or(INT64_MAX) <= MaxGuessedGrid &&
          Facts().provesAtLeast(Cap, Choice))
        return Cap.constant();
  return std::nullopt;
}

Complaint checkFixedGrid(const Instance &Launch, const Mapping &Shape) {
  int64_t Blocks = 1;
  bool IsFixed = false;
  for (unsigned D : Dimensions) {
    std::optional<int64_t> Count = hardCodedBlocks(Launch, Shape.along(D), D);
    if (!Count && !known(Launch.Grid[D]))
      return std::nullopt;
    IsFixed |= Count.has_value();
    Blocks *= Count ? *Count : *known(Launch.Grid[D]);
  }
  if (!IsFixed || known(Launch.blocks()) == 1)
    return std::nullopt;
  return llvm::formatv(
      "a grid of {0} blocks is hard-coded, whatever the device can hold; size "
      "it from the number of multiprocessors",
      Blocks);
}

} // namespace launchfix
