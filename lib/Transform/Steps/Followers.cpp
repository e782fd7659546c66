// *to++ = 0;     ->  to[i] = 0;
// row += width;  ->  row = row_start + i * width;   at the top of the body

#include "Transform/Steps/Followers.h"
#include "Transform/Steps/LoopCounter.h"

namespace launchfix {

static constexpr Type Wide = Type::integer(8, true);

/// The `v++` or `v--` at Name, unless it is in a loop below Root.
static Node *findPostfix(Node &Root, unsigned Variable, const Span &Name) {
  if (Root.Is == Op::Block && Root.IsWritten && Root.Kids.size() == 3 &&
      Root.Where.Begin == Name.Begin && Root[1].assigns(Variable))
    return &Root;
  for (Node &Kid : Root.Kids)
    if (Node *Found =
            Kid.Is == Op::Loop ? nullptr : findPostfix(Kid, Variable, Name))
      return Found;
  return nullptr;
}

std::set<Span> dropLastSteps(KernelEdit &Change, const LoopText &Text,
                             unsigned Variable, llvm::ArrayRef<Span> Except) {
  auto Left = [&] {
    std::set<Span> Places;
    for (const Span &Each : mentionsOf(Text.tree()[2], Variable))
      if (llvm::none_of(Except, [&](Span In) { return In.contains(Each); }))
        Places.insert(Each);
    return Places;
  };
  for (std::set<Span> Places = Left(); !Places.empty(); Places = Left()) {
    const Span Last = *Places.rbegin();
    const llvm::ArrayRef<Node> Statements = statementsOf(Change, Text.tree());
    const Node *Holder = llvm::find_if(Statements, [&](const Node &Each) {
      return Each.Where.contains(Last);
    });
    std::set<unsigned> Assigned;
    if (Statements.size() > 1 && Holder != Statements.end() &&
        Holder->IsWritten && Holder->Ty.Is != Type::Void &&
        onlyComputes(Change.Edited, *Holder, Assigned) &&
        Assigned == std::set{Variable}) {
      removeStatement(Change, Holder->Where);
      continue;
    }
    if (Node *Postfix = findPostfix(Text.tree().Kids[2], Variable, Last)) {
      Change.Replacements.push_back(
          {{Last.File, Last.End, Postfix->Where.End}, ""});
      *Postfix = Node((*Postfix)[0][1]);
    }
    return Places;
  }
  return {};
}

/// Base, moved by Offset.
static std::optional<Expression> moved(const Expression &Base, Sym Offset,
                                       const Variable &Own,
                                       const KernelValues &Names) {
  const bool GoesDown = llvm::all_of(
      Offset.terms(), [](const Term &T) { return T.Coefficient < 0; });
  // `n - j - 1` passes only values between the start and the result.
  if (const int64_t Last = Offset.constantTerm();
      GoesDown && Own.Ty.isInteger() && Last != 0 && (Last - Offset).atom()) {
    std::optional<Expression> Most = moved(Base, Offset - Last, Own, Names);
    if (!Most)
      return std::nullopt;
    Most->Tree = Node(ignoreConversions(Most->Tree));
    return moved(*Most, Last, Own, Names);
  }
  std::optional<Expression> By = Names.write(GoesDown ? Offset * -1 : Offset);
  if (!By)
    return std::nullopt;
  const bool IsAlone = Base.Text.Text == "0" && !GoesDown;
  // A multiple of the counter that the variable holds needs no wider type.
  if (IsAlone && Offset.terms().size() == 1 && !Offset.atom()) {
    const int64_t Factor = Offset.terms()[0].Coefficient;
    const Sym Counter = *Offset.dividedBy(Factor);
    if (std::optional<Expression> Name = Names.write(Counter);
        Counter.atom() && Name && Name->Text.Ty.code() == Own.Ty.code())
      By->Text = {std::to_string(Factor) + " * " + Name->Text.operand(), Own.Ty,
                  false, "*"};
  }
  if (Own.Ty.isInteger() && !IsAlone &&
      commonType(Base.Text.Ty, By->Text.Ty).Size < Own.Ty.Size)
    By->Text = By->Text.castTo(Own.Ty);
  const bool IsBare = By->Text.Operator == "*" ||
                      (!GoesDown && Own.Ty.isInteger() &&
                       llvm::is_contained({"+", "-"}, By->Text.Operator));
  const Spelling Text{IsAlone
                          ? By->Text.Text
                          : Base.Text.Text + (GoesDown ? " - " : " + ") +
                                (IsBare ? By->Text.Text : By->Text.operand()),
                      Own.Ty, false};
  if (Own.Ty.isPointer())
    return Expression{
        Node::make(Op::Offset, Own.Ty, {Base.Tree, By->Tree},
                   int64_t(Own.ElementSize) * (GoesDown ? -1 : 1)),
        Text};
  return Expression{
      Node::convert(Node::binary(GoesDown ? Op::Subtract : Op::Add,
                                 Node::convert(Base.Tree, Wide),
                                 Node::convert(By->Tree, Wide)),
                    Own.Ty),
      Text};
}

/// The same, where Base has the value Start. An Offset that only trades that
/// for the unsigned number which the variable makes of it need not be written.
static std::optional<Expression> movedFrom(Sym Start, Expression Base,
                                           Sym Offset, const Variable &Own,
                                           const KernelValues &Names) {
  for (const Term &T : Offset.terms())
    if (Atom Held = atomOf(Sym(T), Kind::Wrapped);
        Held && (*Held)[0] == Start && Held->Number == Own.Ty.code()) {
      if (Own.Ty.Size < Wide.Size)
        Base = {Node::convert(Base.Tree, Own.Ty),
                Base.Text.as(Own.Ty).castTo(Wide)};
      return moved(Base, Offset + Start - Held, Own, Names);
    }
  return moved(Base, Offset, Own, Names);
}

static bool assigns(const Node &Root, unsigned Variable) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) { Found |= N.assigns(Variable); });
  return Found;
}

