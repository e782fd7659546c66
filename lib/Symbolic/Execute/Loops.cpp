// A loop's body is run once, for any iteration: whatever it changes is unknown
// at its top.

#include "Symbolic/Execute/CountedLoop.h"

namespace launchfix {

static constexpr unsigned MaxUnrolled = 2048;

void Executor::runLoop(const Node &N) {
  assert(N.Kids.size() == 4 && "a start, a condition, a body and a step");
  evaluate(N[0]);
  if (!Now.IsReached || (Side == OneThread && unroll(N)))
    return;
  // An earlier turn may have written what was read before the loop.
  GlobalReads.clear();
  // What an earlier run of this loop found spares nested loops many reruns.
  std::vector<Cell> Changing = Frames.back().Changing[&N];
  llvm::erase_if(Changing,
                 [&](const Cell &At) { return !Now.Objects.count(At.Object); });
  if (Changing.empty())
    Changing = assignedIn(N);
  while (!summarize(N, Changing))
    continue;
  Frames.back().Changing[&N] = std::move(Changing);
}

/// Runs the body and the step. Breaks are left in the innermost Breakable.
void Executor::runBody(const Node &N) {
  evaluate(N[2]);
  for (State &Next :
       std::exchange(Frames.back().Enclosing.back().Continues, {}))
    join(std::move(Next));
  evaluate(N[3]);
}

/// Runs the iterations that are known to happen. True if there are no others.
bool Executor::unroll(const Node &N) {
  if (N.Number)
    return false;
  State Entry = Now;
  Frames.back().Enclosing.push_back({NoLoop});
  std::optional<int64_t> GoesOn;
  unsigned Count = 0;
  for (; Now.IsReached && (GoesOn = evaluate(N[1]).constant()) == 1 &&
         Count < MaxUnrolled;
       ++Count)
    runBody(N);
  if (GoesOn == 1 && Now.IsReached)
    obstruct("this loop has too many turns to be followed in each thread");
  else if (Count > 0 &&
           (GoesOn != 0 || !Frames.back().Enclosing.back().Breaks.empty()))
    obstruct("the length of this loop is not known");
  Frames.back().Enclosing.pop_back();
  Shortcuts += GoesOn.has_value();
  // The summary runs the test again, with its side effects.
  if (!GoesOn)
    Now = std::move(Entry);
  return GoesOn.has_value();
}

/// A first guess at what a loop changes, which spares most second runs.
std::vector<Executor::Cell> Executor::assignedIn(const Node &N) {
  std::vector<Cell> Cells;
  auto Note = [&](const Node &Store) {
    if (Store.Is != Op::Store)
      return;
    const Node *Object = &Store[0];
    while (Object->Is == Op::Offset && (*Object)[1].Is == Op::Constant)
      Object = &(*Object)[0];
    if (Object->Is != Op::Local && Object->Is != Op::Global)
      return;
    std::optional<Cell> At = cellAt(evaluate(Store[0]), Store[1].Ty);
    auto Overlaps = [&](const Cell &Other) {
      return Other.Object == At->Object &&
             Other.Offset < At->Offset + int64_t(At->Ty.Size) &&
             At->Offset < Other.Offset + int64_t(Other.Ty.Size);
    };
    if (At && Now.Objects.count(At->Object) && llvm::none_of(Cells, Overlaps))
      Cells.push_back(*At);
  };
  for (const Node &Part : llvm::drop_begin(N.Kids))
    forEachNode(Part, Note);
  return Cells;
}

/// Of the running functions' variables. Those of a call that has returned are
/// new on each run of a loop, which would then never settle.
size_t Executor::countEscaped() const {
  size_t Count = 0;
  for (const Frame &Each : Frames)
    for (Atom Object : Each.Locals)
      Count += Object && Escaped.count(Object);
  return Count;
}

/// Runs the loop on the assumption that it changes nothing but Changing. If it
/// does, extends Changing, undoes the run and returns false.
bool Executor::summarize(const Node &N, std::vector<Cell> &Changing) {
  const State Entry = Now;
  const Frame EntryFrame = {
      nullptr, {}, Frames.back().Enclosing, Frames.back().Returns};
  const size_t Effects = Result.Effects.size(), Escapes = countEscaped(),
               Launches = Result.Launches.size(), Calls = Result.Calls.size(),
               NarrowValues = Result.NarrowValues.size(),
               IntegerUses = Result.IntegerUses.size();
  const LoopId Id = Result.Loops.size();
  Result.Loops.push_back({std::exchange(CurrentLoop, Id), 1, {}, {}, {}, &N});

  std::vector<LoopVariable> Variables;
  for (const Cell &At : Changing) {
    Sym Start = read(Now, At);
    escape(Start);
    Atom Head = opaque({Start}, At.Ty, Origin::LoopHead);
    Result.Origins[Head].Resembles = Start;
    if (Side == Kernel && At.Ty.isInteger() &&
        !Accumulators.count({At.Object, At.Offset}))
      Counters[Head] = false;
    auto Info = Infos.find(At.Object);
    Variables.push_back({Head, Start, Head, At.Ty, At.Object->Text,
                         Info != Infos.end() && isWhole(At)
                             ? Info->second.IndexInRoot
                             : std::nullopt});
    write(Now, At, Head);
  }
  const State Top = Now;

  Frames.back().Enclosing.push_back({Id});
  bool TestsLast = N.Number;
  if (TestsLast)
    runBody(N);
  Sym Condition = evaluate(N[1]);
  if (Side != Host && Now.IsReached)
    record(Effect::Repeat, {Condition});
  if (Condition != 1)
    Frames.back().Enclosing.back().Breaks.push_back(Now);
  Now.Path.push_back(Condition);
  Now.IsReached &= Condition != 0;
  Shortcuts += Condition == 0 && !TestsLast;
  if (!TestsLast) {
    Result.Loops[Id].Condition = Condition;
    runBody(N);
  }
  std::vector<State> Exits = std::move(Frames.back().Enclosing.back().Breaks);
  Frames.back().Enclosing.pop_back();
  CurrentLoop = Result.Loops[Id].Parent;

  bool IsStable = countEscaped() == Escapes;
  if (Now.IsReached) {
    for (auto [At, Variable] : llvm::zip(Changing, Variables)) {
      Variable.Next = read(Now, At);
      escape(Variable.Next);
      if (Side != Host)
        Result.Origins[Variable.Head].Inputs.push_back(Variable.Next);
      IsStable &= confirmCounter(At, Variable, Id);
      write(Now, At, Variable.Head);
    }
    for (auto [Object, Content] : Top.Objects) {
      auto Later = Now.Objects.find(Object);
      if (Later != Now.Objects.end() && Later->second == Content)
        continue;
      IsStable = false;
      auto Info = Infos.find(Object);
      llvm::erase_if(Changing, [Object = Object](const Cell &At) {
        return At.Object == Object;
      });
      Changing.push_back(
          {Object, 0,
           Info == Infos.end() ? Type() : Info->second.Declared->Ty});
    }
  }
  if (!IsStable && !Result.Obstacle) {
    Now = Entry;
    Frames.back().Enclosing = EntryFrame.Enclosing;
    Frames.back().Returns = EntryFrame.Returns;
    Result.Effects.erase(Result.Effects.begin() + Effects,
                         Result.Effects.end());
    Result.Launches.resize(Launches);
    Result.Calls.resize(Calls);
    Result.NarrowValues.resize(NarrowValues);
    Result.IntegerUses.resize(IntegerUses);
    Result.Loops.resize(Id);
    return false;
  }

  Result.Loops[Id].Variables = std::move(Variables);
  Result.Loops[Id].HasOneExit = !Result.Loops[Id].Exit && Exits.size() == 1;
  if (TestsLast)
    Result.Loops[Id].Exit = Here;
  if (Side == Kernel && !Result.Obstacle && Result.Loops[Id].HasOneExit)
    CountedLoop(*this, Id, Changing, Entry.Path, Effects)
        .normalize(Condition, Exits.front());
  Now.IsReached = false;
  for (State &Exit : Exits) {
    Exit.Path.resize(std::min(Exit.Path.size(), Entry.Path.size()));
    join(std::move(Exit));
  }
  return true;
}

} // namespace launchfix
