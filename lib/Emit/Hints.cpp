#include "Emit/Hints.h"
#include "Cost/Accesses.h"
#include "Cost/Steps.h"
#include "Legality/Proof.h"

namespace launchfix {

using Accesses = llvm::ArrayRef<Traffic>;

static bool isUneven(const Proof &Found) {
  const Trace &Device = *Found.Launch.Device;
  return llvm::any_of(Device.Effects, [&](const Effect &E) {
    bool IsInner = E.Loop != NoLoop && !Found.Shape.Loops.count(E.Loop);
    if (!IsInner || !E.isControl())
      return false;
    bool MayEndLoop = E.Is == Effect::Repeat || Device.Loops[E.Loop].Exit;
    return MayEndLoop && Device.findSource(E.Operands[0], [](Atom A) {
      return A->Is == Kind::Geometry;
    });
  });
}

/// Whether an item makes many accesses that no neighbour shares a line with.
/// Lookups count, except in a search, where each waits for the one before.
static bool isScattered(const Proof &Found, Accesses All, bool IsUneven) {
  constexpr double ManyAccesses = 32;
  if (Found.Shape.regroups() ? !Found.Shape.along(0)->isResized()
                             : Found.Shape.axes().size() != 1)
    return false;
  double Times = 0;
  for (const Traffic &Each : All)
    if (!Each.isDenseAlong(Found.Shape.axes().front().Dimension) &&
        (Each.isRegular() || !IsUneven))
      Times += Each.Times;
  return Times >= ManyAccesses;
}

/// Whether an item writes hundreds of bytes apart from its neighbours, to
/// arrays that it does not read, and computes less than it moves.
static bool onlyCopies(const Proof &Found, Accesses All) {
  constexpr double ManyBytes = 256;
  const Instance Launch = Found.Launch.believed();
  double Bytes = 0, Spare = 0;
  for (const Traffic &Each : All) {
    Spare += Each.Times;
    if (!Each.Is->writes() || Each.isDenseAlong(0))
      continue;
    Bytes += Each.Times * double(Each.Is->Ty.Size);
    if (llvm::any_of(All, [&](const Traffic &Other) {
          return Other.Is->Is != Effect::Write &&
                 Other.Is->Address.base() == Each.Is->Address.base();
        }))
      return false;
  }
  for (const Origin &From : llvm::make_second_range(Launch.Device->Origins)) {
    if (From.Is != Origin::Computed || !From.Source ||
        !From.Source->Ty.isReal())
      continue;
    if (From.Source->Is == Op::Library)
      return false;
    Spare -= timesPerItem(Launch, Found.Shape, From.Loop);
  }
  return Bytes >= ManyBytes && Spare > 0;
}

static bool isHeavyInOneWarp(const Proof &Found) {
  const Instance Launch = Found.Launch.believed();
  return known(Launch.threadsPerBlock()) == WarpSize &&
         hasHeavyItems(Launch, Found.Shape);
}

static bool isBelowWarp(const Proof &Found) {
  return Found.Shape.axes().size() == 1 && !Found.Shape.strides() &&
         known(Found.Launch.believed().threadsPerBlock()).value_or(WarpSize) <
             WarpSize;
}

/// The warps of a block stay in step, and so share the small cache of constant
/// memory. More and smaller blocks drift apart in such a table, and evict it.
static bool walksTable(Accesses All) {
  return llvm::any_of(All, [](const Traffic &Each) {
    Atom Base = Each.Is->Address.base();
    return Each.Times > 1 && Base && Base->Is == Kind::Global;
  });
}

static bool onlyWrites(Accesses All) {
  return llvm::all_of(All, [](const Traffic &Each) {
    return Each.Is->Is == Effect::Write && Each.Times == 1;
  });
}

/// Whether the launch has so many items that every multiprocessor gets the same
/// share of them, whatever the block.
static bool isKnownToBeLarge(const Proof &Found) {
  constexpr int64_t ManyItems = 1 << 20;
  const Instance Launch = Found.Launch.believed();
  return !Found.Shape.strides() &&
         known(Launch.blocks() * Launch.threadsPerBlock()) >= ManyItems;
}

static Hints::Weight weigh(const Proof &Found, Accesses All) {
  const bool IsUneven = isUneven(Found);
  const bool IsHeavy = hasHeavyItems(Found.Launch.believed(), Found.Shape);
  if (!IsUneven && !IsHeavy && onlyWrites(All) && !Found.Shape.strides())
    return Hints::Light;
  if (isBelowWarp(Found) && onlyCopies(Found, All))
    return Hints::Copying;
  if (isKnownToBeLarge(Found))
    return Hints::Usual;
  if (isScattered(Found, All, IsUneven))
    return Hints::Scattered;
  if (IsUneven)
    return Hints::Uneven;
  return IsHeavy && !walksTable(All) ? Hints::Heavy : Hints::Usual;
}

/// The turns that one item's accesses take a warp of these sides. Those that
/// follow no line are taken to run as Model does.
static double turnsFor(Sides Warp, Accesses All, const Traffic &Model) {
  double Turns = 0;
  // A write goes through to the next cache, which reads are often spared.
  for (const Traffic &Each : All)
    Turns += Each.Times * (Each.Is->writes() ? 2 : 1) *
             double((Each.isRegular() ? Each : Model).linesFor(Warp));
  return Turns;
}

/// Lays the warp where it touches the fewest lines.
static void chooseWarp(const Proof &Found, Accesses All, Hints &Result) {
  auto IsPossible = [&](Sides Warp) {
    return llvm::all_of(Dimensions, [&](unsigned D) {
      const ItemAxis *Along = Found.Shape.along(D);
      return Warp[D] == 1 || (Along && Along->isResized());
    });
  };
  const Traffic *Model = llvm::find_if(All, [](const Traffic &Each) {
    return Each.Is->writes() && Each.isRegular();
  });
  // With nothing to go by, a square is never far from the best.
  if (Model == All.end()) {
    Result.TileWidth = IsPossible({16, 2, 1}) ? 16 : 0;
    return;
  }
  // The estimate is rough, so a later warp has to be clearly better.
  constexpr double Margin = 0.95;
  Sides Best{32, 1, 1};
  for (Sides Warp : {Sides{8, 4, 1}, {4, 8, 1}, {1, 32, 1}, {1, 1, 32}})
    if (IsPossible(Warp) &&
        turnsFor(Warp, All, *Model) < Margin * turnsFor(Best, All, *Model))
      Best = Warp;
  if (Best[0] == 1)
    Result.Contiguous = Best[1] == 1 ? 2 : 1;
  else if (Best[1] > 1)
    Result.TileWidth = Best[0];
}

Hints findHints(const Proof &Found) {
  Hints Result;
  if (Found.KeepsBlock)
    return Result;
  const std::vector<Traffic> All =
      findAccesses(Found.Launch.believed(), Found.Shape);
  Result.Items = weigh(Found, All);
  Result.NeedsOldBlock =
      isHeavyInOneWarp(Found) ||
      (Result.Items >= Hints::Scattered && isBelowWarp(Found));
  if (!Found.Shape.regroups())
    chooseWarp(Found, All, Result);
  return Result;
}

std::vector<HelperCall::Option> Hints::options() const {
  static constexpr const char *Weights[] = {"",       "light",     "heavy",
                                            "uneven", "scattered", "copying"};
  std::vector<HelperCall::Option> Options;
  if (Items != Usual)
    Options.push_back({Weights[Items]});
  if (Contiguous)
    Options.push_back({Contiguous == 1 ? "along_y" : "along_z"});
  if (TileWidth)
    Options.push_back({"tile_width", {std::to_string(TileWidth)}});
  return Options;
}

} // namespace launchfix
