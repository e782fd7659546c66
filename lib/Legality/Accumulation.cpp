#include "Legality/Accumulation.h"
#include "IR/KnownFunctions.h"

namespace launchfix {

std::optional<std::pair<Sym, Sym>> operandsOf(Sym Value, const Effect &Atomic) {
  llvm::StringRef Operation = commutingClass(Atomic.Operation);
  Atom A = Value.atom();
  if (A && A->applies(Operation))
    return std::pair((*A)[0], (*A)[1]);
  Atom Less =
      A && A->Is == Kind::Select ? atomOf((*A)[0], Kind::Less) : nullptr;
  if (!Less || bool(Less->Number & AsUnsigned) != Atomic.Ty.isUnsigned())
    return std::nullopt;
  std::pair Ordered((*Less)[0], (*Less)[1]);
  if ((Operation == "min" && Ordered == std::pair((*A)[1], (*A)[2])) ||
      (Operation == "max" && Ordered == std::pair((*A)[2], (*A)[1])))
    return Ordered;
  return std::nullopt;
}

std::vector<Truth>
Truth::alternatives(llvm::function_ref<bool(Sym)> IsBit) const {
  const Atom A = Value.atom();
  if (!A)
    return {};
  if (A->Is == Kind::Not)
    return {{(*A)[0], !IsSet}};
  if (A->Is == Kind::Equal && (*A)[1] == 0)
    return {{(*A)[0], !IsSet}};
  if (A->Is == Kind::Equal && (*A)[1] == 1 && IsBit((*A)[0]))
    return {{(*A)[0], IsSet}};
  if (A->Is == Kind::Less && (*A)[0] == 0 && IsBit((*A)[1]))
    return {{(*A)[1], IsSet}};
  // equal() leaves open a number that is zero only in 32 bits.
  if (A->Is == Kind::Select)
    for (unsigned Arm : {1U, 2U})
      if ((*A)[Arm].constant() && equal((*A)[Arm], 0) == int(!IsSet))
        return {{(*A)[0], Arm == 1}, {(*A)[3 - Arm], IsSet}};

  std::vector<Truth> Parts;
  if (IsSet ? A->applies("|") || A->applies(AnyVote)
            : A->Is == Kind::And || A->applies(AllVote) ||
                  (A->applies("&") && llvm::all_of(A->Operands, IsBit)))
    for (Sym Operand : A->Operands)
      Parts.push_back({Operand, IsSet});
  return Parts;
}

namespace {

/// Follows the value of a variable at the end of a turn back to its top. Each
/// `if` uses the value before it twice, so the answers are kept.
class Turn {
public:
  Turn(const ThreadRun &Thread, Atom Head) : Thread(Thread), Head(Head) {}

  bool accumulates(Sym Value, const Effect &Atomic) {
    if (commutingClass(Atomic.Operation) == "+") {
      const Sym Whole = Value;
      for (const Term &T : Whole.terms())
        if (isOfItem(Sym(T)))
          Value = Value - Sym(T);
    }
    if (Value == Head || Passed.count({Value, true}))
      return true;
    auto Keeps = [&](Sym Part) { return accumulates(Part, Atomic); };
    const auto Both = operandsOf(Value, Atomic);
    const LoopVariable *Inner = innerVariable(Value);
    return pass(
        {Value},
        (Both && ((isOfItem(Both->second) && Keeps(Both->first)) ||
                  (isOfItem(Both->first) && Keeps(Both->second)))) ||
            isChosenByItem(Value, Keeps) ||
            (Inner && Keeps(Inner->Start) &&
             Turn(Thread, Inner->Head).accumulates(Inner->Next, Atomic)));
  }

  /// Whether Now is Head's being IsSet, or else something of the item.
  bool sticks(Truth Now, bool IsSet, bool IsHeadBit) {
    if (Now.Value == Head)
      return Now.IsSet == IsSet;
    if (Passed.count({Now.Value, Now.IsSet}))
      return true;
    auto Keeps = [&](Sym Part) {
      return sticks({Part, Now.IsSet}, IsSet, IsHeadBit);
    };
    std::vector<Truth> Parts =
        Now.alternatives([&](Sym Part) { return IsHeadBit && isBit(Part); });
    llvm::erase_if(Parts, [&](Truth Part) { return isOfItem(Part.Value); });
    if (!Parts.empty())
      return pass(Now, llvm::all_of(Parts, [&](Truth Part) {
                    return sticks(Part, IsSet, IsHeadBit);
                  }));
    const LoopVariable *Inner = innerVariable(Now.Value);
    return pass(Now, isChosenByItem(Now.Value, Keeps) ||
                         (Inner && Keeps(Inner->Start) &&
                          Turn(Thread, Inner->Head)
                              .sticks({Inner->Next, Now.IsSet}, Now.IsSet,
                                      /*IsHeadBit=*/false)));
  }

