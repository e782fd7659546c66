#include "Driver/RepairBugs.h"
#include "Emit/DescribeCall.h"
#include "Emit/LaunchNames.h"
#include "Legality/SizedLaunch.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

const char *caveatOfBug(const Judgement &Launch) {
  if (Launch.has(Rule::SwappedArguments))
    return "the grid and the block change places, so a launch that failed will "
           "run";
  if (Launch.has(Rule::StaleHelperCall))
    return "the launch will run the items that the kernel now has";
  if (Launch.has(Rule::InvalidLaunch))
    return "the kernel will run where it failed to launch";
  return "items that had no thread will be processed";
}

std::optional<Edit> roundUp(const Instance &Launch, SourceFiles &Sources) {
  const Mapping Shape = findMapping(Launch.believed());
  const ItemAxis *Along = Shape.along(0);
  if (!Along || !Along->isGuarded())
    return std::nullopt;
  LaunchNames Names(Launch, {}, Sources);
  std::optional<Spelling> Items = Names.spell(Along->Items->End);
  std::optional<Spelling> Block = Names.spell(geometry(Builtin::BlockDim, 0));
  if (!Along->Items->isPlain() || !Items || !Block ||
      !Names.hoisted().empty() || known(Launch.Grid[1] * Launch.Grid[2]) != 1)
    return std::nullopt;
  return Edit{Launch.site().Grid.Where, "(" + Items->operand() + " + " +
                                            Block->operand() + " - 1) / " +
                                            Block->operand()};
}

std::vector<Edit> swapGridAndBlock(const LaunchSite &Site,
                                   SourceFiles &Sources) {
  return {{Site.Grid.Where, Sources.text(Site.Block.Where).str()},
          {Site.Block.Where, Sources.text(Site.Grid.Where).str()}};
}

OrRefusal<RenewedCall> renewCall(const Instance &Launch, SourceFiles &Sources) {
  using B = Builtin;
  const LaunchSite &Site = Launch.site();
  Refusal Unclear{"what the call should be now is not plain; change it by "
                  "hand, or go back to a shape of your own",
                  Site.Chevrons};
  std::optional<OrRefusal<Contract>> Read = readContract(Launch);
  const Contract *Old = Read && *Read ? &**Read : nullptr;
  if (Old ? Old->Block || !Old->Conditions.empty() ||
                (Old->HasOldShape && !Old->Head)
          : !Sources.text(Site.Chevrons).contains(HelperPrefix))
    return Unclear;

  Instance Any = Launch;
  for (unsigned D : Dimensions)
    for (Sym *Size : {&Any.Grid[D], &Any.Block[D]})
      *Size = Launch.Device->reads({B::ThreadIdx, B::BlockIdx}, D)
                  ? Sym(freshUnknown())
                  : 1;
  Resizing Found{proveAnyShape(Any, Coverage::MayGrow)};
  if (Found.Flaw ||
      !llvm::all_of(Found.Shape.axes(), std::mem_fn(&ItemAxis::isResized)))
    return Found.Flaw.value_or(Unclear);
  OrRefusal<HelperCall> Call = describeCall(Found, Coverage::MayGrow, Sources);
  if (!Call)
    return Call.refusal();
  if (!Old || !Old->Head)
    return RenewedCall{*Call};

  Edit Head{Old->Head,
            (Call->IsStrided ? "launchfix::strided(" : "launchfix::each(") +
                llvm::join(Call->Arguments, ", ") + ")"};
  if (!Call->Variables.empty() || Head.Text == Sources.text(Head.Range) ||
      !Sources.text(Head.Range).starts_with(HelperPrefix))
    return Unclear;
  return RenewedCall{*Call, Head};
}

} // namespace launchfix
