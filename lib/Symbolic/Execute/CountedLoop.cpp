#include "Symbolic/Execute/CountedLoop.h"
#include "Symbolic/Facts.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

/// An unsigned variable that starts at a larger number may be meant to wrap.
static constexpr int64_t MaxPlainStart = 1 << 30;

static bool isGeometry(Atom A) { return A->Is == Kind::Geometry; }

static bool isSteady(const Trace &Device, LoopId Id, const LoopVariable &V) {
  return (V.Ty.isPointer() || (V.Ty.isInteger() && V.Ty.Size >= 4)) &&
         V.step().resolved() != 0 && Device.isInvariant(V.step(), Id);
}

/// The one variable that Test depends on, if it moves by a fixed step.
const LoopVariable *Executor::CountedLoop::findTested(Sym Test) const {
  for (const LoopVariable &V : L.Variables)
    if (Test.mentions(V.Head) && isSteady(Device, Id, V) &&
        Device.isInvariant(Test.substitute({{V.Head, V.Start}}), Id))
      return &V;
  return nullptr;
}

/// In bytes for a pointer, and 0 if that is not known.
int64_t Executor::CountedLoop::unitOf(const LoopVariable &V) const {
  if (!V.Ty.isPointer())
    return 1;
  for (auto [At, Each] : llvm::zip(Changing, L.Variables))
    if (Each.Head == V.Head && Run.isWhole(At))
      return Run.Infos.at(At.Object).Declared->ElementSize;
  return 0;
}

/// Whether V is its polynomial throughout, and never goes below zero and round.
bool Executor::CountedLoop::staysNatural(const LoopVariable &V) const {
  return !V.Ty.isUnsigned() ||
         (Run.isNatural(V.Start) && Run.isNatural(V.step()) &&
          V.Start.resolved().constantTerm() < MaxPlainStart);
}

/// `p += 3 * total` is worked out in 32 bits, and could wrap under a larger
/// grid where it did not under the old one. The index and the total fit.
bool Executor::CountedLoop::isAdvancedNarrowly(const LoopVariable &V) const {
  auto IsMultiple = [](const Term &T) {
    return llvm::any_of(T.Factors, isGeometry) &&
           (std::abs(T.Coefficient) != 1 ||
            !llvm::all_of(T.Factors, isGeometry));
  };
  const Sym Own = (V.Start + V.step()).resolved();
  if (V.Ty.Size <= 4 || !V.step().find(isGeometry))
    return false;
  return llvm::any_of(Run.NarrowValues, [&](Sym Value) {
    return llvm::any_of(Value.resolved().terms(), [&](const Term &T) {
      return IsMultiple(T) && llvm::any_of(Own.terms(), [&](const Term &U) {
               return U.Coefficient % T.Coefficient == 0 &&
                      std::includes(U.Factors.begin(), U.Factors.end(),
                                    T.Factors.begin(), T.Factors.end(),
                                    ByAge());
             });
    });
  });
}

/// The test of a do-while, as it would be made at the top of an iteration.
Sym Executor::CountedLoop::beforeStep(Sym Test) const {
  Test = Test.substitute({{Tested.Head, Tested.Head - Tested.step()}});
  return Test.rewrite([&](Atom A) -> std::optional<Sym> {
    if (A->Is == Kind::Wrapped && (*A)[0] == Tested.Head && (*A)[1] == 0 &&
        Tested.Ty.isUnsigned())
      return Tested.Head;
    if (A->Is != Kind::Less)
      return std::nullopt;
    return Run.compare(
        (*A)[0], (*A)[1],
        Type::integer(A->Number & As64Bits ? 8 : 4, !(A->Number & AsUnsigned)));
  });
}

bool Executor::CountedLoop::holdsOnEntry(Sym Test) const {
  const Sym First = Test.substitute({{Tested.Head, Tested.Start}}).resolved();
  const std::optional<Inequality> Order = asInequality(First);
  Facts Known;
  for (Sym Condition : conjuncts(EntryPath)) {
    Condition = Condition.resolved();
    if (Condition == First ||
        (Order && Order->Smaller == 0 && Run.isNatural(Order->Larger) &&
         Condition == negation(equal(Order->Larger, 0))))
      return true;
    Known.assume(Condition);
  }
  return First == 1 ||
         (Order && Known.provesAtLeast(Order->Larger, Order->Smaller + 1));
}

