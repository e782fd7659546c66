// The dispatch on nodes.

#include "IR/AnyOrder.h"
#include "IR/Elision.h"
#include "Symbolic/Execute/Executor.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

static constexpr size_t MaxKernelSteps = 1'000'000;
/// For all threads of a block, in the terms of the values that they compute. A
/// sum grows with each operand, and no two threads share theirs.
static constexpr size_t MaxBlockTerms = 16'000'000;

Atom Executor::opaque(std::vector<Sym> Inputs, Type Ty, Origin::Kind Is) {
  if (Is == Origin::Computed || Is == Origin::Merged)
    for (Sym Input : Inputs)
      escape(Input);
  Atom Fresh = freshUnknown(Ty.isPointer());
  if (Is == Origin::Merged || Is == Origin::LoopHead) {
    const bool IsAddress =
        Ty.isPointer() || llvm::any_of(Inputs, std::mem_fn(&Sym::base));
    if (llvm::any_of(Inputs, [&](Sym Input) {
          return !atomOf(Input, Kind::With) && mayBeUnset(Input, IsAddress);
        }))
      Unset.insert(Fresh);
  }
  Result.Origins[Fresh] = {
      Is,      std::move(Inputs),    {}, CurrentLoop, Here, {},
      Running, Result.Effects.size()};
  if (Ty.isUnsigned())
    Unsigned.insert(Fresh);
  return Fresh;
}

/// The result of the running node, which depends on Inputs alone. On the host,
/// to repeat the operation is to get the same symbol.
Sym Executor::computed(std::vector<Sym> Inputs, Type Ty) {
  if (Side != Host || Ty.isPointer() || Ty.Is == Type::Record ||
      llvm::any_of(Inputs, [](Sym Input) {
        return Input.base() || Input.believed().find(
                                   [](Atom A) { return A->Is == Kind::Local; });
      }))
    return opaque(std::move(Inputs), Ty);
  Inputs.insert(Inputs.end(),
                {int(Running->Is), Running->Number, int(Ty.Is), Ty.code()});
  for (const Node &Kid : Running->Kids)
    Inputs.insert(Inputs.end(), {int(Kid.Ty.Is), Kid.Ty.code()});
  Sym Value = launchfix::apply(("computed " + Running->Text).str(), Inputs);
  if (Ty.isUnsigned())
    Unsigned.insert(Value.atom());
  return Value;
}

/// An unknown for a value that is too large. On the host, a launch and its call
/// to the helper have to get the same one.
Sym Executor::abridge(Sym Value, Type Ty) {
  if (Side != Host)
    return opaque({Value}, Ty);
  auto [It, IsNew] = Abridged.try_emplace({Value, Ty.code()});
  if (IsNew)
    It->second = opaque({Value}, Ty);
  escape(Value);
  return It->second;
}

void Executor::obstruct(const llvm::Twine &Why) {
  if (Side != Host && !Result.Obstacle)
    Result.Obstacle = {Why.str(), Here};
}

Effect &Executor::record(Effect::Kind Is, std::vector<Sym> Operands) {
  Effect &New = Result.Effects.emplace_back(Effect{Is});
  New.Operands = std::move(Operands);
  New.Path = Now.Path;
  New.Loop = CurrentLoop;
  New.Where = Here;
  return New;
}

void Executor::noteForRules(const Node &N, Sym Value) {
  if (Side == Host &&
      llvm::is_contained({Op::Load, Op::Call, Op::Library, Op::Unknown}, N.Is))
    if (Atom Lone = Value.believed().atom())
      Result.Readings.try_emplace(Lone, &N);
  bool MayOverflow = N.Is == Op::Add || N.Is == Op::Multiply ||
                     N.Is == Op::ShiftLeft || N.Is == Op::Convert;
  if (Side == Kernel && MayOverflow && N.Ty.Size == 4 && isIndex(Value))
    Result.NarrowValues.push_back({Value, Now.Path, CurrentLoop, &N, Here});
}

bool Executor::isSpent() const {
  if (Side != OneThread)
    return Side == Kernel && Steps > MaxKernelSteps;
  // The first or the last thread may gather the results of all the others.
  const bool Gathers = Thread == 0 || Thread == BlockSize - 1;
  return Steps > MaxKernelSteps ||
         Terms > MaxBlockTerms / (Gathers ? 4 : BlockSize);
}

Sym Executor::evaluate(const Node &N) {
  ++Steps;
  if (isSpent()) {
    obstruct(Side == Kernel
                 ? "the kernel is too large to analyse"
                 : "this is too much work to be followed in each thread");
    return 0;
  }
  if (!Now.IsReached) {
    skip(N);
    return 0;
  }
  Span Outside = Here;
  if (N.Where)
    Here = N.Where;
  const Node *Parent = std::exchange(Running, &N);
  Sym Value = evaluateBare(N);
  Terms += std::max<size_t>(Value.terms().size(), 1);
  if (Value.weight() > MaxWeight && N.Ty.Is != Type::Record &&
      Side != OneThread)
    Value = abridge(Value, N.Ty);
  if (Side == Kernel && isOperator(N.Is) && N.Ty.isInteger() && N.Ty.Size <= 4)
    NarrowValues.insert(Value);
  if (N.Ty.isInteger() || N.Ty.isPointer())
    noteForRules(N, Value);
  if (Side == Kernel && N.Ty.isInteger() && Parent)
    noteUse(N, Value, *Parent);
  Here = Outside;
  Running = Parent;
  return Value;
}

