#include "Transform/Resizing.h"
#include "Cost/Accesses.h"
#include "Legality/Leaks.h"
#include "Legality/Rounding.h"
#include "Legality/ShownRange.h"
#include "Source/Tokens.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

static Objection checkRounding(const KernelEdit &Edit, const Mapping &Shape) {
  const Instance &Old = Edit.Original;
  if (Objection InLoops = checkRoundingOfNewSteps(Old, Shape))
    return InLoops;
  if (!Edit.Guards.empty())
    if (Objection Guarded = checkRoundingBehindNewGuard(Old))
      return Guarded;
  if (Edit.PacksWarps || Edit.SplitsIndex)
    return checkRoundingInShownBlock(Old);
  return Edit.Reindexed.empty() ? std::nullopt : checkRoundingOfWiderIndex(Old);
}

/// The directives in Text that may bear on the code after the kernel.
static size_t countLastingDirectives(llvm::StringRef Text) {
  const std::vector<Token> Tokens = tokenize(Text);
  size_t Count = 0;
  for (auto [Index, T] : llvm::enumerate(Tokens)) {
    const bool IsUnroll =
        Index + 2 < Tokens.size() && Tokens[Index + 2] == "unroll";
    Count += T == "_Pragma" ||
             (T.ClangKind == clang::tok::hash && T.StartsLine && !IsUnroll);
  }
  return Count;
}

static Objection checkDirectivesStay(const KernelEdit &Change) {
  for (const Edit &Each : Change.text())
    if (countLastingDirectives(Change.Sources->text(Each.Range)) >
        countLastingDirectives(Each.Text))
      return Refusal{"the fix would remove a directive from this code; move it "
                     "out of the statement",
                     Each.Range};
  return std::nullopt;
}

static Resizing ofEdit(Proof Result, KernelEdit Edit) {
  if (!Result.Flaw)
    Result.Flaw = checkDirectivesStay(Edit);
  if (Result.isSafe())
    Result.Caveat = checkRounding(Edit, Result.Shape);
  return {std::move(Result), std::move(Edit)};
}

Resizing resize(KernelEdit Edit, Coverage Allowed) {
  Proof Result = proveAnyShape(Edit.apply(), Allowed);
  return ofEdit(std::move(Result), std::move(Edit));
}

/// Its body must be its own text, in which the built-ins can be named.
static bool isEditable(const Function &Kernel) {
  return Kernel.Body.IsWritten &&
         llvm::none_of(Kernel.Variables, [](const Variable &Each) {
           return llvm::is_contained(
               {"threadIdx", "blockIdx", "blockDim", "gridDim"}, Each.Name);
         });
}

/// Chunks that are run in order by one thread are a way in which the original
/// could have run. So they are proved as a serial loop is.
static Resizing resizeDealt(KernelEdit Edit, Coverage Allowed) {
  const Instance Launch = Edit.apply();
  Instance Serial = Launch;
  Serial.Grid[0] = Serial.Block[0] = 1;
  Resizing Result = ofEdit(proveAnyShape(Serial, Allowed), std::move(Edit));
  Result.Launch.Grid[0] = Launch.Grid[0];
  Result.Launch.Block[0] = Launch.Block[0];
  Result.FallsBackOnOneThread =
      llvm::any_of(Result.Predicates, [](const Predicate &Each) {
        return Each.Is != Predicate::SameItems;
      });
  const LaunchSite &Site = Launch.site();
  if (!Result.FallsBackOnOneThread &&
      !Launch.facts().provesAtLeast(Launch.Grid[0], 1))
    Result.require(Predicate::SameItems);
  if (Result.FallsBackOnOneThread && !Result.Flaw &&
      (!Serial.isOneThread() || Site.Grid.HasSideEffects ||
       Site.Block.HasSideEffects))
    Result.Flaw = {"one thread kept neighbouring items in order, and the "
                   "pointers may overlap; if they never do, declare them "
                   "__restrict__",
                   Launch.Kernel->Where};
  return Result;
}

namespace {

class Search {
public:
  Search(const Instance &Launch, Coverage Allowed, SourceFiles &Sources)
      : Best{prove(Launch, Allowed)}, Blank(Launch, Sources), Allowed(Allowed) {
  }

