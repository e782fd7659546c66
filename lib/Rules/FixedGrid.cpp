// k<<<60, 256>>>, over a grid-stride loop

#include "Cost/Steps.h"
#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "Rules/SlowLoops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// No GPU holds this many threads at once, so they fill any.
static constexpr int64_t ManyThreads = 1 << 19;

/// With no more light items for each thread, the launch itself takes the time.
static constexpr int64_t FewItemsEach = 8;

static bool isTiny(const Instance &Launch, const Mapping &Shape) {
  const std::optional<int64_t> Items = knownWork(Launch, Shape),
                               Threads = known(Launch.blocks() *
                                               Launch.threadsPerBlock());
  return Items && Threads && *Items <= FewItemsEach * *Threads &&
         *Items <= ManyThreads / FewItemsEach && !Shape.keepsBlock() &&
         !hasHeavyItems(Launch, Shape);
}

/// Half of ManyThreads are about all that a large GPU holds. That is enough
/// too, unless the blocks seem to count one device's multiprocessors.
static bool fillsAnyDevice(const Instance &Launch, int64_t Blocks) {
  return known(Launch.blocks() * Launch.threadsPerBlock()) >=
         (looksLikeGuess(Blocks) ? ManyThreads : ManyThreads / 2);
}

static std::optional<int64_t> smallCap(Sym Blocks) {
  std::optional<int64_t> Cap = capOf(Blocks);
  return Cap && looksLikeGuess(*Cap) ? Cap : std::nullopt;
}

static std::string describeGrid(int64_t Blocks) {
  return llvm::formatv(
      "a grid of {0} blocks is hard-coded, whatever the device can hold; size "
      "it from the number of multiprocessors",
      Blocks);
}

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
        known(Launch.bind(Along->Total)).value_or(0);
    return Covers || (IsFromWork && *Count > MaxGuessedGrid) ? std::nullopt
                                                             : Count;
  }
  return smallCap(Blocks);
}

/// By the launch, or by the parameter that receives the same number.
static bool isNamedBatch(const Instance &Launch) {
  if (Launch.Code->sources()
          .text(Launch.site().Grid.Where)
          .contains_insensitive("batch"))
    return true;
  for (auto [Value, Parameter] :
       llvm::zip(Launch.Arguments, Launch.Kernel->Variables)) {
    std::string Name = llvm::StringRef(Parameter.Name).lower();
    if (Value == Launch.Grid[0] && (Name == "b" || Name == "bs" ||
                                    llvm::StringRef(Name).contains("batch")))
      return true;
  }
  return false;
}

/// k<<<batch, 256>>>, where each block goes through many items. With a block
/// for each of many rows the same code is fast, so there has to be a sign that
/// the blocks are few.
static Complaint checkBlockPerBatch(const Instance &Launch,
                                    const Mapping &Shape) {
  const ItemAxis *Inner = Shape.along(1);
  std::optional<int64_t> Blocks = known(Launch.blocks());
  if (!Inner || !Inner->strides() || known(Launch.Grid[1]) != 1 ||
      known(Launch.bind(Inner->Items->count())).value_or(INT64_MAX) < 4 ||
      (Blocks ? *Blocks > MaxGuessedGrid : !isNamedBatch(Launch)))
    return std::nullopt;
  return "each entry of the batch gets 1 block, however many items it has; "
         "spread its loop over a second axis of the grid";
}

Complaint checkFixedGrid(const Instance &Launch, const Mapping &Shape) {
  if (const ItemAxis *Outer = Shape.along(0);
      Shape.keepsBlock() && Outer && !Outer->isResized() &&
      Shape.axes().size() == 2 && known(Launch.Grid[1]) == 1)
    return checkBlockPerBatch(Launch, Shape);
  int64_t Blocks = 1;
  bool IsFixed = false;
  for (unsigned D : Dimensions) {
    std::optional<int64_t> Count = hardCodedBlocks(Launch, Shape.along(D), D);
    if (!Count && !known(Launch.Grid[D]))
      return std::nullopt;
    // One block is no guess at the device where another axis has the many.
    if (Count == 1 && Shape.keepsBlock())
      continue;
    IsFixed |= Count.has_value();
    Blocks *= Count ? *Count : *known(Launch.Grid[D]);
  }
  const bool IsCapped = !known(Launch.blocks());
  if (!IsFixed || known(Launch.blocks()) == 1 ||
      (IsCapped && !looksLikeGuess(Blocks)) || fillsAnyDevice(Launch, Blocks) ||
      isTiny(Launch, Shape))
    return std::nullopt;
  return describeGrid(Blocks);
}

Complaint checkSmallGrid(const Instance &Launch) {
  int64_t Blocks = 1;
  for (Sym Along : Launch.Grid) {
    std::optional<int64_t> Count =
        known(Along) ? known(Along) : smallCap(Along);
    if (!Count || *Count > MaxGuessedGrid)
      return std::nullopt;
    Blocks *= *Count;
  }
  if (Blocks < 2 || Blocks > MaxGuessedGrid ||
      llvm::none_of(Dimensions,
                    [&](unsigned D) { return loopsOverGrid(Launch, D); }))
    return std::nullopt;
  return describeGrid(Blocks);
}

} // namespace launchfix
