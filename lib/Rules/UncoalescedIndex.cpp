// row = blockIdx.x * blockDim.x + threadIdx.x, with x[row * columns + column]

#include "Cost/Accesses.h"
#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// The least that memory delivers at once.
static constexpr int64_t SectorBytes = 32;
/// The estimate is rough, so another warp has to be this much better.
static constexpr double ClearGain = 4;

Complaint checkUncoalescedIndex(const Instance &Launch, const Mapping &Shape) {
  std::optional<int64_t> Width = known(Launch.Block[0]),
                         Height = known(Launch.Block[1]);
  const ItemAxis *X = Shape.along(0), *Y = Shape.along(1);
  if (!Width || !Height || *Width < 1 || *Height < 1 || !X || !Y ||
      !X->isResized() || !Y->isResized() ||
      knownWork(Launch, Shape).value_or(INT64_MAX) <= 16 * MuchWork)
    return std::nullopt;

  Sides Warp{std::min(*Width, WarpSize), 1, 1};
  Warp[1] = std::min(*Height, WarpSize / Warp[0]);
  const std::vector<Traffic> All = findAccesses(Launch, Shape);
  auto IsBeatenBy = [&](Sides Other) {
    return !All.empty() &&
           linesFor(Warp, All) >= ClearGain * linesFor(Other, All);
  };
  // The dense run of such a warp wastes most of each sector.
  auto IsShort = [&](unsigned D) {
    return llvm::any_of(All, [&](const Traffic &Each) {
      return Each.Strides[D] > 0 && Each.isDenseAlong(D) &&
             Warp[D] * int64_t(Each.Is->Ty.Size) < SectorBytes;
    });
  };
  if (IsBeatenBy({1, WarpSize, 1}) && IsShort(1))
    return std::string("neighbours in x, which share a warp, are a whole row "
                       "apart in memory; let threadIdx.x run along the rows");
  // A block can be no wider than the work.
  if (IsBeatenBy({WarpSize, 1, 1}) && IsShort(0) &&
      (X->strides() || known(Launch.Grid[0]) != 1))
    return llvm::formatv("a block that is {0} wide in x spreads each warp over "
                         "{1} rows of memory; make it 32 wide",
                         *Width, Warp[1]);
  return std::nullopt;
}

} // namespace launchfix
