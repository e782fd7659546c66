// There are few ways to cut a range into one run for each thread. Each is known
// to be a partition, so a loop has only to be shown equal to one of them.

#include "Legality/Chunks.h"

namespace launchfix {

static Sym lesser(Sym A, Sym B) { return select(less(A, B), A, B); }

static bool variesByThread(const Trace &Device, Sym Value) {
  return Device.findSource(Value, [](Atom A) {
    return A == geometry(Builtin::ThreadIdx, 0) ||
           A == geometry(Builtin::BlockIdx, 0);
  });
}

/// Value in plain integers, as far as Known shows that nothing wraps.
static Sym unwrapped(Sym Value, const Facts &Known) {
  return Value.rewrite([&](Atom A) -> std::optional<Sym> {
    if (A->Is != Kind::Less && (A->Is != Kind::Wrapped || (*A)[1] != 0))
      return std::nullopt;
    const Sym X = unwrapped((*A)[0], Known), Y = unwrapped((*A)[1], Known);
    if (A->Is == Kind::Wrapped)
      return Known.provesAtLeast(X, 0) ? X : A;
    if (((A->Number & LeftMayWrap) && !Known.provesAtLeast(X, 0)) ||
        ((A->Number & RightMayWrap) && !Known.provesAtLeast(Y, 0)))
      return apply("wraps", {X, Y});
    return less(X, Y);
  });
}

/// Value without the choices that Known settles.
static Sym decided(Sym Value, const Facts &Known) {
  return Value.rewrite([&](Atom A) -> std::optional<Sym> {
    if (A->Is != Kind::Less && A->Is != Kind::Equal)
      return std::nullopt;
    const Sym X = decided((*A)[0], Known), Y = decided((*A)[1], Known);
    const bool IsLess = A->Is == Kind::Less;
    if (Known.provesAtLeast(Y, X + 1))
      return int(IsLess);
    if (Known.provesAtLeast(X, Y + int(!IsLess)))
      return 0;
    return IsLess ? less(X, Y) : equal(X, Y);
  });
}

namespace {

class Partition {
public:
  Partition(const Instance &Launch, ChunkLoop Loop)
      : Launch(Launch), Device(*Launch.Device), Found(std::move(Loop)),
        Head(Found.Counter->Head), Total(Launch.total(0).resolved()),
        Begin(Found.Counter->Start + Found.Offset) {}

  std::optional<ChunkLoop> run() {
    for (Sym Test : conjuncts(Device.Loops[Found.Id].Condition)) {
      if (!endOf(Test))
        return std::nullopt;
      Tests.push_back(Test);
      Found.Confining.insert(Test);
    }
    for (const Term &T : Begin.terms())
      if (isUniform(Sym(T)))
        Found.Items.First = Found.Items.First + Sym(T);
    for (Sym End : possibleEnds())
      if (Found.Items.End = End; isPartition())
        return Found;
    return std::nullopt;
  }

private:
  /// The item before which Test stops the loop.
  std::optional<Sym> endOf(Sym Test) const {
    Atom Not = atomOf(Test, Kind::Not);
    Atom Less = atomOf(Not ? (*Not)[0] : Test, Kind::Less);
    if (!Less)
      return std::nullopt;
    const Sym Gap = Not ? (*Less)[0] + 1 - (*Less)[1] : (*Less)[1] - (*Less)[0];
    const Sym End = Gap + Head + Found.Offset;
    return Device.isInvariant(End, Found.Id) ? std::optional(End)
                                             : std::nullopt;
  }

  /// The tests within the body that all of its results are behind.
  std::vector<Sym> innerTests() const {
    std::optional<std::vector<Sym>> Common;
    for (const Effect &E : Device.Effects) {
      if (E.isControl() || !Device.isWithin(E.Loop, Found.Id))
        continue;
      const std::vector<Sym> Own = conjuncts(E.Path);
      llvm::erase_if(Common ? *Common : Common.emplace(Own), [&](Sym Test) {
        return !llvm::is_contained(Own, Test) || !Test.mentions(Head) ||
               !endOf(Test);
      });
    }
    return Common.value_or(std::vector<Sym>());
  }

