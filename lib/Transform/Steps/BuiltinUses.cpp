#include "Transform/Steps/BuiltinUses.h"

namespace launchfix {

/// Visits each node below Root with its nearest ancestor that is no conversion,
/// and the type to which it is first converted.
static void forEachUse(
    const Node &Root,
    llvm::function_ref<void(const Node &, const Node &User, Type As)> Visit) {
  for (const Node &Kid : Root.Kids) {
    const Node &Used = ignoreConversions(Kid);
    const Node *First = &Kid;
    while (First != &Used && &(*First)[0] != &Used)
      First = &(*First)[0];
    Visit(Used, Root, First->Ty);
    forEachUse(Used, Visit);
  }
}

std::optional<std::map<Span, BuiltinUse>>
findBuiltinUses(const KernelEdit &Change, unsigned D) {
  std::map<Span, BuiltinUse> Uses;
  bool AreOwn = true;
  forEachUse(Change.Edited.Body, [&](const Node &N, const Node &User, Type As) {
    if (N.Is != Op::Geometry || Geometry::fromCode(N.Number).Dimension != D)
      return;
    AreOwn &= N.IsWritten && Change.Edited.Where.contains(N.Where);
    Uses[N.Where] = {Geometry::fromCode(N.Number), User.Is, As};
  });
  return AreOwn ? std::optional(Uses) : std::nullopt;
}

std::string fit(const KernelEdit &Change, const Span &Where,
                const BuiltinUse &Use, const std::string &Text, bool IsSum) {
  // Sums of 32-bit integers may be regrouped, and no others.
  bool MayRegroup = !IsSum || Use.User == Op::Store ||
                    (Use.As.isInteger() && Use.As.Size == 4);
  return MayRegroup ? Change.fit(Where, Text, IsSum) : "(" + Text + ")";
}

} // namespace launchfix
