// Each trace is written out in a form that names no unknown by its age, under
// the old shape. The two forms must be equal.

#include "Legality/SameWork.h"
#include "Legality/Chunks.h"
#include "Legality/Convergence.h"
#include "Legality/SameTypes.h"

namespace launchfix {

namespace {

/// What a thread does, and where.
using Steps = std::vector<std::pair<Sym, Span>>;

class Canon {
public:
  /// Each iteration of the Added loops stands for a thread of its own.
  Canon(const Instance &Launch, std::set<LoopId> Added)
      : Launch(Launch), Device(*Launch.Device), Added(std::move(Added)) {}

  /// Reads a loop as one over the items of a range, whichever thread has them.
  /// Its item is Counter + Offset, and each of Confining holds for that.
  void overItems(LoopId Id, Atom Counter, Sym Offset,
                 const std::set<Sym> &Confining) {
    Items[Counter] = apply("item", Sym(Id)) - Offset;
    Dealt.insert(Id);
    Dealing.insert(Confining.begin(), Confining.end());
  }

  /// The tests that the added loops make.
  std::set<Sym> loopTests() {
    std::set<Sym> Tests;
    for (LoopId Id : Added)
      Tests.insert(value(Device.Loops[Id].Condition));
    Known.clear();
    return Tests;
  }

  std::vector<Sym> path(const Effect &E) {
    std::set<Sym> Conditions;
    for (Sym Condition : conjuncts(E.Path))
      if (!Dealing.count(Condition))
        for (Sym Part : conjuncts(value(Condition)))
          Conditions.insert(Part);
    Conditions.erase(1);
    return {Conditions.begin(), Conditions.end()};
  }

  /// Takes each of Tests to hold.
  Steps run(std::set<Sym> Tests) {
    Holding = std::move(Tests);
    Known.clear();
    Steps All;
    size_t Settled = 0;
    std::set<std::vector<Sym>> Tested;
    for (const Effect &E : Device.Effects) {
      if (mayComeOrGo(E))
        continue;
      // Whether all threads fail an assertion alike may change with an edit.
      const Effect::Kind Is = isAssertion(E) ? Effect::Check : E.Is;
      std::vector<Sym> Parts{
          int(Is),          E.Ty.code(),    int(E.IsVolatile),
          value(E.Address), number(E.Loop), launchfix::apply("if", path(E))};
      for (Sym Operand : E.Operands)
        Parts.push_back(value(Operand));
      // How often a condition is tested, and which way round, makes no
      // difference.
      if (Atom Not = atomOf(Parts.back(), Kind::Not);
          Not && E.Is == Effect::Branch)
        Parts.back() = (*Not)[0];
      // The old shape may settle a test that an edit adds or takes away. One
      // that the arguments settle must go the same way in both kernels.
      if (E.isControl() &&
          ((Parts.back().constant() && !isUniform(E.Operands[0])) ||
           !Tested.insert(Parts).second))
        continue;
      // Reads with nothing between them may come in any order.
      Sym Step = launchfix::apply(
          E.Is == Effect::Barrier && hasOneWarp() ? "" : E.Operation, Parts);
      size_t Place = All.size();
      while (E.Is == Effect::Read && Place > Settled &&
             Step < All[Place - 1].first)
        --Place;
      All.insert(All.begin() + Place, {Step, E.Where});
      if (E.Is != Effect::Read)
        Settled = All.size();
      if (Atom Result = E.Result.atom())
        Known[Result] = apply("result", {Step, int64_t(Settled)});
    }
    // Writing out one variable may reach more.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      auto [L, V] = Reached[Next];
      All.emplace_back(
          apply("variable", {value(V->Head), value(V->Start), value(V->Next)}),
          L->Source->Where);
    }
    return All;
  }

  /// Comes after run.
  std::vector<CanonicalUse> uses() {
    std::vector<CanonicalUse> All;
    for (const IntegerUse &Use : Device.IntegerUses) {
      const Sym Value = value(Use.Value);
      // What finds a thread's chunk goes, and only the item is written anew.
      if (Dealt.empty() ||
          Value.find([](Atom A) { return A->applies("item"); }))
        All.push_back({Value, &Use});
    }
    return All;
  }

private:
  bool isCountOfTurns(const Effect &Branch) const {
    return number(Branch.Loop) != NoLoop &&
           atomOf(Branch.Operands[0], Kind::Less) &&
           isUniform(Branch.Operands[0]);
  }

