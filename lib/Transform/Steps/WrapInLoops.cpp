// Turns a kernel that handles one item a thread into grid-stride loops. Its
// items were on separate threads, so they may run in any order; what has to be
// shown is that each iteration starts as a new thread did.

#include "Legality/Guards.h"
#include "Source/Tokens.h"
#include "Transform/Speller.h"
#include "Transform/Steps/Statements.h"
#include "Transform/Steps/Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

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
static bool isSelfContained(KernelEdit &Change, size_t First, size_t Last) {
  const Trace &Device = Change.Traced->second;
  llvm::ArrayRef<Node> Statements = Change.Edited.Body.Kids;
  std::set<int64_t> PerThread, Bare;
  bool IsPlain = true;
  for (const Node &Before : Statements.take_front(First)) {
    IsPlain &= isDeclaration(Before);
    forEachNode(Before, [&](const Node &N) {
      if (N.Is != Op::Declare || Change.Edited.Variables[N.Number].Name.empty())
        return;
      // One with no initializer is set by each item before it is read.
      auto IsBare = [&](const Node &Each) {
        return Each.Kids.size() == 1 && &Each[0] == &N;
      };
      if (llvm::any_of(Before.Kids, IsBare)) {
        Bare.insert(N.Number);
        return;
      }
      auto Value = Device.FirstValues.find(N.Number);
      IsPlain &= Change.Edited.Variables[N.Number].IsFixed;
      if (Value == Device.FirstValues.end() ||
          Device.findSource(Value->second,
                            [](Atom A) { return A->Is == Kind::Geometry; }))
        PerThread.insert(N.Number);
    });
  }
  // Nor may the code before the loops write anything.
  for (const Node &Before : Statements.take_front(Last + 1))
    forEachNode(Before, [&](const Node &N) {
      IsPlain &= N.Is != Op::Local || !Bare.count(N.Number);
      IsPlain &= N.Is != Op::Store || N[0].Is != Op::Local ||
                 N[0].Number >= Change.Edited.ParameterCount;
    });
  std::set<const Function *> Seen;
  const FindCallee &Find = Change.Original.Callees;
  for (const Node &After : Statements.drop_front(Last + 1)) {
    IsPlain &= !readsGeometry(Change.Edited, After, Find, Seen);
    forEachNode(After, [&](const Node &N) {
      IsPlain &= N.Is != Op::Local || !PerThread.count(N.Number);
    });
  }
  return IsPlain;
}

