// Branches and jumps. Each path has its own state until paths meet again.

#include "IR/Elision.h"
#include "Symbolic/Execute/Executor.h"

namespace launchfix {

Sym Executor::choose(Sym Condition, llvm::function_ref<Sym()> Then,
                     llvm::function_ref<Sym()> Else) {
  if (std::optional<int64_t> Known = Condition.resolved().constant()) {
    ++Shortcuts;
    return *Known ? Then() : Else();
  }
  noteHandedOn(Condition, Type::boolean());
  // The compiler settles an elision, and leaves no branch.
  if (Side != Host &&
      (Running->Is != Op::Choose || (*Running)[0].Text != Elided))
    record(Effect::Branch, {Condition});

  State Other = Now;
  Now.Path.push_back(Condition);
  Now.Value = Then();
  std::swap(Now, Other);
  Now.Path.push_back(negation(Condition));
  Now.Value = Else();
  join(std::move(Other));
  return Now.Value;
}

/// Whether Condition was tested in a loop after which more has happened.
/// Threads that returned from within it took no part in that.
static bool skippedEffects(const Trace &Run, Sym Condition) {
  for (const Effect &E : llvm::reverse(Run.Effects))
    if (E.isControl() &&
        (E.Operands[0] == Condition || E.Operands[0] == negation(Condition)))
      return !Run.isWithin(Run.Effects.back().Loop, E.Loop);
  return false;
}

void Executor::join(State Other) {
  if (!Other.IsReached)
    return;
  if (!Now.IsReached) {
    Now = std::move(Other);
    return;
  }
  auto [Mine, Theirs] = std::mismatch(Now.Path.begin(), Now.Path.end(),
                                      Other.Path.begin(), Other.Path.end());
  std::optional<Sym> IsMine;
  if (Mine != Now.Path.end() && Theirs != Other.Path.end() &&
      *Mine == negation(*Theirs))
    IsMine = *Mine;
  // A reduction rests on every thread's coming to its end.
  bool IsWhole =
      Mine == Now.Path.end() || Theirs == Other.Path.end() ||
      (IsMine && Mine + 1 == Now.Path.end() && Theirs + 1 == Other.Path.end());
  auto Skipped = [&](Sym Test) { return skippedEffects(Result, Test); };
  if (Side != Host && (!IsWhole || std::any_of(Mine, Now.Path.end(), Skipped) ||
                       std::any_of(Theirs, Other.Path.end(), Skipped))) {
    Result.Forgotten.insert(Mine, Now.Path.end());
    Result.Forgotten.insert(Theirs, Other.Path.end());
  }
  Now.Path.erase(Mine, Now.Path.end());
  if (Side == OneThread && !IsWhole && CurrentLoop == NoLoop)
    Now.Path.emplace_back(opaque({}, Type::boolean()));
  if (Side == Host && Now.Objects[Moment] != Other.Objects[Moment])
    Now.Objects[Moment] = Other.Objects[Moment] = freshUnknown();

  auto Merge = [&](Sym &Kept, Sym Arriving) {
    if (Kept == Arriving)
      return;
    if (IsMine && Kept.weight() < MaxWeight && Arriving.weight() < MaxWeight)
      Kept = select(*IsMine, Kept, Arriving);
    // Each unrolled `if (c) ++count` would double the count's weight.
    else if (IsMine && Side == OneThread && (Kept - Arriving).constant())
      Kept = Arriving + select(*IsMine, Kept - Arriving, 0);
    else
      Kept = opaque({Kept, Arriving}, Kept.base() ? Type::pointer() : Type(),
                    Origin::Merged);
  };
  Merge(Now.Value, Other.Value);
  // What one path alone has set can still be read, as a temporary in an arm of
  // `?:` can. The host may forget it, but a kernel's proof needs its sources.
  for (auto It = Now.Objects.begin(); It != Now.Objects.end();) {
    auto Arriving = Other.Objects.find(It->first);
    if (Arriving != Other.Objects.end())
      Merge(It->second, Arriving->second);
    It = Arriving == Other.Objects.end() && Side == Host ? Now.Objects.erase(It)
                                                         : std::next(It);
  }
  if (Side != Host)
    Now.Objects.merge(Other.Objects);
}

void Executor::jump(std::vector<State> &Target) {
  if (Frames.back().Code->HasDestructors)
    clobber();
  Target.push_back(Now);
  Now.IsReached = false;
}

void Executor::jumpOut(const Node &N) {
  Now.Value = N.Kids.empty() ? 0 : evaluate(N[0]);
  if (!N.Kids.empty())
    noteHandedOn(Now.Value, N[0].Ty);
  // A failed assertion loses all of a kernel's results, in any shape.
  if (N.Is == Op::Leave && N.Number && Side != Host)
    return;
  if (N.Is == Op::Leave) {
    obstruct("control leaves the kernel here");
    Now.IsReached = false;
    return;
  }
  for (Breakable &Around : llvm::reverse(Frames.back().Enclosing)) {
    if (N.Is == Op::Continue && !Around.SwitchEntry)
      return jump(Around.Continues);
    if (!Around.SwitchEntry && Around.Loop != NoLoop)
      Result.Loops[Around.Loop].Exit = Here;
    if (N.Is == Op::Break)
      return jump(Around.Breaks);
  }
  // Nothing runs after the traced function, so its states need not be kept.
  if (Frames.size() == 1)
    Now.IsReached = false;
  else
    jump(Frames.back().Returns);
}

void Executor::arrive() {
  obstruct("control may arrive here from elsewhere");
  Now.IsReached = true;
  Now.Path.clear();
  clobber();
  // A variable that keeps its first value is safe, unless that is given anew.
  for (Atom Object : Frames.back().Locals)
    if (Object && Now.Objects.count(Object) &&
        !Infos.at(Object).Declared->IsFixed)
      forget(Object);
}

/// Passes over code that is not reached, unless a label in it is.
void Executor::skip(const Node &N) {
  if (N.Is == Op::Block || N.Is == Op::Case || N.Is == Op::Arrive) {
    evaluateBare(N);
    return;
  }
  bool HasLabel = false;
  forEachNode(N,
              [&](const Node &Inner) { HasLabel |= Inner.Is == Op::Arrive; });
  if (HasLabel) {
    arrive();
    evaluate(N);
  }
}

/// Whether each case of a switch is a statement of its body, nested no deeper.
static bool hasPlainCases(const Node &N, bool IsNested = false) {
  if (N.Is == Op::Case)
    return !IsNested;
  return N.Is == Op::Switch || llvm::all_of(N.Kids, [&](const Node &Kid) {
           return hasPlainCases(Kid, IsNested || N.Is != Op::Block);
         });
}

static bool hasDefault(const Node &N) {
  return N.Is == Op::Case
             ? !N.Text.empty()
             : N.Is == Op::Block && llvm::any_of(N.Kids, hasDefault);
}

static void forEachDeclaration(const Node &N,
                               llvm::function_ref<void(const Node &)> See) {
  if (N.Is == Op::Declare)
    See(N);
  if (N.Is != Op::Loop)
    for (const Node &Kid : N.Kids)
      forEachDeclaration(Kid, See);
}

void Executor::runSwitch(const Node &N) {
  Sym Value = evaluate(N[0]);
  if (Side != Host)
    record(Effect::Branch, {Value}).Operation = "switch";
  if (Side == OneThread && CurrentLoop == NoLoop)
    obstruct("which threads take this case is not known");
  // A case may jump past a declaration, and still use the variable.
  forEachDeclaration(N[1], [&](const Node &Skipped) { evaluate(Skipped); });
  Frames.back().Enclosing.push_back({NoLoop, Now, {}, {}, Value});
  if (Side == Host || !hasDefault(N[1]))
    Frames.back().Enclosing.back().Breaks.push_back(Now);
  Now.IsReached = false;
  evaluate(N[1]);
  Breakable Done = std::move(Frames.back().Enclosing.back());
  Frames.back().Enclosing.pop_back();
  for (State &Break : Done.Breaks)
    join(std::move(Break));
  if (!hasPlainCases(N[1]))
    arrive();
}

void Executor::enterCase() {
  std::vector<Breakable> &Enclosing = Frames.back().Enclosing;
  if (Enclosing.empty() || !Enclosing.back().SwitchEntry)
    return arrive();
  join(*Enclosing.back().SwitchEntry);
}

} // namespace launchfix
