#include "Transform/Steps/LoopText.h"
#include "Transform/Steps/LoopCounter.h"

namespace launchfix {

/// The nodes from Root down to the loop at Where.
static bool findPath(Node &Root, const Span &Where, std::vector<Node *> &Path) {
  Path.push_back(&Root);
  if ((Root.Is == Op::Loop && Root.Where == Where) ||
      llvm::any_of(Root.Kids,
                   [&](Node &Kid) { return findPath(Kid, Where, Path); }))
    return true;
  Path.pop_back();
  return false;
}

Node &LoopText::tree() const {
  std::vector<Node *> Path;
  findPath(Change->Edited.Body, Whole, Path);
  return *Path.back();
}

std::optional<LoopText> LoopText::read(KernelEdit &Change, const Loop &L) {
  const Node &Source = *L.Source;
  std::vector<Node *> Path;
  if (!Source.IsWritten || !findPath(Change.Edited.Body, Source.Where, Path))
    return std::nullopt;
  const std::vector<Token> Tokens = tokensFrom(Change, Source.Where.Begin);
  const size_t Last = Source.Number ? 0 : closingBracket(Tokens, 1);
  if (!llvm::is_contained({"for", "while", "do"}, Tokens[0].Text) ||
      Last + 1 >= Tokens.size() || !Source[2].Where)
    return std::nullopt;

  const llvm::StringRef File = Source.Where.File;
  LoopText Text(Change, Source.Where);
  Text.Header = {File, Source.Where.Begin, Tokens[Last].end()};
  Text.Body = {File, Tokens[Last + 1].Offset, endOf(Change, Source[2].Where)};
  Text.IsBraced = Tokens[Last + 1] == "{";
  if (Source.Number)
    Text.Tail = {File, Text.Body.End, endOf(Change, Source.Where)};
  const Span &Tested = Source.Number ? Text.Tail : Text.Header;
  if (!Tested.contains(Source[1].Where) ||
      Change.Sources->text(Tested).contains('#'))
    return std::nullopt;
  return Text;
}

void LoopText::insert(unsigned Offset, const std::string &Text) {
  const Span Place{Whole.File, Offset, Offset};
  auto Earlier = llvm::find_if(Change->Replacements,
                               [&](const Edit &E) { return E.Range == Place; });
  if (Earlier == Change->Replacements.end())
    Change->Replacements.push_back({Place, Text});
  else
    Earlier->Text += Text;
}

/// What parts two statements where one begins at Offset.
std::string LoopText::breakBefore(unsigned Offset) const {
  SourceFiles &Sources = *Change->Sources;
  const llvm::StringRef Before = Sources.text(
      {Whole.File, Sources.lineOf({Whole.File, Offset, Offset}).Begin, Offset});
  return Before.trim().empty() ? (Sources.lineBreak(Whole.File) + Before).str()
                               : " ";
}

/// A pragma has to stay next to its loop. This is the end of the line above
/// those that precede Place, and above the conditionals around them.
static std::optional<unsigned> abovePragmas(SourceFiles &Sources, Span Place) {
  std::optional<unsigned> End;
  bool HasPragma = false;
  int Depth = 0;
  auto Previous = [&](const Span &Line) {
    return Sources.lineOf({Line.File, Line.Begin - 1, Line.Begin - 1});
  };
  for (Span Line = Previous(Sources.lineOf(Place)); Line.Begin > 0;
       Line = Previous(Line)) {
    llvm::StringRef Words = Sources.text(Line).trim();
    if (!Words.consume_front("#"))
      break;
    Words = Words.ltrim();
    Depth += Words.starts_with("endif") - Words.starts_with("if");
    if (Depth < 0 || (Depth == 0 && !Words.starts_with("pragma") &&
                      !Words.starts_with("if")))
      break;
    HasPragma |= Words.starts_with("pragma");
    if (Depth == 0 && HasPragma)
      End = Previous(Line).End;
  }
  return End;
}

void LoopText::addBefore(Node Statement, llvm::StringRef Text) {
  std::vector<Node *> Path;
  findPath(Change->Edited.Body, Whole, Path);
  while (!isCompound(*Change, **(Path.end() - 2)))
    Path.pop_back();
  std::vector<Node> &Siblings = (*(Path.end() - 2))->Kids;
  const unsigned Offset =
      (Path.back()->Where ? Path.back()->Where : Whole).Begin;
  Siblings.insert(Siblings.begin() + (Path.back() - Siblings.data()),
                  std::move(Statement));
  if (Text.empty())
    return;
  const std::string Break = breakBefore(Offset);
  std::optional<unsigned> Above =
      abovePragmas(*Change->Sources, {Whole.File, Offset, Offset});
  if (Break != " " && Above)
    insert(*Above, Break + Text.str());
  else
    insert(Offset, Text.str() + Break);
}

void LoopText::addFirst(Node Statement, llvm::StringRef Text) {
  Node &Inner = tree().Kids[2];
  if (!isCompound(*Change, Inner) && Added == 0)
    Inner = Node::block({std::move(Inner)});
  Inner.Kids.insert(Inner.Kids.begin() + Added++, std::move(Statement));
  if (Text.empty())
    return;

  const unsigned First = IsBraced ? tokenize(Change->Sources->text(Body),
                                             Body.Begin, Comments::Keep)[1]
                                        .Offset
                                  : Body.Begin;
  std::string Break = breakBefore(First);
  if (!IsBraced && !std::exchange(HasNewBraces, true)) {
    insert(Header.End, " {");
    insert(Body.End, (Break == " " ? Break : breakBefore(Whole.Begin)) + "}");
  }
  if (Change->Sources->text(Whole.File)[First] == '#')
    insert(IsBraced ? Body.Begin + 1 : Header.End,
           breakBefore(Whole.Begin) + "  " + Text.str());
  else
    insert(First, Text.str() + Break);
}

void LoopText::stride(unsigned Counter, const std::string &Target,
                      const Expression &First, const Expression &End,
                      const StepSize &Step, unsigned D, bool IsInclusive) {
  const Expression Own = variableOf(Change->Edited, Counter);
  const Type Ty = Own.Text.Ty, Compared = commonType(Ty, End.Text.Ty);
  const Expression Start = startOfThread(First, Ty, Step, D),
                   Next = nextOfThread(Change->Edited, Counter, Step, D);
  Node &Source = tree();
  Source.Number = 0;
  Source.Kids[0] = Node::block({std::move(Source.Kids[0]),
                                Node::store(Node::local(Counter), Start.Tree)});
  const Node Tested = Node::convert(Own.Tree, Compared),
             Bound = Node::convert(End.Tree, Compared);
  Source.Kids[1] = IsInclusive
                       ? Node::make(Op::Not, Type::boolean(),
                                    {Node::binary(Op::Less, Bound, Tested)})
                       : Node::binary(Op::Less, Tested, Bound);
  Source.Kids[3] = Next.Tree;

  const bool IsBare =
      llvm::is_contained({"+", "-", "*", "/"}, End.Text.Operator);
  Change->Replacements.push_back(
      {Header, "for (" + Target + " = " + Start.Text.Text + "; " +
                   Own.Text.Text + (IsInclusive ? " <= " : " < ") +
                   (IsBare ? End.Text.Text : End.Text.operand()) + "; " +
                   Next.Text.Text + ")"});
  if (Tail)
    Change->Replacements.push_back({Tail, ""});
}

} // namespace launchfix