/// The type in which a loop's test compares with `!=`, if it does so itself.
static std::optional<Type> comparedIn(const Node &Test) {
  if (Test.Is == Op::Not)
    return comparedIn(Test[0]);
  if (Test.Is == Op::Equal ||
      (Test.Is == Op::Convert && Test.Ty.Is == Type::Bool))
    return Test[0].Ty;
  return std::nullopt;
}

/// `i != n` as `i < n`. Had the loop started past its end or stepped over it,
/// it would have run until it overflowed.
std::optional<Sym> Executor::CountedLoop::asOrder(Sym Test) const {
  Atom Equal = atomOf(negation(Test), Kind::Equal);
  if (!Equal)
    return Test;
  Sym Moving = (*Equal)[0], End = (*Equal)[1];
  if (End.mentions(Tested.Head))
    std::swap(Moving, End);
  if (Atom Converted = atomOf(Moving, Kind::Wrapped);
      Converted && (*Converted)[1] == 0)
    Moving = (*Converted)[0];
  const int64_t Step = Tested.step().resolved().constant().value_or(0);
  const std::optional<Type> Ty = comparedIn((*L.Source)[1]);
  if (!Ty || Step == 0 || End.mentions(Tested.Head) ||
      (Moving - Tested.Head).mentions(Tested.Head))
    return std::nullopt;
  // Unsigned numbers do go round, as the positions in a ring buffer do.
  const Sym First = Moving.substitute({{Tested.Head, Tested.Start}}).resolved();
  if (Ty->isUnsigned() && Step < 0 &&
      (Step != -1 || End.resolved() != 0 || Moving != Tested.Head))
    return std::nullopt;
  if (Ty->isUnsigned() && Step > 0 &&
      (!Run.isNatural(First) ||
       (Ty->Size == 4 &&
        First.constant().value_or(MaxPlainStart) >= MaxPlainStart)))
    return std::nullopt;
  return Step > 0 ? Run.compare(Moving, End, *Ty)
                  : Run.compare(End, Moving, *Ty);
}

/// An unsigned subscript of a loop's start may be below zero and round. The
/// loop is then empty, and not longer.
Sym Executor::CountedLoop::asSubscript(Sym Value) const {
  return Value.rewrite([&](Atom A) -> Sym {
    if (A->Is != Kind::Written)
      return A;
    const Type Ty = Device.Formulas[A->Number].Ty;
    return Ty.Size < 8 ? Run.exact(A, Ty) : A;
  });
}

/// Whether a pointer's loop may be empty since the lower end has wrapped.
static bool mayBeCutShort(Sym Test) {
  const Atom Within = atomOf(Test, Kind::Less),
             Beyond = atomOf(negation(Test), Kind::Less);
  return Within ? Within->Number & LeftMayWrap
                : Beyond && (Beyond->Number & RightMayWrap);
}

/// A pointer's loop whose upper end had wrapped would have left its array.
static Sym asUnwrapped(Sym Test) {
  if (Atom Not = atomOf(Test, Kind::Not))
    return negation(asUnwrapped((*Not)[0]));
  const Atom Less = atomOf(Test, Kind::Less);
  return Less ? less((*Less)[0], (*Less)[1],
                     Less->Number & ~(LeftMayWrap | RightMayWrap))
              : Test;
}