  std::vector<Sym> possibleEnds() const {
    std::vector<Sym> Ends;
    auto Offer = [&](Sym Value) {
      if (isUniform(Value) && known(Value).value_or(2) > 1 &&
          !llvm::is_contained(Ends, Value))
        Ends.push_back(Value);
    };
    auto OfferParts = [&](Atom A) {
      if (A->Is == Kind::Select || A->Is == Kind::Divide)
        for (Sym Operand : A->Operands)
          for (Sym Added : {Found.Items.First, Sym(0), Begin})
            Offer(Operand + Added);
      if (A->Is == Kind::Divide)
        if (auto Share = (*A)[0].linearIn(geometry(Builtin::ThreadIdx, 0)))
          Offer(Found.Items.First + Share->first);
    };
    std::vector<Sym> All = innerTests();
    for (Sym Test : llvm::concat<const Sym>(Tests, All)) {
      Offer(*endOf(Test));
      endOf(Test)->forEachAtom(OfferParts);
    }
    return Ends;
  }

  /// Value under this launch, with Me for the thread's global index.
  Sym placed(Sym Value) const {
    Atom Thread = geometry(Builtin::ThreadIdx, 0),
         Block = geometry(Builtin::BlockIdx, 0);
    std::map<Atom, Sym> Place{{Thread, Me - Block * Launch.Block[0]}};
    if (Launch.Grid[0].resolved() == 1)
      Place = {{Thread, Me}, {Block, 0}};
    else if (Launch.Block[0].resolved() == 1)
      Place = {{Thread, 0}, {Block, Me}};
    return Launch.bind(Value).substitute(Place).resolved();
  }

  bool isPartition() {
    First = placed(Found.Items.First);
    Last = placed(Found.Items.End);
    Known = Launch.facts();
    Known.assumeAtLeast(Me, 0);
    Known.assumeAtLeast(Total, Sym(Me) + 1);
    Known.assumeAtLeast(Total, 1);
    // With a negative count, each of these ways gives all threads an empty run.
    Counted = Known;
    Counted.assumeAtLeast(Last, First);
    Start = unwrapped(placed(Begin), Counted);
    // That fails for a count that is divided as an unsigned number.
    bool MayWrap = unwrapped(placed(Begin), Known) != Start;
    std::vector<Sym> Used = Tests;
    for (Sym Test : innerTests())
      if (placed(*endOf(Test)) == Last && !llvm::is_contained(Used, Test))
        Used.push_back(Test);
    for (auto [Index, Test] : llvm::enumerate(Used)) {
      const Sym AtFirst = Test.substitute({{Head, Found.Counter->Start}});
      if (unwrapped(placed(AtFirst), Counted).find([](Atom A) {
            return A->applies("wraps");
          }))
        return false;
      const Sym Own = unwrapped(placed(*endOf(Test)), Counted);
      MayWrap |= unwrapped(placed(*endOf(Test)), Known) != Own;
      Stop = Index ? lesser(Own, Stop) : Own;
    }

    const Sym Count = Last - First, Share = divide(Count, Total);
    // count * me / total, and equal shares with one more for the first threads.
    const Sym Fraction = First + divide(Count * Me, Total),
              Balanced = First + Share * Me + lesser(Me, Count - Share * Total);
    const Sym Even = First + Share * Me;
    if (!MayWrap &&
        (runsFrom(Fraction, ofNext(Fraction), Known) ||
         runsFrom(Balanced, ofNext(Balanced), Known) ||
         runsFrom(Even, select(less(Me, Total - 1), ofNext(Even), Last),
                  Known)))
      return true;
    // Any share that is large enough, where the range's end cuts the runs off.
    std::vector<Sym> Starts{Start};
    if (Atom Choice = atomOf(Start, Kind::Select))
      Starts = {(*Choice)[1], (*Choice)[2]};
    Facts Some = Known;
    Some.assumeAtLeast(Count, 1);
    return llvm::any_of(Starts, [&](Sym Each) {
      const auto Line = Each.linearIn(Me);
      if (!Line || Line->second != First ||
          !Some.provesAtLeast(Line->first * Total, Count))
        return false;
      Facts Rising = Known;
      Rising.assumeAtLeast(Line->first, 0);
      return runsFrom(Each, lesser(ofNext(Each), Last), Rising);
    });
  }

  Sym ofNext(Sym Value) const { return Value.substitute({{Me, Sym(Me) + 1}}); }

  static bool areEqual(Sym A, Sym B, const Facts &Given) {
    if (A == B || Given.provesEqual(decided(A, Given), decided(B, Given)))
      return true;
    // The prover does not split on a choice that is within a comparison.
    Atom Inner = A.find([](Atom X) {
      return X->Is == Kind::Select &&
             !(*X)[0].find([](Atom Y) { return Y->Is == Kind::Select; });
    });
    return Inner &&
           llvm::all_of(std::array{(*Inner)[0], negation((*Inner)[0])},
                        [&](Sym Case) {
                          Facts In = Given;
                          In.assume(Case);
                          return In.provesEqual(decided(A, In), decided(B, In));
                        });
  }

