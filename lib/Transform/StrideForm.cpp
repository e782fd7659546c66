// Turns a kernel that handles one item a thread into grid-stride loops. Its
// items were on separate threads, so they may run in any order; what has to be
// shown is that each iteration starts as a new thread did.

#include "Source/Tokens.h"
#include "Transform/KernelEdit.h"
#include "Transform/Speller.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

static bool isDeclaration(const Node &Statement) {
  return Statement.Is == Op::Block &&
         llvm::all_of(Statement.Kids, [](const Node &Each) {
           return Each.Is == Op::Block &&
                  (Each.Kids.empty() || Each[0].Is == Op::Declare);
         });
}

static bool readsGeometry(const Function &In, const Node &Root,
                          const FindCallee &Find,
                          std::set<const Function *> &Seen) {
  bool Reads = false;
  forEachNode(Root, [&](const Node &N) {
    const Function *Callee = N.Is == Op::Call ? &Find(In, N.Text) : nullptr;
    Reads |= N.Is == Op::Geometry ||
             (Callee && Seen.insert(Callee).second &&
              (!Callee->HasBody ||
               readsGeometry(*Callee, Callee->Body, Find, Seen)));
  });
  return Reads;
}

/// Whether the statements after Last can be repeated, with nothing changing
/// between repeats but the indexes declared from First to Last.
bool KernelEdit::isSelfContained(size_t First, size_t Last) const {
  const Trace &Device = Traced->second;
  llvm::ArrayRef<Node> Statements = Edited.Body.Kids;
  std::set<int64_t> PerThread;
  bool IsPlain = true;
  for (const Node &Before : Statements.take_front(First)) {
    IsPlain &= isDeclaration(Before);
    forEachNode(Before, [&](const Node &N) {
      if (N.Is != Op::Declare || Edited.Variables[N.Number].Name.empty())
        return;
      // One with no initializer is set by each item before it is read.
      auto IsBare = [&](const Node &Each) {
        return Each.Kids.size() == 1 && &Each[0] == &N;
      };
      if (llvm::any_of(Before.Kids, IsBare))
        return;
      auto Value = Device.FirstValues.find(N.Number);
      IsPlain &= Edited.Variables[N.Number].IsFixed;
      if (Value == Device.FirstValues.end() ||
          Device.findSource(Value->second,
                            [](Atom A) { return A->Is == Kind::Geometry; }))
        PerThread.insert(N.Number);
    });
  }
  // Nor may the code before the loops write anything.
  for (const Node &Before : Statements.take_front(Last + 1))
    forEachNode(Before, [&](const Node &N) {
      IsPlain &= N.Is != Op::Store || N[0].Is != Op::Local ||
                 N[0].Number >= Edited.ParameterCount;
    });
  std::set<const Function *> Seen;
  FindCallee Find = Original.Code->calleesOf(*Original.Kernel);
  for (const Node &After : Statements.drop_front(Last + 1)) {
    IsPlain &= !readsGeometry(Edited, After, Find, Seen);
    forEachNode(After, [&](const Node &N) {
      IsPlain &= N.Is != Op::Local || !PerThread.count(N.Number);
    });
  }
  return IsPlain;
}

std::string KernelEdit::editedText(const Span &Range) const {
  std::vector<Edit> Inside;
  llvm::copy_if(Replacements, std::back_inserter(Inside),
                [&](const Edit &E) { return Range.contains(E.Range); });
  llvm::sort(Inside,
             [](const Edit &A, const Edit &B) { return B.Range < A.Range; });
  std::string Text = Sources->text(Range).str();
  for (const Edit &E : Inside)
    Text.replace(E.Range.Begin - Range.Begin, E.Range.End - E.Range.Begin,
                 E.Text);
  return Text;
}

/// The `return`s that can become `continue`; nothing if one cannot.
static std::optional<std::vector<Span>> findReturns(const Node &N,
                                                    bool InLoop = false) {
  if (N.Is == Op::Return && N.Where)
    return N.IsWritten && N.Kids.empty() && !InLoop
               ? std::optional(std::vector{N.Where})
               : std::nullopt;
  std::vector<Span> All;
  for (const Node &Kid : N.Kids) {
    auto Found = findReturns(Kid, InLoop || N.Is == Op::Loop);
    if (!Found)
      return std::nullopt;
    llvm::append_range(All, *Found);
  }
  return All;
}

/// Whether Condition says no more than that the item is within the loops.
static bool isImplied(Sym Condition, const Work &Shape) {
  return llvm::all_of(conjuncts(Shape.normal(Condition)), [&](Sym Each) {
    std::optional<Inequality> Order = asInequality(Each.resolved());
    return Order && llvm::any_of(Dimensions, [&](unsigned D) {
             const Range &Items = Shape.Axes[D].Items;
             return Shape.Axes[D].isResized() &&
                    Order->Smaller == Items.at(globalIndex(D)).resolved() &&
                    Order->Larger == Items.End.resolved();
           });
  });
}

static bool onlyReturns(const Node &N) {
  return N.Is == Op::Return ||
         (N.Is == Op::Block && N.Kids.size() == 1 && onlyReturns(N[0]));
}