  static bool isAssertion(const Effect &E) {
    return E.Operation == "assertion";
  }

  /// Whether the paths of later effects tell all that Branch decides. A dealt
  /// loop has no exit but at the end of its items.
  bool showsInPaths(const Effect &Branch) const {
    for (LoopId Id = Branch.Loop; Id != NoLoop; Id = Device.Loops[Id].Parent)
      if (Device.Loops[Id].Exit && !Dealt.count(Id))
        return false;
    return !isHidden(Device, Branch);
  }

  /// An edit may take away the branches that find a chunk, and add one that
  /// counts an inner loop's turns.
  bool mayComeOrGo(const Effect &E) const {
    if (E.Is == Effect::Branch)
      return (!Dealt.empty() || isCountOfTurns(E)) && showsInPaths(E);
    return E.Is == Effect::Repeat ? Dealt.count(E.Loop) != 0
                                  : E.Is == Effect::Check && !isAssertion(E);
  }

  bool hasOneWarp() const {
    return Launch.Block[0].resolved() == WarpSize &&
           Launch.threadsPerBlock().resolved() == WarpSize;
  }

  /// Of the innermost loop around Id that both kernels have.
  int number(LoopId Id) const {
    while (Added.count(Id))
      Id = Device.Loops[Id].Parent;
    return Id - llvm::count_if(Added, [&](LoopId Other) { return Other < Id; });
  }

  Sym head(Atom A, const Origin &From) {
    if (auto Item = Items.find(A); Item != Items.end())
      return value(Item->second);
    const Loop &L = Device.Loops[From.Loop];
    auto V = llvm::find_if(
        L.Variables, [&](const LoopVariable &Each) { return Each.Head == A; });
    if (V == L.Variables.end())
      return A;
    if (Added.count(From.Loop))
      return V->step().mentions(geometry(Builtin::GridDim, 0)) ||
                     V->step().mentions(geometry(Builtin::GridDim, 1)) ||
                     V->step().mentions(geometry(Builtin::GridDim, 2))
                 ? value(V->Start)
                 : A;
    // Which of its variables counts a loop's turns makes no difference.
    if (Device.isInvariant(V->step(), From.Loop))
      return value(V->Start) +
             value(V->step()) * apply("turn", Sym(number(From.Loop)));
    Reached.emplace_back(&L, &*V);
    auto Namesakes =
        std::count_if(L.Variables.begin(), V, [&](const LoopVariable &Each) {
          return Each.Name == V->Name;
        });
    return apply(("head " + V->Name).str(),
                 {number(From.Loop), int64_t(Namesakes)}, A->IsPointer);
  }

  Sym unknown(Atom A, const Origin &From) {
    if (From.Is == Origin::LoopHead)
      return head(A, From);
    std::vector<Sym> Parts{int(From.Is)};
    llvm::StringRef Name;
    // The node of a declaration holds the number of its variable.
    if (const Node *N = From.Source;
        N && From.Is == Origin::Computed && N->Is != Op::Declare) {
      Name = N->Is == Op::Call ? "" : N->Text;
      Parts.insert(Parts.end(), {int(N->Is), int(N->Ty.Is), N->Ty.code(),
                                 N->Is == Op::Compute ? N->Number : 0});
    }
    for (Sym Input : From.Inputs)
      Parts.push_back(value(Input));
    return launchfix::apply(Name, Parts, A->IsPointer);
  }

  Sym comparison(Atom Less) {
    Sym A = value((*Less)[0]), B = value((*Less)[1]);
    for (unsigned D : Dimensions)
      if ((A == value(threadPosition(D)) && B == value(threadTotal(D))) ||
          (A == value(geometry(Builtin::BlockIdx, D)) &&
           B == value(geometry(Builtin::GridDim, D))))
        return 1;
    Sym Test = less(A, B, Less->Number & AsUnsigned);
    return Holding.count(Test) ? 1 : Test;
  }

