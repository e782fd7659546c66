// The steps that free a kernel from the one shape for which it was written.

#include "Transform/KernelEdit.h"
#include "Transform/Speller.h"

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

/// Visits each node below Root with its nearest ancestor that is no conversion,
/// and the type in which that one takes it.
static void forEachUse(
    const Node &Root,
    llvm::function_ref<void(const Node &, const Node &User, Type As)> Visit) {
  for (const Node &Kid : Root.Kids) {
    const Node &Used = ignoreConversions(Kid);
    Visit(Used, Root, Kid.Ty);
    forEachUse(Used, Visit);
  }
}

static bool isField(const Node &N, Builtin Variable, unsigned D) {
  return N.Is == Op::Geometry && N.Number == Geometry{Variable, D}.code();
}

bool KernelEdit::reindex(unsigned D, bool IsOneBlock, Sizes Policy) {
  Builtin Position = IsOneBlock ? Builtin::ThreadIdx : Builtin::BlockIdx;
  Builtin Size = IsOneBlock ? Builtin::BlockDim : Builtin::GridDim;
  Builtin Unused = IsOneBlock ? Builtin::BlockIdx : Builtin::ThreadIdx;
  struct Use {
    bool IsPosition;
    Op User;
    Type As;
  };
  std::map<Span, Use> Uses;
  bool IsPossible = true, HasPosition = false;
  forEachUse(Edited.Body, [&](const Node &N, const Node &User, Type As) {
    IsPossible &= !isField(N, Unused, D);
    if (!isField(N, Position, D) && !isField(N, Size, D))
      return;
    IsPossible &= N.IsWritten && Edited.Where.contains(N.Where);
    HasPosition |= isField(N, Position, D);
    Uses[N.Where] = {isField(N, Position, D), User.Is, As};
  });
  if (!IsPossible || !HasPosition)
    return false;

  Equalities.emplace_back(
      geometry(IsOneBlock ? Builtin::GridDim : Builtin::BlockDim, D), 1);
  Reindexed.insert(D);
  bool IsUsedOnce = llvm::count_if(Uses, [](const auto &Entry) {
                      return Entry.second.IsPosition;
                    }) == 1;
  // What stands for a built-in has its type, or the one it is converted to.
  for (const auto &[Where, Is] : Uses) {
    Type Ty = Is.As.isInteger() && Is.User != Op::Offset ? Is.As : Unsigned;
    if (!Is.IsPosition && Policy == Sizes::FollowLaunch) {
      replace(Where, totalNode(D), fit(Where, totalText(D, Ty), false));
    } else if (!Is.IsPosition) {
      Node Old = bound(D);
      replace(Where, Old, Spelling{Old.Text.str(), Old.Ty}.as(Ty).Text);
    } else if (Is.User == Op::Store || (IsUsedOnce && Is.User != Op::Offset)) {
      replace(Where, positionNode(D), fit(Where, positionText(D, Ty), true));
    } else {
      unsigned Local = declareIndex(D);
      Spelling Name{Edited.Variables[Local].Name, Edited.Variables[Local].Ty};
      replace(Where, Node::load(Node::local(Local), Name.Ty),
              Is.User == Op::Offset ? Name.Text : Name.as(Unsigned).Text);
    }
  }
  return true;
}

bool KernelEdit::useGlobalIndex(Sizes Policy) {
  bool HasOneThreadBlocks = Original.threadsPerBlock().resolved() == 1;
  bool Changed = false;
  for (unsigned D : Dimensions) {
    bool IsOneBlock = Original.Grid[D].resolved() == 1;
    if (IsOneBlock ? Original.Block[D].resolved() != 1 || Original.isOneThread()
                   : HasOneThreadBlocks)
      Changed |= reindex(D, IsOneBlock, Policy);
  }
  return Changed;
}

/// The value of a number, or of a name for one.
static std::optional<Sym> constantValue(const Node &N) {
  if (N.Is == Op::Constant)
    return N.Number;
  if (N.Is != Op::Named && N.Is != Op::Setting)
    return std::nullopt;
  std::optional<Sym> Value = constantValue(ignoreConversions(N[0]));
  if (!Value || N.Is == Op::Named)
    return Value;
  return internAtom({Kind::Setting, false, N.Ty.code(), N.Text, {*Value}});
}

