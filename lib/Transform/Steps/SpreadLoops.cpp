// for (i = 0; i < n; i++)  ->  for (i = index; i < n; i += threads)
//
// A loop that is written in another way gets such a header in place of its own.

#include "Transform/Steps/Followers.h"
#include "Transform/Steps/LoopCounter.h"
#include "Transform/Steps/Steps.h"
#include "llvm/ADT/SetOperations.h"

namespace launchfix {
namespace {

/// One loop on its way to being a stride loop.
struct Spread {
  LoopId Id;
  unsigned Dimension;
  std::optional<LoopText> Text;
  /// The kernel's variable that counts the items, and its value.
  unsigned Counter = 0;
  Atom Item = nullptr;
  /// The trace's counter in terms of Item.
  std::map<Atom, Sym> Counted;
  /// For a new header.
  std::optional<Range> Items;
  StepSize Step = 1;
  /// Whether its test is `<=`, which stays so that its types do.
  bool IsInclusive = false;
  bool IsCounterNew = false;
  /// What the old header declared, up to its value.
  std::string Declaration;
};

class Spreader {
public:
  explicit Spreader(KernelEdit &Change)
      : Change(Change), Device(*Change.apply().Device) {}

  bool run(llvm::ArrayRef<unsigned> Depths) {
    std::set<unsigned> Used;
    for (auto [Id, L] : llvm::enumerate(Device.Loops)) {
      unsigned Depth = 0;
      for (LoopId Outer = L.Parent; Outer != NoLoop;
           Outer = Device.Loops[Outer].Parent)
        ++Depth;
      const auto *Level = llvm::find(Depths, Depth);
      const LoopVariable *Counter = counterOf(L);
      if (Level == Depths.end() || !Counter)
        continue;
      Spread &Each = Loops.emplace_back(
          Spread{LoopId(Id), unsigned(Depths.end() - Level - 1),
                 LoopText::read(Change, L)});
      if (!keepHeader(Each, *Counter) && !planHeader(Each, *Counter))
        return false;
      Change.Equalities.emplace_back(threadTotal(Each.Dimension), 1);
      Used.insert(Each.Dimension);
    }
    return Used.size() == Depths.size() &&
           llvm::all_of(Loops, [&](Spread &Each) { return finish(Each); });
  }

private:
  static int64_t stepOf(const LoopVariable &V) {
    return V.step().resolved().constant().value_or(0);
  }

  static const LoopVariable *counterOf(const Loop &L) {
    for (const LoopVariable &V : L.Variables)
      if ((V.Variable || V.Head == L.Counter) && V.Ty.isInteger() &&
          stepOf(V) != 0 && L.Condition.mentions(V.Head))
        return &V;
    return nullptr;
  }

  static std::set<unsigned> followersOf(const Loop &L) {
    std::set<unsigned> All;
    for (const LoopVariable &V : L.Variables)
      if (V.Closed && V.Variable)
        All.insert(*V.Variable);
    return All;
  }

  /// Changes only the start and the step of the loop's own counter. Followers
  /// read better by a counter that goes up.
  bool keepHeader(Spread &Each, const LoopVariable &V) {
    const Loop &L = Device.Loops[Each.Id];
    const unsigned D = Each.Dimension;
    const StepSize Step(Change, L, V);
    KernelEdit Tried = Change;
    if (!V.Variable || L.Source->Number ||
        (stepOf(V) == -1 && !followersOf(L).empty()) ||
        !orderTest(Tried, L, *V.Variable, stepOf(V)) ||
        !replaceStart(Tried, L, *V.Variable, Step, D) ||
        !replaceStep(Tried, L, *V.Variable, Step, D, followersOf(L)))
      return false;
    Change = std::move(Tried);
    Each.Counter = *V.Variable;
    Each.Item = V.Head;
    return true;
  }

  /// Whether an end of a loop over a pointer may rest on a subscript such as
  /// `row - 1u`. Its length does not show where that goes below zero and round.
  bool mayHaveWrappedEnd(LoopId Id) const {
    auto IsShift = [](const Term &T) {
      return T.Coefficient < 0 || isUniform(Sym(T));
    };
    return llvm::any_of(Device.IntegerUses, [&](const IntegerUse &Use) {
      return Use.MayWrap && Use.Ty.Size < 8 && Use.User->Is == Op::Offset &&
             !isUniform(Use.Value) &&
             llvm::any_of(Use.Value.terms(), IsShift) &&
             (!Device.isWithin(Use.Loop, Id) ||
              (*Device.Loops[Id].Source)[1].Where.contains(Use.Where));
    });
  }