  /// Between natural numbers, the sign of a comparison makes no difference.
  static bool mayWrap(Atom Test) {
    const Atom Less = Test->Is == Kind::Not ? (*Test)[0].atom() : Test;
    return Less->Number & (LeftMayWrap | RightMayWrap);
  }

  /// A loop's test as the distance to its end, whichever way it counts.
  std::optional<Sym> loopTest(Atom A) {
    for (auto [Id, L] : llvm::enumerate(Device.Loops))
      if (!Added.count(Id) && !Dealt.count(Id) &&
          L.Condition.believed().resolved() == A)
        if (std::optional<Inequality> Order = asInequality(A))
          return less(0, value(Order->Larger - Order->Smaller),
                      mayWrap(A) ? AsUnsigned : 0);
    return std::nullopt;
  }

  std::optional<Sym> atom(Atom A) {
    if (std::optional<Sym> Test = A->isCondition() ? loopTest(A) : std::nullopt)
      return Test;
    if (const Origin *From = Device.originOf(A))
      return unknown(A, *From);
    if (A->Is == Kind::Less)
      return comparison(A);
    if (A->Is == Kind::Divide && value((*A)[0]) == value(threadPosition(0)) &&
        value((*A)[1]) == value(geometry(Builtin::BlockDim, 0)))
      return value(geometry(Builtin::BlockIdx, 0));
    if (const Sym Lane = geometry(Builtin::ThreadIdx, 0); hasOneWarp()) {
      if (A == divide(Lane, WarpSize))
        return 0;
      if (A == launchfix::apply("&", {Lane, WarpSize - 1}))
        return Lane;
    }
    // Static locals are numbered by the parse.
    if (A->Is == Kind::Global)
      return internAtom(
          {Kind::Global, true, A->Number, A->Text.split('@').first});
    if (A->Is != Kind::Geometry && A->Is != Kind::Parameter)
      return std::nullopt;
    if (A->Is == Kind::Geometry) {
      auto [Variable, D] = Geometry::fromCode(A->Number);
      if ((Variable == Builtin::ThreadIdx && Launch.Block[D].resolved() == 1) ||
          (Variable == Builtin::BlockIdx && Launch.Grid[D].resolved() == 1))
        return 0;
    }
    return Launch.bind(A).believed().resolved();
  }

  Sym value(Sym Value) {
    return Value.believed().resolved().rewrite(
        [&](Atom A) -> std::optional<Sym> {
          if (auto It = Known.find(A); It != Known.end())
            return It->second;
          std::optional<Sym> Form = atom(A);
          if (Form)
            Known[A] = *Form;
          return Form;
        });
  }

  const Instance &Launch;
  const Trace &Device;
  const std::set<LoopId> Added;
  std::set<Sym> Holding, Dealing;
  std::set<LoopId> Dealt;
  std::map<Atom, Sym> Items;
  std::map<Atom, Sym> Known;
  std::vector<std::pair<const Loop *, const LoopVariable *>> Reached;
};

} // namespace

static constexpr const char *Differs =
    "the edited kernel does not do here what the original did";

static Objection compare(Canon Before, Canon After, const std::set<Sym> &Tests,
                         const Function &Kernel, Types Allowed) {
  const Steps Old = Before.run(Tests), New = After.run(Tests);
  auto Mismatch = std::mismatch(
      Old.begin(), Old.end(), New.begin(), New.end(),
      [](const auto &A, const auto &B) { return A.first == B.first; });
  if (Mismatch.first != Old.end())
    return Refusal{Differs, Mismatch.first->second};
  if (Mismatch.second != New.end())
    return Refusal{Differs, Kernel.Where};
  if (Allowed == Types::Same && !keepsTypes(Before.uses(), After.uses()))
    return Refusal{"the edit would give an integer another type where that may "
                   "change its value",
                   Kernel.Where};
  return std::nullopt;
}

