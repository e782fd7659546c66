// for (i = begin; i < end; i++)  ->  for (i = index; i < n; i += threads)

#include "Legality/Chunks.h"
#include "Legality/Leaks.h"
#include "Transform/Steps/Followers.h"
#include "Transform/Steps/Steps.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

static bool onlyJumps(const Node &N) {
  return (N.Is == Op::Return && N.Kids.empty()) || N.Is == Op::Break ||
         N.Is == Op::Continue ||
         (N.Is == Op::Block && N.Kids.size() == 1 && onlyJumps(N[0]));
}

/// The condition under which control passes `if (...) return;` and its like.
static std::optional<Sym> passingTest(const KernelEdit &Change, const Node &N) {
  const std::optional<Sym> Test = plainTest(Change, N);
  return Test && onlyJumps(N[1]) ? std::optional(negation(*Test))
                                 : std::nullopt;
}

static bool declaresOnly(const Node &Statement, unsigned Variable) {
  return isDeclaration(Statement) && Statement.IsWritten &&
         Statement.Kids.size() == 1 && !Statement[0].Kids.empty() &&
         Statement[0][0].Number == Variable;
}

/// Takes away the declaration of the item, if only the loop needs it. Returns
/// what the new header is to assign to: `int i`, or else `i`.
static std::optional<std::string>
takeDeclaration(KernelEdit &Change, const ChunkLoop &Chunk, LoopText &Text) {
  const Variable &Item = Change.Edited.Variables[Chunk.Item];
  const Node Start = std::exchange(Text.tree().Kids[0], {});
  const Node *Declaration = &Start;
  if (Chunk.Item != Chunk.Counter->Variable) {
    Declaration = statementsOf(Change, Text.tree()).begin();
  } else if (!isDeclaration(Start) || Start.Kids.empty()) {
    const std::vector<Node> &Statements = Change.Edited.Body.Kids;
    const std::set<Span> Uses = mentionsOf(Change.Edited.Body, Chunk.Item);
    auto Own = llvm::find_if(Statements, [&](const Node &Each) {
      return declaresOnly(Each, Chunk.Item);
    });
    if (Own == Statements.end() || !llvm::all_of(Uses, [&](const Span &Use) {
          return Text.where().contains(Use);
        }))
      return Item.Name;
    Declaration = &*Own;
  }
  std::set<unsigned> Assigned;
  if (!declaresOnly(*Declaration, Chunk.Item) ||
      !onlyComputes(Change.Edited, *Declaration, Assigned))
    return std::nullopt;
  const Span Where = Declaration->Where;
  if (Declaration != &Start)
    removeStatement(Change, Where);
  if (Item.IsConst || Item.NeedsExactType)
    return nameOfInteger(Item.Ty).str() + " " + Item.Name;
  return Change.Sources->text({Where.File, Where.Begin, Item.Where.End}).str();
}

static std::optional<unsigned> variableIn(const Node &N) {
  const Node &Read = ignoreConversions(N);
  return Read.Is == Op::Load && Read[0].Is == Op::Local
             ? std::optional<unsigned>(Read[0].Number)
             : std::nullopt;
}

/// The `row` of `row + begin + counter`, where `begin` holds Offset; else null.
static const Node *restOf(const Trace &Device, const Node &Sum, Sym Offset) {
  if (Sum[0].Is != Op::Add)
    return nullptr;
  for (unsigned Side : {0, 1})
    if (const std::optional<unsigned> Begin = variableIn(Sum[0][Side]))
      if (auto Value = Device.FirstValues.find(*Begin);
          Value != Device.FirstValues.end() && Value->second == Offset &&
          Sum[0][1 - Side].IsWritten)
        return &Sum[0][1 - Side];
  return nullptr;
}