/// Gives a counter to a loop over a pointer, or one in which an unsigned number
/// goes down to 0. Returns the test of that counter.
std::optional<Sym> Executor::CountedLoop::addCounter(Sym Test) {
  const std::optional<Inequality> Order =
      asInequality(Tested.Ty.isPointer() ? asUnwrapped(Test) : Test);
  if (!Order)
    return std::nullopt;
  Sym Start = 0, Step = 1, End;
  Type Ty = Tested.Ty;
  if (Tested.Ty.isPointer()) {
    const int64_t Unit = unitOf(Tested);
    const auto Gap = (Order->Larger - Order->Smaller).linearIn(Tested.Head);
    if (!Unit || !Gap || (Gap->first != 1 && Gap->first != -1) ||
        isAdvancedNarrowly(Tested))
      return std::nullopt;
    // `p <= last` leaves a gap of one byte more than some elements.
    Sym Bytes = Gap->first * Tested.Start + Gap->second;
    Bytes = Bytes - Bytes.constantTerm() +
            llvm::divideCeilSigned(Bytes.constantTerm(), Unit) * Unit;
    const std::optional<Sym> Length = Bytes.dividedBy(Unit),
                             Stride = Tested.step().dividedBy(Unit);
    if (!Length || !Stride)
      return std::nullopt;
    for (const Term &T : Length->terms()) {
      if (llvm::any_of(T.Factors, [](Atom A) { return A->IsPointer; }))
        return std::nullopt;
      if (Sym(T).find(isGeometry))
        Start = Start - Sym(T);
      else
        End = End + (T.Coefficient < 0 ? asSubscript(Sym(T)) : Sym(T));
    }
    Step = *Stride * Gap->first * -1;
    if (!Run.isNatural(Step))
      return std::nullopt;
    Ty = Type::integer(8, End.resolved().constant() || !Run.isNatural(End) ||
                              !Run.isNatural(Start));
  } else if (Tested.step().resolved() == -1 && Order->Larger == Tested.Head &&
             Order->Smaller.resolved() == 0) {
    // `(int)i > 0` fails at once where the start has gone below zero.
    const Type Compared = Type::integer(Order->Comparison & As64Bits ? 8 : 4,
                                        !(Order->Comparison & AsUnsigned));
    if (!Compared.holds(Ty))
      return std::nullopt;
    End = Run.exact(Tested.Start, Ty);
  } else {
    return std::nullopt;
  }
  Atom Head = Run.opaque({Start}, Ty, Origin::LoopHead);
  Origin &From = Device.Origins[Head];
  From.Loop = Id;
  From.Resembles = Start;
  From.Inputs.push_back(Head + Step);
  Counter = {Head, Start, Head + Step, Ty};
  return Run.compare(Head, End, Ty);
}

std::optional<Sym>
Executor::CountedLoop::closedForm(const LoopVariable &V) const {
  // PyTorch's stride loop keeps a narrower copy of its counter.
  if (V.Head != Counter.Head && V.Ty.isInteger() && V.Ty.Size >= 4 &&
      Counter.step().find(isGeometry) && V.Start == Counter.Start &&
      V.Next == Counter.Next)
    return staysNatural(V) ? Counter.Head : Run.exact(Counter.Head, V.Ty);
  if (V.Head == Counter.Head || !isSteady(Device, Id, V) ||
      isAdvancedNarrowly(V) || (V.Head != Tested.Head && !staysNatural(V)))
    return std::nullopt;
  // A comparison has not seen that the step may have wrapped.
  if (V.Head != Tested.Head && Run.Compared.count(V.Head) &&
      Run.excessOf(V.Next) != Run.excessOf(V.Head))
    return std::nullopt;
  // Where an earlier loop left it, no formula says any more than its head does.
  if (V.Head != Tested.Head && V.Start.find([&](Atom A) {
        const Origin *From = Device.originOf(A);
        return From && From->Is == Origin::LoopHead &&
               !Device.isWithin(Id, From->Loop);
      }))
    return std::nullopt;
  std::optional<Sym> Ratio = V.step().dividedBy(Counter.step());
  if (!Ratio)
    Ratio = V.step().resolved().dividedBy(Counter.step().resolved());
  if (!Ratio)
    return std::nullopt;
  return (V.Ty.isInteger() ? Run.exact(V.Start, V.Ty) : V.Start) +
         *Ratio * (Counter.Head - Counter.Start);
}

/// Moves the test of a do-while to the top.
void Executor::CountedLoop::rotate(Sym Test) {
  auto First = Device.Effects.begin() + FirstEffect;
  std::rotate(First, std::prev(Device.Effects.end()), Device.Effects.end());
  assert(First->Is == Effect::Repeat && "the test comes last");
  First->Path = EntryPath;
  for (Effect &E : llvm::make_range(std::next(First), Device.Effects.end()))
    E.Path.insert(E.Path.begin() + std::min(EntryPath.size(), E.Path.size()),
                  Test);
  First->Operands = {L.Condition = Test};
  L.Exit = {};
}

/// The test by which a counted loop is entered at all; else null.
static Atom entryTestOf(const Loop &L) {
  for (const LoopVariable &V : L.Variables)
    if (V.Head == L.Counter && V.step().resolved() == 1)
      return atomOf(L.Condition.substitute({{V.Head, V.Start}}), Kind::Less);
  return nullptr;
}

