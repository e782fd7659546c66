#include "Transform/Resizing.h"

namespace launchfix {

static Remedy prove(const Instance &Launch, Coverage Allowed) {
  Remedy Result{{Launch, describeWork(Launch)}};
  Result.Flaw = checkWork(Launch, Result.Shape, Allowed);
  if (Result.Flaw)
    return Result;
  OrRefusal<Proviso> Terms = checkIndependence(Launch, Result.Shape);
  if (Terms)
    Result.Terms = *Terms;
  Result.Flaw = Terms ? Terms->MayOverlap : Terms.refusal();
  return Result;
}

/// Whether the kernel has the makings of a reduction: what stops a plain fix is
/// no more than its cooperation or its running total.
static bool mayReduce(const Remedy &Plain) {
  const Instance &Launch = Plain.Launch;
  bool Cooperates = findCooperation(*Launch.Device);
  // The barriers of a single block order all of its work.
  return Plain.Shape.has(Axis::Strided) &&
         (Cooperates ? known(Launch.blocks()) != 1
                     : findLeaks(Launch, Plain.Shape).Carried.has_value());
}

/// With no change to the kernel.
static Remedy resize(const Instance &Launch, Coverage Allowed) {
  Remedy Result = prove(Launch, Allowed);
  if (!Result.Flaw || Allowed == Coverage::MayGrow || !mayReduce(Result))
    return Result;
  OrRefusal<Proviso> Terms = checkReduction(Launch, Result.Shape);
  if (Terms)
    return {{Launch, Result.Shape, std::nullopt, *Terms, true}};
  if (findCooperation(*Launch.Device))
    Result.Flaw = Terms.refusal();
  return Result;
}

Remedy resize(KernelEdit Edit, Coverage Allowed) {
  Remedy Result = prove(Edit.apply(), Allowed);
  Result.Edit = std::move(Edit);
  return Result;
}

/// Its body must be its own text, in which the built-ins can be named.
static bool isEditable(const Function &Kernel) {
  return Kernel.Body.IsWritten &&
         llvm::none_of(Kernel.Variables, [](const Variable &Each) {
           return llvm::is_contained(
               {"threadIdx", "blockIdx", "blockDim", "gridDim"}, Each.Name);
         });
}

namespace {

class Search {
public:
  Search(const Instance &Launch, Coverage Allowed, SourceFiles &Sources)
      : Best(resize(Launch, Allowed)), Blank(Launch, Sources),
        Allowed(Allowed) {}

  Remedy run() {
    const Instance Launch = Best.Launch;
    if (!Best.Flaw || Launch.Device->Obstacle ||
        findCooperation(*Launch.Device) || !isEditable(*Launch.Kernel))
      return Best;
    using Sizes = KernelEdit::Sizes;
    for (Sizes Policy : {Sizes::FollowLaunch, Sizes::KeepValue}) {
      KernelEdit Edit = Blank;
      Edit.useGlobalIndex(Policy);
      Edit.useBlockDim();
      Edit.useGridStride();
      if (attemptWithGuards(Edit))
        return Best;
    }
    if (Launch.isOneThread())
      for (const std::vector<unsigned> &Depths :
           {std::vector{0U, 1U}, {0U}, {1U}})
        if (KernelEdit Edit = Blank; Edit.spreadLoops(Depths) && attempt(Edit))
          break;
    return Best;
  }

private:
  bool attemptWithGuards(KernelEdit Edit) {
    if (!Edit.isEmpty() && attempt(Edit))
      return true;
    Instance Launch = Edit.apply();
    Work Shape = describeWork(Launch);
    Leaks Found = findLeaks(Launch, Shape);
    // A bound adds no threads, so one small block would stay one.
    if (known(Launch.blocks()) == 1 &&
        known(Launch.threadsPerBlock()).value_or(INT64_MAX) <= SmallBlock)
      return false;
    if (Shape.has(Axis::Strided) || Found.anyGeometry() ||
        llvm::any_of(Dimensions, [&](unsigned D) {
          return Shape.Axes[D].isResized() && !Found.UsesIndex[D];
        }))
      return false;
    return llvm::any_of(std::array{true, false}, [&](bool AfterOwnIndex) {
      KernelEdit Guarded = Edit;
      return Guarded.addGuards(Shape, AfterOwnIndex) && attempt(Guarded);
    });
  }

  /// How near a remedy comes, for the sake of the most helpful refusal.
  static int merit(const Remedy &Tried) {
    if (!Tried.Flaw)
      return Tried.isSafe() ? 5 : 4;
    if (Tried.Terms.MayOverlap)
      return 3;
    if (llvm::none_of(Tried.Shape.Axes, std::mem_fn(&Axis::isResized)))
      return 0;
    return findLeaks(Tried.Launch, Tried.Shape).anyGeometry() ? 1 : 2;
  }

  bool attempt(const KernelEdit &Edit) {
    Remedy Tried = resize(Edit, Allowed);
    if (merit(Tried) > merit(Best))
      Best = std::move(Tried);
    return Best.isSafe();
  }

  Remedy Best;
  const KernelEdit Blank;
  Coverage Allowed;
};

} // namespace

Remedy findRemedy(const Instance &Launch, Coverage Allowed,
                  SourceFiles &Sources) {
  return Search(Launch, Allowed, Sources).run();
}

void useStrideLoops(Remedy &Found, SourceFiles &Sources) {
  // The old shape, as a fallback, could wrap the counter of the new loop.
  if (Found.Flaw || !Found.Shape.has(Axis::Guarded) ||
      !isEditable(*Found.Launch.Kernel) || !Found.Launch.CountsInFloat.empty())
    return;
  KernelEdit Edit = Found.Edit.value_or(KernelEdit(Found.Launch, Sources));
  Work Shape = Found.Shape;
  if (!Edit.wrapInLoops(Shape))
    return;
  Found.Launch = Edit.apply();
  Found.Shape = Shape;
  Found.Edit = std::move(Edit);
}

} // namespace launchfix