Sym Executor::evaluateBare(const Node &N) {
  auto Kid = [&](size_t Index) {
    return [&, Index] { return evaluate(N[Index]); };
  };
  switch (N.Is) {
  case Op::Constant:
    if (N.Ty.isReal() && Side == Host)
      return toReal(N.Number, Type::integer(8, true), N.Ty);
    return N.Ty.isUnsigned() ? N.Ty.wrap(N.Number) : N.Number;
  case Op::Named:
  case Op::Setting: {
    Sym Value = evaluate(N[0]);
    Kind Is = N.Is == Op::Named ? Kind::Named : Kind::Setting;
    if (Side == OneThread)
      return Value;
    Value = internAtom({Is, false, N.Ty.code(), N.Text, {Value}});
    if (N.Is == Op::Setting && N.Number && Side == Host)
      return likely(Value, internAtom({Kind::Global, true, 0, N.Text}), N.Ty);
    return Value;
  }
  case Op::Geometry: {
    auto [Variable, Dimension] = Geometry::fromCode(N.Number);
    bool IsSize = Geometry::fromCode(N.Number).isSize();
    if (Side == OneThread && Dimension > 0)
      return int(IsSize);
    if (Side == OneThread && Variable == Builtin::ThreadIdx)
      return Thread;
    if (Side == OneThread && Variable == Builtin::BlockDim)
      return BlockSize;
    if (Side == Host)
      return opaque({}, N.Ty);
    const Atom Own = geometry(Variable, Dimension);
    Touches.push_back({Own, 0, int64_t(N.Ty.Size), /*Writes=*/false, Own});
    return Own;
  }
  case Op::Argument:
    return parameter(N.Number, false);
  case Op::Local:
    return local(N.Number);
  case Op::Global: {
    Atom Variable = internAtom({Kind::Global, true, N.Number, N.Text});
    if (Side == Kernel && !N.Kids.empty())
      Result.SharedSizes[Variable] = evaluate(N[0]);
    return Variable;
  }
  case Op::Offset:
    return offset(N);
  case Op::Load:
    if (Side != Host && N.Text == HandedOn)
      return handOn(N);
    return Side == Host ? loadOnHost(evaluate(N[0]), N.Ty, N.Number)
                        : load(evaluate(N[0]), N.Ty, N.Number);
  case Op::Store: {
    const size_t FirstTouch = Touches.size();
    const auto [Value, Address] = evaluateBoth(N[1], N[0]);
    if (N.Text == MadeInPlace && Address.base())
      checkUnreached(Address, N[1].Ty, FirstTouch);
    if (Side == Host)
      storeOnHost(Address, Value, N[1].Ty);
    else
      store(Address, Value, N[1].Ty, N.Number);
    return Address;
  }
  case Op::Convert:
    if (N.Number)
      return reinterpret(evaluate(N[0]));
    return convert(evaluate(N[0]), N[0].Ty, N.Ty);
  case Op::Not:
    return negation(evaluate(N[0]));
  case Op::And: {
    Sym First = evaluate(N[0]), Second;
    choose(First, [&] { return Second = evaluate(N[1]); }, [] { return 0; });
    return conjunction(First, Second);
  }
  case Op::Or: {
    Sym First = negation(evaluate(N[0])), Second;
    choose(First, [&] { return Second = evaluate(N[1]); }, [] { return 0; });
    return negation(conjunction(First, negation(Second)));
  }
  case Op::Choose:
    if (N.Ty.Is == Type::Void)
      return choose(
          evaluate(N[0]), [&] { return evaluate(N[1]), 0; },
          [&] { return evaluate(N[2]), 0; });
    return choose(evaluate(N[0]), Kid(1), Kid(2));
  case Op::Pass:
    return evaluate(N[0]);
  case Op::Call:
    return call(N);
  case Op::Library:
    return library(N);
  case Op::Helper:
    return helper(N);
  case Op::Unknown:
    // What was not lowered may use `this`, or any other parameter.
    if (Side == Host && Frames.size() > 1)
      for (unsigned Index = 0; Index < Frames.back().Code->ParameterCount;
           ++Index)
        escape(content(Now, local(Index)));
    return unknown(N, evaluateKids(N));
  case Op::Enqueue:
    return enqueue(N);
  case Op::SetArgument:
    return setArgument(N);
  case Op::Launch:
    launch(N);
    return 0;
  case Op::Block: {
    if (N.Text == AnyOrder && Now.IsReached) {
      evaluateKids(N);
      return 0;
    }
    Sym Last;
    for (const Node &Step : N.Kids)
      Last = evaluate(Step);
    return Last;
  }
  case Op::Declare: {
    const Atom Content = opaque({}, Frames.back().Code->Variables[N.Number].Ty);
    Now.Objects[local(N.Number)] = Content;
    Infos.at(local(N.Number)).HasMoved = false;
    if (Side != Host)
      Unset.insert(Content);
    return 0;
  }
  case Op::Doubt:
    doubt(local(N.Number));
    return 0;
  case Op::Loop:
    runLoop(N);
    return 0;
  case Op::Switch:
    runSwitch(N);
    return 0;
  case Op::Case:
    enterCase();
    return 0;
  case Op::Arrive:
    arrive();
    return 0;
  case Op::Break:
  case Op::Continue:
  case Op::Return:
  case Op::Leave:
    jumpOut(N);
    return 0;
  default:
    return arithmetic(N);
  }
}

} // namespace launchfix