  Resizing run() {
    const Instance Launch = Best.Launch;
    if (!Best.Flaw || Launch.Device->Obstacle || Launch.cooperates() ||
        !isEditable(*Launch.Kernel))
      return Best;
    // No other edit would give a thread less than its chunk.
    if (KernelEdit Edit = Blank; dealChunks(Edit)) {
      Resizing Dealt = resizeDealt(Edit, Allowed);
      if (merit(Dealt) >= merit(Best))
        Best = std::move(Dealt);
      if (Best.isSafe())
        return Best;
    }
    // With blockDim for the length of a row, those names would be untrue.
    const bool IsTable = namesRowAndColumn(Blank);
    if (IsTable && attemptSplit())
      return Best;
    for (SizeForm Keep : {SizeForm::FollowLaunch, SizeForm::KeepValue})
      for (bool MayInline : {true, false}) {
        KernelEdit Edit = Blank;
        useGlobalIndex(Edit, Keep, MayInline);
        useBlockDim(Edit);
        useGridStride(Edit);
        if (attemptWithGuards(Edit))
          return Best;
      }
    if (!IsTable && attemptSplit())
      return Best;

    if (Launch.isOneThread())
      for (const std::vector<unsigned> &Depths :
           {std::vector{0U, 1U}, {0U}, {1U}})
        if (attemptSpread(Depths))
          break;
    return Best;
  }

private:
  bool hasShortRows() const {
    const Instance &Launch = Blank.Original;
    int64_t Length = known(Launch.Block[0]).value_or(1);
    return Length > 1 && (Length <= WarpSize || Length % WarpSize != 0) &&
           known(Launch.Grid[0]) != 1;
  }

  /// Rows of whole warps would gain nothing from the division.
  bool attemptSplit() {
    KernelEdit Edit = Blank;
    return Allowed == Coverage::Same && hasShortRows() && splitIndex(Edit) &&
           attemptWithGuards(Edit);
  }

  bool attemptSpread(llvm::ArrayRef<unsigned> Depths) {
    KernelEdit Edit = Blank;
    if (KernelEdit Bare = Blank; dropThreadTests(Bare))
      Edit = std::move(Bare);
    if (!spreadLoops(Edit, Depths))
      return false;
    Resizing Tried = resize(std::move(Edit), Allowed);
    // An inner loop that is only the work of one item is best left as it is.
    if (Depths.size() > 1 && (Tried.Shape.axes().size() < Depths.size() ||
                              findLeaks(Tried.Launch, Tried.Shape).Carried))
      return false;
    return keepBetter(std::move(Tried));
  }

  bool attemptWithGuards(KernelEdit Edit) {
    if (!Edit.isEmpty() && attempt(Edit))
      return true;
    const Proof Unbounded = proveAnyShape(Edit.apply(), Allowed);
    const Instance &Launch = Unbounded.Launch;
    const Mapping &Shape = Unbounded.Shape;
    Leaks Found = findLeaks(Launch, Shape);
    // A bound adds no threads, so one small block would stay one.
    if (known(Launch.blocks()) == 1 &&
        known(Launch.threadsPerBlock()).value_or(INT64_MAX) <= SmallBlock)
      return false;
    if (Shape.flattened() > 1 || Found.anyGeometry() ||
        llvm::any_of(Shape.axes(), [&](const ItemAxis &Along) {
          return Along.isResized() && !Found.UsesIndex[Along.Dimension];
        }))
      return false;
    return llvm::any_of(std::array{true, false}, [&](bool AfterOwnIndex) {
      KernelEdit Guarded = Edit;
      return addGuards(Guarded, Shape, AfterOwnIndex) && attempt(Guarded);
    });
  }

  /// How near a resizing comes, for the sake of the most helpful refusal.
  static int merit(const Resizing &Tried) {
    if (!Tried.Flaw)
      return Tried.isSafe() ? 6 : 5;
    if (Tried.OnlyMayOverlap)
      return 4;
    if (!Tried.Shape.isResized())
      return 0;
    if (findLeaks(Tried.Launch, Tried.Shape).anyGeometry())
      return 1;
    // A missing bound can be added, so what stands in the way then says more.
    return llvm::all_of(Tried.Shape.axes(),
                        [](const ItemAxis &Along) {
                          return Along.Items || !Along.isResized();
                        })
               ? 3
               : 2;
  }

  bool attempt(const KernelEdit &Edit) {
    return keepBetter(resize(Edit, Allowed));
  }

  bool keepBetter(Resizing Tried) {
    if (merit(Tried) > merit(Best))
      Best = std::move(Tried);
    return Best.isSafe();
  }

  Resizing Best;
  const KernelEdit Blank;
  Coverage Allowed;
};

} // namespace

Resizing findResizing(const Instance &Launch, Coverage Allowed,
                      SourceFiles &Sources) {
  return Search(Launch, Allowed, Sources).run();
}

