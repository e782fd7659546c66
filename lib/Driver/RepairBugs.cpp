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
  LaunchNames Names(Launch, {}, Sources);
  std::vector<std::string> Sizes;
  for (unsigned D : Dimensions) {
    const ItemAxis *Along = Shape.along(D);
    if (!Along || !Along->isGuarded() || !Along->Items->isPlain()) {
      if (D == 0 || known(Launch.Grid[D]) != 1)
        return std::nullopt;
      Sizes.emplace_back("1");
      continue;
    }
    std::optional<Spelling> Items = Names.spell(Along->Items->End);
    std::optional<Spelling> Block = Names.spell(geometry(Builtin::BlockDim, D));
    if (!Items || !Block || !Names.hoisted().empty() ||
        (Along->isResized() && Along->Total != threadTotal(D)))
      return std::nullopt;
    Sizes.push_back(Along->isResized()
                        ? "(" + Items->operand() + " + " + Block->operand() +
                              " - 1) / " + Block->operand()
                        : Items->Text);
  }
  while (Sizes.back() == "1" && Sizes.size() > 1)
    Sizes.pop_back();
  return Edit{Launch.site().Grid.Where,
              Sizes.size() == 1 ? Sizes[0]
                                : "dim3(" + llvm::join(Sizes, ", ") + ")"};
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
  if (Old ? Old->Block || Old->Warps || !Old->Conditions.empty() ||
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
            Call->function() + "(" + llvm::join(Call->Arguments, ", ") + ")"};
  if (!Call->Variables.empty() || Head.Text == Sources.text(Head.Range) ||
      !Sources.text(Head.Range).starts_with(HelperPrefix))
    return Unclear;
  return RenewedCall{*Call, Head};
}

} // namespace launchfix