  /// Finds the range of a loop whose header has to go.
  bool planHeader(Spread &Each, const LoopVariable &V) {
    const Loop &L = Device.Loops[Each.Id];
    const std::optional<Inequality> Order = asInequality(L.Condition);
    if (!Each.Text || V.Head != L.Counter || !Order ||
        (!V.Variable && mayHaveWrappedEnd(Each.Id)))
      return false;
    const Sym Gap = Order->Larger - Order->Smaller;
    // The new end takes in what the test has on its smaller side, and no wider
    // type is left for that difference.
    if ((Order->Comparison & As64Bits) &&
        !Order->Smaller.substitute({{V.Head, 0}}).current().constant())
      return false;
    Type Ty = V.Ty;
    Each.Item = V.Head;
    Each.IsCounterNew = !V.Variable || stepOf(V) < 0;
    if (stepOf(V) > 0 && !(Gap + V.Head).mentions(V.Head)) {
      // `i + 1 < n` is not `i < n - 1` where that goes below zero and round.
      if ((Order->Comparison & AsUnsigned) && Order->Smaller != V.Head &&
          llvm::any_of((Gap + V.Head).terms(),
                       [](const Term &T) { return T.Coefficient < 0; }))
        return false;
      Each.Items = {V.Start, Gap + V.Head, stepOf(V)};
      Each.Step = StepSize(Change, L, V);
      const Atom Beyond = atomOf(negation(L.Condition), Kind::Less);
      Each.IsInclusive = Beyond && (*Beyond)[1] == V.Head;
    } else if (stepOf(V) == -1 && !(Gap - V.Head).mentions(V.Head) &&
               !(Order->Comparison & AsUnsigned)) {
      Each.Item = freshUnknown();
      Each.Counted[V.Head] = V.Start - Each.Item;
      Each.Items = {0, Gap - V.Head + V.Start};
      if (!Each.Items->End.atom())
        Ty = Type::integer(8, true);
    } else {
      return false;
    }

    // The old test and step go, so they may do no more than count.
    std::set<unsigned> InTest, InStep, Counting = followersOf(L);
    if (V.Variable)
      Counting.insert(*V.Variable);
    if (!onlyComputes(Change.Edited, (*L.Source)[1], InTest) ||
        !onlyComputes(Change.Edited, (*L.Source)[3], InStep) ||
        !llvm::set_is_subset(InTest, Counting) ||
        !llvm::set_is_subset(InStep, Counting))
      return false;
    Each.Text->tree().Kids[3] = Node::block({});
    if (Each.IsCounterNew) {
      Each.Counter = Change.Edited.Variables.size();
      Change.Edited.Variables.push_back(
          {Change.fresh({"i", "j", "k", "item"}), Ty});
      return moveStart(Each);
    }
    Each.Counter = *V.Variable;
    dropLastSteps(Change, *Each.Text, Each.Counter);
    std::set<unsigned> InBody;
    onlyComputes(Change.Edited, Each.Text->tree()[2], InBody);
    return !InBody.count(Each.Counter) &&
           (L.Source->Number || InTest.empty()) && moveStart(Each);
  }

  /// What a `for` does first goes ahead of it, without the variables that only
  /// its header used. A lone follower is declared in the body instead.
  bool moveStart(Spread &Each) {
    const Node &Source = *Device.Loops[Each.Id].Source, &Start = Source[0];
    SourceFiles &Sources = *Change.Sources;
    if (!Start.Where)
      return true;
    std::set<unsigned> Assigned;
    if (!Start.IsWritten || !onlyComputes(Change.Edited, Start, Assigned))
      return false;
    std::string Text = Sources.text(Start.Where).rtrim(';').str();
    if (isDeclaration(Start)) {
      auto IsUsed = [&](const Node &Declarator) {
        return Declarator[0].Number == Each.Counter ||
               !mentionsOf(Each.Text->tree()[2], Declarator[0].Number).empty();
      };
      llvm::ArrayRef<Node> Kept = Start.Kids;
      if (Assigned.size() != Kept.size())
        return false;
      while (!Kept.empty() && !IsUsed(Kept.back()))
        Kept = Kept.drop_back();
      if (Kept.empty())
        return true;
      const unsigned First = Kept[0][0].Number;
      const Variable &Own = Change.Edited.Variables[First];
      const std::optional<Expression> Value =
          startOf(Change, Device.Loops[Each.Id], First);
      if (Kept.size() == 1 && Value &&
          (Own.Ty.isPointer() || !Own.NeedsExactType) &&
          llvm::any_of(Device.Loops[Each.Id].Variables,
                       [&](const LoopVariable &V) {
                         return V.Variable == First && valueOf(Each, V);
                       })) {
        Each.Declaration =
            (Sources.text({Own.Where.File, Start.Where.Begin, Own.Where.End}) +
             " = ")
                .str();
        return true;
      }
      if (!llvm::all_of(Kept, [&](const Node &Declarator) {
            return IsUsed(Declarator) && isNamedOnlyIn(Source, Declarator[0]);
          }))
        return false;
      Text.resize(Kept.back().Where.End - Start.Where.Begin);
    } else if (llvm::any_of(Assigned, [&](unsigned Index) {
                 return Index != Each.Counter &&
                        mentionsOf(Each.Text->tree()[2], Index).empty();
               })) {
      // It would be set and never read, which draws a warning.
      return false;
    }
    Each.Text->addBefore(std::exchange(Each.Text->tree().Kids[0], {}),
                         Text + ";");
    return true;
  }

