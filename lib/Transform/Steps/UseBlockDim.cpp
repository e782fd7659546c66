// blockIdx.x * 256  ->  blockIdx.x * blockDim.x

#include "IR/KnownFunctions.h"
#include "Source/Tokens.h"
#include "Transform/Speller.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

/// The value of a number, or of a name for one.
static std::optional<Sym> constantValue(const KernelEdit &Change,
                                        const Node &N) {
  if (N.Is == Op::Load && N[0].Is == Op::Local &&
      Change.Edited.Variables[N[0].Number].IsFixed) {
    const std::map<unsigned, Sym> &Values = Change.Original.Device->FirstValues;
    auto First = Values.find(N[0].Number);
    if (First != Values.end() && known(First->second))
      return First->second;
  }
  if (N.Is == Op::Constant)
    return N.Number;
  if (N.Is != Op::Named && N.Is != Op::Setting)
    return std::nullopt;
  std::optional<Sym> Value = constantValue(Change, ignoreConversions(N[0]));
  if (!Value || N.Is == Op::Named)
    return Value;
  return internAtom({Kind::Setting, false, N.Ty.code(), N.Text, {*Value}});
}

/// Whether Factor is all that a cast to int is applied to. The tree has no node
/// for a cast that changes nothing, and the operand's text for one that does.
static bool isCastToInt(const KernelEdit &Change, const Node &Factor) {
  const Span &Body = Change.Edited.Body.Where;
  if (!Body.contains(Factor.Where))
    return false;
  llvm::StringRef Before = Change.Sources->text(
                      {Body.File, Body.Begin, Factor.Where.Begin}),
                  After = Change.Sources->text(
                      {Body.File, Factor.Where.End, Body.End});
  while (Before.ends_with("(") && After.consume_front(")"))
    Before = Before.drop_back();
  const std::vector<Token> Tokens = tokenize(Before);
  return Tokens.back() == "int" || Before.ends_with("(int)") ||
         Before.ends_with("static_cast<int>");
}

/// Whether Operand is written as a cast of Factor, and not just in parentheses.
static bool namesType(const KernelEdit &Change, const Node &Operand,
                      const Node &Factor) {
  return Operand.IsWritten && Operand.Where.contains(Factor.Where) &&
         llvm::any_of(tokenize(Change.Sources->text({Operand.Where.File,
                                                     Operand.Where.Begin,
                                                     Factor.Where.Begin})),
                      [](const Token &T) { return T.Is == Token::Word; });
}

bool useBlockDim(KernelEdit &Change) {
  auto IsBlockIndex = [&](const Node &N, unsigned D) {
    if (N.Is != Op::Load || N[0].Is != Op::Local)
      return N.reads(Builtin::BlockIdx, D);
    auto Alias = Change.Original.Device->FirstValues.find(N[0].Number);
    return Alias != Change.Original.Device->FirstValues.end() &&
           Alias->second == geometry(Builtin::BlockIdx, D);
  };
  std::map<Span, std::pair<unsigned, Type>> Factors;
  forEachNode(Change.Edited.Body, [&](const Node &Product) {
    const bool Is24Bits =
        Product.Is == Op::Library && Role(Product.Number) == Role::Multiply24;
    if ((Product.Is != Op::Multiply && !Is24Bits) || !Product.Ty.isInteger())
      return;
    for (unsigned Side : {0, 1})
      for (unsigned D : Dimensions) {
        const Node &Factor = ignoreConversions(Product[Side]);
        std::optional<Sym> Value = constantValue(Change, Factor);
        Sym Size = geometry(Builtin::BlockDim, D);
        if (!Value || !Factor.IsWritten || !Factor.Ty.isInteger() ||
            !IsBlockIndex(ignoreConversions(Product[1 - Side]), D) ||
            !Change.Original.provesEqual(*Value, Size))
          continue;
        // The product must keep its type.
        const Node &Operand = Product[Side];
        const bool IsConverted = Operand.Is == Op::Convert;
        const bool IsCast =
            (IsConverted && namesType(Change, Operand, Factor)) ||
            isCastToInt(Change, Factor);
        const bool FollowsOther =
            IsConverted && Factor.Ty.Size <= 4 &&
            (Product.Ty.Size > 4 || Product.Ty.isUnsigned());
        Factors[Factor.Where] = {D, IsCast || FollowsOther ? Unsigned
                                                           : Product.Ty};
        Change.Equalities.emplace_back(*Value, Size);
      }
  });
  for (const auto &[Where, Use] : Factors)
    Change.replace(
        Where, Node::geometry(Builtin::BlockDim, Use.first),
        Spelling{Geometry{Builtin::BlockDim, Use.first}.name(), Unsigned}
            .castTo(Use.second)
            .Text);
  return !Factors.empty();
}

} // namespace launchfix
