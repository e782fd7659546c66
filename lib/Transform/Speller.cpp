#include "Transform/Speller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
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

static Spelling cast(const Spelling &Value, Type Wanted, bool MayLookLikeCall) {
  if (Value.Ty.isInteger() && Value.Ty.code() == Wanted.code())
    return Value;
  // A cast makes no difference to the bits that a narrower one keeps.
  if (Value.Uncast && Value.Ty.Size >= Wanted.Size)
    return cast(*Value.Uncast, Wanted, MayLookLikeCall);
  const llvm::StringRef Name = nameOfInteger(Wanted);
  Spelling Result{MayLookLikeCall && !Name.contains(' ')
                      ? (Name + "(" + Value.Text + ")").str()
                      : ("(" + Name + ")" + Value.operand()).str(),
                  Wanted};
  if (Value.Ty.isInteger())
    Result.Uncast = std::make_shared<Spelling>(Value);
  return Result;
}

Spelling Spelling::castTo(Type Wanted) const {
  return cast(*this, Wanted, /*MayLookLikeCall=*/false);
}

Spelling Spelling::as(Type Wanted) const {
  return cast(*this, Wanted, /*MayLookLikeCall=*/true);
}

Type comparedType(int64_t Flags) {
  return Type::integer(Flags & As64Bits ? 8 : 4, !(Flags & AsUnsigned));
}

Type commonType(Type A, Type B) {
  Type Wider = A.valueBits() >= B.valueBits() ? A : B;
  return Wider.Size < Int.Size ? Int : Wider;
}

static Spelling number(int64_t Value) {
  return {std::to_string(Value),
          llvm::isInt<32>(Value) ? Int : Type::integer(8, true), Value >= 0};
}

/// Higher binds tighter. The rest always get parentheses, for the reader's
/// sake.
static int precedence(llvm::StringRef Operator) {
  if (llvm::is_contained({"*", "/", "%"}, Operator))
    return 2;
  return Operator == "+" || Operator == "-";
}

static Spelling join(const Spelling &Left, llvm::StringRef Operator,
                     const Spelling &Right, Type Ty) {
  int Own = precedence(Operator);
  auto Side = [&](const Spelling &Each, int Least) {
    return Own && precedence(Each.Operator) >= Least ? Each.Text
                                                     : Each.operand();
  };
  return {(Side(Left, Own) + " " + Operator + " " + Side(Right, Own + 1)).str(),
          Ty, false, Operator};
}

const Formula *Speller::formulaOf(Sym Value) const {
  Atom A = atomOf(Value, Kind::Written);
  return A ? &Device.Formulas[A->Number] : nullptr;
}

/// Value without the conversions that leave its polynomial as it is.
Sym Speller::plain(Sym Value) const {
  const Formula *How = formulaOf(Value);
  if (How && How->Operator.empty() &&
      Value.resolved() == How->Operands[0].Value.resolved())
    return plain(How->Operands[0].Value);
  return Value;
}

Sym Speller::unconverted(Sym Value) const {
  if (Atom Huge = atomOf(Value, Kind::Wrapped))
    return unconverted((*Huge)[0]);
  const Formula *How = formulaOf(Value);
  if (How && How->Operator.empty() &&
      How->Ty.valueBits() >= How->Operands[0].Ty.valueBits())
    return unconverted(How->Operands[0].Value);
  return Value;
}

bool Speller::uses(Sym Value, llvm::function_ref<bool(Atom)> Test) const {
  return Value.find([&](Atom A) {
    const Formula *How = formulaOf(A);
    return Test(A) || (How && llvm::any_of(How->Operands,
                                           [&](const Formula::Operand &Each) {
                                             return uses(Each.Value, Test);
                                           }));
  });
}

std::optional<Spelling> Speller::operation(const Formula &How) const {
  if (How.Operator == "-" && How.Operands[0].Value == 0)
    if (std::optional<Spelling> Text = part(How.Operands[1].Value))
      return Spelling{"-" + Text->as(How.Ty).operand(), How.Ty, false, "-"};
  // Each operand with its conversion, and without.
  llvm::SmallVector<Spelling, 2> Converted, Bare;
  for (const auto &[Value, Ty] : How.Operands) {
    const Formula *Inner = formulaOf(Value);
    std::optional<Spelling> Text = part(Value);
    if (!Text)
      return std::nullopt;
    Converted.push_back(Text->as(Ty));
    if (Inner && Inner->Operator.empty())
      Bare.push_back(part(Inner->Operands[0].Value)->as(Inner->Operands[0].Ty));
    else
      Bare.push_back(Value.constant() || Ty.holds(Text->Ty) ? *Text
                                                            : Converted.back());
  }
  if (How.Operator.empty())
    return Converted[0].as(How.Ty);

  // The kernel may never have come to this division.
  const Trap Traps = (How.Operator == "/" || How.Operator == "%") && TrapOf
                         ? TrapOf(How)
                         : Trap::Never;
  auto Join = [&](const Spelling &Left, const Spelling &Right) {
    Spelling Whole = join(Left, How.Operator, Right, How.Ty);
    if (Traps != Trap::Never)
      Whole = {Right.operand() + (Traps == Trap::OnZero ? " ? " : " > 0 ? ") +
                   Whole.Text + " : 0",
               How.Ty, false};
    return Whole;
  };
  // What C++ converts by itself need not be said.
  Type Common = How.Operands[0].Ty;
  bool IsShift = How.Operator == "<<" || How.Operator == ">>";
  for (auto [Left, Right] :
       {std::pair(&Bare, &Bare), {&Converted, &Bare}, {&Bare, &Converted}})
    if (!IsShift &&
        commonType((*Left)[0].Ty, (*Right)[1].Ty).code() == Common.code())
      return Join((*Left)[0], (*Right)[1]);
  return Join(Converted[0], Converted[1]);
}

