// The launches that give right results slowly.

#include "Rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

using llvm::formatv;

/// Less work than this gains nothing from larger blocks.
static constexpr int64_t MuchWork = 1024;
static constexpr int64_t ExcessFactor = 4;
/// A cap above this is a limit of the device rather than a guess at its size.
static constexpr int64_t MaxGuessedGrid = 512;

static const char *const SizeTheBlock =
    "; size the block from the kernel's occupancy";

static std::optional<Finding> judgeBlock(const Instance &Launch,
                                         const Work &Shape) {
  std::optional<int64_t> Threads = known(Launch.threadsPerBlock());
  if (!Threads || known(Launch.blocks() * *Threads) == 1)
    return std::nullopt;
  if (*Threads == 1)
    return Finding{Rule::SingleThreadBlock,
                   std::string("each block has 1 thread, so 1 of 32 lanes does "
                               "work") +
                       SizeTheBlock};
  if (*Threads % WarpSize != 0)
    return Finding{
        Rule::PartialWarp,
        formatv("a block of {0} threads is not whole warps, so {0} of "
                "{1} lanes do work{2}",
                *Threads, llvm::alignTo(*Threads, WarpSize), SizeTheBlock)};
  if (*Threads == WarpSize && known(Launch.blocks()) != 1 &&
      knownWork(Launch, Shape).value_or(INT64_MAX) > MuchWork)
    return Finding{Rule::SmallBlock,
                   std::string("blocks of 32 threads fill at most half of a "
                               "multiprocessor") +
                       SizeTheBlock};
  return Finding{Rule::HardCodedBlock,
                 formatv("the block size {0} is hard-coded, and may not suit "
                         "another device or build{1}",
                         *Threads, SizeTheBlock)};
}

/// The number of blocks along a stride loop, if the code fixes or caps it.
static std::optional<int64_t> hardCodedBlocks(const Instance &Launch,
                                              const Axis &Along, unsigned D) {
  Sym Blocks = Launch.Grid[D];
  if (Along.Is != Axis::Strided)
    return std::nullopt;
  if (std::optional<int64_t> Count = known(Blocks)) {
    bool IsFromWork =
        Blocks.find([](Atom A) { return A->Is == Kind::Quotient; });
    bool Covers = known(Launch.bind(Along.Items.count())).value_or(INT64_MAX) <=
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

static std::optional<Finding> judgeGrid(const Instance &Launch,
                                        const Work &Shape) {
  std::optional<int64_t> Threads = known(Launch.threadsPerBlock());
  if (known(Launch.blocks()) == 1)
    return Finding{
        Rule::SingleBlock,
        std::string(Threads == 1 ? "1 thread does all the work, on 1 lane of 1 "
                                   "multiprocessor"
                                 : "1 block does all the work, on 1 of the "
                                   "device's multiprocessors") +
            "; spread it over a grid"};
  int64_t Blocks = 1;
  bool IsFixed = false;
  for (unsigned D : Dimensions) {
    std::optional<int64_t> Count = hardCodedBlocks(Launch, Shape.Axes[D], D);
    if (!Count && !known(Launch.Grid[D]))
      return std::nullopt;
    IsFixed |= Count.has_value();
    Blocks *= Count ? *Count : *known(Launch.Grid[D]);
  }
  if (!IsFixed)
    return std::nullopt;
  return Finding{
      Rule::FixedGrid,
      formatv("a grid of {0} blocks is hard-coded, whatever the device "
              "can hold; size it from the number of multiprocessors",
              Blocks)};
}

static std::optional<Finding> judgeExcess(const Instance &Launch,
                                          const Work &Shape) {
  Sym Threads = 1, Items = 1;
  for (unsigned D : Dimensions)
    if (const Axis &Along = Shape.Axes[D]; Along.Is >= Axis::Guarded) {
      Threads = Threads * Launch.total(D).current();
      Items = Items * Launch.bind(Along.Items.count()).current();
    }
  if (Items.terms().empty() || Threads.terms().empty() ||
      findCooperation(*Launch.Device) || known(Launch.blocks()) == 1)
    return std::nullopt;
  int64_t Factor =
      Threads.terms().back().Coefficient / Items.terms().back().Coefficient;
  bool IsMultiple = Threads.constant()
                        ? Items.constant() && Threads.constantTerm() > MuchWork
                        : Threads == Items * Factor;
  if (!IsMultiple || Factor < ExcessFactor)
    return std::nullopt;
  return Finding{
      Rule::ExcessThreads,
      formatv("{0} threads start for each item, and {1} of them have "
              "nothing to do; launch as many as there are items",
              Factor, Factor - 1)};
}

std::vector<Finding> findSlowShapes(const Instance &Launch, const Work &Shape) {
  std::vector<Finding> Found;
  for (auto Judge : {judgeGrid, judgeExcess, judgeBlock})
    if (std::optional<Finding> One = Judge(Launch, Shape))
      Found.push_back(*One);
  return Found;
}

} // namespace launchfix