/// In all that the loop has left in the trace.
void Executor::CountedLoop::substitute(const std::map<Atom, Sym> &Forms) {
  auto Put = [&](Sym &Value, LoopId In) {
    Value = Value.substitute(Forms);
    // An inner loop's turns are `0 < w ? w : 0`. In its body, that is w.
    for (; In >= Id && size_t(In) < Device.Loops.size();
         In = Device.Loops[In].Parent)
      if (Atom Test = entryTestOf(Device.Loops[In]))
        Value = Value.rewrite([&](Atom A) {
          return A->Is == Kind::Select && (*A)[0] == Test
                     ? std::optional((*A)[1])
                     : std::nullopt;
        });
  };
  for (Effect &E : llvm::drop_begin(Device.Effects, FirstEffect)) {
    const bool IsInBody =
        llvm::is_contained(E.Path, Device.Loops[E.Loop].Condition);
    Put(E.Address, IsInBody ? E.Loop : NoLoop);
    for (Sym &Value : llvm::concat<Sym>(E.Operands, E.Path))
      Put(Value, IsInBody ? E.Loop : NoLoop);
  }
  for (auto &[Unknown, From] : Device.Origins)
    if (Unknown->Age >= L.Variables.front().Head->Age &&
        !Forms.count(Unknown)) {
      for (Sym &Input : From.Inputs)
        Put(Input, From.Loop);
      if (From.Resembles)
        Put(*From.Resembles, NoLoop);
    }
  for (LoopId In = Id; size_t(In) < Device.Loops.size(); ++In) {
    Put(Device.Loops[In].Condition, NoLoop);
    for (LoopVariable &V : Device.Loops[In].Variables) {
      Put(V.Start, NoLoop);
      if (!Forms.count(V.Head))
        Put(V.Next, NoLoop);
      if (V.Closed)
        Put(*V.Closed, In);
    }
  }
  for (auto &[Variable, Value] : Device.FirstValues)
    Put(Value, NoLoop);
  for (IntegerUse &Use : llvm::reverse(Device.IntegerUses)) {
    if (Use.Loop < Id)
      break;
    Put(Use.Value, Use.Loop);
  }
}

/// Where the counter goes up by one, it is known what the others end as.
void Executor::CountedLoop::leave(Sym Test, State &Exit) const {
  Atom Less = atomOf(Test, Kind::Less);
  if (!Less || (*Less)[0] != Counter.Head || Counter.step().resolved() != 1 ||
      (*Less)[1].mentions(Counter.Head) || L.Source->Number ||
      (Less->Number & (LeftMayWrap | RightMayWrap)))
    return;
  const Sym End = (*Less)[1];
  const Sym Last =
      Run.isNatural(End - Counter.Start)
          ? End
          : select(less(Counter.Start, End, Less->Number), End, Counter.Start);
  std::map<Atom, Sym> Finals;
  for (const LoopVariable &V : L.Variables)
    if (V.Closed && V.Head != Tested.Head)
      Finals[V.Head] = V.Closed->substitute({{Counter.Head, Last}});
  for (auto &[Object, Content] : Exit.Objects)
    Content = Content.substitute(Finals);
}

void Executor::CountedLoop::normalize(Sym Test, State &Exit) {
  const LoopVariable *Found = findTested(Test);
  if (!Found)
    return;
  Counter = Tested = *Found;
  const bool TestsLast = L.Source->Number;
  const Sym Written = TestsLast ? beforeStep(Test) : Test;
  std::optional<Sym> Order = asOrder(Written);
  if (!Order || !Written.atom() ||
      (TestsLast && !holdsOnEntry(Written) && !holdsOnEntry(*Order)))
    return;
  const bool GoesDown = Tested.step().resolved().constant().value_or(0) < 0;
  if (Tested.Ty.isPointer() || (Tested.Ty.isUnsigned() && GoesDown))
    Order = addCounter(*Order);
  if (!Order)
    return;
  if (TestsLast)
    rotate(Written);

  std::map<Atom, Sym> Forms;
  if (staysNatural(Counter)) {
    L.Counter = Counter.Head;
    for (LoopVariable &V : L.Variables) {
      V.Closed = closedForm(V);
      if (V.Closed)
        Forms[V.Head] = *V.Closed;
    }
  }
  if (Counter.Head != Tested.Head)
    L.Variables.push_back(Counter);
  if (!Tested.Ty.isPointer() || !mayBeCutShort(Written))
    leave(*Order, Exit);
  if (*Order != Written)
    Forms[Written.atom()] = *Order;
  if (!Forms.empty())
    substitute(Forms);
}

} // namespace launchfix
