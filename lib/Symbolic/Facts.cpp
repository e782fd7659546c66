// A goal `P >= 0` is proved by subtracting non-negative multiples of known
// facts `F >= 0` from it, until each term that is left is plainly non-negative.

#include "Symbolic/Facts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

namespace launchfix {

static bool isThreadDependent(Atom A) {
  return A->Is == Kind::Geometry || A->Is == Kind::Index;
}

std::optional<Inequality> asInequality(Sym Condition) {
  Atom Not = atomOf(Condition, Kind::Not);
  Atom Less = atomOf(Not ? (*Not)[0] : Condition, Kind::Less);
  if (!Less)
    return std::nullopt;
  Sym A = (*Less)[0], B = (*Less)[1];
  // Unsigned `n - i > 0` also holds for every i above n.
  if (Less->Number & (Not ? LeftMayWrap : RightMayWrap))
    return std::nullopt;
  int64_t Comparison = Less->Number & (AsUnsigned | As64Bits);
  Inequality Result =
      Not ? Inequality{B, A + 1, Comparison} : Inequality{A, B, Comparison};
  return Result;
}

namespace {

constexpr unsigned MaxCaseSplits = 6;
constexpr unsigned MaxDepth = 7;
constexpr unsigned MaxSteps = 1500;

/// Sorted terms. A search tries far more sums than are worth interning.
using Sum = std::vector<Term>;

/// Divides `P >= 0` through by its coefficients' common factor.
Sum tighten(Sum P) {
  int64_t Divisor = 0;
  for (const Term &T : P)
    if (!T.Factors.empty() && T.Coefficient != INT64_MIN)
      Divisor = std::gcd(Divisor, T.Coefficient);
  if (Divisor <= 1)
    return P;
  for (Term &T : P)
    T.Coefficient = llvm::divideFloorSigned(T.Coefficient, Divisor);
  llvm::erase_if(P, [](const Term &T) { return T.Coefficient == 0; });
  return P;
}

/// The factors of Whole that Part lacks, if Part has no others.
std::optional<Term> cofactor(const Term &Whole, const Term &Part) {
  Term Rest{1, Whole.Factors};
  for (Atom Factor : Part.Factors) {
    const auto *It = llvm::find(Rest.Factors, Factor);
    if (It == Rest.Factors.end())
      return std::nullopt;
    Rest.Factors.erase(It);
  }
  return Rest;
}

/// The power of two to which A rounds down, as `n & ~3` does; else 0.
int64_t unitOf(Atom A) {
  if (!A->applies("&"))
    return 0;
  // In 64 unsigned bits, such a mask is a wrapped negative number.
  const Atom Huge = atomOf((*A)[1], Kind::Wrapped);
  const int64_t Mask = (Huge ? (*Huge)[0] : (*A)[1]).constant().value_or(0);
  return Mask < -1 && Mask > INT32_MIN && llvm::isPowerOf2_64(-Mask) ? -Mask
                                                                     : 0;
}

/// Whether the operands of A tell of its range.
bool isBounded(Atom A) {
  return A->Is == Kind::Divide || A->Is == Kind::Wrapped || unitOf(A) != 0;
}

class Search {
public:
  Search(llvm::ArrayRef<Sym> Conditions, Sym Goal) {
    for (Sym Condition : conjuncts(Conditions))
      learn(Condition);
    llvm::SetVector<Atom> Parts;
    auto Collect = [&](Atom A) {
      if (isBounded(A))
        Parts.insert(A);
    };
    Goal.forEachAtom(Collect);
    for (Sym Fact : Known)
      Fact.forEachAtom(Collect);
    for (Atom Part : llvm::reverse(Parts))
      learnPart(Part);
  }

  bool proves(Sym P, unsigned Limit = MaxDepth) {
    unsigned Outer = std::exchange(Steps, 0);
    bool Proved = false;
    for (unsigned Depth = 0; Depth <= Limit && !Proved; ++Depth)
      Proved = eliminate(P.terms(), Depth);
    Steps = Outer;
    return Proved;
  }

private:
  void learn(Sym Condition) {
    if (std::optional<Inequality> Order = asInequality(Condition))
      know(Order->Larger - Order->Smaller - 1);
    if (Atom Equal = atomOf(Condition, Kind::Equal)) {
      know((*Equal)[0] - (*Equal)[1]);
      know((*Equal)[1] - (*Equal)[0]);
    }
  }

  /// From the inside out, since a quotient needs the sign of its dividend.
  void learnPart(Atom Part) {
    if (!isBounded(Part) || !Learnt.insert(Part).second)
      return;
    for (Sym Operand : Part->Operands)
      Operand.forEachAtom([&](Atom Inner) { learnPart(Inner); });
    if (Part->Is == Kind::Divide)
      learnQuotient(Part);
    else if (Part->Is == Kind::Wrapped)
      learnWrapped(Part);
    else
      learnMultiple(Part);
  }

  /// `n & ~3` is `4 * (n >> 2)`, and for a natural number `4 * (n / 4)`.
  void learnMultiple(Atom Masked) {
    const int64_t Unit = unitOf(Masked);
    for (bool Downward : {false, true}) {
      const Sym Units = divide((*Masked)[0], Unit, Downward);
      if (Atom Q = Units.atom())
        learnPart(Q);
      if (Downward || proves((*Masked)[0], 3)) {
        know(Masked - Units * Unit);
        know(Units * Unit - Masked);
      }
    }
  }