static std::string indented(llvm::StringRef Text, const std::string &By) {
  std::string Result;
  for (llvm::StringRef Line : llvm::split(Text, '\n')) {
    bool IsFirst = Line.begin() == Text.begin();
    Result += (IsFirst ? "" : "\n") +
              (IsFirst || Line.trim().empty() ? "" : By) + Line.str();
  }
  return Result;
}

std::optional<std::string>
KernelEdit::loopHeader(const Work &Shape, unsigned D,
                       const IndexVariable &Index) const {
  const Range &Items = Shape.Axes[D].Items;
  const Variable &Counter = Edited.Variables[Index.Variable];
  auto Name = [&](Atom A, bool) -> std::optional<Spelling> {
    if (A->Is == Kind::Named || A->Is == Kind::Setting)
      return mentions(Sources->text(Edited.Where), A->Text)
                 ? std::optional(
                       Spelling{A->Text.str(), Type::fromCode(A->Number)})
                 : std::nullopt;
    if (A->Is != Kind::Parameter)
      return std::nullopt;
    if (A->Number >= Edited.ParameterCount) {
      const AddedParameter &Added =
          Parameters[A->Number - Edited.ParameterCount];
      return Spelling{Added.Name, Added.Ty};
    }
    const Variable &Own = Edited.Variables[A->Number];
    return Own.IsFixed ? std::optional(Spelling{Own.Name, Own.Ty})
                       : std::nullopt;
  };
  std::optional<Spelling> End = spell(Items.End, Name, Items.narrowest());
  const Node &Statement = Edited.Body[Index.Statement];
  if (!End || (Statement.Where && Statement.Kids.size() != 1))
    return std::nullopt;
  // An unsigned test admits every item when the count is negative, where the
  // old launch had no threads.
  Atom Passed = atomOf(Items.End, Kind::Parameter);
  bool IsNatural = known(Original.bind(Items.End)).value_or(-1) >= 0 ||
                   (Passed && Passed->Number < Edited.ParameterCount &&
                    Original.site().Arguments[Passed->Number].Ty.isUnsigned());
  if (commonType(Counter.Ty, End->Ty).isUnsigned() &&
      (!IsNatural || Items.First.resolved() != 0))
    return std::nullopt;

  std::string Start =
      Statement.Where ? editedText(Statement.Where) : indexDeclaration(D);
  if (!mentions(Start, Counter.Name))
    return std::nullopt;
  // A parameter is reset by assignment, and only inside the innermost loop.
  for (const Variable &Each :
       llvm::ArrayRef(Edited.Variables).take_front(Edited.ParameterCount))
    if (Each.IsWritten &&
        (Each.Ty.Is == Type::Record || mentions(Start, Each.Name)))
      return std::nullopt;
  if (Counter.IsConst) {
    std::vector<Token> Tokens = tokenize(Start);
    auto Const = llvm::find(Tokens, "const");
    if (Const >= llvm::find(Tokens, Counter.Name))
      return std::nullopt;
    Start.erase(Const->Offset, Const[1].Offset - Const->Offset);
  }
  int64_t Step = *Items.Step.resolved().constant();
  return "for (" + Start + " " + Counter.Name + " < " +
         (End->Text.find('?') == std::string::npos ? End->Text
                                                   : End->operand()) +
         "; " + Counter.Name +
         " += " + (Step == 1 ? "" : std::to_string(Step) + " * ") +
         totalText(D, Counter.Ty) + ")";
}

bool KernelEdit::wrapInLoops(Work &Shape) {
  apply();
  std::map<size_t, std::string> Headers;
  Work Looped = Shape;
  for (unsigned D : Dimensions) {
    Axis &Along = Looped.Axes[D];
    if (!Along.isResized())
      continue;
    std::optional<IndexVariable> Index =
        findIndex(Along.Items.at(globalIndex(D)), Shape);
    std::optional<std::string> Header =
        Index ? loopHeader(Shape, D, *Index) : std::nullopt;
    // An empty range has a first thread, but no first iteration.
    auto NeedsNoItem = [&](const Effect &E) {
      return isInFirstThread(Shape, E, D) &&
             !llvm::is_contained(guardsOf(Shape, E, D), Along.Items);
    };
    if (Along.Is != Axis::Guarded || !Header ||
        llvm::any_of(Traced->second.Effects, NeedsNoItem))
      return false;
    Headers[Index->Statement] = *Header;
    Along.Is = Axis::Strided;
    Along.Counter = Edited.Variables[Index->Variable].Ty;
  }

  llvm::ArrayRef<Node> Statements = Edited.Body.Kids;
  size_t First = Headers.begin()->first, Last = Headers.rbegin()->first;
  bool IsOwn = bool(Statements[First].Where);
  std::optional<std::vector<Span>> Returns = findReturns(Edited.Body);
  if (Last - First + 1 != Headers.size() || !Returns ||
      Indexes.size() != (IsOwn ? 0 : Headers.size()) ||
      !isSelfContained(First, Last) ||
      // A guard that was added is left out, so it must be the loops' own.
      (!Guards.empty() && Statements[Last + 1].Where))
    return false;

  const Span &Body = Edited.Body.Where;
  Span Declarations = IsOwn ? Span{Body.File, Statements[First].Where.Begin,
                                   Statements[Last].Where.End}
                            : Span{Body.File, Body.Begin + 1, Body.Begin + 1};
  Span Rest{Body.File, Declarations.End, Body.End - 1};
  Rest.End = Rest.Begin + Sources->text(Rest).rtrim().size();
  // Indenting must not reach into a literal, nor joining lose a comment.
  llvm::StringRef RestText = Sources->text(Rest);
  if (RestText.contains("R\"") || RestText.contains("\\\n") ||
      RestText.contains("\\\r") ||
      (Headers.size() > 1 && Sources->text(Declarations).contains('/')))
    return false;

  KernelEdit Worded = *this;
  for (const Span &Return : *Returns)
    Worded.Replacements.push_back({Return, "continue"});
  bool IsWholeBody = Worded.dropGuard(Shape, Last + 1, Rest);
  Wrapped = {{{Body.File, Declarations.Begin, Rest.End},
              Worded.loopText(Headers, Rest, IsWholeBody, IsOwn)}};
  Shape = Looped;
  return true;
}