  bool isNamedOnlyIn(const Node &Source, const Node &Declared) const {
    return llvm::none_of(
        tokensFrom(Change, Change.Edited.Where.Begin), [&](const Token &T) {
          return T == Change.Edited.Variables[Declared.Number].Name &&
                 (T.Offset < Source.Where.Begin || T.Offset > Source.Where.End);
        });
  }

  /// What V is at the top of the body, in terms of the new counters.
  std::optional<Sym> valueOf(const Spread &In, const LoopVariable &V) const {
    if (!V.Variable || (!V.Closed && !In.Counted.count(V.Head)))
      return std::nullopt;
    Sym Value = V.Closed.value_or(V.Head);
    const Node &Source = *Device.Loops[In.Id].Source;
    std::set<unsigned> InTest;
    onlyComputes(Change.Edited, Source[1], InTest);
    if (In.Items && !Source.Number && InTest.count(*V.Variable))
      Value = Value + V.step();
    return counted(Value);
  }

  Sym counted(Sym Value) const {
    for (const Spread &Each : llvm::reverse(Loops))
      Value = Value.substitute(Each.Counted);
    return Value;
  }

  /// Deals with the followers of Outer, also in the loops within it, and gives
  /// it its new header.
  bool finish(Spread &Outer) {
    const Loop &L = Device.Loops[Outer.Id];
    KernelValues Names(Change, L.Source->Where);
    for (const Spread &Each : Loops)
      Names.name(Each.Item, Each.Counter);
    for (const LoopVariable &V : L.Variables) {
      if (!valueOf(Outer, V) || !Placed.insert(&V).second)
        continue;
      std::vector<Follower> Nest;
      for (Spread &In : Loops)
        for (const LoopVariable &Same : Device.Loops[In.Id].Variables)
          if (Same.Variable == V.Variable && valueOf(In, Same) &&
              Device.isWithin(In.Id, Outer.Id)) {
            if (!In.Text)
              return false;
            Placed.insert(&Same);
            Nest.push_back({&Device.Loops[In.Id], &*In.Text,
                            *valueOf(In, Same) - counted(V.Start)});
          }
      if (L.Source->Where.contains(Change.Edited.Variables[*V.Variable].Where))
        Nest.front().Declaration = Outer.Declaration;
      if (!placeFollower(Change, *V.Variable, V.Start, Nest, Names))
        return false;
    }
    return !Outer.Items || replaceHeader(Outer, Names);
  }

  bool replaceHeader(Spread &Each, const KernelValues &Names) {
    std::optional<Expression> First = Names.write(counted(Each.Items->First)),
                              End = Names.write(counted(Each.Items->End -
                                                        int(Each.IsInclusive)));
    if (!First || !End)
      return false;
    const Type Ty = Change.Edited.Variables[Each.Counter].Ty;
    if (Each.IsCounterNew && !Ty.holds(End->Text.Ty) && !known(Each.Items->End))
      End = {Node::convert(End->Tree, Ty), End->Text.castTo(Ty)};
    First->Text.Text = First->Text.operand();
    std::string Target = Change.Edited.Variables[Each.Counter].Name;
    if (Each.IsCounterNew)
      Target = nameOfInteger(Ty).str() + " " + Target;
    Each.Text->stride(Each.Counter, Target, *First, *End, Each.Step,
                      Each.Dimension, Each.IsInclusive);
    return true;
  }

  KernelEdit &Change;
  const Trace &Device;
  std::vector<Spread> Loops;
  std::set<const LoopVariable *> Placed;
};

} // namespace

bool spreadLoops(KernelEdit &Change, llvm::ArrayRef<unsigned> Depths) {
  return Spreader(Change).run(Depths);
}

} // namespace launchfix
