#include "Rules/Deliberate.h"
#include "Cost/Steps.h"
#include "Legality/Leaks.h"
#include "Rules/Amounts.h"
#include "Rules/LongReduction.h"
#include "Rules/SlowLoops.h"

namespace launchfix {

static bool isGeometry(Atom A) { return A->Is == Kind::Geometry; }

static bool any(const Instance &Launch,
                llvm::function_ref<bool(const Effect &)> Test) {
  return llvm::any_of(Launch.Device->Effects, Test);
}

/// A check that prints only the mismatches is work like any other.
static bool searchesData(const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  auto IsData = [&](Atom A) {
    return Device.originOf(A) && Device.originOf(A)->Is == Origin::Loaded;
  };
  auto Prints = llvm::make_filter_range(
      Device.Effects, [](const Effect &E) { return E.Is == Effect::Print; });
  return known(Launch.blocks()) != 1 && !Prints.empty() &&
         llvm::all_of(Prints, [&](const Effect &E) {
           return Device.findSource(launchfix::apply("all", E.Path), IsData);
         });
}

Reason whyBlockMayBeTied(const Instance &Launch) {
  return Reason::notJudged("its kernel uses " + meansOfCooperation(Launch) +
                           ", and may rely on the size of the block");
}

/// Fact excuses a launch only if its threads have no work to share out.
static Reason ifShort(const Instance &Launch, const Mapping &Shape,
                      const std::string &Fact) {
  if (Launch.Device->Obstacle)
    return whyNotFollowed(Launch);
  if (hasHeavyItems(Launch, Shape))
    return Reason::notJudged(Fact + ", but it is not known whether more "
                                    "threads could share their loops");
  return Reason::established(Fact);
}

std::optional<Reason> whyDeliberate(const Instance &Launch,
                                    const Mapping &Shape) {
  if (!Launch.Kernel->RequiredBlock.empty())
    return Reason::established("its kernel requires that local size");
  if (Launch.cooperates()) {
    if (isLongReduction(Launch))
      return std::nullopt;
    if (known(Launch.blocks()) == 1)
      return ifShort(Launch, Mapping(),
                     "the threads of its one block use " +
                         meansOfCooperation(Launch));
    if (!Shape.strides())
      return whyBlockMayBeTied(Launch);
  } else if (!Launch.Device->Obstacle &&
             !any(Launch, std::mem_fn(&Effect::writes)) &&
             !searchesData(Launch)) {
    return Reason::established(
        any(Launch, [](const Effect &E) { return E.Is == Effect::Print; })
            ? "the kernel only prints"
            : "the kernel writes nothing");
  }
  return std::nullopt;
}

static std::optional<Reason> whyOneThread(const Instance &Launch) {
  if (walksLongArray(Launch))
    return std::nullopt;
  if (Launch.Device->Obstacle)
    return whyNotFollowed(Launch);
  if (Launch.Device->Loops.empty())
    return Reason::established("it has one thread and no loop");
  if (!hasHeavyItems(Launch, Mapping()))
    return Reason::established("it has one thread, and its loops are short");
  return Reason::notJudged(
      "it has one thread, and each turn of its loop may need the one before");
}

static bool readsGeometry(const Instance &Launch) {
  return any(Launch, [&](const Effect &E) {
    auto Reads = [&](Sym Value) {
      return Launch.Device->findSource(Value, isGeometry);
    };
    return Reads(E.Address) || llvm::any_of(E.Operands, Reads);
  });
}

static std::optional<Reason> whyFewItems(const Instance &Launch,
                                         const Proof &Found, bool IsOneThread) {
  const Instance &Read = Found.Launch;
  const std::optional<int64_t> Items = knownWork(Read, Found.Shape);
  if (!Items || (!Found.Shape.strides() && loopsOverItems(Read)))
    return std::nullopt;
  if (*Items <= WarpSize)
    return ifShort(Read, Found.Shape, "it has at most 32 items");
  if (known(Launch.blocks()) == 1 && *Items <= SmallBlock && !IsOneThread)
    return ifShort(Read, Found.Shape, "its one block has at most 256 items");
  return std::nullopt;
}

static std::string quoted(Atom Variable) {
  return "'" + Geometry::fromCode(Variable->Number).name() + "'";
}

/// A lesson or a test prints or stores a built-in variable as it is.
static std::optional<Reason> whyShowsGeometry(const Trace &Device) {
  for (const Effect &E : Device.Effects)
    for (Sym Operand : E.Operands)
      if (Atom Shown = atomOf(Operand, Kind::Geometry);
          Shown && (E.Is == Effect::Print || E.Is == Effect::Write))
        return Reason::established(
            llvm::Twine("the kernel ") +
            (E.Is == Effect::Print ? "prints " : "stores ") + quoted(Shown) +
            " itself");
  return std::nullopt;
}

/// The built-in variable that a test compares with a number; else null.
static Atom comparedGeometry(Atom Test) {
  if (Test->Is == Kind::Equal || Test->Is == Kind::Less)
    for (unsigned Side : {0, 1})
      if (Atom Variable = atomOf((*Test)[Side], Kind::Geometry);
          Variable && known((*Test)[1 - Side]))
        return Variable;
  return nullptr;
}

static std::optional<Reason> whyTestsGeometry(const Trace &Device) {
  for (const Effect &E : Device.Effects)
    if (E.Is == Effect::Branch)
      if (Atom Test = E.Operands[0].find(comparedGeometry))
        return Reason::notJudged("the kernel compares " +
                                 quoted(comparedGeometry(Test)) +
                                 " with a number, and may rely on its shape");
  return std::nullopt;
}

/// For a kernel that was not proved to work in other shapes.
static std::optional<Reason> whyShapeMayMatter(const Instance &Launch,
                                               const Proof &Found) {
  const bool Leaks =
      findLeaks(Found.Launch, Found.Shape).anyGeometry().has_value();
  if (Leaks && !Launch.cooperates())
    for (auto *Why : {whyShowsGeometry, whyTestsGeometry})
      if (std::optional<Reason> Meant = Why(*Launch.Device))
        return Meant;
  if (known(Launch.threadsPerBlock()) == WarpSize && !Found.Shape.strides() &&
      known(Launch.blocks()) != 1 && (Leaks || Launch.Device->Obstacle))
    return Reason::notJudged(
        "its blocks are one warp each, and the kernel may rely on that");
  return std::nullopt;
}

bool isLaunchedByKernel(const Instance &Launch) {
  const launchfix::Launch &L = *Launch.Source;
  return llvm::any_of(L.In->Functions, [&](const Function &F) {
    return F.IsKernel && F.Where.contains(L.Site->Where);
  });
}

std::optional<Reason> whyDeliberate(const Instance &Launch,
                                    const Proof &Found) {
  bool IsOneThread = known(Launch.blocks() * Launch.threadsPerBlock()) == 1;
  if (isLongReduction(Launch) && (IsOneThread || readsGeometry(Launch)))
    return std::nullopt;
  bool IsSerial = Found.Flaw && !Found.OnlyMayOverlap;
  if (IsOneThread && IsSerial && !findMapping(Launch).strides())
    return whyOneThread(Launch);
  if (!IsOneThread && !readsGeometry(Launch))
    return Launch.Device->Obstacle
               ? whyNotFollowed(Launch)
               : Reason::established("nothing in the kernel depends on which "
                                     "thread or block runs it");
  if (std::optional<Reason> Few = whyFewItems(Launch, Found, IsOneThread))
    return Few;
  if (known(Launch.threadsPerBlock()) == WarpSize && isLaunchedByKernel(Launch))
    return Reason::notJudged(
        "a kernel launches it, so many such grids may run at once");
  return Found.Flaw ? whyShapeMayMatter(Launch, Found) : std::nullopt;
}

} // namespace launchfix