/// Where chunks have become stride loops, no thread has the items that it had.
/// The two kernels are then compared item by item.
static Objection compareByItem(const Instance &Original, const Instance &Edited,
                               llvm::ArrayRef<ChunkLoop> Chunks) {
  const Mapping Shape = findMapping(Edited);
  Canon Before(Original, {}), After(Edited, {});
  std::set<Sym> Tests;
  for (const ChunkLoop &Chunk : Chunks) {
    auto Stride = Shape.Loops.find(Chunk.Id);
    if (Stride == Shape.Loops.end() || !(Stride->second.Items == Chunk.Items))
      return Refusal{Differs, Original.Device->Loops[Chunk.Id].Source->Where};
    Before.overItems(Chunk.Id, Chunk.Counter->Head, Chunk.Offset,
                     Chunk.Confining);
    After.overItems(Chunk.Id, Stride->second.Counter, 0,
                    {Edited.Device->Loops[Chunk.Id].Condition});
    for (int64_t Flags : {int64_t(0), AsUnsigned})
      Tests.insert(less(apply("item", Sym(Chunk.Id)),
                        Original.bind(Chunk.Items.End).believed().resolved(),
                        Flags));
  }
  return compare(Before, After, Tests, *Original.Kernel, Types::Same);
}

Objection checkSameWork(const Instance &Original, const Instance &Edited,
                        Types Allowed) {
  if (Edited.Device->Obstacle)
    return Refusal{Edited.Device->Obstacle->Message, Original.Kernel->Where};
  if (std::vector<ChunkLoop> Chunks = findChunks(Original);
      !Chunks.empty() && findMapping(Edited).Loops.count(Chunks[0].Id))
    return compareByItem(Original, Edited, Chunks);
  std::set<LoopId> Added;
  if (Edited.Device->Loops.size() > Original.Device->Loops.size())
    for (const auto &[Id, Stride] : findMapping(Edited).Loops)
      Added.insert(Id);

  // A loop may stand for a guard that every result of the original was within.
  std::set<Sym> Tests = Canon(Edited, Added).loopTests();
  Tests.erase(1);
  Canon Before(Original, {});
  for (const Effect &E : Original.Device->Effects)
    for (Sym Test : Tests)
      if (E.writes() && !llvm::is_contained(Before.path(E), Test))
        return Refusal{Differs, E.Where};

  return compare({Original, {}}, {Edited, Added}, Tests, *Original.Kernel,
                 Allowed);
}

/// Whether a value of Device, other than Counter, reads the grid along D.
static bool readsGridBeside(const Trace &Device, Atom Counter, unsigned D) {
  auto Reads = [&](Sym Value) {
    return Value.mentions(geometry(Builtin::BlockIdx, D)) ||
           Value.mentions(geometry(Builtin::GridDim, D));
  };
  return llvm::any_of(Device.Effects,
                      [&](const Effect &E) {
                        return Reads(E.Address) ||
                               llvm::any_of(E.Operands, Reads);
                      }) ||
         llvm::any_of(Device.Origins, [&](const auto &Entry) {
           return Entry.first != Counter &&
                  llvm::any_of(Entry.second.Inputs, Reads);
         });
}

Objection checkSameBlocks(const Instance &Original, const Instance &Edited,
                          unsigned D, Types Allowed) {
  const Trace &Device = *Edited.Device;
  Refusal NoLoopOverBlocks{"its new loop would not give each block its turn",
                           Original.Kernel->Where};
  if (Device.Obstacle ||
      Device.Loops.size() != Original.Device->Loops.size() + 1)
    return NoLoopOverBlocks;
  const Loop &Outer = Device.Loops.front();
  if (Outer.Exit || Outer.Variables.size() != 1)
    return NoLoopOverBlocks;
  const LoopVariable &Block = Outer.Variables.front();
  if (Block.Start != geometry(Builtin::BlockIdx, D) ||
      Block.step() != geometry(Builtin::GridDim, D) ||
      Canon(Edited, {0}).loopTests() != std::set<Sym>{1} ||
      readsGridBeside(Device, Block.Head, D) ||
      llvm::any_of(Device.Effects, [&](const Effect &E) {
        return !Device.isWithin(E.Loop, 0);
      }))
    return NoLoopOverBlocks;
  return compare({Original, {}}, {Edited, {0}}, {}, *Original.Kernel, Allowed);
}

} // namespace launchfix