  /// Whether each thread runs just the items from From to To.
  bool runsFrom(Sym From, Sym To, const Facts &Given) {
    if (!areEqual(Start, From, Given) &&
        !areEqual(Start, lesser(From, Last), Given))
      return false;
    // The last thread often has a case of its own.
    Facts Earlier = Given;
    Earlier.assumeAtLeast(Total, Sym(Me) + 2);
    const std::map<Atom, Sym> AsLast{{Me, Total - 1}};
    if (!areEqual(Stop, To, Earlier) ||
        !areEqual(Stop.substitute(AsLast), To.substitute(AsLast), Given))
      return false;

    // A thread that has items has to come to the loop.
    Facts Busy = Given;
    for (Sym Condition :
         {less(From, Last), less(Start, Last), less(Start, Stop)})
      Busy.assume(Condition);
    const auto Entry = llvm::find_if(
        Device.Effects, [&](const Effect &E) { return E.Loop == Found.Id; });
    for (Sym Condition : conjuncts(Entry->Path)) {
      if (!variesByThread(Device, Condition))
        continue;
      const Sym Own = unwrapped(placed(Condition), Counted);
      if (Own != less(Start, Stop) && decided(Own, Busy) != 1)
        return false;
      Found.Confining.insert(Condition);
    }
    return true;
  }

  const Instance &Launch;
  const Trace &Device;
  ChunkLoop Found;
  const Atom Head, Me = freshUnknown();
  const Sym Total, Begin;
  std::vector<Sym> Tests;
  /// Under this launch: the range, and one thread's run.
  Sym First, Last, Start, Stop;
  Facts Known, Counted;
};

} // namespace

/// The `begin` of the first `x[begin + counter]` that is written; else 0.
static Sym offsetInSubscript(const Trace &Device, Atom Counter) {
  for (const Effect &E : Device.Effects) {
    const auto Line = E.writes() ? E.Address.linearIn(Counter) : std::nullopt;
    if (!Line || Line->first == 0)
      continue;
    Sym Own;
    for (const Term &T : Line->second.terms())
      if (variesByThread(Device, Sym(T)))
        Own = Own + Sym(T);
    return Own.dividedBy(Line->first).value_or(0);
  }
  return 0;
}

/// A counter that starts where its thread's run does, or that is added to that.
static std::optional<ChunkLoop> propose(const Trace &Device, LoopId Id) {
  const Loop &L = Device.Loops[Id];
  for (const LoopVariable &V : L.Variables) {
    if (!V.Variable || !V.Ty.isInteger() || V.Ty.Size < 4 ||
        V.step().resolved() != 1 || !L.Condition.mentions(V.Head))
      continue;
    if (variesByThread(Device, V.Start))
      return ChunkLoop{Id, &V, *V.Variable, 0};
    for (const auto &[Variable, Value] : Device.FirstValues)
      if (Sym Offset = Value - V.Head; Value.mentions(V.Head) &&
                                       Device.isInvariant(Offset, Id) &&
                                       variesByThread(Device, Offset))
        return ChunkLoop{Id, &V, Variable, Offset};
    if (Sym Offset = offsetInSubscript(Device, V.Head); Offset != 0)
      return ChunkLoop{Id, &V, *V.Variable, Offset};
  }
  return std::nullopt;
}

std::vector<ChunkLoop> findChunks(const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  std::vector<ChunkLoop> All;
  if (Launch.total(0).resolved() == 1 ||
      llvm::any_of(Device.Forgotten,
                   [&](Sym Each) { return variesByThread(Device, Each); }))
    return All;
  for (size_t Id = 0; Id < Device.Loops.size(); ++Id)
    if (std::optional<ChunkLoop> Proposed = propose(Device, Id))
      if (std::optional<ChunkLoop> Proved = Partition(Launch, *Proposed).run())
        All.push_back(std::move(*Proved));
  // A thread that returns from one loop would miss its items in the next.
  if (llvm::any_of(All, [&](const ChunkLoop &Each) {
        const Loop &L = Device.Loops[Each.Id];
        return L.Exit && (All.size() > 1 || L.Parent != NoLoop);
      }))
    All.clear();
  return All;
}

} // namespace launchfix
