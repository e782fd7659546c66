#include "Rules/SlowLoops.h"
#include "Rules/Amounts.h"
#include "llvm/ADT/Sequence.h"

namespace launchfix {

static bool isBuiltin(Atom A, Builtin Variable) {
  return A->Is == Kind::Geometry &&
         Geometry::fromCode(A->Number).Variable == Variable;
}

/// Value in the first thread of a launch.
static Sym inFirstThread(const Instance &Launch, Sym Value) {
  return Launch.bind(Value).current().rewrite([](Atom A) {
    return isBuiltin(A, Builtin::ThreadIdx) || isBuiltin(A, Builtin::BlockIdx)
               ? std::optional<Sym>(0)
               : std::nullopt;
  });
}

/// The conditions that decide whether a loop goes on, or what a turn does.
static std::vector<Sym> testsOf(const Trace &Device, LoopId Id) {
  std::vector<Sym> Tests{Device.Loops[Id].Condition};
  for (const Effect &E : Device.Effects)
    if (E.isControl() && E.Loop == Id)
      Tests.push_back(E.Operands[0]);
  return Tests;
}

/// About how many turns the first thread makes, if a fixed step closes a gap.
static std::optional<Sym> turnsOf(const Instance &Launch, LoopId Id) {
  const Loop &L = Launch.Device->Loops[Id];
  std::map<Atom, Sym> First, Next;
  for (const LoopVariable &V : L.Variables) {
    First.emplace(V.Head, V.Start);
    Next.emplace(V.Head, V.Next);
  }
  std::vector<Sym> Tests = conjuncts(L.Condition);
  // A loop with no condition of its own ends at a test within.
  if (L.Condition.constant())
    Tests = testsOf(*Launch.Device, Id);
  std::optional<Sym> Turns;
  for (Sym Test : Tests) {
    Atom Order = Test.current().find(
        [](Atom A) { return A->Is == Kind::Less || A->Is == Kind::Equal; });
    if (!Order)
      continue;
    Sym Gap = (*Order)[1] - (*Order)[0];
    int64_t Step =
        known(inFirstThread(Launch, Gap - Gap.substitute(Next))).value_or(0);
    if (Step == 0 || (Turns && known(*Turns)))
      continue;
    Sym Length = inFirstThread(Launch, Gap.substitute(First));
    Turns = divide((Step < 0 ? Length * -1 : Length) + std::abs(Step) - 1,
                   std::abs(Step));
  }
  return Turns;
}

/// Whether Next adds something to Head that holds Size, on any path.
static bool advancesBy(const Trace &Device, Sym Next, Atom Head, Atom Size) {
  if (Next.mentions(Head) && Next.mentions(Size))
    return true;
  return Next.find([&](Atom A) {
    const Origin *From = Device.originOf(A);
    return From && From->Is == Origin::Merged &&
           llvm::any_of(From->Inputs, [&](Sym Input) {
             return advancesBy(Device, Input, Head, Size);
           });
  });
}

/// As in `turn * total + index < n`, and in `turn < n / total`.
static bool scalesBy(Sym Test, Atom Head, Atom Size) {
  return Test.find([&](Atom A) {
    if (A->Is == Kind::Divide)
      return (*A)[1].mentions(Size);
    return llvm::any_of(A->Operands, [&](Sym Operand) {
      return llvm::any_of(Operand.terms(), [&](const Term &T) {
        return llvm::is_contained(T.Factors, Head) &&
               llvm::is_contained(T.Factors, Size);
      });
    });
  });
}

/// Whether a counter steps by a number or an argument that is just what the
/// whole grid takes in one turn.
static bool stepsByTotal(const Instance &Launch, const LoopVariable &Counter,
                         unsigned D) {
  auto Start = Counter.Start.current().linearIn(geometry(Builtin::BlockIdx, D));
  return Start && Start->first != 0 &&
         Launch.bind(Counter.step()).current() ==
             (Launch.bind(Start->first) * Launch.Grid[D]).current();
}

static bool followsGrid(const Instance &Launch, LoopId Id, unsigned D) {
  const Trace &Device = *Launch.Device;
  const Atom Size = geometry(Builtin::GridDim, D);
  for (Sym Test : testsOf(Device, Id))
    for (const LoopVariable &V : Device.Loops[Id].Variables)
      if (Test.mentions(V.Head) && (advancesBy(Device, V.Next, V.Head, Size) ||
                                    scalesBy(Test.current(), V.Head, Size) ||
                                    stepsByTotal(Launch, V, D)))
        return true;
  return false;
}

bool loopsOverGrid(const Instance &Launch, unsigned D) {
  const int64_t Threads =
      known(Launch.blocks() * Launch.threadsPerBlock()).value_or(MuchWork);
  const int64_t Few =
      std::max<int64_t>(1, MuchWork / std::max<int64_t>(Threads, 1));
  for (LoopId Id = 0; Id < LoopId(Launch.Device->Loops.size()); ++Id) {
    if (!followsGrid(Launch, Id, D))
      continue;
    std::optional<Sym> Turns = turnsOf(Launch, Id);
    if (!Turns || !provesNow(Launch, Few, *Turns))
      return true;
  }
  return false;
}

bool stridesBriefly(const Instance &Launch) {
  const std::vector<Loop> &Loops = Launch.Device->Loops;
  auto Strides =
      llvm::make_filter_range(llvm::seq(LoopId(Loops.size())), [&](LoopId Id) {
        return llvm::any_of(
            Dimensions, [&](unsigned D) { return followsGrid(Launch, Id, D); });
      });
  return !Strides.empty() && llvm::all_of(Strides, [&](LoopId Id) {
    const std::optional<Sym> Turns = turnsOf(Launch, Id);
    return Turns && provesNow(Launch, FewTurns, *Turns) &&
           Loops[Id].Parent == NoLoop &&
           llvm::none_of(Loops, [&](const Loop &L) { return L.Parent == Id; });
  });
}

bool loopsOverItems(const Instance &Launch) {
  return llvm::any_of(Launch.Device->Effects, [&](const Effect &E) {
    return E.Is == Effect::Repeat &&
           Launch.Device->findSource(
               E.Operands[0], [](Atom A) { return A->Is == Kind::Geometry; });
  });
}

/// Whether it moves by the same amount in each turn.
static bool isCounter(const LoopVariable &V) {
  return known(V.step()).value_or(0) != 0;
}

/// Whether a turn uses a value that an earlier one computed, or touches an
/// array that the loop writes at another place.
static bool mayRecur(const Trace &Device, LoopId Id) {
  auto IsState = [&](Atom A) {
    return llvm::any_of(Device.Loops[Id].Variables, [&](const LoopVariable &V) {
      return V.Head == A && !isCounter(V);
    });
  };
  auto Inside = llvm::make_filter_range(Device.Effects, [&](const Effect &E) {
    return E.accessesMemory() && Device.isWithin(E.Loop, Id);
  });
  return llvm::any_of(Inside, [&](const Effect &Write) {
    auto Meets = [&](const Effect &Other) {
      return Other.Is == Effect::Read && Other.Address != Write.Address &&
             Other.Address.base() == Write.Address.base();
    };
    return Write.writes() &&
           (llvm::any_of(Inside, Meets) ||
            Device.findSource(launchfix::apply("all", Write.Operands) +
                                  Write.Address,
                              IsState));
  });
}

static bool holdsData(const Trace &Device, Sym Value) {
  return Value.find([&](Atom A) {
    return Device.originOf(A) && Device.originOf(A)->Is == Origin::Loaded;
  });
}

/// Whether a loop may end at an element that it finds.
static bool searches(const Trace &Device, LoopId Id) {
  return Device.Loops[Id].Exit &&
         llvm::any_of(testsOf(Device, Id),
                      [&](Sym Test) { return holdsData(Device, Test); });
}

bool stridesByLayout(const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  return llvm::any_of(llvm::seq(LoopId(Device.Loops.size())), [&](LoopId Id) {
    return followsGrid(Launch, Id, 0) &&
           (mayRecur(Device, Id) ||
            holdsData(Device, Device.Loops[Id].Condition));
  });
}

bool usesWorkspace(const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  return llvm::any_of(llvm::seq(LoopId(Device.Loops.size())), [&](LoopId Id) {
    const Atom Item = Device.Loops[Id].Counter;
    return Item && followsGrid(Launch, Id, 0) &&
           llvm::any_of(Device.Effects, [&](const Effect &E) {
             // What is written in the loop itself is a partial result.
             return E.Is == Effect::Write && !E.IsShared && E.Loop != Id &&
                    Device.isWithin(E.Loop, Id) && !E.Address.mentions(Item) &&
                    E.Address.mentions(geometry(Builtin::BlockIdx, 0));
           });
  });
}

bool mayBeInLongArray(const Effect &E) {
  if (!E.accessesMemory())
    return false;
  const Atom Array = E.Address.base();
  return !Array || Array->Is != Kind::Global ||
         Space(Array->Number) != Space::Constant;
}

static bool walksArray(const Trace &Device, LoopId Id) {
  return llvm::any_of(Device.Effects, [&](const Effect &E) {
    return mayBeInLongArray(E) && Device.isWithin(E.Loop, Id) &&
           llvm::any_of(Device.Loops[Id].Variables, [&](const LoopVariable &V) {
             return isCounter(V) && E.Address.mentions(V.Head);
           });
  });
}

static int depthOf(const Trace &Device, LoopId Id) {
  return Id == NoLoop ? 0 : 1 + depthOf(Device, Device.Loops[Id].Parent);
}

static bool isSerial(const Trace &Device, LoopId Id) {
  return Id != NoLoop && (searches(Device, Id) || mayRecur(Device, Id) ||
                          isSerial(Device, Device.Loops[Id].Parent));
}

static std::vector<LoopId> longWalks(const Instance &Launch) {
  std::vector<LoopId> Walks;
  for (LoopId Id = 0; Id < LoopId(Launch.Device->Loops.size()); ++Id)
    if (std::optional<Sym> Turns = turnsOf(Launch, Id);
        Turns && walksArray(*Launch.Device, Id) &&
        !provesNow(Launch, MuchWork, *Turns) && !mayCountBlocks(*Turns))
      Walks.push_back(Id);
  return Walks;
}

bool isMainlySerial(const Instance &Launch) {
  int FreeDepth = 0, SerialDepth = 0;
  for (LoopId Id : longWalks(Launch)) {
    int &Depth = isSerial(*Launch.Device, Id) ? SerialDepth : FreeDepth;
    Depth = std::max(Depth, depthOf(*Launch.Device, Id));
  }
  return SerialDepth >= std::max(2, FreeDepth);
}

bool walksLongArray(const Instance &Launch) {
  return llvm::any_of(longWalks(Launch), [&](LoopId Id) {
    return known(*turnsOf(Launch, Id)) ||
           (!isSerial(*Launch.Device, Id) && !isMainlySerial(Launch));
  });
}

} // namespace launchfix