/// The edits that make each `*p` into `p[Index]`, and `p->` into `p[Index].`.
/// Nothing, if the pointer has some other use.
static std::optional<std::vector<Edit>> subscripts(const KernelEdit &Change,
                                                   const std::set<Span> &Places,
                                                   const std::string &Name,
                                                   const std::string &Index) {
  const std::vector<Token> Tokens =
      tokensFrom(Change, Change.Edited.Body.Where.Begin);
  const std::string Element = Name + "[" + Index + "]";
  std::vector<Edit> Edits;
  for (const Span &Place : Places) {
    auto At = llvm::find_if(
        Tokens, [&](const Token &T) { return T.Offset == Place.Begin; });
    if (At == Tokens.end() || *At != Name)
      return std::nullopt;
    if (At[1] == "->")
      Edits.push_back({{Place.File, Place.Begin, At[1].end()}, Element + "."});
    else if (const Token &Next = At[At[1] == "++" || At[1] == "--" ? 2 : 1];
             At[-1] == "*" && Next != "[" && Next != "->")
      Edits.push_back({{Place.File, At[-1].Offset, Place.End}, Element});
    else
      return std::nullopt;
  }
  return Edits;
}

/// Whether an expression has the same value wherever it is written.
static bool isRepeatable(const Function &Kernel, const Node &Value) {
  std::set<unsigned> Assigned;
  bool IsFixed = onlyComputes(Kernel, Value, Assigned) && Assigned.empty();
  forEachNode(Value, [&](const Node &N) {
    IsFixed &= N.Is != Op::Geometry &&
               (N.Is != Op::Local || !Kernel.Variables[N.Number].IsWritten);
  });
  return IsFixed;
}

/// Copies Variable ahead of the loop. With no name, only the proof sees that.
static unsigned save(KernelEdit &Change, LoopText &Text, unsigned Index,
                     bool IsNamed) {
  const Expression Old = variableOf(Change.Edited, Index);
  Variable Copy = Change.Edited.Variables[Index];
  Copy.Name = IsNamed ? Change.fresh({Copy.Name + "_start"}) : "";
  Change.Edited.Variables.push_back(Copy);
  const unsigned Saved = Change.Edited.Variables.size() - 1;
  Text.addBefore(
      Node::store(Node::local(Saved), Old.Tree),
      IsNamed ? "const auto " + Copy.Name + " = " + Old.Text.Text + ";" : "");
  return Saved;
}