  /// If Head is.
  bool isBit(Sym Value) {
    if (Value == 0 || Value == 1 || Value == Head || isCondition(Value) ||
        Bits.count(Value))
      return true;
    const Atom A = Value.atom();
    if (!A)
      return false;
    auto AreBits = [&](llvm::ArrayRef<Sym> Parts) {
      return llvm::all_of(Parts, [&](Sym Part) { return isBit(Part); });
    };
    bool Holds = false;
    if (const Origin *From = Thread.Steps.originOf(A))
      Holds =
          From->Is == Origin::Merged
              ? AreBits(From->Inputs)
              : (From->Is == Origin::Computed || From->Is == Origin::Loaded) &&
                    From->Source && From->Source->Ty.Is == Type::Bool;
    else if (A->Is == Kind::Select)
      Holds = AreBits(llvm::ArrayRef(A->Operands).drop_front());
    else if (A->applies("|") || A->applies("&"))
      Holds = AreBits(A->Operands);
    if (Holds)
      Bits.insert(Value);
    return Holds;
  }

  /// The greatest Value, with 0 for Head, if it is never negative.
  std::optional<int64_t> most(Sym Value) {
    if (auto Known = Most.find(Value); Known != Most.end())
      return Known->second;
    int64_t Sum = 0;
    for (const Term &T : Value.terms()) {
      if (T.Coefficient < 0 || T.Coefficient > MaxStep || T.Factors.size() > 1)
        return std::nullopt;
      const std::optional<int64_t> Factor =
          T.Factors.empty() ? 1 : mostOf(T.Factors[0]);
      if (!Factor || *Factor > MaxStep)
        return std::nullopt;
      Sum += T.Coefficient * *Factor;
    }
    return Most[Value] = Sum;
  }

private:
  std::optional<int64_t> mostOf(Atom A) {
    if (A == Head)
      return 0;
    if (A->Is != Kind::Select)
      return isBit(A) ? std::optional<int64_t>(1) : std::nullopt;
    const std::optional<int64_t> Then = most((*A)[1]),
                                 Else = Then ? most((*A)[2]) : Then;
    return Else ? std::max(Then, Else) : std::nullopt;
  }

  bool isOfItem(Sym Value) const { return !dependsOnState(Thread, Value); }

  bool isChosenByItem(Sym Value, llvm::function_ref<bool(Sym)> Keeps) const {
    const Atom Choice = atomOf(Value, Kind::Select);
    return Choice && isOfItem((*Choice)[0]) && Keeps((*Choice)[1]) &&
           Keeps((*Choice)[2]);
  }

  /// The block's run has seen that an inner loop's length is the item's.
  const LoopVariable *innerVariable(Sym Value) const {
    for (const Loop &L : llvm::drop_begin(Thread.Steps.Loops))
      for (const LoopVariable &V : L.Variables)
        if (Value == V.Head)
          return &V;
    return nullptr;
  }

  bool pass(Truth Asked, bool Holds) {
    if (Holds)
      Passed.emplace(Asked.Value, Asked.IsSet);
    return Holds;
  }

  const ThreadRun &Thread;
  const Atom Head;
  std::set<std::pair<Sym, bool>> Passed;
  std::set<Sym> Bits;
  std::map<Sym, int64_t> Most;
};

} // namespace

static Turn turnOf(const Partial &Of) {
  return {*Of.Thread, Of.Variable->Head};
}

bool accumulates(const Partial &Of, const Effect &Atomic) {
  const llvm::StringRef Class = commutingClass(Atomic.Operation);
  return turnOf(Of).accumulates(Of.Variable->Next, Atomic) ||
         (Class != "+" && isBit(Of) &&
          isSticky(Of, Class == "|" || Class == "max"));
}

bool isBit(const Partial &Of) {
  const LoopVariable &V = *Of.Variable;
  return V.Ty.Is == Type::Bool ||
         (V.Ty.isInteger() && (V.Start == 0 || V.Start == 1) &&
          turnOf(Of).isBit(V.Next));
}

bool isSticky(const Partial &Of, bool IsSet) {
  return turnOf(Of).sticks({Of.Variable->Next, IsSet}, IsSet, isBit(Of));
}

std::optional<int64_t> mostAdded(const Partial &Of) {
  const Effect Sum{Effect::Atomic, {}, {}, {}, {}, "atomicAdd"};
  if (!Of.Variable->Ty.isInteger() || Of.Variable->Start != 0 ||
      !accumulates(Of, Sum))
    return std::nullopt;
  return turnOf(Of).most(Of.Variable->Next);
}

} // namespace launchfix