/// Takes `begin` out of each `begin + counter`, if the counter has no other
/// use.
static bool dropOffsets(KernelEdit &Change, const LoopText &Text,
                        unsigned Counter, Sym Offset) {
  const Expression Own = variableOf(Change.Edited, Counter);
  std::map<Span, Node> Sums;
  llvm::StringSet<> Spellings;
  forEachNode(Text.tree()[2], [&](const Node &N) {
    if (N.Is == Op::Add && N.IsWritten && N.Ty.code() == Own.Text.Ty.code() &&
        llvm::any_of(N.Kids, [&](const Node &Operand) {
          return variableIn(Operand) == Counter;
        })) {
      Sums.emplace(N.Where, N);
      Spellings.insert(Change.Sources->text(N.Where));
    }
  });
  if (Spellings.size() != 1 ||
      Sums.size() != mentionsOf(Text.tree()[2], Counter).size())
    return false;
  for (const auto &[Where, Sum] : Sums)
    if (const Node *Rest = restOf(Change.Traced->second, Sum, Offset))
      Change.replace(Sum[0].Where, *Rest,
                     Change.Sources->text(Rest->Where).str());
    else
      Change.replace(Where, Own.Tree, Own.Text.Text);
  return true;
}

/// The end of the range, in a type in which a negative one stays negative.
static std::optional<Expression> endOfRange(const KernelEdit &Change,
                                            const ChunkLoop &Chunk,
                                            const KernelValues &Names) {
  Sym Value = Chunk.Items.End;
  if (Sym Bare = Speller(Change.Traced->second, nullptr).unconverted(Value);
      Bare.resolved() == Value.resolved())
    Value = Bare;
  std::optional<Expression> End = Names.write(Value);
  const Type Ty = Change.Edited.Variables[Chunk.Item].Ty,
             Wide = Type::integer(8, true);
  if (!End || !End->Text.Ty.IsSigned || Ty.IsSigned ||
      Change.Original.facts().provesAtLeast(Change.Original.bind(Value), 0))
    return End;
  if (!Wide.holds(Ty))
    return std::nullopt;
  return Expression{Node::convert(End->Tree, Wide), End->Text.castTo(Wide)};
}

static bool deal(KernelEdit &Change, const ChunkLoop &Chunk) {
  const Loop &L = Change.Traced->second.Loops[Chunk.Id];
  const unsigned Counter = *Chunk.Counter->Variable;
  const Type Ty = Change.Edited.Variables[Chunk.Item].Ty;
  std::optional<LoopText> Text = LoopText::read(Change, L);
  const KernelValues Names(Change, L.Source->Where);
  std::optional<Expression> First = Names.write(Chunk.Items.First),
                            End = endOfRange(Change, Chunk, Names);
  std::set<unsigned> InHeader, InBody;
  if (!Text || !First || !End || !Ty.isInteger() || Ty.Size < 4 ||
      !llvm::all_of(
          std::array{0, 1, 3},
          [&](int Part) {
            return onlyComputes(Change.Edited, (*L.Source)[Part], InHeader);
          }) ||
      !llvm::set_is_subset(InHeader, std::set{Counter}))
    return false;
  // The new test must not make a negative start look large.
  if (First->Text.Ty.IsSigned && commonType(Ty, End->Text.Ty).isUnsigned() &&
      !Change.Original.facts().provesAtLeast(
          Change.Original.bind(Chunk.Items.First), 0))
    return false;

  const std::optional<std::string> Target =
      takeDeclaration(Change, Chunk, *Text);
  const std::set<Span> Uses = dropLastSteps(Change, *Text, Counter);
  onlyComputes(Change.Edited, Text->tree()[2], InBody);
  if (!Target || InBody.count(Counter) || InBody.count(Chunk.Item) ||
      (Counter != Chunk.Item && !Uses.empty()))
    return false;
  if (Counter == Chunk.Item && Chunk.Offset != 0 &&
      !dropOffsets(Change, *Text, Counter, Chunk.Offset))
    return false;
  const Sym Item = Chunk.Counter->Head + Chunk.Offset;
  for (const Node &Statement : statementsOf(Change, *L.Source))
    if (std::optional<Sym> Test = passingTest(Change, Statement))
      if (std::optional<Inequality> Order = asInequality(*Test);
          Order && Order->Smaller == Item && Order->Larger == Chunk.Items.End)
        removeStatement(Change, Statement.Where);
  First->Text.Text = First->Text.operand();
  Text->stride(Chunk.Item, *Target, *First, *End, 1, 0);
  return true;
}

