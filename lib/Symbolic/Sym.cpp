// Polynomials: interning, arithmetic and traversal.

#include "Symbolic/Sym.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/MathExtras.h"
#include <deque>

namespace launchfix {

struct Sym::Sum {
  std::vector<Term> Terms;
  unsigned Age = 0;
  unsigned Weight = 1;
  mutable const Sum *Resolved = nullptr, *Believed = nullptr;
};

namespace {
/// Holds each T once, at an address that stays.
template <class T> class Pool {
public:
  /// Where the T that passes IsWanted is recorded; null there if it is new.
  const T *&entry(size_t Hash, llvm::function_ref<bool(const T &)> IsWanted) {
    // The map keeps its highest keys for itself.
    for (Hash /= 2;; ++Hash)
      if (const T *&Known = ByHash[Hash]; !Known || IsWanted(*Known))
        return Known;
  }

  const T *add(T New) {
    New.Age = All.size();
    return &All.emplace_back(std::move(New));
  }

private:
  std::deque<T> All;
  llvm::DenseMap<size_t, const T *> ByHash;
};
} // namespace

struct SymContext::Tables {
  Pool<Sym::Sum> Sums;
  Pool<AtomData> Atoms;
  int64_t Unknowns = 0;
  /// The sums that are asked for most: small numbers, and each atom, by its
  /// age.
  std::array<const Sym::Sum *, 64> Numbers{};
  std::vector<const Sym::Sum *> LoneAtoms;
};

// Arithmetic reads as arithmetic only if the context need not be passed to it.
static thread_local SymContext::Tables *Innermost = nullptr;

SymContext::SymContext()
    : Own(std::make_unique<Tables>()),
      Outer(std::exchange(Innermost, Own.get())) {}

SymContext::~SymContext() {
  assert(Innermost == Own.get() && "contexts end in the reverse order");
  Innermost = Outer;
}

static SymContext::Tables &tables() {
  assert(Innermost && "symbols need a SymContext");
  return *Innermost;
}

Atom freshUnknown(bool IsPointer) {
  return internAtom({Kind::Unknown, IsPointer, ++tables().Unknowns});
}

static constexpr size_t MaxProductTerms = 256;

static bool isOlder(Atom A, Atom B) { return A->Age < B->Age; }

static bool comesBefore(const Term &A, const Term &B) {
  return std::lexicographical_compare(A.Factors.begin(), A.Factors.end(),
                                      B.Factors.begin(), B.Factors.end(),
                                      isOlder);
}

/// Where the sum of Terms is recorded; null there if it is new.
static const Sym::Sum *&entryOf(llvm::ArrayRef<Term> Terms) {
  if (Terms.size() == 1 && Terms[0].Coefficient == 1 &&
      Terms[0].Factors.size() == 1)
    return tables().LoneAtoms[Terms[0].Factors[0]->Age];
  llvm::hash_code Hash(0);
  for (const Term &T : Terms)
    Hash = llvm::hash_combine(Hash, T.Coefficient,
                              llvm::hash_combine_range(T.Factors));
  return tables().Sums.entry(Hash, [&](const Sym::Sum &Known) {
    return llvm::equal(Known.Terms, Terms, [](const Term &A, const Term &B) {
      return A.Coefficient == B.Coefficient && A.Factors == B.Factors;
    });
  });
}

static const Sym::Sum &internSum(std::vector<Term> Terms) {
  const Sym::Sum *&Known = entryOf(Terms);
  if (Known)
    return *Known;
  Sym::Sum New{std::move(Terms)};
  for (const Term &T : New.Terms)
    for (Atom Factor : T.Factors)
      New.Weight = llvm::SaturatingAdd(New.Weight, Factor->Weight);
  Known = tables().Sums.add(std::move(New));
  return *Known;
}

Atom internAtom(AtomData Data) {
  llvm::hash_code Hash = llvm::hash_combine(Data.Is, Data.Number, Data.Text);
  Data.Weight = 1;
  for (Sym Operand : Data.Operands) {
    Hash = llvm::hash_combine(Hash, Operand.terms().data());
    Data.Weight = llvm::SaturatingAdd(Data.Weight, Operand.weight());
  }
  auto Identity = [](const AtomData &A) {
    return std::tie(A.Is, A.IsPointer, A.Number, A.Text, A.Operands);
  };
  Atom &Known = tables().Atoms.entry(Hash, [&](const AtomData &Other) {
    return Identity(Other) == Identity(Data);
  });
  if (!Known) {
    Data.Text = intern(Data.Text);
    Known = tables().Atoms.add(std::move(Data));
    tables().LoneAtoms.push_back(nullptr);
  }
  return Known;
}

Sym::Sym(const Term &Lone)
    : Sym(internSum(Lone.Coefficient ? std::vector{Lone}
                                     : std::vector<Term>())) {}
Sym::Sym(int64_t Constant) {
  auto &Numbers = tables().Numbers;
  const Sum *Large = nullptr;
  const Sum *&Known =
      uint64_t(Constant) + 1 < Numbers.size() ? Numbers[Constant + 1] : Large;
  if (!Known)
    Known = Sym(Term{Constant, {}}).Data;
  Data = Known;
}

Sym::Sym(Atom Lone) : Data(tables().LoneAtoms[Lone->Age]) {
  if (!Data)
    Data = Sym(Term{1, {Lone}}).Data;
}

bool operator<(Sym A, Sym B) { return A.Data->Age < B.Data->Age; }
llvm::ArrayRef<Term> Sym::terms() const { return Data->Terms; }
unsigned Sym::weight() const { return Data->Weight; }

int64_t Sym::constantTerm() const {
  bool HasOne = !terms().empty() && terms().front().Factors.empty();
  return HasOne ? terms().front().Coefficient : 0;
}

std::optional<int64_t> Sym::constant() const {
  if (!terms().empty() && !terms().back().Factors.empty())
    return std::nullopt;
  return constantTerm();
}

Atom Sym::atom() const {
  if (terms().size() != 1)
    return nullptr;
  const Term &T = terms().front();
  return T.Coefficient == 1 && T.Factors.size() == 1 ? T.Factors[0] : nullptr;
}

/// Joins the like terms of a sorted list. False if a coefficient overflows.
static bool collect(std::vector<Term> &Terms) {
  std::vector<Term> Joined;
  Joined.reserve(Terms.size());
  for (Term &T : Terms)
    if (Joined.empty() || Joined.back().Factors != T.Factors)
      Joined.push_back(std::move(T));
    else if (llvm::AddOverflow(Joined.back().Coefficient, T.Coefficient,
                               Joined.back().Coefficient))
      return false;
  llvm::erase_if(Joined, [](const Term &T) { return T.Coefficient == 0; });
  Terms = std::move(Joined);
  return true;
}

Sym operator+(Sym A, Sym B) {
  if (A.terms().empty() || B.terms().empty())
    return A.terms().empty() ? B : A;
  std::vector<Term> Terms;
  Terms.reserve(A.terms().size() + B.terms().size());
  std::merge(A.terms().begin(), A.terms().end(), B.terms().begin(),
             B.terms().end(), std::back_inserter(Terms), comesBefore);
  return collect(Terms) ? Sym(internSum(std::move(Terms))) : apply("+", {A, B});
}

bool addProduct(std::vector<Term> &Sum, llvm::ArrayRef<Term> From,
                llvm::ArrayRef<Term> By) {
  Sum.reserve(Sum.size() + From.size() * By.size());
  for (const Term &X : From)
    for (const Term &Y : By) {
      Term &T = Sum.emplace_back();
      if (llvm::MulOverflow(X.Coefficient, Y.Coefficient, T.Coefficient))
        return false;
      std::merge(X.Factors.begin(), X.Factors.end(), Y.Factors.begin(),
                 Y.Factors.end(), std::back_inserter(T.Factors), isOlder);
    }
  llvm::sort(Sum, comesBefore);
  return collect(Sum);
}

Sym operator*(Sym A, Sym B) {
  if (A.constant() == 1 || B.constant() == 1)
    return A.constant() == 1 ? B : A;
  if (!A.constant() && !B.constant() &&
      A.terms().size() * B.terms().size() > MaxProductTerms)
    return apply("*", {A, B});
  std::vector<Term> Terms;
  return addProduct(Terms, A.terms(), B.terms())
             ? Sym(internSum(std::move(Terms)))
             : apply("*", {A, B});
}

namespace {
struct Rewriter {
  llvm::function_ref<std::optional<Sym>(Atom)> Map;
  llvm::SmallDenseMap<Atom, Sym, 16> Done{0};

