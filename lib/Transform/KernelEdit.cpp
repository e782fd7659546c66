// The bookkeeping of a kernel edit: its tree, its new names and its text.

#include "Transform/KernelEdit.h"
#include "Source/Directives.h"
#include "Source/Tokens.h"
#include "Transform/Speller.h"

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);
static constexpr Type Wide = Type::integer(8, true);

static std::string widened(Builtin Variable, unsigned D, Type Ty) {
  Spelling Field{Geometry{Variable, D}.name(), Unsigned};
  return Ty.Size > 4 ? Field.castTo(Ty).Text : Field.Text;
}

std::string positionText(unsigned D, Type Ty) {
  return widened(Builtin::BlockIdx, D, Ty) + " * " +
         Geometry{Builtin::BlockDim, D}.name() + " + " +
         Geometry{Builtin::ThreadIdx, D}.name();
}

std::string totalText(unsigned D, Type Ty) {
  return widened(Builtin::BlockDim, D, Ty) + " * " +
         Geometry{Builtin::GridDim, D}.name();
}

Node positionNode(unsigned D) {
  return Node::binary(Op::Add,
                      Node::binary(Op::Multiply,
                                   Node::geometry(Builtin::BlockIdx, D),
                                   Node::geometry(Builtin::BlockDim, D)),
                      Node::geometry(Builtin::ThreadIdx, D));
}

Node totalNode(unsigned D) {
  return Node::binary(Op::Multiply, Node::geometry(Builtin::BlockDim, D),
                      Node::geometry(Builtin::GridDim, D));
}

Instance KernelEdit::apply() {
  Traced = std::make_shared<std::pair<const Function, Trace>>(Edited, Trace());
  Traced->second = traceKernel(Traced->first, Original.Callees);
  Instance Result = Original;
  Result.Kernel = &Traced->first;
  Result.Device = &Traced->second;
  if (ExchangesAxes) {
    std::swap(Result.Grid[0], Result.Grid[1]);
    std::swap(Result.Block[0], Result.Block[1]);
  }
  for (const AddedParameter &Added : Parameters)
    Result.Arguments.push_back(Original.total(Added.Dimension));
  return Result;
}

bool KernelEdit::preserves(const Instance &Other) const {
  return Other.Kernel == Original.Kernel &&
         llvm::all_of(Equalities, [&](const auto &Sides) {
           return Other.provesEqual(Sides.first, Sides.second);
         });
}

static void replaceIn(Node &Tree, const Span &Where, const Node &With) {
  // A conversion has the text of its operand, and stays.
  bool IsConversion = Tree.Is == Op::Convert && Tree[0].Where == Where;
  if (Tree.IsWritten && Tree.Where == Where && !IsConversion) {
    Tree = With.Ty.isInteger() ? Node::convert(With, Tree.Ty) : With;
    Tree.Where = Where;
    return;
  }
  for (Node &Kid : Tree.Kids)
    replaceIn(Kid, Where, With);
}

void KernelEdit::replace(const Span &Where, const Node &With,
                         std::string Text) {
  replaceIn(Edited.Body, Where, With);
  llvm::erase_if(Replacements, [&](const Edit &Inner) {
    return Where.contains(Inner.Range);
  });
  Replacements.push_back({Where, std::move(Text)});
}

/// The words in a function, and in the bodies of the macros that it uses.
static llvm::StringSet<> wordsReaching(const Function &Code, const Unit &Home,
                                       SourceFiles &Sources) {
  llvm::StringMap<std::vector<llvm::StringRef>> Macros;
  for (const SourceDigest &File : Home.Files)
    for (const DirectiveLine &Line : Sources.directives(File.Path))
      if (Line.Name == "define")
        Macros[Line.Operand].push_back(Line.Rest);

  llvm::StringSet<> Words;
  for (std::vector Pending{Sources.text(Code.Where)}; !Pending.empty();) {
    std::vector<Token> Tokens = tokenize(Pending.back());
    Pending.pop_back();
    for (const Token &T : Tokens)
      if (T.Is == Token::Word && Words.insert(T.Text).second)
        llvm::append_range(Pending, Macros.lookup(T.Text));
  }
  return Words;
}

