// Calls: into the user's functions, to the library, and launches.

#include "Symbolic/Execute/Executor.h"
#include "Symbolic/RetryLoops.h"

namespace launchfix {

static constexpr size_t MaxHostDepth = 5;
static constexpr size_t MaxDeviceDepth = 1000;
/// How much of one call from the root is followed, in nodes.
static constexpr size_t MaxHostCallSteps = 4000;
/// A benchmark may call a function of many launches once for each of them.
static constexpr size_t MaxLaunchesPastGaps = 32;

Trace traceHost(const Function &Root, const FindCallee &Find) {
  return Executor(Executor::Host, Find).run(Root);
}

Trace traceHostPastGaps(const Function &Root, const FindCallee &Find) {
  Executor Run(Executor::Host, Find);
  Run.PassesGaps = true;
  return Run.run(Root);
}

Trace traceKernel(const Function &Kernel, const FindCallee &Find) {
  Trace Device = Executor(Executor::Kernel, Find).run(Kernel);
  foldRetryLoops(Device);
  return Device;
}

Trace traceThread(const Function &Kernel, const FindCallee &Find,
                  int64_t Thread, int64_t BlockSize, bool FollowsReals) {
  Executor One(Executor::OneThread, Find);
  One.Thread = Thread;
  One.BlockSize = BlockSize;
  One.FollowsReals = FollowsReals;
  return One.run(Kernel);
}

Trace Executor::run(const Function &Root) {
  if (Side == Host) {
    Globals = freshUnknown();
    Heap = freshUnknown();
    Moment = freshUnknown();
    for (Atom Object : {Globals, Heap, Moment})
      Now.Objects[Object] = freshUnknown();
  }
  std::vector<Sym> Arguments;
  for (unsigned Index = 0; Index < Root.ParameterCount; ++Index) {
    bool IsPointer = Root.Variables[Index].Ty.isPointer();
    Arguments.emplace_back(Side == Host ? freshUnknown(IsPointer)
                                        : parameter(Index, IsPointer));
    if (Root.Variables[Index].Ty.isUnsigned())
      Unsigned.insert(Arguments.back().atom());
    for (const Field &Each : Root.Variables[Index].Fields)
      if (Each.Ty.isUnsigned())
        Unsigned.insert(
            part(Arguments.back(), Each.Offset, Each.Ty.Size).atom());
  }
  enter(Root, Arguments);
  settleReferences();
  findSharedEffects();
  Result.Unsigned = std::move(Unsigned);
  return std::move(Result);
}

Sym Executor::enter(const Function &Callee, llvm::ArrayRef<Sym> Arguments,
                    Type Returned) {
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
  if (Side != Host && Now.IsReached && Returned.Is != Type::Void) {
    noteUndefined(0);
    Now.Value = opaque({}, Returned);
  }
  // The last to leave first: those paths parted last.
  for (State &Return : llvm::reverse(Done.Returns))
    join(std::move(Return));
  for (Atom Object : Done.Locals)
    if (Object) {
      Now.Objects.erase(Object);
      Escaped.erase(Object);
      // It may have been the very object that the caller receives.
      ObjectInfo &Info = Infos.at(Object);
      Info.HasMoved =
          Info.Declared->Ty.Is == Type::Record && Returned.Is == Type::Record;
    }
  return Now.Value;
}

Sym Executor::call(const Node &N) {
  std::vector<Sym> Arguments = evaluateKids(N);
  for (auto [Value, Kid] : llvm::zip(Arguments, N.Kids))
    noteHandedOn(Value, Kid.Ty);
  const Function &Callee = Find(*Frames.back().Code, N.Text);
  if (Frames.size() == 1)
    std::tie(StepsBeforeCall, RootCall, RootCallNode) =
        std::tuple(Steps, Here, &N);
  if (Frames.size() == MaxDeviceDepth) {
    obstruct("its calls are nested more than " +
             std::to_string(MaxDeviceDepth) + " deep");
    return unknown(N, std::move(Arguments));
  }
  bool IsRecursive =
      llvm::any_of(Frames, [&](const Frame &F) { return F.Code == &Callee; });
  const bool MayEnter = !Callee.Gap || (PassesGaps && Result.Launches.size() <
                                                          MaxLaunchesPastGaps);
  bool IsWorthIt = Side != Host || (MayEnter && Frames.size() < MaxHostDepth &&
                                    Steps - StepsBeforeCall < MaxHostCallSteps);
  if (Callee.HasBody && !IsRecursive && IsWorthIt && Now.IsReached &&
      Arguments.size() == Callee.ParameterCount) {
    // A reference, or `this`, is an address with no size of an element.
    for (auto [Value, Parameter] : llvm::zip(Arguments, Callee.Variables))
      if (Parameter.Ty.isPointer() && Parameter.ElementSize == 0)
        noteReference(Value);
    const Sym Value = enter(Callee, Arguments, N.Ty);
    return N.Number ? noteReference(Value) : Value;
  }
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
  else
    Result.Calls.push_back({"", Arguments, Now.Path, CurrentLoop, Here});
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
  for (auto [Value, Kid] : llvm::zip(Arguments, N.Kids))
    noteHandedOn(Value, Kid.Ty);
  Role Is = Role(N.Number);
  if ((Is == Role::Minimum || Is == Role::Maximum) && N.Ty.isInteger()) {
    Sym A = Arguments[0], B = Arguments[1];
    Sym IsLess = compare(A, B, N.Ty);
    return Is == Role::Minimum ? select(IsLess, A, B) : select(IsLess, B, A);
  }
  // The helper keeps the built-in variables within 24 bits.
  auto IsSmall = [](Sym Value) {
    return atomOf(Value, Kind::Geometry) ||
           uint64_t(Value.current().constant().value_or(-1)) < 1 << 23;
  };
  if (Is == Role::Multiply24 && llvm::all_of(Arguments, IsSmall)) {
    const Sym Product = Arguments[0] * Arguments[1];
    if (Product.current().constant().value_or(0) <= INT32_MAX)
      return Product;
  }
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

Sym Executor::helper(const Node &N) {
  std::vector<Sym> Arguments = evaluateKids(N);
  for (auto [Value, Kid] : llvm::zip(Arguments, N.Kids))
    Value = exact(Value, Kid.Ty);
  obstruct("the helper is for host code");
  Sym Call = launchfix::apply((HelperPrefix + N.Text).str(), Arguments);
  Result.HelperCalls[Call.atom()] = Here;
  return Call;
}

/// Whether an evident variable that N names is no longer as it was in Entry.
bool Executor::hasChangedVariable(const Node &N, const State &Entry) {
  bool HasChanged = false;
  forEachNode(N, [&](const Node &Part) {
    Atom Object = Part.Is == Op::Local ? local(Part.Number) : nullptr;
    if (!isEvident(Object) || Infos.at(Object).Declared->isTemporary())
      return;
    if (auto Old = Entry.Objects.find(Object); Old != Entry.Objects.end())
      HasChanged |= Old->second != content(Now, Object);
  });
  return HasChanged;
}

LaunchValues &Executor::recordLaunch(const Node &N) {
  LaunchValues &Launch = Result.Launches.emplace_back();
  Launch.Site = N.Number;
  Launch.Path = Now.Path;
  Launch.IsInCallee = Frames.size() > 1;
  Launch.Call = Launch.IsInCallee ? RootCall : Span();
  Launch.CallNode = Launch.IsInCallee ? RootCallNode : nullptr;
  Launch.Loop = CurrentLoop;
  Launch.CallsBefore = Result.Calls.size();
  for (const Frame &Each : Frames) {
    Launch.Stack.push_back(Each.Code);
    for (const Breakable &Around : Each.Enclosing)
      if (Around.SwitchEntry)
        Launch.Switched.push_back(Around.Switched);
  }
  return Launch;
}

void Executor::launch(const Node &N) {
  assert(N.Kids.size() >= 4 && "all four values between the chevrons");
  // A launch through a pointer has a Text, and that pointer as its last kid.
  llvm::ArrayRef<Node> Kids = N.Kids;
  const Sym Target = N.Text.empty() ? 0 : evaluate(Kids.consume_back());
  const State Entry = Now;
  std::vector<Sym> Counts;
  if (Kids.back().Is == Op::Aside)
    for (const Node &Kid : Kids.consume_back().Kids) {
      Counts.push_back(exact(evaluate(Kid), Kid.Ty));
      Now = Entry;
    }
  const Sym Start = moment();
  const size_t EarlierWrites = PlacesWritten.size();
  std::vector<Sym> Values;
  std::vector<std::vector<Sym>> Reads;
  for (const Node &Kid : Kids) {
    size_t EarlierReads = PlacesRead.size();
    Values.push_back(evaluate(Kid));
    Reads.emplace_back(PlacesRead.begin() + EarlierReads, PlacesRead.end());
  }
  obstruct("the kernel launches another");
  if (Side != Host || !Now.IsReached)
    return;

  // The values run in any order. One is stable if it reads only evident
  // variables that no other changes, or if no part of the launch may write.
  auto IsWritten = [&](Sym Place) {
    return llvm::is_contained(llvm::drop_begin(PlacesWritten, EarlierWrites),
                              Place.believed());
  };
  std::vector<bool> IsStable, IsOverwritten;
  for (auto [Kid, Read, Value] : llvm::zip(Kids, Reads, Values)) {
    IsOverwritten.push_back(hasChangedVariable(Kid, Entry) ||
                            llvm::any_of(Read, IsWritten));
    IsStable.push_back(!IsOverwritten.back() &&
                       (Read.empty() || moment() == Start));
    if (IsOverwritten.back() || (!IsStable.back() && Value.find([](Atom A) {
          return A->Is == Kind::Likely;
        })))
      Value = likely(Value, freshUnknown(), Kid.Ty);
    Value = exact(Value, Kid.Ty);
  }
  LaunchValues &Launch = recordLaunch(N);
  Launch.Target = Target.believed();
  Launch.IsTargetEvident = Launch.Target == Target;
  Launch.Counts = std::move(Counts);
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    Launch.Grid[Dimension] = part(Values[0], Dimension * int64_t(4), 4);
    Launch.Block[Dimension] = part(Values[1], Dimension * int64_t(4), 4);
  }
  Launch.Shared = Values[2];
  Launch.Stream = Values[3];
  Launch.ChevronsAreStable =
      std::count(IsStable.begin(), IsStable.begin() + 4, true) == 4;
  Launch.IsStable.assign(IsStable.begin() + 4, IsStable.end());
  Launch.IsOverwritten.assign(IsOverwritten.begin() + 4, IsOverwritten.end());
  Launch.Arguments.assign(Values.begin() + 4, Values.end());
  // The kernel may write to managed memory that the host reads.
  passTime();
  for (Sym Argument : Launch.Arguments)
    if (llvm::any_of(HostReads, [&](Atom Base) {
          return holds(Argument.believed(), Base);
        }))
      Now.Objects[Heap] = freshUnknown();
}

} // namespace launchfix
