// The launches that give wrong results, or none.

#include "Rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

using llvm::formatv;

static constexpr int64_t MaxThreads = 1024;
static constexpr std::array<int64_t, 3> MaxBlock{1024, 1024, 64};
static constexpr std::array<int64_t, 3> MaxGrid{INT32_MAX, 65535, 65535};

static std::string whyInvalid(const Instance &Launch) {
  for (unsigned D : Dimensions)
    for (auto [Size, Limit, Name] :
         {std::tuple(Launch.Block[D], MaxBlock[D], Builtin::BlockDim),
          std::tuple(Launch.Grid[D], MaxGrid[D], Builtin::GridDim)}) {
      int64_t Value = known(Size).value_or(1);
      if (Value < 1)
        return formatv("{0} is {1}", Geometry{Name, D}.name(), Value);
      if (Value > Limit && Limit != MaxThreads)
        return formatv("{0} is {1}, above its limit of {2}",
                       Geometry{Name, D}.name(), Value, Limit);
    }
  int64_t Threads = 1;
  for (Sym Size : Launch.Block)
    Threads *= std::min<int64_t>(known(Size).value_or(1), 1 << 20);
  Threads = known(Launch.threadsPerBlock()).value_or(Threads);
  if (Threads > MaxThreads)
    return formatv("a block of {0} threads is above the limit of {1}", Threads,
                   MaxThreads);
  int64_t Bound = Launch.Kernel ? Launch.Kernel->MaxThreads : 0;
  if (Bound > 0 && Threads > Bound)
    return formatv("a block of {0} threads is above the kernel's "
                   "__launch_bounds__ of {1}",
                   Threads, Bound);
  return "";
}

/// A division that Value is made from and that passes Test.
static Atom findDivision(Sym Value, llvm::function_ref<bool(Sym, Sym)> Test) {
  return Value.find([&](Atom A) {
    return (A->Is == Kind::Divide || A->Is == Kind::Quotient ||
            A->applies(FloatCeiling)) &&
           Test((*A)[0], (*A)[1]);
  });
}

/// The grid is a typical block size, and the block was divided by it.
static bool isSwapped(const Instance &Launch) {
  int64_t Blocks = known(Launch.blocks()).value_or(0);
  if (Blocks < WarpSize || Blocks > MaxThreads || Blocks % WarpSize != 0 ||
      findCooperation(*Launch.Device))
    return false;
  // If all is known and it works, it is at worst a poor block.
  int64_t Threads = known(Launch.threadsPerBlock()).value_or(INT64_MAX);
  if (Threads <= MaxThreads && Threads % WarpSize == 0)
    return false;
  return llvm::all_of(Dimensions, [&](unsigned D) {
    return known(Launch.Grid[D]) == 1 ||
           findDivision(Launch.Block[D], [&](Sym, Sym Divisor) {
             return Divisor.current() == Launch.Grid[D].current();
           });
  });
}

/// Facts under this build's settings.
static bool provesNow(const Instance &Launch, Sym A, Sym B) {
  Facts Known;
  for (Sym Condition : Launch.Conditions)
    Known.assume(Condition.current());
  for (unsigned D : Dimensions) {
    Known.assumeAtLeast(Launch.Grid[D].current(), 1);
    Known.assumeAtLeast(Launch.Block[D].current(), 1);
  }
  return Known.provesAtLeast(A.current(), B.current());
}

/// Whether the count is a multiple of the block, here or in all callers in
/// sight.
static bool alwaysDivides(const Instance &Launch, const Axis &Along,
                          unsigned D) {
  Sym End = Launch.bind(Along.Items.End).current();
  std::optional<int64_t> Block =
      known(Launch.Block[D] * Launch.bind(Along.Items.Step));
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
    Instance Called = Launch;
    Called.Grid = Caller.first->Grid;
    Called.Block = Caller.first->Block;
    Called.Arguments = Caller.first->Arguments;
    return known(Called.bind(Along.Items.at(threadTotal(D)) - Along.Items.End))
               .value_or(-1) >= 0;
  });
}

/// Whether another launch nearby starts elsewhere in one of the same arrays.
static bool takesPartOfArray(const Instance &Launch) {
  for (const LaunchValues &Other : Launch.Source->Host->Launches)
    for (Sym Theirs : Other.Arguments)
      for (Sym Own : Launch.Arguments)
        if (&Other != Launch.Source->Values && Own.base() &&
            Own.base() == Theirs.base() && known(Own - Theirs) != 0)
          return true;
  return false;
}

