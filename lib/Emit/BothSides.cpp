#include "Emit/BothSides.h"
#include <set>

namespace launchfix {

/// The nodes of a constant, without their places.
using Definition =
    std::vector<std::tuple<Op, int64_t, int64_t, llvm::StringRef, size_t>>;

static std::set<Definition>
definitionsOf(llvm::StringRef Name, const Function &Kernel, Program &Code) {
  std::set<Definition> All;
  for (const Function *Each : Code.reachedFrom(Kernel))
    forEachNode(Each->Body, [&](const Node &Use) {
      if ((Use.Is != Op::Named && Use.Is != Op::Setting) || Use.Text != Name)
        return;
      Definition Parts;
      forEachNode(Use[0], [&](const Node &N) {
        Parts.emplace_back(N.Is, N.Ty.code(), N.Number, N.Text, N.Kids.size());
      });
      All.insert(std::move(Parts));
    });
  return All;
}

/// The instance's own kernel may be an edited copy.
static std::pair<const Function *, const Function *>
sidesOf(const Instance &Launch) {
  const Function *Device = Launch.Code->kernelOf(*Launch.Source);
  return {Launch.Code->onHost(*Device), Device};
}

bool hasOtherValueOnHost(const Instance &Launch, llvm::StringRef Name) {
  const auto [Host, Device] = sidesOf(Launch);
  if (!Host || Host == Device)
    return !Host;
  const auto Seen = definitionsOf(Name, *Host, *Launch.Code);
  return !Seen.empty() &&
         !llvm::includes(Seen, definitionsOf(Name, *Device, *Launch.Code));
}

bool hasOtherLayoutOnHost(const Instance &Launch, size_t Parameter,
                          const Field *Part) {
  const auto [Host, Device] = sidesOf(Launch);
  if (!Host || Host == Device)
    return !Host;
  const Variable &Seen = Host->Variables[Parameter];
  if (!Part)
    return Seen.ElementSize != Device->Variables[Parameter].ElementSize;
  return llvm::none_of(Seen.Fields, [&](const Field &Each) {
    return Each.Path == Part->Path && Each.Offset == Part->Offset &&
           Each.Ty.code() == Part->Ty.code() &&
           Each.ElementSize == Part->ElementSize;
  });
}

} // namespace launchfix