bool KernelEdit::useBlockDim() {
  auto IsBlockIndex = [&](const Node &N, unsigned D) {
    if (N.Is != Op::Load || N[0].Is != Op::Local)
      return isField(N, Builtin::BlockIdx, D);
    auto Alias = Original.Device->FirstValues.find(N[0].Number);
    return Alias != Original.Device->FirstValues.end() &&
           Alias->second == geometry(Builtin::BlockIdx, D);
  };
  std::map<Span, std::pair<unsigned, Type>> Factors;
  forEachNode(Edited.Body, [&](const Node &Product) {
    if (Product.Is != Op::Multiply || !Product.Ty.isInteger())
      return;
    for (unsigned Side : {0, 1})
      for (unsigned D : Dimensions) {
        const Node &Factor = ignoreConversions(Product[Side]);
        std::optional<Sym> Value = constantValue(Factor);
        Sym Size = geometry(Builtin::BlockDim, D);
        if (!Value || !Factor.IsWritten || !Factor.Ty.isInteger() ||
            !IsBlockIndex(ignoreConversions(Product[1 - Side]), D) ||
            !Original.provesEqual(*Value, Size))
          continue;
        // The product must keep its type.
        bool IsConverted = Product[Side].Is == Op::Convert;
        Factors[Factor.Where] = {D, IsConverted ? Unsigned : Factor.Ty};
        Equalities.emplace_back(*Value, Size);
      }
  });
  for (const auto &[Where, Use] : Factors)
    replace(Where, Node::geometry(Builtin::BlockDim, Use.first),
            Spelling{Geometry{Builtin::BlockDim, Use.first}.name(), Unsigned}
                .as(Use.second)
                .Text);
  return !Factors.empty();
}

static bool assigns(const Node &N, unsigned Variable) {
  return N.Is == Op::Store && N[0].Is == Op::Local && N[0].Number == Variable;
}

static std::string times(int64_t Step, const std::string &Text) {
  return Step == 1 ? Text : std::to_string(Step) + " * " + Text;
}

static Node times(int64_t Step, Node Value, Type Ty) {
  return Node::binary(Op::Multiply, Node::convert(std::move(Value), Ty),
                      Node::constant(Step, Ty));
}

/// The step must be a statement that does nothing but add to the counter.
bool KernelEdit::replaceStep(const Loop &L, unsigned Counter, int64_t Step,
                             unsigned D) {
  const Node &Source = *L.Source;
  unsigned Stores = 0;
  for (const Node &Part : llvm::drop_begin(Source.Kids))
    forEachNode(Part, [&](const Node &N) { Stores += assigns(N, Counter); });
  const Node &Body = Source[2];
  const Node &Last =
      Source[3].Where || Body.Kids.empty() ? Source[3] : Body.Kids.back();
  bool Assigns = false, IsPlain = Last.IsWritten && Last.Ty.Is != Type::Void;
  forEachNode(Last, [&](const Node &N) {
    Assigns |= assigns(N, Counter);
    if (N.Is == Op::Store && !assigns(N, Counter))
      IsPlain &=
          N[0].Is == Op::Local && Edited.Variables[N[0].Number].Name.empty();
    IsPlain &= N.Is <= Op::Compute || N.Is == Op::Block;
  });
  if (Stores != 1 || !Assigns || !IsPlain || !Edited.Where.contains(Last.Where))
    return false;
  const Variable &Named = Edited.Variables[Counter];
  Node Sum = Node::binary(Op::Add, Node::load(Node::local(Counter), Named.Ty),
                          times(Step, totalNode(D), Named.Ty));
  replace(Last.Where, Node::store(Node::local(Counter), std::move(Sum)),
          Named.Name + (Step > 0 ? " += " : " -= ") +
              times(std::abs(Step), totalText(D, Named.Ty)));
  return true;
}

bool KernelEdit::replaceStart(const Loop &L, unsigned Counter, int64_t Step,
                              unsigned D) {
  // In the loop's own header, or else the one assignment outside the loop.
  std::vector<const Node *> Stores;
  auto Collect = [&](const Node &N) {
    if (assigns(N, Counter))
      Stores.push_back(&N);
  };
  forEachNode((*L.Source)[0], Collect);
  if (Stores.empty()) {
    forEachNode(Traced->first.Body, Collect);
    llvm::erase_if(Stores, [&](const Node *Store) {
      return L.Source->Where.contains(Store->Where);
    });
  }
  if (Stores.size() != 1)
    return false;
  const Node *Start = &(*Stores[0])[1];
  while (Start->Is == Op::Convert && (*Start)[0].Where == Start->Where)
    Start = &(*Start)[0];
  Type Ty = Edited.Variables[Counter].Ty;
  if (!Start->IsWritten || !Start->Ty.isInteger() ||
      !Edited.Where.contains(Start->Where))
    return false;

  std::string Text = positionText(D, Ty);
  if (Step != 1)
    Text = times(std::abs(Step), "(" + Text + ")");
  std::string Old = Sources->text(Start->Where).str();
  // The name of a macro that needs parentheses has them.
  bool BindsTightly = Start->Is <= Op::Remainder && Start->Is != Op::Store &&
                      !Start->Text.starts_with("(");
  if (Start->Is != Op::Constant || Start->Number != 0 || Step < 0)
    Text = (BindsTightly ? Old : "(" + Old + ")") + (Step > 0 ? " + " : " - ") +
           Text;
  if (Edited.Variables[Counter].NeedsExactType)
    Text = Spelling{Text, {}, false}.as(Ty).Text;
  replace(Start->Where,
          Node::binary(Op::Add, Node::convert(*Start, Ty),
                       times(Step, positionNode(D), Ty)),
          Text);
  return true;
}

