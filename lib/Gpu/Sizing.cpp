#include "Gpu/Sizing.h"
#include "Gpu/HelperPolicy.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

BestBlocks bestBlocks(const Architecture &Arch, const Demand &Kernel) {
  BestBlocks Best;
  for (int Size = WarpSize; Size <= MaxThreadsPerBlock; Size += WarpSize) {
    const double Fraction =
        calculateOccupancy(Arch, Kernel.withThreads(Size)).Fraction;
    if (Fraction > Best.Fraction)
      Best = {Fraction, {}};
    if (Fraction > 0 && Fraction == Best.Fraction)
      Best.Sizes.push_back(Size);
  }
  return Best;
}

std::vector<int> blockSizesByPreference() {
  std::vector<int> Sizes;
  for (int Size = WarpSize; Size <= MaxThreadsPerBlock; Size += WarpSize)
    Sizes.push_back(Size);
  auto Rank = [](int Size) {
    return std::tuple(!llvm::isPowerOf2_32(Size), std::abs(Size - 256), Size);
  };
  llvm::sort(Sizes, [&](int A, int B) { return Rank(A) < Rank(B); });
  return Sizes;
}

int recommendedBlock(const Architecture &Arch, const Demand &Kernel) {
  const int Usual = helperBlock(Arch, Kernel);
  const BestBlocks Best = bestBlocks(Arch, Kernel);
  if (Best.Fraction >=
      2 * calculateOccupancy(Arch, Kernel.withThreads(Usual)).Fraction)
    for (int Size : blockSizesByPreference())
      if (llvm::is_contained(Best.Sizes, Size))
        return Size;
  return Usual;
}

GridAdvice recommendedGrid(const Target &Gpu, const Demand &Block,
                           uint64_t Items) {
  GridAdvice Grid;
  Grid.Covering = llvm::divideCeil(Items, uint64_t(Block.Threads));
  Grid.Wave = uint64_t(calculateOccupancy(*Gpu.Arch, Block).Blocks) *
              Gpu.Multiprocessors;
  Grid.Striding = std::min(
      Grid.Covering, helperWaves(Items, Grid.Wave * Block.Threads) * Grid.Wave);
  return Grid;
}

} // namespace launchfix
