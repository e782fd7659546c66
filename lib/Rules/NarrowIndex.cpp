// int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n), with a size_t n

#include "Rules/Amounts.h"
#include "Rules/Hazards.h"
#include "Rules/Thread.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

static constexpr size_t MaxValues = 64;

/// Whether Whole is a multiple of Part, with other terms added.
static bool holdsMultiple(Sym Whole, Sym Part) {
  // A remainder has its dividend among its terms.
  if (findDivision(Whole - Part, [&](Sym Dividend, Sym) {
        return Dividend == Part && !Part.atom();
      }))
    return false;
  const Term &Own = *llvm::max_element(Part.terms(), [](auto &A, auto &B) {
    return A.Factors.size() < B.Factors.size();
  });
  return llvm::any_of(Whole.terms(), [&](Term Times) {
    for (Atom Factor : Own.Factors) {
      const auto *It = llvm::find(Times.Factors, Factor);
      if (It == Times.Factors.end())
        return false;
      Times.Factors.erase(It);
    }
    if (Times.Coefficient % Own.Coefficient != 0)
      return false;
    Times.Coefficient /= Own.Coefficient;
    return (Whole - Sym(Times) * Part).terms().size() + Part.terms().size() ==
           Whole.terms().size();
  });
}

/// The addresses of a kernel, and the values of the counters in them. Anything
/// else, such as a hash, may be meant to wrap.
static std::set<Sym> findIndexes(const Trace &Device) {
  std::set<Sym> Indexes;
  for (const Effect &E : Device.Effects)
    if (E.accessesMemory() && !E.IsShared)
      Indexes.insert(E.Address.current());
  for (const Loop &Each : llvm::reverse(Device.Loops))
    for (const LoopVariable &V : Each.Variables)
      if (llvm::any_of(Indexes,
                       [&](Sym Index) { return holdsMultiple(Index, V.Head); }))
        Indexes.insert({V.Start.current(), V.Next.current()});
  return Indexes;
}

/// Whether the source gives the launch any number that could be large.
static bool hasKnownSize(const Instance &Launch) {
  return llvm::any_of(llvm::concat<const Sym>(Launch.Grid, Launch.Arguments),
                      [](Sym Value) { return known(Value) > MaxThreads; });
}

/// Calls See with each index that overflows, and its value, until it returns
/// false.
static void forEachOverflow(
    Arrival &On, Sizes Tried,
    llvm::function_ref<bool(const NarrowValue &, const Example &, Sym)> See) {
  const Trace &Device = *On.Launch.Device;
  const std::set<Sym> Indexes = findIndexes(Device);
  size_t Searches = 0;
  for (const NarrowValue &Each : Device.NarrowValues) {
    const Sym Value = Each.Value.current();
    if (Value.constant() || Value.atom() ||
        llvm::none_of(Indexes,
                      [&](Sym Index) { return holdsMultiple(Index, Value); }))
      continue;
    if (++Searches > MaxValues)
      return;
    // Within a block of the end of its type, an int count has already
    // overflowed on the host.
    const int64_t Largest =
        llvm::maxUIntN(Each.Source->Ty.valueBits()) + MaxThreads;
    const Thread Last(On.Launch, Thread::LastOfGrid, Each.Path, Each.Loop);
    std::optional<Example> Found = findExample(
        On, conjunction(Last.Arrives, less(Largest, Last(Value))), Tried);
    if (Found && !See(Each, *Found, Last(Value)))
      return;
  }
}

std::set<const Node *> findOverflows(Arrival &On) {
  std::set<const Node *> Nodes;
  forEachOverflow(On, Sizes::Huge, [&](const NarrowValue &Each, auto &, Sym) {
    Nodes.insert(Each.Source);
    return true;
  });
  return Nodes;
}

MaybeHazard checkNarrowIndex(Arrival &On, Sizes Tried) {
  MaybeHazard First;
  if ((Tried == Sizes::Known && !hasKnownSize(On.Launch)) ||
      !hasWholePaths(*On.Launch.Device))
    return First;
  forEachOverflow(
      On, Tried, [&](const NarrowValue &Each, const Example &Found, Sym Value) {
        First = Hazard{llvm::formatv(
            "{0}an index on {1} comes to {2}, which {3} cannot hold; compute "
            "it in 64 bits",
            Found.Lead, On.lineOf(Each.Where), Found(Value),
            Each.Source->Ty.IsSigned ? "an int" : "an unsigned int")};
        return false;
      });
  return First;
}

} // namespace launchfix