/// Removes the statements that worked out a thread's run. The text of their
/// declarations goes later, with that of all the variables that a fix leaves.
static void removeDeadCode(KernelEdit &Change,
                           llvm::ArrayRef<ChunkLoop> Chunks) {
  struct Step {
    Node *Tree;
    bool IsDeclarator;
    std::set<unsigned> Assigned;
  };
  std::vector<Step> Dead;
  std::set<unsigned> Live;
  auto Keep = [&](const Node &Root) {
    forEachNode(Root, [&](const Node &N) {
      // A loop now sets its item before it reads it.
      auto IsItem = [&](const ChunkLoop &Each) {
        const Span &Own = Change.Traced->second.Loops[Each.Id].Source->Where;
        return N.Number == Each.Item && (!N.Where || Own.contains(N.Where));
      };
      if (N.Is == Op::Local && llvm::none_of(Chunks, IsItem))
        Live.insert(N.Number);
    });
  };
  auto Offer = [&](Node &Tree, bool IsDeclarator) {
    Step Own{&Tree, IsDeclarator};
    if (onlyComputes(Change.Edited, Tree, Own.Assigned) &&
        !Own.Assigned.empty() && (IsDeclarator || Tree.IsWritten))
      Dead.push_back(Own);
    else
      Keep(Tree);
  };
  for (Node &Statement : Change.Edited.Body.Kids)
    if (!isDeclaration(Statement))
      Offer(Statement, false);
    else
      for (Node &Declarator : Statement.Kids)
        Offer(Declarator, true);
  for (size_t Before = 0; Before != Dead.size();) {
    Before = Dead.size();
    llvm::erase_if(Dead, [&](const Step &Each) {
      const bool IsLive = llvm::set_intersects(Each.Assigned, Live);
      if (IsLive)
        Keep(*Each.Tree);
      return IsLive;
    });
  }
  for (const Step &Each : Dead)
    if (Each.IsDeclarator)
      Each.Tree->Kids.resize(1);
    else
      removeStatement(Change, Each.Tree->Where);
}

/// A blank line that parted the removed statements from the loop would be left
/// at the top of the kernel.
static void closeUp(KernelEdit &Change) {
  const std::vector<Node> &Statements = Change.Edited.Body.Kids;
  const auto First = llvm::find_if_not(Statements, [](const Node &Each) {
    return isDeclaration(Each) &&
           llvm::all_of(Each.Kids, [](const Node &Declarator) {
             return Declarator.Kids.size() == 1;
           });
  });
  if (First == Statements.end() || !First->Where)
    return;
  const unsigned Line = Change.Sources->lineOf(First->Where).Begin;
  for (Edit &E : Change.Replacements)
    if (E.Text.empty() && E.Range.End < Line &&
        Change.Sources->lineOf(E.Range.atEnd()).Begin == E.Range.End &&
        Change.Sources->text({E.Range.File, E.Range.End, Line}).trim().empty())
      E.Range.End = Line;
}

static bool confines(Sym Test, llvm::ArrayRef<ChunkLoop> Chunks) {
  return llvm::all_of(Chunks, [&](const ChunkLoop &Each) {
    return llvm::set_is_subset(conjuncts(Test), Each.Confining);
  });
}

