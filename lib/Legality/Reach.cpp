// The part of an array that an access can touch. Each counter in its address is
// replaced by its bound, from the innermost loop outward.

#include "Legality/Overlap.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

namespace {

class Bounder {
public:
  Bounder(const Instance &Launch, const Access &A)
      : Launch(Launch), Offset(A.Address - A.Address.base()),
        Naturals(A.Naturals) {}

  std::optional<Footprint> run(int64_t Size) {
    if (!nameQuotients())
      return std::nullopt;
    std::optional<Sym> Least = bound(Offset, -1), Most = bound(Offset, 1);
    if (!Least || !Most || !isNatural(*Least))
      return std::nullopt;
    return Footprint{*Most + Size, Sizes};
  }

private:
  static bool varies(Atom A) {
    return A->Is == Kind::Index || A->Is == Kind::Unknown ||
           (A->Is == Kind::Geometry && !Geometry::fromCode(A->Number).isSize());
  }

  bool proves(Sym Value) const {
    Facts Known;
    for (Sym Natural : llvm::concat<const Sym>(Naturals, Sizes))
      Known.assumeAtLeast(Launch.bind(Natural), 0);
    return Known.provesAtLeast(Launch.bind(Value), 0);
  }

  /// If need be, by having the launch test the sizes that Value is made of.
  bool isNatural(Sym Value) {
    if (proves(Value))
      return true;
    const size_t Before = Sizes.size();
    for (const Term &T : Value.terms())
      for (Atom Factor : T.Factors)
        if (!Sym(Factor).find(varies) && !proves(Factor))
          Sizes.emplace_back(Factor);
    if (proves(Value))
      return true;
    Sizes.resize(Before);
    return false;
  }

  /// Writes `i` as `width * row + column` wherever `i / width` occurs.
  bool nameQuotients() {
    auto IsInnermost = [](Atom A) {
      return A->Is == Kind::Divide && Sym(A).find(varies) &&
             !(*A)[0].find([](Atom B) {
               return B->Is == Kind::Divide && Sym(B).find(varies);
             });
    };
    while (Atom Ratio = Offset.find(IsInnermost)) {
      Sym Whole = (*Ratio)[0], Width = (*Ratio)[1];
      std::optional<Sym> Most = bound(Whole, 1);
      if (!Most || Width.find(varies) || !isNatural(Whole) || !isNatural(Width))
        return false;
      Sym Row = freshUnknown(), Column = freshUnknown();
      Offset = Offset.substitute({{Ratio, Row}});
      if (Atom Split = Whole.atom())
        Offset = splitOutsideQuotients(Split, Width * Row + Column);
      // The kernel divided by the width, so that was not 0.
      Naturals.insert(Naturals.end(), {Row, divide(*Most, Width) - Row, Column,
                                       Width - 1 - Column, Width - 1});
    }
    return true;
  }

  Sym splitOutsideQuotients(Atom Split, Sym Parts) const {
    return Offset.rewrite(
        [&](Atom A) -> std::optional<Sym> { return A == Split ? Parts : A; });
  }

  /// The greatest value, or with a Side of -1 the least.
  std::optional<Sym> bound(Sym Value, int Side, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 12;
    Atom Inner = nullptr;
    Value.forEachAtom([&](Atom A) {
      if (varies(A) && (!Inner || rank(A) > rank(Inner)))
        Inner = A;
    });
    if (!Inner)
      return Value;
    auto Line = Value.linearIn(Inner);
    if (!Line || Depth > MaxDepth)
      return std::nullopt;
    auto [Slope, Rest] = *Line;
    int Sign = Slope.terms().back().Coefficient < 0 ? -1 : 1;
    if (!isNatural(Slope * Sign))
      return std::nullopt;
    for (Sym Limit : limitsOf(Inner, Slope * Sign, Side * Sign))
      if (auto Found = bound(Limit * Sign + Rest, Side, Depth + 1))
        return Found;
    return std::nullopt;
  }

  /// A loop's bounds may name what is outside it, and nothing that is inside.
  static std::pair<int, unsigned> rank(Atom A) {
    return {A->Is == Kind::Unknown ? 2 : A->Is == Kind::Index, A->Age};
  }

  /// Bounds on Slope * Variable, from above or with a Side of -1 from below.
  std::vector<Sym> limitsOf(Atom Variable, Sym Slope, int Side) const {
    std::vector<Sym> Limits;
    for (Sym Natural : Naturals) {
      auto Line = Natural.linearIn(Variable);
      if (!Line || Line->second.find([&](Atom A) {
            return varies(A) && rank(A) > rank(Variable);
          }))
        continue;
      // `n - 512 * i` bounds `2048 * i`.
      if (std::optional<Sym> Times = exactRatio(Slope, Line->first * -Side))
        Limits.push_back(*Times * Line->second * Side);
    }
    if (Side < 0 && Variable->Is != Kind::Unknown)
      Limits.insert(Limits.begin(), 0);
    return Limits;
  }

  /// Nothing, unless Divisor is one positive term that goes into each of
  /// Value's.
  std::optional<Sym> exactRatio(Sym Value, Sym Divisor) const {
    if (Divisor.terms().size() != 1 || Divisor.terms()[0].Coefficient <= 0 ||
        !proves(Divisor - 1))
      return std::nullopt;
    const Term &By = Divisor.terms()[0];
    Sym Ratio;
    for (Term T : Value.terms()) {
      T.Coefficient /= By.Coefficient;
      for (Atom Factor : By.Factors)
        if (const auto *It = llvm::find(T.Factors, Factor);
            It != T.Factors.end())
          T.Factors.erase(It);
      Ratio = Ratio + Sym(T);
    }
    return Ratio * Divisor == Value ? std::optional(Ratio) : std::nullopt;
  }

  const Instance &Launch;
  Sym Offset;
  std::vector<Sym> Naturals, Sizes;
};

} // namespace

std::optional<Footprint> reachOf(const Instance &Launch, const Access &A) {
  return Bounder(Launch, A).run(A.Source->Ty.Size);
}

} // namespace launchfix