std::optional<Resizing> findGridResizing(const Instance &Launch,
                                         SourceFiles &Sources) {
  // A block of one thread is better made longer.
  if (known(Launch.threadsPerBlock()) == 1 || Launch.Device->Obstacle)
    return std::nullopt;
  std::optional<Proof> Plain = proveAnyGrid(Launch);
  KernelEdit Edit(Launch, Sources);
  if (!Launch.cooperates() && isEditable(*Launch.Kernel) &&
      useSecondAxis(Edit)) {
    std::optional<Resizing> Spread;
    if (std::optional<Proof> Proved = proveAnyGrid(Edit.apply()))
      Spread = ofEdit(std::move(*Proved), std::move(Edit));
    const ItemAxis *Inner = Spread ? Spread->Shape.along(1) : nullptr;
    // A grid that may change already is worth no test at run time.
    if (Inner && Inner->strides() && !Inner->IsCovered &&
        (Plain ? Spread->isSafe() && Spread->Predicates == Plain->Predicates
               : !Spread->Flaw || Spread->OnlyMayOverlap))
      return Spread;
  }
  return Plain ? std::optional(Resizing{std::move(*Plain)}) : std::nullopt;
}

Resizing findRegrouping(const Instance &Launch, SourceFiles &Sources) {
  Resizing Plain{proveSameWarps(Launch)};
  KernelEdit Edit(Launch, Sources);
  if (!Plain.Flaw || Launch.Device->Obstacle || !isEditable(*Launch.Kernel) ||
      !packWarps(Edit))
    return Plain;
  Proof Packed = proveSameWarps(Edit.apply());
  return ofEdit(std::move(Packed), std::move(Edit));
}

/// Whether the launch may be one warp, whose lanes print or draw in order.
static bool mayShowLaneOrder(const Instance &Launch) {
  return !Launch.facts().provesAtLeast(Launch.threadsPerBlock(),
                                       WarpSize + 1) &&
         llvm::any_of(Launch.Device->Effects, [](const Effect &E) {
           return E.Is == Effect::Print || E.Is == Effect::Atomic;
         });
}

void useAxesExchanged(Resizing &Found, SourceFiles &Sources) {
  // The grid has far less room in y than in x.
  constexpr int64_t SureToFit = 65535 * WarpSize;
  const ItemAxis *Rows = Found.Shape.along(0);
  // An old shape to fall back on would no longer suit the kernel.
  if (Found.Flaw || Found.Edit || !Found.Predicates.empty() ||
      Found.KeepsBlock || Found.KeepsWarps || !Rows || !Rows->Items ||
      !isEditable(*Found.Launch.Kernel) ||
      !isDenseAlongY(Found.Launch.believed(), Found.Shape) ||
      mayShowLaneOrder(Found.Launch) ||
      (!Rows->strides() &&
       !Found.Launch.facts().provesAtLeast(
           SureToFit, Found.Launch.bind(Rows->Items->count()))))
    return;
  KernelEdit Edit(Found.Launch, Sources);
  if (!exchangeAxes(Edit))
    return;
  Resizing Exchanged = resize(std::move(Edit), Coverage::Same);
  if (Exchanged.isSafe() && Exchanged.Predicates.empty() &&
      !Exchanged.KeepsWarps)
    Found = std::move(Exchanged);
}

void useStrideLoops(Resizing &Found, bool IsNeeded, SourceFiles &Sources) {
  // The old shape, as a fallback, would no longer limit the items. A loop
  // could take the threads of a warp out of step.
  if (Found.Flaw || !Found.Shape.hasGuard() || Found.KeepsWarps ||
      Found.Shape.strides() || Found.Shape.flattened() > 1 ||
      !isEditable(*Found.Launch.Kernel) || !Found.Predicates.empty())
    return;
  llvm::SmallVector<unsigned> Dimensions;
  for (const ItemAxis &Along : Found.Shape.axes())
    if (Along.isResized())
      Dimensions.push_back(Along.Dimension);
  const Objection Rounding = checkRoundingInNewLoops(Found.Launch, Dimensions);
  KernelEdit Edit = Found.Edit.value_or(KernelEdit(Found.Launch, Sources));
  Mapping Shape = Found.Shape;
  if ((Rounding && !IsNeeded) || !wrapInLoops(Edit, Shape) ||
      checkDirectivesStay(Edit))
    return;
  if (!Found.Caveat)
    Found.Caveat = Rounding;
  Found.Launch = Edit.apply();
  Found.Shape = Shape;
  Found.Edit = std::move(Edit);
}

} // namespace launchfix
