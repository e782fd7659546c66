#include "Transform/Speller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

static constexpr Type Int = Type::integer(4, true);

llvm::StringRef nameOfInteger(Type Ty) {
  switch (Ty.Size) {
  case 1:
    return Ty.IsSigned ? "signed char" : "unsigned char";
  case 2:
    return Ty.IsSigned ? "short" : "unsigned short";
  case 4:
    return Ty.IsSigned ? "int" : "unsigned";
  default:
    return Ty.IsSigned ? "long long" : "size_t";
  }
}

Spelling Spelling::as(Type Wanted) const {
  if (Ty.isInteger() && Ty.Size == Wanted.Size &&
      Ty.IsSigned == Wanted.IsSigned)
    return *this;
  std::string Name = nameOfInteger(Wanted).str();
  return {Name.find(' ') == std::string::npos ? Name + "(" + Text + ")"
                                              : "(" + Name + ")" + operand(),
          Wanted};
}

Type commonType(Type A, Type B) {
  Type Wider = A.valueBits() >= B.valueBits() ? A : B;
  return Wider.Size < Int.Size ? Int : Wider;
}

static Spelling number(int64_t Value) {
  return {std::to_string(Value),
          llvm::isInt<32>(Value) ? Int : Type::integer(8, true), Value >= 0};
}

static std::optional<Spelling> spellAtom(Atom A, const NameAtom &Name,
                                         bool IsAlone) {
  if (std::optional<Spelling> Named = Name(A, IsAlone))
    return Named;
  if (A->Is == Kind::Named)
    return spell((*A)[0], Name);

  Atom Less = A->Is == Kind::Select ? atomOf((*A)[0], Kind::Less) : nullptr;
  bool IsQuotient =
      A->Is == Kind::Quotient || (A->Is == Kind::Divide && !A->Number);
  if (!Less && !IsQuotient)
    return std::nullopt;
  llvm::SmallVector<Sym, 2> Operands((Less ? Less : A)->Operands);
  if (Less)
    Operands.append({(*A)[1], (*A)[2]});
  llvm::SmallVector<std::string, 4> Texts;
  Type Ty = Int;
  for (Sym Operand : Operands) {
    std::optional<Spelling> Part = spell(Operand, Name);
    if (!Part)
      return std::nullopt;
    Texts.push_back(Part->operand());
    Ty = commonType(Ty, Part->Ty);
  }
  return Spelling{Less ? Texts[0] + " < " + Texts[1] + " ? " + Texts[2] +
                             " : " + Texts[3]
                       : Texts[0] + " / " + Texts[1],
                  Ty, false};
}

/// Without its sign.
static std::optional<Spelling> spellTerm(const Term &T, const NameAtom &Name,
                                         std::optional<Type> AtLeast,
                                         bool Subtracts) {
  std::vector<Spelling> Factors;
  for (Atom Factor : T.Factors) {
    std::optional<Spelling> Part = spellAtom(Factor, Name, /*IsAlone=*/false);
    if (!Part)
      return std::nullopt;
    // Unsigned `n - 4` is not negative where the kernel's is.
    if (Subtracts && Part->Ty.isUnsigned() && (!AtLeast || AtLeast->IsSigned))
      Part = Part->as(commonType(Type::integer(Part->Ty.Size, true),
                                 AtLeast.value_or(Int)));
    Factors.push_back(*Part);
  }
  if (AtLeast && !Factors.empty() &&
      Factors[0].Ty.valueBits() < AtLeast->valueBits())
    Factors[0] = Factors[0].as(*AtLeast);
  if (std::abs(T.Coefficient) != 1 || Factors.empty())
    Factors.push_back(number(std::abs(T.Coefficient)));
  Spelling Product{Factors[0].operand(), Factors[0].Ty, Factors.size() == 1};
  for (const Spelling &Factor : llvm::drop_begin(Factors)) {
    Product.Text += " * " + Factor.operand();
    Product.Ty = commonType(Product.Ty, Factor.Ty);
  }
  return Product;
}

std::optional<Spelling> spell(Sym Value, const NameAtom &Name,
                              std::optional<Type> AtLeast) {
  if (std::optional<int64_t> Constant = Value.constant())
    return number(*Constant);
  if (Atom Alone = Value.atom())
    return spellAtom(Alone, Name, /*IsAlone=*/true);

  // What is added comes before what is subtracted, and names before numbers.
  std::vector<Term> Terms;
  for (bool IsNegative : {false, true})
    for (bool IsNumber : {false, true})
      llvm::copy_if(Value.terms(), std::back_inserter(Terms),
                    [&](const Term &T) {
                      return (T.Coefficient < 0) == IsNegative &&
                             T.Factors.empty() == IsNumber;
                    });
  Spelling Sum{"", Int, false};
  for (const Term &T : Terms) {
    std::optional<Spelling> Product =
        spellTerm(T, Name, AtLeast, Terms.back().Coefficient < 0);
    if (!Product)
      return std::nullopt;
    if (!Sum.Text.empty())
      Sum.Text += T.Coefficient < 0 ? " - " : " + ";
    else if (T.Coefficient < 0)
      Sum.Text = "-";
    Sum.Text += Product->Text;
    Sum.Ty = commonType(Sum.Ty, Product->Ty);
  }
  return Sum;
}

} // namespace launchfix