std::string KernelEdit::fresh(llvm::ArrayRef<std::string> Candidates) {
  const llvm::StringSet<> Words =
      wordsReaching(Edited, Original.Code->unitOf(*Original.Kernel), *Sources);
  auto IsTaken = [&](const std::string &Name) {
    bool Taken = llvm::is_contained(NewNames, Name) || Words.contains(Name) ||
                 llvm::is_contained(
                     Original.Code->unitOf(*Original.Kernel).Macros, Name);
    for (const Declaration &Each : Edited.Declarations)
      Taken |= mentions(Sources->text(Each.parameters()), Name);
    // A macro may name a variable that the kernel's own text does not.
    for (const Variable &Declared : Edited.Variables)
      Taken |= Declared.Name == Name;
    forEachNode(Edited.Body, [&](const Node &N) { Taken |= N.Text == Name; });
    return Taken;
  };
  const auto *Free = llvm::find_if_not(Candidates, IsTaken);
  std::string Name = Free != Candidates.end() ? *Free : Candidates.front();
  for (unsigned Suffix = 2; IsTaken(Name); ++Suffix)
    Name = Candidates.front() + std::to_string(Suffix);
  return NewNames.emplace_back(Name);
}

static bool isFlat(const Instance &Launch) {
  return (Launch.total(1) * Launch.total(2)).resolved() == 1;
}

unsigned KernelEdit::declareIndex(unsigned D) {
  auto [It, IsNew] = Indexes.try_emplace(D, Edited.Variables.size());
  if (!IsNew)
    return It->second;
  std::string Axis(1, "xyz"[D]);
  Variable Index{isFlat(Original) ? fresh({"i", "idx", "index", "item"})
                                  : fresh({"i" + Axis, "index_" + Axis}),
                 Wide};
  Index.IsWritten = false;
  Index.IsFixed = true;
  Index.Escapes = false;
  Edited.Variables.push_back(Index);
  Edited.Body.Kids.insert(Edited.Body.Kids.begin() + Indexes.size() - 1,
                          Node::store(Node::local(It->second),
                                      Node::convert(positionNode(D), Wide)));
  return It->second;
}

void KernelEdit::replaceWithIndex(const Span &Where, unsigned D,
                                  std::optional<Type> As) {
  unsigned Local = declareIndex(D);
  Spelling Name{Edited.Variables[Local].Name, Wide};
  replace(Where, Node::load(Node::local(Local), Wide),
          Name.castTo(As.value_or(Wide)).Text);
}

Node KernelEdit::bound(unsigned D, const Variable *Like) {
  auto It = llvm::find_if(Parameters, [&](const AddedParameter &Added) {
    return Added.Dimension == D;
  });
  if (It == Parameters.end()) {
    // One grid or block dimension fits an int. Their product may not, even if
    // each index does. The type is signed, so that a negative count runs
    // nothing.
    bool IsProduct = !Reindexed.count(D);
    bool FitsInt = Like && Like->Ty.valueBits() < Unsigned.valueBits() &&
                   (Original.Block[D].resolved() == 1 ||
                    Original.Grid[D].resolved() == 1 ||
                    Original.total(D).resolved().constant().value_or(
                        INT64_MAX) <= INT32_MAX);
    Type Ty = IsProduct && !FitsInt ? Wide : Type::integer(4, true);
    std::string Axis(1, "xyz"[D]);
    // A rounded grid may have more threads than the data has items, and `n`
    // would pass for the guard that the kernel lacks.
    bool IsRounded = IsProduct && Original.believed().Grid[D].find([](Atom A) {
      return A->Is == Kind::Divide;
    });
    std::vector<std::string> Names{"n" + Axis, "count_" + Axis};
    if (IsRounded)
      Names = {isFlat(Original) ? "threads" : "threads_" + Axis};
    else if (isFlat(Original))
      Names = {"n", "count", "items"};
    Parameters.push_back({fresh(Names), nameOfInteger(Ty).str(), Ty, D});
    It = std::prev(Parameters.end());
  }
  return Node::make(Op::Argument, It->Ty, {},
                    Edited.ParameterCount + (It - Parameters.begin()),
                    It->Name);
}