static std::string editedText(KernelEdit &Change, const Span &Range) {
  std::vector<Edit> Inside;
  llvm::copy_if(Change.Replacements, std::back_inserter(Inside),
                [&](const Edit &E) { return Range.contains(E.Range); });
  llvm::sort(Inside,
             [](const Edit &A, const Edit &B) { return B.Range < A.Range; });
  std::string Text = Change.Sources->text(Range).str();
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
static bool isImplied(Sym Condition, const Mapping &Shape) {
  auto MayWrap = [](Atom A) {
    return A->Is == Kind::Less && (A->Number & (LeftMayWrap | RightMayWrap));
  };
  return llvm::all_of(conjuncts(Shape.normal(Condition)), [&](Sym Each) {
    std::optional<Inequality> Order = asInequality(Each.resolved());
    return Order && !(Each.resolved().find(MayWrap)) &&
           llvm::any_of(Shape.axes(), [&](const ItemAxis &Along) {
             return Along.isResized() &&
                    Order->Smaller ==
                        Along.Items->at(globalIndex(Along.Dimension))
                            .resolved() &&
                    Order->Larger == Along.Items->End.resolved();
           });
  });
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

/// Whether a reference or a pointer to Variable is made below N.
static bool takesAddress(const Node &N, unsigned Variable) {
  return llvm::any_of(N.Kids, [&](const Node &Kid) {
    if (Kid.Is != Op::Local)
      return takesAddress(Kid, Variable);
    return Kid.Number == Variable &&
           (&Kid != &N[0] || (N.Is != Op::Load && N.Is != Op::Store));
  });
}

static std::optional<std::string> loopHeader(KernelEdit &Change,
                                             const Mapping &Shape, unsigned D,
                                             const IndexVariable &Index) {
  const Range &Items = *Shape.along(D)->Items;
  const Variable &Counter = Change.Edited.Variables[Index.Variable];
  auto Name = [&](Atom A, bool) -> std::optional<Spelling> {
    if (A->Is == Kind::Named || A->Is == Kind::Setting)
      return mentions(Change.Sources->text(Change.Edited.Where), A->Text)
                 ? std::optional(
                       Spelling{A->Text.str(), Type::fromCode(A->Number)})
                 : std::nullopt;
    if (A->Is != Kind::Parameter)
      return std::nullopt;
    if (A->Number >= Change.Edited.ParameterCount) {
      const AddedParameter &Added =
          Change.Parameters[A->Number - Change.Edited.ParameterCount];
      return Spelling{Added.Name, Added.Ty};
    }
    const Variable &Own = Change.Edited.Variables[A->Number];
    return Own.IsFixed ? std::optional(Spelling{Own.Name, Own.Ty})
                       : std::nullopt;
  };
  std::optional<Spelling> End =
      Speller(Change.Traced->second, Name).spell(Items.End);
  const Node &Statement = Change.Edited.Body[Index.Statement];
  if (!End || (Statement.Where && Statement.Kids.size() != 1))
    return std::nullopt;
  // The loop's test has to be the guard's.
  bool IsAdded = !Change.Guards.empty();
  if (!Items.Divisors.empty() ||
      (!IsAdded && commonType(Counter.Ty, End->Ty).IsSigned !=
                       comparedType(Items.Comparison).IsSigned))
    return std::nullopt;
  if (commonType(Counter.Ty, End->Ty).isUnsigned() &&
      Items.First.resolved() != 0)
    return std::nullopt;

  std::string Start = Statement.Where ? editedText(Change, Statement.Where)
                                      : Change.indexDeclaration(D);
  if (!mentions(Start, Counter.Name))
    return std::nullopt;
  // A parameter is reset by assignment, and only inside the innermost loop.
  for (const Variable &Each : llvm::ArrayRef(Change.Edited.Variables)
                                  .take_front(Change.Edited.ParameterCount))
    if (Each.IsWritten &&
        (Each.Ty.Is == Type::Record || mentions(Start, Each.Name)))
      return std::nullopt;
  if (Counter.IsConst) {
    std::vector<Token> Tokens = tokenize(Start);
    auto Const = llvm::find(Tokens, "const");
    // Without its const, it could select another overload or template.
    if (Const >= llvm::find(Tokens, Counter.Name) ||
        takesAddress(Change.Edited.Body, Index.Variable) ||
        mentions(Change.Sources->text(Change.Edited.Where), "decltype"))
      return std::nullopt;
    Start.erase(Const->Offset, Const[1].Offset - Const->Offset);
  }
  int64_t Step = *Items.Step.resolved().constant();
  // As in an added guard, a negative bound admits nothing.
  Spelling Tested{Counter.Name, Counter.Ty};
  if (IsAdded && End->Ty.IsSigned &&
      commonType(Counter.Ty, End->Ty).isUnsigned())
    Tested = Tested.castTo(End->Ty);
  return "for (" + Start + " " + Tested.Text + " < " +
         (llvm::is_contained({"+", "-", "*", "/"}, End->Operator)
              ? End->Text
              : End->operand()) +
         "; " + Counter.Name +
         " += " + (Step == 1 ? "" : std::to_string(Step) + " * ") +
         totalText(D, Counter.Ty) + ")";
}

/// Takes an operand that only repeats a loop's test out of a chain of `||` that
/// skips the item, or of `&&`.
static void dropOperand(KernelEdit &Change, const Node &Chain,
                        llvm::ArrayRef<std::string> Headers) {
  if ((Chain.Is != Op::Or && Chain.Is != Op::And) || !Chain[0].IsWritten ||
      !Chain[1].IsWritten)
    return;
  SourceFiles &Sources = *Change.Sources;
  const Span &Left = Chain[0].Where, &Right = Chain[1].Where;
  auto Repeats = [&](const Span &Operand) {
    auto [Index, End] =
        Sources.text(Operand).split(Chain.Is == Op::Or ? ">=" : "<");
    std::string Test = ("; " + Index.trim() + " < " + End.trim() + ";").str();
    return llvm::any_of(
        Headers, [&](llvm::StringRef Header) { return Header.contains(Test); });
  };
  if (Sources.text({Left.File, Left.End, Right.Begin}).trim() !=
      spellingOf(Chain.Is))
    return;
  if (Repeats(Right))
    Change.Replacements.push_back({{Left.File, Left.End, Right.End}, ""});
  if (Chain[0].Is == Chain.Is)
    dropOperand(Change, Chain[0], Headers);
  else if (Repeats(Left) && !Repeats(Right))
    Change.Replacements.push_back({{Left.File, Left.Begin, Right.Begin}, ""});
}

/// Takes the guards from Position on out of Rest, where the loops make them
/// needless. True if one held all the rest, which is then the loop's body.
static bool dropGuards(KernelEdit &Change, const Mapping &Shape,
                       llvm::ArrayRef<std::string> Headers, size_t Position,
                       Span &Rest) {
  SourceFiles &Sources = *Change.Sources;
  llvm::ArrayRef<Node> Statements =
      llvm::ArrayRef(Change.Edited.Body.Kids).drop_front(Position);
  for (const Node &Guard : Statements) {
    std::optional<Sym> Test = plainTest(Change, Guard);
    if (!Test)
      continue;
    llvm::StringRef Before =
        Sources.text({Rest.File, Rest.Begin, Guard.Where.Begin});
    std::vector<Token> Tokens =
        tokenize(Sources.text({Rest.File, Guard.Where.Begin, Rest.End}),
                 Guard.Where.Begin);
    if (onlyReturns(Guard[1]) && isImplied(negation(*Test), Shape)) {
      auto Last = llvm::find_if(
          Tokens, [&](const Token &T) { return T.end() >= Guard.Where.End; });
      Span Whole{Rest.File, Rest.Begin + unsigned(Before.rtrim().size()),
                 (*Last == "}" ? Last : std::next(Last))->end()};
      // A comment on the line before must not swallow what follows the guard.
      if (!Sources
               .text({Rest.File, Whole.End, Sources.lineOf(Whole.atEnd()).End})
               .trim()
               .empty())
        Whole.Begin = Guard.Where.Begin;
      llvm::erase_if(Change.Replacements, [&](const Edit &Inner) {
        return Whole.contains(Inner.Range);
      });
      if (Whole.Begin == Rest.Begin)
        Rest.Begin = Whole.End;
      else
        Change.Replacements.push_back({Whole, ""});
    } else if (&Guard == &Statements.back() && Before.trim().empty() &&
               isImplied(*Test, Shape)) {
      Rest.Begin = Tokens[closingBracket(Tokens, 1)].end();
      return true;
    } else {
      dropOperand(Change, Guard[0], Headers);
    }
  }
  return false;
}

/// Takes out of Rest the declarations that only the guards that went had used.
static void dropUnused(KernelEdit &Change, size_t Position, const Span &Rest) {
  const std::vector<Token> Tokens = tokensFrom(Change, Rest.Begin);
  for (const Node &Each : llvm::reverse(
           llvm::ArrayRef(Change.Edited.Body.Kids).drop_front(Position))) {
    std::set<unsigned> Declared;
    if (!isDeclaration(Each) || !Each.IsWritten || !Rest.contains(Each.Where) ||
        !onlyComputes(Change.Edited, Each, Declared) || Declared.size() != 1 ||
        Each.Kids.size() != 1)
      continue;
    std::set<Span> Uses = mentionsOf(Change.Edited.Body, *Declared.begin());
    for (const Token &T : Tokens)
      if (T == Change.Edited.Variables[*Declared.begin()].Name)
        Uses.insert({Rest.File, T.Offset, T.end()});
    auto IsGone = [&](const Span &Use) {
      return Each.Where.contains(Use) ||
             llvm::any_of(Change.Replacements, [&](const Edit &E) {
               return E.Text.empty() && E.Range.contains(Use);
             });
    };
    if (Uses.size() < 2 || !llvm::all_of(Uses, IsGone))
      continue;
    const llvm::StringRef Before =
        Change.Sources->text({Rest.File, Rest.Begin, Each.Where.Begin});
    Span Whole = Each.Where;
    if (!Before.contains("//"))
      Whole.Begin = Rest.Begin + Before.rtrim().size();
    llvm::erase_if(Change.Replacements, [&](const Edit &Inner) {
      return Whole.contains(Inner.Range);
    });
    Change.Replacements.push_back({Whole, ""});
  }
}

static std::string loopText(KernelEdit &Change,
                            const std::map<size_t, std::string> &Headers,
                            Span Rest, bool IsWholeBody, bool IsOwn) {
  const std::string Indent = Change.indentation();
  const std::string Break = Change.Sources->lineBreak(Rest.File).str();
  llvm::StringRef Outer = Change.Sources->text(
      Change.Sources->lineOf(Change.Edited.Body.Where.atEnd()));
  llvm::StringRef Level = Indent;
  Level.consume_front(Outer.take_while(llvm::isSpace));
  std::string Unit = Level.empty() ? "  " : Level.str();

  // Each item starts with the parameters as they were passed.
  std::string Text = IsOwn ? "" : Break + Indent, Nested;
  std::vector<std::string> Openings;
  for (const Variable &Parameter : std::vector(
           Change.Edited.Variables.begin(),
           Change.Edited.Variables.begin() + Change.Edited.ParameterCount))
    if (Parameter.IsWritten && !Parameter.Name.empty()) {
      std::string Copy = Change.fresh({Parameter.Name + "_start"});
      Text += llvm::formatv("const auto {0} = {1};{2}{3}", Copy, Parameter.Name,
                            Break, Indent);
      Openings.push_back(Parameter.Name + " = " + Copy + ";");
    }
  llvm::append_range(Openings, Change.Parts);
  for (const auto &[Position, Header] : Headers) {
    if (Position != Headers.begin()->first)
      Text += Break + Indent + (Nested += Unit);
    Text += Header;
  }
  if (IsWholeBody && Openings.empty())
    return Text + indented(editedText(Change, Rest), Nested);

  Text += " {";
  std::string Inner = Break + Indent + Nested + Unit;
  for (const std::string &Opening : Openings)
    Text += Inner + Opening;
  std::string Statements = editedText(Change, Rest);
  llvm::StringRef Guarded = llvm::StringRef(Statements).ltrim();
  if (IsWholeBody && Guarded.consume_front("{"))
    return Text + indented(Guarded, Nested);
  if (IsWholeBody)
    Statements = Break + Indent + Guarded.str();
  return Text + indented(Statements, Nested + Unit) + Break + Indent + Nested +
         "}";
}

bool wrapInLoops(KernelEdit &Change, Mapping &Shape) {
  Change.apply();
  std::map<size_t, std::string> Headers;
  Mapping Looped = Shape;
  for (ItemAxis Along : Shape.axes()) {
    unsigned D = Along.Dimension;
    if (!Along.isResized())
      continue;
    std::optional<IndexVariable> Index =
        Change.findIndex(Along.Items->at(globalIndex(D)), Shape);
    std::optional<std::string> Header =
        Index ? loopHeader(Change, Shape, D, *Index) : std::nullopt;
    // An empty range has a first thread, but no first iteration.
    auto NeedsNoItem = [&](const Effect &E) {
      return isInFirstThread(Shape, E, D) &&
             !llvm::is_contained(guardsOf(Shape, E, D), *Along.Items);
    };
    if (!Along.isGuarded() || !Header ||
        llvm::any_of(Change.Traced->second.Effects, NeedsNoItem))
      return false;
    Headers[Index->Statement] = *Header;
    Along.IsLoop = true;
    Along.Counter = Change.Edited.Variables[Index->Variable].Ty;
    Looped.set(Along);
  }

  llvm::ArrayRef<Node> Statements = Change.Edited.Body.Kids;
  size_t First = Headers.begin()->first, Last = Headers.rbegin()->first;
  bool IsOwn = bool(Statements[First].Where);
  std::optional<std::vector<Span>> Returns = findReturns(Change.Edited.Body);
  if (Last - First + 1 != Headers.size() || !Returns ||
      Change.Indexes.size() != (IsOwn ? 0 : Headers.size()) ||
      !isSelfContained(Change, First, Last) ||
      // A guard that was added is left out, so it must be the loops' own.
      (!Change.Guards.empty() && Statements[Last + 1].Where))
    return false;

  const Span &Body = Change.Edited.Body.Where;
  Span Declarations = IsOwn ? Span{Body.File, Statements[First].Where.Begin,
                                   Statements[Last].Where.End}
                            : Span{Body.File, Body.Begin + 1, Body.Begin + 1};
  Span Rest{Body.File, Declarations.End, Body.End - 1};
  Rest.End = Rest.Begin + Change.Sources->text(Rest).rtrim().size();
  // Indenting must not reach into a literal, nor joining lose a comment.
  llvm::StringRef RestText = Change.Sources->text(Rest);
  if (RestText.contains("R\"") || RestText.contains("\\\n") ||
      RestText.contains("\\\r") ||
      (Headers.size() > 1 && Change.Sources->text(Declarations).contains('/')))
    return false;

  KernelEdit Worded = Change;
  for (const Span &Return : *Returns)
    Worded.Replacements.push_back({Return, "continue"});
  bool IsWholeBody = dropGuards(
      Worded, Shape, llvm::to_vector(llvm::make_second_range(Headers)),
      Last + 1, Rest);
  dropUnused(Worded, Last + 1, Rest);
  Change.Wrapped = {{{Body.File, Declarations.Begin, Rest.End},
                     loopText(Worded, Headers, Rest, IsWholeBody, IsOwn)}};
  Shape = Looped;
  return true;
}

} // namespace launchfix