  void learnQuotient(Atom Q) {
    Sym A = (*Q)[0], B = (*Q)[1];
    if (!proves(B - 1, 2))
      return;
    bool IsNatural = proves(A, 3) || proves(Sym(Q) - 1, 2);
    know(B * Q - A + B - 1);
    if (IsNatural || Q->Number)
      know(A - B * Q);
    // That a quotient is whole does not follow from the two bounds above.
    if (IsNatural)
      know(proves(A - B, 2) ? Sym(Q) - 1 : Q);
  }

  void learnWrapped(Atom W) {
    Sym Value = (*W)[0];
    bool Narrows = (*W)[1] == 1;
    if (Type::fromCode(W->Number).isUnsigned())
      know(W);
    // What is negative can only grow, and what is natural only shrink.
    if (!Narrows)
      know(W - Value);
    if (proves(Value, 2))
      know(Value - W);
  }

  void know(Sym Loose) {
    Sym Fact;
    for (const Term &T : tighten(Loose.terms()))
      Fact = Fact + Sym(T);
    if (!Fact.constant() && !llvm::is_contained(Known, Fact))
      Known.push_back(Fact);
    Signs.clear();
  }

  bool isNatural(Atom A) {
    if (isThreadDependent(A) || A->isCondition())
      return true;
    if (auto [It, IsNew] = Signs.try_emplace(A, false); !IsNew)
      return It->second;
    bool Proved = proves(A, 2);
    return Signs[A] = Proved;
  }

  bool isNatural(const Term &T) {
    return T.Coefficient > 0 &&
           llvm::all_of(T.Factors, [&](Atom A) { return isNatural(A); });
  }

  bool eliminate(Sum Loose, unsigned Depth) {
    const Sum P = tighten(std::move(Loose));
    const Term *Worst = nullptr;
    for (const Term &T : P)
      if (!T.Factors.empty() && !isNatural(T) &&
          (!Worst || T.Factors.size() >= Worst->Factors.size()))
        Worst = &T;
    if (!Worst && (P.empty() || P.front().Coefficient > 0))
      return true;
    if (Depth == 0 || ++Steps > MaxSteps)
      return false;
    if (Worst)
      return cancel(P, *Worst, Depth);
    return llvm::any_of(P, [&](const Term &T) {
      return !T.Factors.empty() && cancel(P, T, Depth);
    });
  }

  /// Tries each fact that can remove T from P.
  bool cancel(const Sum &P, const Term &T, unsigned Depth) {
    for (Sym Fact : Known)
      for (const Term &U : Fact.terms()) {
        if (U.Factors.empty() || (U.Coefficient < 0) != (T.Coefficient < 0) ||
            U.Coefficient == INT64_MIN || T.Coefficient == INT64_MIN)
          continue;
        std::optional<Term> Rest = cofactor(T, U);
        if (!Rest || !isNatural(*Rest))
          continue;
        Rest->Coefficient = -std::abs(T.Coefficient);
        Sum Left;
        if (addProduct(Left, P, Term{std::abs(U.Coefficient), {}}) &&
            addProduct(Left, Fact.terms(), *Rest) &&
            eliminate(std::move(Left), Depth - 1))
          return true;
      }
    return false;
  }

  std::vector<Sym> Known;
  llvm::SmallPtrSet<Atom, 8> Learnt;
  llvm::DenseMap<Atom, bool> Signs;
  unsigned Steps = 0;
};

/// A condition on which the value of P depends.
std::optional<Sym> findCase(Sym P) {
  for (const Term &T : P.terms())
    for (Atom A : T.Factors) {
      if (A->Is == Kind::Select || A->Is == Kind::Not)
        return (*A)[0];
      if (A->isCondition())
        return A;
      if (A->Is == Kind::Divide || A->Is == Kind::Wrapped)
        for (Sym Operand : A->Operands)
          if (std::optional<Sym> Inner = findCase(Operand))
            return Inner;
    }
  return std::nullopt;
}

bool provesByCases(const std::vector<Sym> &Conditions, Sym Goal,
                   unsigned Splits) {
  if (Goal.constant())
    return Goal.constantTerm() >= 0;
  if (Search(Conditions, Goal).proves(Goal))
    return true;
  std::optional<Sym> Case = findCase(Goal);
  if (!Case || !Case->atom() || Splits == 0)
    return false;
  return llvm::all_of(std::array{1, 0}, [&](int Holds) {
    std::map<Atom, Sym> Outcome{{Case->atom(), Holds}};
    std::vector<Sym> Narrowed{Holds ? *Case : negation(*Case)};
    for (Sym Condition : Conditions)
      Narrowed.push_back(Condition.substitute(Outcome));
    return llvm::is_contained(Narrowed, Sym(0)) ||
           provesByCases(Narrowed, Goal.substitute(Outcome), Splits - 1);
  });
}

} // namespace

bool Facts::provesAtLeast(Sym A, Sym B) const {
  return provesByCases(Conditions, (A - B).resolved(), MaxCaseSplits);
}

} // namespace launchfix