std::optional<IndexVariable> KernelEdit::findIndex(Sym Value,
                                                   const Mapping &Shape) const {
  const Trace &Device = Traced ? Traced->second : *Original.Device;
  for (auto [Position, Statement] : llvm::enumerate(Edited.Body.Kids)) {
    std::vector<const Node *> Declared;
    if (Statement.Is == Op::Store && Position < Indexes.size())
      Declared.push_back(&Statement[0]);
    if (Statement.Is == Op::Block && Statement.IsWritten)
      for (const Node &Each : Statement.Kids)
        if (Each.Is == Op::Block && Each.Kids.size() == 2 &&
            Each[0].Is == Op::Declare && Statement.Where.End &&
            Sources->text(Statement.Where).ends_with(";"))
          Declared.push_back(&Each[0]);
    for (const Node *Local : Declared) {
      const Variable &Candidate = Edited.Variables[Local->Number];
      auto First = Device.FirstValues.find(Local->Number);
      if (Candidate.IsFixed && Candidate.Ty.isInteger() &&
          Candidate.Ty.Size >= 4 && First != Device.FirstValues.end() &&
          (Shape.normal(First->second) - Value).resolved() == 0)
        return IndexVariable{unsigned(Local->Number), Position};
    }
  }
  return std::nullopt;
}

std::string KernelEdit::fit(const Span &Where, const std::string &Text,
                            bool IsSum) const {
  std::vector<Token> Tokens =
      tokenize(Sources->text(Edited.Where), Edited.Where.Begin);
  auto First = llvm::find_if(
      Tokens, [&](const Token &T) { return T.Offset >= Where.Begin; });
  auto After = llvm::find_if(
      Tokens, [&](const Token &T) { return T.Offset >= Where.End; });
  auto IsLoose = [&](const Token &T) {
    return T.Text.contains('=') ||
           llvm::is_contained({"(", ")", "[", "]", "{", "}", ",", ";", "<", ">",
                               "+", "return"},
                              T.Text);
  };
  bool Fits = IsLoose(First[-1]) && First[-1] != ")" &&
              (IsLoose(*After) || *After == "-" || (!IsSum && *After == "*"));
  return Fits ? Text : "(" + Text + ")";
}

std::string KernelEdit::indentation() const {
  for (const Node &Statement : Edited.Body.Kids) {
    if (!Statement.Where)
      continue;
    Span Line = Sources->lineOf(Statement.Where);
    llvm::StringRef Before =
        Sources->text({Line.File, Line.Begin, Statement.Where.Begin});
    if (Before.trim().empty())
      return Before.str();
  }
  return "  ";
}

/// On lines of their own if only a comment follows Offset, else on its line.
Edit KernelEdit::insertAfter(unsigned Offset,
                             llvm::ArrayRef<std::string> Lines) const {
  Span Place{Edited.Where.File, Offset, Offset};
  Span Rest{Place.File, Offset, Sources->lineOf(Place).End};
  llvm::StringRef Tail = Sources->text(Rest).trim();
  bool EndsLine = Tail.empty() ||
                  (Tail.starts_with("//") && !Tail.ends_with("\\")) ||
                  (Tail.ends_with("*/") && tokenize(Tail).empty());
  std::string Break =
      EndsLine ? Sources->lineBreak(Place.File).str() + indentation() : " ";
  std::string Text;
  for (const std::string &Line : Lines)
    Text += Break + Line;
  return {EndsLine ? Rest.atEnd() : Place, Text};
}

std::string KernelEdit::indexDeclaration(unsigned D) const {
  return "long long " + Edited.Variables[Indexes.at(D)].Name + " = " +
         positionText(D, Wide) + ";";
}

std::vector<Edit> KernelEdit::text() const {
  if (!Wrapped.empty())
    return Wrapped;
  const unsigned Top = Edited.Body.Where.Begin + 1;
  std::map<unsigned, std::vector<std::string>> Lines;
  for (auto [D, Variable] : Indexes)
    Lines[Top].push_back("const " + indexDeclaration(D));
  for (const auto &[After, Test] : Guards)
    Lines[After ? After : Top].push_back("if (" + Test + ") return;");
  for (const std::string &Part : Parts)
    Lines[Top].push_back(Part);
  std::vector<Edit> Edits = Replacements;
  for (const auto &[After, Added] : Lines)
    Edits.push_back(insertAfter(After, Added));
  return Edits;
}

bool KernelEdit::hasTextOf(const KernelEdit &Other) const {
  return text() == Other.text() &&
         llvm::equal(parameters(), Other.parameters(),
                     [](const AddedParameter &X, const AddedParameter &Y) {
                       return X.Name == Y.Name && X.TypeName == Y.TypeName &&
                              X.Dimension == Y.Dimension;
                     });
}

} // namespace launchfix