  Sym operator()(Atom A) {
    if (auto It = Done.find(A); It != Done.end())
      return It->second;
    std::optional<Sym> Result = Map(A);
    if (!Result) {
      llvm::SmallVector<Sym, 4> Operands;
      for (Sym Operand : A->Operands)
        Operands.push_back((*this)(Operand));
      Result = llvm::equal(Operands, A->Operands) ? A : rebuild(A, Operands);
    }
    return Done.try_emplace(A, *Result).first->second;
  }

  Sym operator()(Sym Value) {
    auto Stays = [&](const Term &T) {
      return llvm::all_of(T.Factors,
                          [&](Atom A) { return (*this)(A).atom() == A; });
    };
    if (llvm::all_of(Value.terms(), Stays))
      return Value;
    Sym Total;
    for (const Term &T : Value.terms()) {
      Sym Product = T.Coefficient;
      for (Atom Factor : T.Factors)
        Product = Product * (*this)(Factor);
      Total = Total + Product;
    }
    return Total;
  }
};
} // namespace

Sym Sym::rewrite(llvm::function_ref<std::optional<Sym>(Atom)> Map) const {
  return Rewriter{Map}(*this);
}

Sym Sym::substitute(const std::map<Atom, Sym> &Values) const {
  return rewrite([&](Atom A) -> std::optional<Sym> {
    auto It = Values.find(A);
    return It == Values.end() ? std::nullopt : std::optional(It->second);
  });
}

Sym Sym::resolved() const {
  auto Unname = [](Atom A) -> std::optional<Sym> {
    if (A->Is == Kind::Named || A->Is == Kind::Written)
      return (*A)[0].resolved();
    if (A->Is == Kind::Quotient)
      return divide((*A)[0].resolved(), (*A)[1].resolved());
    return std::nullopt;
  };
  if (!Data->Resolved)
    Data->Resolved = rewrite(Unname).Data;
  return Sym(*Data->Resolved);
}

Sym Sym::believed() const {
  auto Believe = [](Atom A) -> std::optional<Sym> {
    if (A->Is != Kind::Likely && A->Is != Kind::Wrapped)
      return std::nullopt;
    Sym Value = (*A)[0].believed();
    std::optional<int64_t> Known = Value.resolved().constant();
    if (A->Is == Kind::Wrapped && Known &&
        Type::fromCode(A->Number).wrap(*Known) != *Known)
      return Type::fromCode(A->Number).wrap(*Known);
    return Value;
  };
  if (!Data->Believed)
    Data->Believed = rewrite(Believe).Data;
  return Sym(*Data->Believed);
}

Sym Sym::current() const {
  return believed().resolved().rewrite([](Atom A) -> std::optional<Sym> {
    if (A->Is == Kind::Setting)
      return (*A)[0].current();
    return std::nullopt;
  });
}

Atom Sym::find(llvm::function_ref<bool(Atom)> Test,
               llvm::SmallPtrSetImpl<Atom> &Seen) const {
  for (const Term &T : terms())
    for (Atom Factor : T.Factors) {
      if (!Seen.insert(Factor).second)
        continue;
      if (Test(Factor))
        return Factor;
      for (Sym Operand : Factor->Operands)
        if (Atom Found = Operand.find(Test, Seen))
          return Found;
    }
  return nullptr;
}

Atom Sym::find(llvm::function_ref<bool(Atom)> Test) const {
  llvm::SmallPtrSet<Atom, 16> Seen;
  return find(Test, Seen);
}

void Sym::forEachAtom(llvm::function_ref<void(Atom)> Visit) const {
  find([&](Atom A) {
    Visit(A);
    return false;
  });
}

bool Sym::mentions(Atom Wanted) const {
  return find([&](Atom A) { return A == Wanted; });
}

std::optional<std::pair<Sym, Sym>> Sym::linearIn(Atom Variable) const {
  Sym Slope, Rest;
  for (Term T : terms()) {
    const auto *It = llvm::find(T.Factors, Variable);
    Sym &Side = It == T.Factors.end() ? Rest : Slope;
    if (It != T.Factors.end())
      T.Factors.erase(It);
    Side = Side + Sym(T);
  }
  if (Slope.mentions(Variable) || Rest.mentions(Variable))
    return std::nullopt;
  return std::pair(Slope, Rest);
}

std::optional<Sym> Sym::dividedBy(Sym Divisor) const {
  if (Divisor.terms().size() != 1)
    return std::nullopt;
  const Term &By = Divisor.terms().front();
  Sym Result;
  for (Term T : terms()) {
    if (T.Coefficient == INT64_MIN || T.Coefficient % By.Coefficient)
      return std::nullopt;
    T.Coefficient /= By.Coefficient;
    for (Atom Factor : By.Factors) {
      const auto *It = llvm::find(T.Factors, Factor);
      if (It == T.Factors.end())
        return std::nullopt;
      T.Factors.erase(It);
    }
    Result = Result + Sym(T);
  }
  return Result;
}

Atom Sym::base() const {
  Atom Base = nullptr;
  for (const Term &T : terms())
    for (Atom Factor : T.Factors)
      if (Factor->IsPointer) {
        if (Base || T.Coefficient != 1 || T.Factors.size() != 1)
          return nullptr;
        Base = Factor;
      }
  return Base;
}

} // namespace launchfix
