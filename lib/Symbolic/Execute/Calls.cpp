// Calls: into the user's functions, to the library, and launches.

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

static constexpr size_t MaxHostDepth = 5;
/// How much of one call from the root is followed, in nodes.
static constexpr size_t MaxHostCallSteps = 4000;

Trace traceHost(const Function &Root, const FindCallee &Find) {
  return Executor(Executor::Host, Find).run(Root);
}

Trace traceKernel(const Function &Kernel, const FindCallee &Find) {
  return Executor(Executor::Kernel, Find).run(Kernel);
}

Trace traceThread(const Function &Kernel, const FindCallee &Find,
                  int64_t Thread, int64_t BlockSize) {
  Executor One(Executor::OneThread, Find);
  One.Thread = Thread;
  One.BlockSize = BlockSize;
  return One.run(Kernel);
}

Trace Executor::run(const Function &Root) {
  if (Side == Host) {
    Globals = freshUnknown();
    Heap = freshUnknown();
    Now.Objects = {{Globals, freshUnknown()}, {Heap, freshUnknown()}};
  }
  std::vector<Sym> Arguments;
  for (unsigned Index = 0; Index < Root.ParameterCount; ++Index) {
    bool IsPointer = Root.Variables[Index].Ty.isPointer();
    Arguments.emplace_back(Side == Host ? freshUnknown(IsPointer)
                                        : parameter(Index, IsPointer));
  }
  enter(Root, Arguments);
  return std::move(Result);
}

Sym Executor::enter(const Function &Callee, llvm::ArrayRef<Sym> Arguments) {
  if (Side != Host && Callee.Gap && (Callee.IsBroken || !Result.Obstacle))
    Result.Obstacle = Callee.Gap;
  Result.IsBroken |= Callee.IsBroken;
  Frames.push_back({&Callee, std::vector<Atom>(Callee.Variables.size())});
  for (auto [Index, Value] : llvm::enumerate(Arguments))
    Now.Objects[local(Index)] = Value;
  evaluate(Callee.Body);

  Frame Done = std::move(Frames.back());
  Frames.pop_back();
  Now.Value = 0;
  // The last to leave first: those paths parted last.
  for (State &Return : llvm::reverse(Done.Returns))
    join(std::move(Return));
  for (Atom Object : Done.Locals)
    if (Object) {
      Now.Objects.erase(Object);
      Escaped.erase(Object);
    }
  return Now.Value;
}

Sym Executor::call(const Node &N) {
  std::vector<Sym> Arguments = evaluateKids(N);
  const Function &Callee = Find(*Frames.back().Code, N.Text);
  if (Frames.size() == 1)
    StepsBeforeCall = Steps;
  bool IsRecursive =
      llvm::any_of(Frames, [&](const Frame &F) { return F.Code == &Callee; });
  bool IsWorthIt =
      Side != Host || (!Callee.Gap && Frames.size() < MaxHostDepth &&
                       Steps - StepsBeforeCall < MaxHostCallSteps);
  if (Callee.HasBody && !IsRecursive && IsWorthIt && Now.IsReached &&
      Arguments.size() == Callee.ParameterCount)
    return enter(Callee, Arguments);
  obstruct(IsRecursive ? "'" + Callee.Name + "' is recursive"
                       : "the body of '" + Callee.Name + "' was not found");
  return unknown(N, std::move(Arguments));
}

Sym Executor::unknown(const Node &N, std::vector<Sym> Arguments) {
  bool IsBroken = N.Is == Op::Unknown && N.Number;
  obstruct(IsBroken ? "this does not parse: " + N.Text
                    : N.Text + " cannot be analysed");
  // What it is given still counts as used, for telling what a kernel is like.
  if (Side != Host)
    record(Effect::Branch, {opaque(Arguments, {})});
  Atom Value = opaque(std::move(Arguments), N.Ty);
  clobber();
  if (IsBroken) {
    Result.Origins[Value].Is = Origin::Broken;
    Result.Origins[Value].Message = N.Text;
  }
  return Value;
}

Sym Executor::library(const Node &N) {
  std::vector<Sym> Arguments = evaluateKids(N);
  Role Is = Role(N.Number);
  if ((Is == Role::Minimum || Is == Role::Maximum) && N.Ty.isInteger()) {
    Sym A = Arguments[0], B = Arguments[1];
    Sym IsLess = less(A, B, N.Ty.isUnsigned() ? AsUnsigned : 0);
    return Is == Role::Minimum ? select(IsLess, A, B) : select(IsLess, B, A);
  }
  // The helper keeps the built-in variables within 24 bits.
  auto IsSmall = [](Sym Value) {
    return atomOf(Value, Kind::Geometry) ||
           uint64_t(Value.current().constant().value_or(-1)) < 1 << 23;
  };
  if (Is == Role::Multiply24 && llvm::all_of(Arguments, IsSmall))
    return Arguments[0] * Arguments[1];
  return Side == Host ? hostLibrary(N, std::move(Arguments))
                      : deviceLibrary(N, std::move(Arguments));
}

/// Whether Value is Pointer, or a struct with it inside.
static bool holds(Sym Value, Atom Pointer) {
  if (Atom With = atomOf(Value, Kind::With))
    return holds((*With)[0], Pointer) || holds((*With)[3], Pointer);
  return Pointer && (Value.base() == Pointer ||
                     (Pointer->Is == Kind::Part && (*Pointer)[0] == Value));
}

static bool isPlainRead(const Node &N) {
  return (isAccess(N.Is) || isOperator(N.Is)) &&
         !llvm::is_contained({Op::Not, Op::And, Op::Or, Op::Compute}, N.Is) &&
         !N.Ty.isReal() && llvm::all_of(N.Kids, isPlainRead);
}

void Executor::launch(const Node &N) {
  assert(N.Kids.size() >= 4 && "all four values between the chevrons");
  // Arguments run in any order, so one that another may change is not known.
  std::map<size_t, Sym> Before;
  for (auto [Index, Kid] : llvm::enumerate(N.Kids))
    if (isPlainRead(Kid))
      Before[Index] = evaluate(Kid);
  std::vector<Sym> Values = evaluateKids(N);
  for (auto [Index, Value] : Before)
    if (Value != Values[Index] || Value != evaluate(N[Index]))
      Values[Index] = opaque({Value}, N[Index].Ty);
  obstruct("the kernel launches another");
  if (Side != Host || !Now.IsReached)
    return;
  LaunchValues &Launch = Result.Launches.emplace_back();
  Launch.Site = N.Number;
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    Launch.Grid[Dimension] = part(Values[0], Dimension * int64_t(4), 4);
    Launch.Block[Dimension] = part(Values[1], Dimension * int64_t(4), 4);
  }
  Launch.Shared = Values[2];
  Launch.Arguments.assign(Values.begin() + 4, Values.end());
  Launch.Path = Now.Path;
  Launch.IsInCallee = Frames.size() > 1;
  // The kernel may write to managed memory that the host reads.
  for (Sym Argument : Launch.Arguments)
    if (llvm::any_of(HostReads,
                     [&](Atom Base) { return holds(Argument, Base); }))
      Now.Objects[Heap] = freshUnknown();
}

} // namespace launchfix
