#include "Builds/FileMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

const Directive *Directive::last() const {
  const Directive *Line = this;
  while (Line && Line->Name != "endif")
    Line = Line->Next;
  return Line;
}

bool Directive::isGuard() const {
  if (!Default)
    return false;
  // A valueless name such as GRID_HPP_V2 is a guard wherever it stands.
  for (llvm::StringRef Part : llvm::split(Default->Operand, '_'))
    if (Default->Operands.size() == 1 &&
        llvm::is_contained({"H", "HPP", "CUH", "INCLUDED"}, Part))
      return true;
  auto IsCode = [](const Token &T) { return !T.InDirective; };
  llvm::ArrayRef<Token> All = File->Tokens;
  llvm::ArrayRef<Token> Before = All.take_front(File->tokenAt(Where.Begin)),
                        After = All.drop_front(File->tokenAt(Next->End));
  return Default->Operands.size() == 1
             ? llvm::none_of(Before, IsCode) && llvm::none_of(After, IsCode)
             : Before.empty() && After.empty();
}

llvm::StringRef Directive::stackedMacro() const {
  bool Stacks = Name == "pragma" && Operands.size() > 2 &&
                (Operands[0] == "push_macro" || Operands[0] == "pop_macro");
  return Stacks ? Operands[2].Text.trim('"') : "";
}

bool TopLevel::hasWord(std::initializer_list<llvm::StringRef> Words) const {
  for (size_t At = Begin; At < End; ++At)
    if (!File->IsInBody[At] && llvm::is_contained(Words, File->Tokens[At].Text))
      return true;
  return false;
}

int nesting(const Token &T) {
  return llvm::is_contained({"(", "[", "{"}, T.Text) -
         llvm::is_contained({")", "]", "}"}, T.Text);
}

size_t endOfTemplateHead(llvm::ArrayRef<Token> Tokens, size_t At) {
  int Angles = 0;
  for (size_t End = At + 1; End < Tokens.size() && Tokens[End] != ";"; ++End) {
    const Token &T = Tokens[End];
    if (T.InDirective)
      continue;
    if ((!Angles && T != "<") || (T == "{" && Tokens[End - 1] == ")"))
      break;
    Angles += T == "<";
    if (T == ">" || T == ">>" || T == ">>>")
      Angles -= T.Text.size();
    if (Angles <= 0)
      return End;
    if (nesting(T) > 0)
      End = closingBracket(Tokens, End);
  }
  return At;
}

/// The X of `#ifndef X` or `#if !defined(X)`; else empty.
static llvm::StringRef missingMacro(const Directive &Test) {
  llvm::ArrayRef<Token> Words = Test.Operands;
  if (Test.Name == "ifndef")
    return Test.Operand;
  if (Test.Name != "if" || (Words.size() != 3 && Words.size() != 5) ||
      Words[0] != "!" || Words[1] != "defined")
    return "";
  return Words[Words.size() == 3 ? 2 : 3].Text;
}

FileMap::FileMap(llvm::StringRef Path, llvm::StringRef Text)
    : Path(intern(Path)), Tokens(tokenize(Text)) {
  Outline Lines = outline(Text);
  Directives.reserve(Lines.Directives.size());
  std::vector<Directive *> Open;
  for (const DirectiveLine &Line : Lines.Directives) {
    if (Line.Name.empty())
      continue;
    Directive &Added = Directives.emplace_back(Directive{Line, this});
    size_t Name = tokenAt(Line.Name.data() - Text.data());
    Added.Operands = llvm::ArrayRef(Tokens).slice(0, tokenAt(Line.End));
    Added.Operands = Added.Operands.drop_front(Name + 1);
    Added.Where = {this->Path, Tokens[Name - 1].Offset,
                   Tokens[Name + Added.Operands.size()].end()};
    if (Line.opensGroup()) {
      Added.First = &Added;
    } else if ((Line.isElse() || Line.Name == "endif") && !Open.empty()) {
      Open.back()->Next = &Added;
      Added.First = Open.back()->First;
      if (Line.isElse())
        Open.back()->Default = nullptr;
      Open.pop_back();
    }
    Added.Around = Open.empty() ? nullptr : Open.back();
    if (Line.Name == "define" && !Open.empty() &&
        missingMacro(*Open.back()) == Line.Operand)
      Open.back()->Default = &Added;
    if (Added.First && Line.Name != "endif")
      Open.push_back(&Added);
  }
  for (Directive *Unclosed : Open)
    Unclosed->Default = nullptr;
  splitDeclarations(*this);
  indexWords();
  // Before C++17 this is a backslash, and joins the next line to a comment.
  if (size_t At = std::min(Text.find("?\?/\n"), Text.find("?\?/\r"));
      At != Text.npos)
    OddSpelling = {this->Path, unsigned(At), unsigned(At + 3)};
}

static bool isDigraph(const Token &First, const Token &Second) {
  return First.end() == Second.Offset &&
         (Second == ":" ? First == "<" || (First == "%" && First.StartsLine)
                        : Second == "%" && First == "<");
}

void FileMap::indexWords() {
  for (auto [At, T] : llvm::enumerate(Tokens)) {
    if (T.Is == Token::Word)
      Places[T.Text].push_back(At);
    if (!OddSpelling &&
        (T.Is == Token::Word ? T.Text.contains('\n')
                             : At > 0 && isDigraph(Tokens[At - 1], T)))
      OddSpelling = {Path, T.Offset, T.end()};
  }
}

llvm::ArrayRef<size_t> FileMap::placesOf(llvm::StringRef Word) const {
  if (auto It = Places.find(Word); It != Places.end())
    return It->second;
  return {};
}

const Directive *FileMap::directiveAt(unsigned Offset) const {
  auto It = llvm::partition_point(
      Directives, [&](const Directive &Line) { return Line.End <= Offset; });
  return It != Directives.end() && It->Where.Begin <= Offset ? &*It : nullptr;
}

size_t FileMap::tokenAt(unsigned Offset) const {
  return llvm::partition_point(
             Tokens, [&](const Token &T) { return T.Offset < Offset; }) -
         Tokens.begin();
}

const Directive *FileMap::branchAt(unsigned Offset) const {
  auto After = llvm::partition_point(
      Directives, [&](const Directive &Line) { return Line.End <= Offset; });
  if (After == Directives.begin())
    return nullptr;
  const Directive &Last = After[-1];
  return Last.First && Last.Name != "endif" ? &Last : Last.Around;
}

const TopLevel *FileMap::declarationAt(size_t Token) const {
  auto It = llvm::partition_point(
      Declarations, [&](const TopLevel &D) { return D.End <= Token; });
  return It != Declarations.end() && It->Begin <= Token ? &*It : nullptr;
}

} // namespace launchfix