std::optional<Spelling> Speller::atom(Atom A) const {
  if (std::optional<Spelling> Named = Name(A, /*IsAlone=*/false))
    return Named;
  if (const Formula *How = formulaOf(A))
    return operation(*How);
  if (A->Is == Kind::Less) {
    Type Ty = comparedType(A->Number);
    return operation({"<", Int, {{(*A)[0], Ty}, {(*A)[1], Ty}}});
  }
  if (!llvm::is_contained({Kind::Named, Kind::Wrapped, Kind::Select, Kind::Not,
                           Kind::And, Kind::Equal},
                          A->Is))
    return std::nullopt;

  llvm::SmallVector<Spelling, 3> Parts;
  for (Sym Operand : A->Operands) {
    std::optional<Spelling> Text = part(Operand);
    if (!Text)
      return std::nullopt;
    Parts.push_back(*Text);
  }
  switch (A->Is) {
  case Kind::Select:
    return Spelling{
        (Parts[0].Operator.empty() ? Parts[0].operand() : Parts[0].Text) +
            " ? " + Parts[1].operand() + " : " + Parts[2].operand(),
        commonType(Parts[1].Ty, Parts[2].Ty), false};
  case Kind::Not:
    return Spelling{"!" + Parts[0].operand(), Int};
  case Kind::And:
  case Kind::Equal:
    return join(Parts[0], A->Is == Kind::And ? "&&" : "==", Parts[1], Int);
  default:
    return Parts[0].as(Type::fromCode(A->Number));
  }
}

std::optional<Spelling> Speller::sum(Sym Value) const {
  constexpr Type Wide = Type::integer(8, true);
  // What is added comes before what is subtracted, and names before numbers.
  auto Place = [](const Term &T) {
    return std::pair(T.Coefficient < 0, T.Factors.empty());
  };
  std::multimap<std::pair<bool, bool>, Term> Terms;
  for (const Term &T : Value.terms())
    Terms.emplace(Place(T), T);

  std::optional<Spelling> Sum;
  for (const Term &T : llvm::make_second_range(Terms)) {
    std::vector<Spelling> Factors;
    for (Atom Factor : T.Factors) {
      std::optional<Spelling> Text = part(plain(Factor));
      if (!Text)
        return std::nullopt;
      // A signed product did not overflow, so it may be regrouped.
      if (const Formula *How = formulaOf(plain(Factor));
          How && How->Operator == "*" && How->Ty.IsSigned &&
          T.Factors.size() > 1 && Text->Ty.Size < 8 &&
          Text->Text.find_first_of("/%") == std::string::npos)
        Text->IsPrimary = true;
      Factors.push_back(Text->Ty.Size == 8 ? Text->as(Wide) : *Text);
    }
    if (std::abs(T.Coefficient) != 1 || Factors.empty())
      Factors.push_back(number(std::abs(T.Coefficient)));
    Spelling Product =
        !Sum || Factors.size() > 1 ? Factors[0].as(Wide) : Factors[0];
    for (const Spelling &Factor : llvm::drop_begin(Factors))
      Product = join(Product, "*", Factor, Wide);
    if (Sum)
      Sum = join(*Sum, T.Coefficient < 0 ? "-" : "+", Product, Wide);
    else
      Sum =
          T.Coefficient < 0 ? Spelling{"-" + Product.operand(), Wide} : Product;
  }
  return Sum;
}

std::optional<Spelling> Speller::part(Sym Value) const {
  if (std::optional<int64_t> Constant = Value.constant())
    return number(*Constant);
  return Value.atom() ? atom(Value.atom()) : sum(Value);
}

std::optional<Spelling> Speller::spell(Sym Value) const {
  Value = plain(Value);
  // As the count of a loop from `n - 1` down to 0 is n.
  Atom Alone = atomOf(unwritten(Value), Kind::Parameter);
  if (!Alone || Value.atom())
    Alone = Value.atom();
  if (Alone)
    if (std::optional<Spelling> Named = Name(Alone, /*IsAlone=*/true))
      return Named;
  return part(Value);
}

} // namespace launchfix
