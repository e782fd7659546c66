// The dispatch on nodes.

#include "Symbolic/Execute/Executor.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

static constexpr size_t MaxKernelSteps = 1'000'000;

Atom Executor::opaque(std::vector<Sym> Inputs, Type Ty, Origin::Kind Is) {
  if (Is == Origin::Computed || Is == Origin::Merged)
    for (Sym Input : Inputs)
      escape(Input);
  Atom Fresh = freshUnknown(Ty.isPointer());
  Result.Origins[Fresh] = {Is,     std::move(Inputs), {}, CurrentLoop, Here, {},
                           Running};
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

/// A kernel notes only places in its variables, each by its two ends.
static void notePlace(std::vector<Sym> &Places, Sym Address, Type Ty) {
  if (Atom Base = Address.base(); Base && Base->Is == Kind::Local)
    Places.insert(Places.end(), {Address, Address + int64_t(Ty.Size)});
}

/// Whether the bytes from Begin to End may be in one of Places.
static bool meets(Sym Begin, Sym End, llvm::ArrayRef<Sym> Places) {
  auto IsBefore = [](Sym A, Sym B) {
    return (B - A).resolved().constant() >= 0;
  };
  for (size_t At = 0; At < Places.size(); At += 2)
    if (Places[At].base() == Begin.base() && !IsBefore(End, Places[At]) &&
        !IsBefore(Places[At + 1], Begin))
      return true;
  return false;
}

/// How long the logs of a kernel are between two operands.
struct OperandMark {
  size_t Reads, Writes, Effects;
};

/// Each operand that uses a variable which another changes, or the reverse,
/// with that variable.
static std::set<std::pair<size_t, Atom>>
findClashes(llvm::ArrayRef<OperandMark> Marks, llvm::ArrayRef<Sym> Read,
            llvm::ArrayRef<Sym> Written,
            llvm::function_ref<bool(Atom)> IsAlive) {
  std::set<std::pair<size_t, Atom>> Clashes;
  for (size_t Own = 0; Own + 1 < Marks.size(); ++Own)
    for (size_t At = Marks[Own].Writes; At < Marks[Own + 1].Writes; At += 2) {
      const Sym Begin = Written[At], End = Written[At + 1];
      if (!IsAlive(Begin.base()))
        continue;
      for (size_t Other = 0; Other + 1 < Marks.size(); ++Other) {
        const OperandMark &From = Marks[Other], &To = Marks[Other + 1];
        if (Other != Own &&
            (meets(Begin, End, Read.slice(From.Reads, To.Reads - From.Reads)) ||
             meets(Begin, End,
                   Written.slice(From.Writes, To.Writes - From.Writes))))
          Clashes.insert({{Own, Begin.base()}, {Other, Begin.base()}});
      }
    }
  return Clashes;
}

std::vector<Sym> Executor::evaluateKids(const Node &N) {
  llvm::SmallVector<OperandMark, 4> Marks;
  auto Mark = [&] {
    if (Side != Host)
      Marks.push_back(
          {PlacesRead.size(), PlacesWritten.size(), Result.Effects.size()});
  };
  Mark();
  std::vector<Sym> Values;
  Values.reserve(N.Kids.size());
  std::vector<size_t> Writers;
  for (auto [Index, Kid] : llvm::enumerate(N.Kids)) {
    Sym Before = moment();
    Values.push_back(evaluate(Kid));
    Mark();
    if (moment() != Before)
      Writers.push_back(Index);
  }
  // Operands run in any order.
  if (N.Is == Op::Helper || !Now.IsReached)
    return Values;
  for (auto [Index, Value] : llvm::enumerate(Values))
    if (Writers.size() > size_t(llvm::is_contained(Writers, Index)) &&
        Value.find([](Atom A) { return A->Is == Kind::Likely; }))
      Value = likely(Value, freshUnknown(), N[Index].Ty);
  // In a kernel, what depends on that order, as in `f(j, j++)`, is not known.
  const auto Clashes =
      findClashes(Marks, PlacesRead, PlacesWritten,
                  [&](Atom Object) { return Now.Objects.count(Object) != 0; });
  std::vector<Sym> Inputs;
  for (auto [Index, Object] : Clashes)
    Inputs.insert(Inputs.end(), {Values[Index], content(Now, Object)});
  for (auto [Index, Object] : Clashes) {
    for (size_t At = Marks[Index].Effects; At < Marks[Index + 1].Effects;
         ++At) {
      Effect &E = Result.Effects[At];
      if (E.Is == Effect::Read)
        E.Address = opaque({E.Address, opaque(Inputs, {})}, Type::pointer());
      else if (E.accessesMemory())
        obstruct("one operand changes '" + Object->Text.str() +
                 "' and another uses it, in no known order");
    }
    Values[Index] = opaque(Inputs, N[Index].Ty);
    forget(Object, Inputs);
  }
  return Values;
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

Sym Executor::evaluate(const Node &N) {
  if (++Steps > MaxKernelSteps && Side != Host) {
    obstruct("the kernel is too large to analyse");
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
    return Side == Host ? opaque({}, N.Ty) : geometry(Variable, Dimension);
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
  case Op::Offset: {
    Sym Pointer = evaluate(N[0]);
    return Pointer + evaluate(N[1]) * N.Number;
  }
  case Op::Load: {
    Sym Address = evaluate(N[0]);
    if (Side == Host)
      return loadOnHost(Address, N.Ty, N.Number);
    notePlace(PlacesRead, Address, N.Ty);
    return load(Address, N.Ty, N.Number);
  }
  case Op::Store: {
    Sym Value = evaluate(N[1]);
    Sym Address = evaluate(N[0]);
    if (Side == Host) {
      storeOnHost(Address, Value, N[1].Ty);
    } else {
      notePlace(PlacesWritten, Address, N[1].Ty);
      store(Address, Value, N[1].Ty, N.Number);
    }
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
    Sym Last;
    for (const Node &Step : N.Kids)
      Last = evaluate(Step);
    return Last;
  }
  case Op::Declare:
    Now.Objects[local(N.Number)] =
        opaque({}, Frames.back().Code->Variables[N.Number].Ty);
    return 0;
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