/// Whether a loop around Inner hands Variable on from one turn to the next.
static bool isCarriedAround(const Trace &Device, const Loop &Inner,
                            unsigned Variable, Sym Start) {
  for (LoopId Id = Inner.Parent; Id != NoLoop; Id = Device.Loops[Id].Parent)
    for (const LoopVariable &V : Device.Loops[Id].Variables)
      if (V.Variable == Variable && (V.Closed || Start.mentions(V.Head)))
        return true;
  return false;
}

bool placeFollower(KernelEdit &Change, unsigned Index, Sym Start,
                   llvm::ArrayRef<Follower> Nest, KernelValues &Names) {
  const Variable Own = Change.Edited.Variables[Index];
  const Follower &Root = Nest.front();
  if (isCarriedAround(Change.Traced->second, *Root.In, Index, Start))
    return false;
  std::vector<std::pair<const Follower *, std::set<Span>>> Users;
  std::vector<Span> Inner;
  for (const Follower &Each : llvm::reverse(Nest)) {
    std::set<Span> Places = dropLastSteps(Change, *Each.Text, Index, Inner);
    if (!Places.empty())
      Users.emplace_back(&Each, std::move(Places));
    Inner.push_back(Each.Text->where());
  }
  if (Users.empty()) {
    if (Own.Ty.isInteger() && Start.atom() &&
        Index < Change.Edited.ParameterCount)
      Names.name(Start, Index);
    // It no longer moves at all, so nothing later may read it.
    const std::set<Span> Places = mentionsOf(Change.Edited.Body, Index);
    // Nor may it be left with nothing but its first value, and a warning.
    if (Index >= Change.Edited.ParameterCount && Places.size() <= 1 &&
        !Root.Text->where().contains(Own.Where))
      return false;
    return Places.empty() || Places.rbegin()->Begin < Root.Text->where().End;
  }

  auto Elements = [&](const Follower &Each) {
    return Each.Offset.dividedBy(Own.Ty.isPointer() ? int64_t(Own.ElementSize)
                                                    : 1);
  };
  std::optional<std::vector<Edit>> Inline;
  if (const auto &[Only, Places] = Users.front();
      Own.Ty.isPointer() && Users.size() == 1 && Root.Declaration.empty() &&
      Elements(*Only) && (Places.size() == 1 || Elements(*Only)->atom()) &&
      !assigns(Root.Text->tree()[2], Index) &&
      !assigns(Root.Text->tree()[3], Index) &&
      !assigns(Only->Text->tree()[3], Index))
    if (std::optional<Expression> By = Names.write(*Elements(*Only)))
      Inline = subscripts(Change, Places, Own.Name, By->Text.Text);

  std::optional<Expression> Base = startOf(Change, *Root.In, Index);
  if (!Base || Own.Escapes || !isRepeatable(Change.Edited, Base->Tree)) {
    if (Root.Text->where().contains(Own.Where))
      return false;
    const unsigned Saved = save(Change, *Root.Text, Index, !Inline);
    Base = variableOf(Change.Edited, Saved);
    if (Own.Ty.isInteger() && Start.atom())
      Names.name(Start, Saved);
  }
  if (Inline)
    llvm::append_range(Change.Replacements, *Inline);
  for (const Follower *Each : llvm::make_first_range(Users)) {
    const std::optional<Expression> Value =
        Elements(*Each) ? movedFrom(Start, *Base, *Elements(*Each), Own, Names)
                        : std::nullopt;
    if (!Value || (!Root.Declaration.empty() && Users.size() > 1))
      return false;
    const std::string Target =
        Root.Declaration.empty() ? Own.Name + " = " : Root.Declaration;
    Each->Text->addFirst(Node::store(Node::local(Index), Value->Tree),
                         Inline ? "" : Target + Value->Text.Text + ";");
  }
  return true;
}

} // namespace launchfix