static std::optional<Finding> findMissedItems(const Instance &Launch,
                                              const Axis &Along, unsigned D) {
  Sym End = Launch.bind(Along.Items.End);
  Sym Reached = Launch.bind(Along.Items.at(threadTotal(D)));
  if (Along.Is != Axis::Guarded || provesNow(Launch, Reached, End))
    return std::nullopt;
  std::optional<int64_t> Missed =
      known(Launch.bind(Along.Items.count()) - Launch.total(D));
  // Code that computes the remainder has its own way of dealing with it.
  Sym Block = Launch.Block[D], Step = Launch.bind(Along.Items.Step);
  bool RoundsDown =
      findDivision(Launch.Grid[D],
                   [&](Sym Dividend, Sym) {
                     return Dividend.current() == End.current() &&
                            !Launch.Source->Host->Dividends.count(
                                End.current());
                   }) &&
      (atomOf(Launch.Grid[D].current(), Kind::Divide) || Missed) &&
      provesNow(Launch, Reached + Block * Step, End);
  if (RoundsDown && alwaysDivides(Launch, Along, D))
    return std::nullopt;
  if (RoundsDown)
    return Finding{
        Rule::TruncatedGrid,
        (Missed
             ? formatv("the number of blocks is rounded down, so the last {0} "
                       "items get no thread",
                       *Missed)
                   .str()
             : "the number of blocks is rounded down, so the items of a last, "
               "partial block get no thread") +
            "; round it up"};
  // A kernel that takes an offset is launched for a part of its range.
  // One item too many is a guard with `<=` for `<`, and the launch is right.
  if (Missed.value_or(0) <= 1 || !known(Launch.total(D)) ||
      !Along.Items.First.current().constant() || takesPartOfArray(Launch))
    return std::nullopt;
  int64_t Threads = *known(Launch.total(D));
  return Finding{
      Rule::UncoveredWork,
      formatv("{0} thread{1} for {2} items, so the last {3} are never "
              "processed; size the grid from the number of items",
              Threads, Threads == 1 ? "" : "s", Threads + *Missed, *Missed)};
}

/// Whether a thread may reach items other than its own.
static bool takesSeveralItems(const Instance &Launch, const Work &Shape,
                              unsigned D) {
  const Trace &Device = *Launch.Device;
  auto Mentions = [&](Sym Value, Builtin Variable) {
    return Device.findSource(
        Value, [&](Atom A) { return A == geometry(Variable, D); });
  };
  for (const Effect &E : Device.Effects) {
    if (!E.writes() || E.cooperates())
      continue;
    if (Mentions(E.Address, Builtin::GridDim))
      return true;
    // As in `for (j = index; j < n; j += 4096)`.
    if (Device.findSource(E.Address, [&](Atom A) {
          const Origin *From = Device.originOf(A);
          return From && From->Is == Origin::LoopHead &&
                 Shape.normal(From->Inputs[0]) == globalIndex(D);
        }))
      return true;
  }
  return false;
}

std::vector<Finding> findBugs(const Instance &Launch) {
  std::vector<Finding> Found;
  if (Launch.Kernel && isSwapped(Launch))
    Found.push_back(
        {Rule::SwappedArguments,
         formatv("{0} blocks looks like the block size, and the block "
                 "size like the number of blocks; the grid comes first",
                 *known(Launch.blocks()))});
  if (std::string Why = whyInvalid(Launch); !Why.empty())
    Found.push_back({Rule::InvalidLaunch,
                     Why + ", so the launch fails and the kernel never runs; "
                           "choose a shape within the limits"});
  if (!Launch.Kernel || Launch.Device->Obstacle)
    return Found;
  bool IsEmpty = known(Launch.blocks()) == 0;
  if (!Found.empty() && !IsEmpty)
    return Found;

  Work Shape = describeWork(Launch);
  for (unsigned D : Dimensions)
    if (std::optional<Finding> Missed =
            findMissedItems(Launch, Shape.Axes[D], D))
      if (!takesSeveralItems(Launch, Shape, D)) {
        Found.push_back(*Missed);
        break;
      }
  return Found;
}

} // namespace launchfix