/// Takes one level of indentation off each line of Inner that no edit touches.
static void outdent(KernelEdit &Change, const Span &Inner) {
  SourceFiles &Sources = *Change.Sources;
  const size_t Wanted = Change.indentation().size();
  std::optional<size_t> Surplus;
  for (const Token &T :
       tokenize(Sources.text(Inner), Inner.Begin, Comments::Keep)) {
    Span Space{Inner.File, T.Offset, T.Offset};
    Space.Begin = Sources.lineOf(Space).Begin;
    const size_t Width = Space.End - Space.Begin;
    if (!Sources.text(Space).trim().empty() || Width <= Wanted)
      continue;
    Surplus = Surplus.value_or(Width - Wanted);
    Space.End = Space.Begin + std::min(Width, *Surplus);
    if (llvm::none_of(Change.Replacements,
                      [&](const Edit &E) { return E.Range.contains(Space); }))
      Change.Replacements.push_back({Space, ""});
  }
}

/// Takes away the `if (begin < end)` around all the rest of a kernel. Returns
/// what it held.
static Span unwrap(KernelEdit &Change, llvm::ArrayRef<ChunkLoop> Chunks) {
  SourceFiles &Sources = *Change.Sources;
  std::vector<Node> &Statements = Change.Edited.Body.Kids;
  const Node Guard = Statements.back();
  const std::optional<Sym> Test = plainTest(Change, Guard);
  if (!Test || !confines(*Test, Chunks))
    return {};
  const std::vector<Token> Tokens =
      tokenize(Sources.text(Guard.Where), Guard.Where.Begin);
  const Token *Last = &Tokens[closingBracket(Tokens, 1)];
  auto Remove = [&](unsigned Begin, unsigned End) {
    Change.Replacements.push_back(
        {withItsLine(Sources, {Guard.Where.File, Begin, End}), ""});
  };
  Statements.pop_back();
  if (Last[1] == "{") {
    Remove(Guard.Where.Begin, Last[1].end());
    Remove(Tokens.back().Offset, Tokens.back().end());
    llvm::append_range(Statements, Guard[1].Kids);
  } else {
    Remove(Guard.Where.Begin, Last->end());
    Statements.push_back(Guard[1]);
  }
  return {Guard.Where.File, Last->end(), Guard.Where.End};
}

/// Whether the tests that find a thread's run, which are to go, also keep some
/// threads from work outside the runs.
static bool guardsMore(const Trace &Device, llvm::ArrayRef<ChunkLoop> Chunks) {
  return llvm::any_of(Device.Effects, [&](const Effect &E) {
    auto Holds = [&](const ChunkLoop &Each) {
      return Device.isWithin(E.Loop, Each.Id);
    };
    return E.Is != Effect::Branch && llvm::none_of(Chunks, Holds) &&
           llvm::any_of(conjuncts(E.Path),
                        [&](Sym Test) { return confines(Test, Chunks); });
  });
}

/// Each item moves to another thread, so nothing may ask which one it is on.
/// The proof alone would let that pass, by keeping x as a batch.
static bool ignoresThreads(const Instance &Dealt) {
  const Mapping Shape = findMapping(Dealt);
  const Leaks Found = findLeaks(Dealt, Shape);
  return Shape.along(0)->strides() && !Found.Geometry[0] &&
         !Found.TestsFirstItem[0];
}

bool dealChunks(KernelEdit &Change) {
  const Instance Traced = Change.apply();
  const std::vector<ChunkLoop> Chunks = findChunks(Traced);
  if (Chunks.empty() || guardsMore(*Traced.Device, Chunks) ||
      !llvm::all_of(Chunks,
                    [&](const ChunkLoop &Each) { return deal(Change, Each); }))
    return false;
  for (const Node &Statement : Change.Traced->first.Body.Kids)
    if (std::optional<Sym> Test = passingTest(Change, Statement))
      if (confines(*Test, Chunks))
        removeStatement(Change, Statement.Where);
  const Span Inner = unwrap(Change, Chunks);
  removeDeadCode(Change, Chunks);
  closeUp(Change);
  if (Inner)
    outdent(Change, Inner);
  Change.DealsAnew = true;
  return ignoresThreads(Change.apply());
}

} // namespace launchfix