/// Takes the guard at Position out of Rest, if the loops make it needless. True
/// if it held all the rest, which is then ready to be the loop's body.
bool KernelEdit::dropGuard(const Work &Shape, size_t Position, Span &Rest) {
  if (Position >= Edited.Body.Kids.size())
    return false;
  const Node &Guard = Edited.Body[Position];
  if (Guard.Is != Op::Choose || !Guard.IsWritten || !Guard[2].Kids.empty() ||
      Guard[2].Where || !Guard[0].Where)
    return false;
  bool IsPlain = true;
  forEachNode(Guard[0], [&](const Node &N) {
    IsPlain &= N.Is <= Op::Or && N.Is != Op::Store;
  });
  auto Branch = llvm::find_if(Traced->second.Effects, [&](const Effect &E) {
    return E.Is == Effect::Branch && E.Where == Guard.Where;
  });
  if (!IsPlain || Branch == Traced->second.Effects.end() ||
      !Sources->text({Rest.File, Rest.Begin, Guard.Where.Begin}).trim().empty())
    return false;

  std::vector<Token> Tokens =
      tokenize(Sources->text({Rest.File, Guard.Where.Begin, Rest.End}),
               Guard.Where.Begin);
  if (Tokens[0] != "if" || Tokens[1] != "(")
    return false;
  if (onlyReturns(Guard[1]) &&
      isImplied(negation(Branch->Operands[0]), Shape)) {
    auto End = llvm::find_if(
        Tokens, [&](const Token &T) { return T.end() >= Guard.Where.End; });
    Rest.Begin = (*End == "}" ? End : std::next(End))->end();
    return false;
  }
  if (Position + 1 < Edited.Body.Kids.size() ||
      !isImplied(Branch->Operands[0], Shape))
    return false;
  Rest.Begin = Tokens[closingBracket(Tokens, 1)].end();
  return true;
}

std::string KernelEdit::loopText(const std::map<size_t, std::string> &Headers,
                                 Span Rest, bool IsWholeBody, bool IsOwn) {
  const std::string Indent = indentation();
  const std::string Break = Sources->lineBreak(Rest.File).str();
  llvm::StringRef Outer =
      Sources->text(Sources->lineOf(Edited.Body.Where.atEnd()));
  llvm::StringRef Level = Indent;
  Level.consume_front(Outer.take_while(llvm::isSpace));
  std::string Unit = Level.empty() ? "  " : Level.str();

  // Each item starts with the parameters as they were passed.
  std::string Text = IsOwn ? "" : Break + Indent, Nested;
  std::vector<std::string> Resets;
  for (const Variable &Parameter :
       std::vector(Edited.Variables.begin(),
                   Edited.Variables.begin() + Edited.ParameterCount))
    if (Parameter.IsWritten && !Parameter.Name.empty()) {
      std::string Copy = fresh({Parameter.Name + "_start"});
      Text += llvm::formatv("const auto {0} = {1};{2}{3}", Copy, Parameter.Name,
                            Break, Indent);
      Resets.push_back(Parameter.Name + " = " + Copy + ";");
    }
  for (const auto &[Position, Header] : Headers) {
    if (Position != Headers.begin()->first)
      Text += Break + Indent + (Nested += Unit);
    Text += Header;
  }
  if (IsWholeBody && Resets.empty())
    return Text + indented(editedText(Rest), Nested);

  Text += " {";
  std::string Inner = Break + Indent + Nested + Unit;
  for (const std::string &Reset : Resets)
    Text += Inner + Reset;
  std::string Statements = editedText(Rest);
  llvm::StringRef Guarded = llvm::StringRef(Statements).ltrim();
  if (IsWholeBody && Guarded.consume_front("{"))
    return Text + indented(Guarded, Nested);
  if (IsWholeBody)
    Statements = Break + Indent + Guarded.str();
  return Text + indented(Statements, Nested + Unit) + Break + Indent + Nested +
         "}";
}

} // namespace launchfix