bool KernelEdit::useGridStride() {
  Instance Launch = apply();
  auto Held = Traced;
  bool Changed = false;
  for (const Loop &L : Launch.Device->Loops)
    for (const LoopVariable &V : L.Variables)
      for (unsigned D : Dimensions) {
        Sym Step = V.step().resolved();
        bool IsUniform =
            !Step.find([](Atom A) { return A->Is == Kind::Unknown; });
        if (V.Variable && V.Ty.isInteger() && IsUniform &&
            Step != threadTotal(D) &&
            V.Start.mentions(geometry(Builtin::ThreadIdx, D)) &&
            V.Start.mentions(geometry(Builtin::BlockIdx, D)) &&
            Launch.provesEqual(Step, threadTotal(D)) &&
            replaceStep(L, *V.Variable, 1, D)) {
          Equalities.emplace_back(Step, threadTotal(D));
          Changed = true;
        }
      }
  return Changed;
}

bool KernelEdit::spreadLoops(llvm::ArrayRef<unsigned> Depths) {
  const Trace &Device = *apply().Device;
  std::set<unsigned> Spread;
  for (const Loop &L : Device.Loops) {
    unsigned Depth = 0;
    for (LoopId Outer = L.Parent; Outer != NoLoop;
         Outer = Device.Loops[Outer].Parent)
      ++Depth;
    const auto *Level = llvm::find(Depths, Depth);
    if (Level == Depths.end())
      continue;
    unsigned D = Depths.end() - Level - 1;
    for (const LoopVariable &V : L.Variables) {
      int64_t Step = V.step().resolved().constant().value_or(0);
      if (!V.Variable || !V.Ty.isInteger() || Step == 0 ||
          !L.Condition.mentions(V.Head))
        continue;
      if (!replaceStart(L, *V.Variable, Step, D) ||
          !replaceStep(L, *V.Variable, Step, D))
        return false;
      Equalities.emplace_back(threadTotal(D), 1);
      Spread.insert(D);
      break;
    }
  }
  return Spread.size() == Depths.size();
}

bool KernelEdit::addGuards(const Work &Shape, bool AfterOwnIndex) {
  // With AfterOwnIndex the guard tests the kernel's own variable.
  std::optional<Node> IsBeyond;
  std::string Test;
  std::vector<std::pair<unsigned, unsigned>> Tested;
  for (unsigned D : Dimensions) {
    if (Shape.Axes[D].Is != Axis::Unguarded || Shape.Axes[D].IsKept)
      continue;
    std::optional<IndexVariable> Own = findIndex(globalIndex(D), Shape);
    // One that also reads other dimensions is the index under this shape alone.
    bool IsUsable = AfterOwnIndex && Own &&
                    Traced->second.FirstValues.at(Own->Variable).resolved() ==
                        threadPosition(D);
    Tested.emplace_back(D, IsUsable ? Own->Variable : declareIndex(D));
  }

  size_t Last = Indexes.size();
  for (auto [D, Local] : Tested) {
    const Variable &Index = Edited.Variables[Local];
    bool IsOwn = bool(Index.Where);
    Node Limit = bound(D, IsOwn ? &Index : nullptr);
    Spelling Name{Index.Name, Index.Ty};
    Type Common = commonType(Index.Ty, Limit.Ty);
    if (!Common.IsSigned)
      Name = Name.as(Common = Limit.Ty);
    Test +=
        (Test.empty() ? "" : " || ") + Name.Text + " >= " + Limit.Text.str();
    Node Within = Node::binary(
        Op::Less,
        Node::convert(Node::load(Node::local(Local), Index.Ty), Common),
        Node::convert(Limit, Common));
    Node Beyond = Node::make(Op::Not, Type::boolean(), {Within});
    IsBeyond = IsBeyond ? Node::binary(Op::Or, *IsBeyond, Beyond) : Beyond;
    for (auto [Position, Statement] : llvm::enumerate(Edited.Body.Kids))
      if (IsOwn && Statement.Where.contains(Index.Where))
        Last = std::max(Last, Position + 1);
  }
  if (!IsBeyond)
    return false;
  std::vector<Node> &Statements = Edited.Body.Kids;
  Guards.emplace_back(Statements[Last - 1].Where.End, Test);
  Statements.insert(
      Statements.begin() + Last,
      Node::make(Op::Choose, {},
                 {*IsBeyond, Node::make(Op::Return, {}), Node::block({})}));
  return true;
}

} // namespace launchfix
