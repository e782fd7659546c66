#include "Source/Tokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace launchfix {

static Token::Kind kindOf(const clang::Token &Raw) {
  if (Raw.is(clang::tok::raw_identifier))
    return Token::Word;
  if (Raw.is(clang::tok::numeric_constant))
    return Token::Number;
  if (Raw.is(clang::tok::comment))
    return Token::Comment;
  return Raw.isLiteral() ? Token::String : Token::Punctuation;
}

void forEachToken(llvm::StringRef Text, Comments Mode,
                  llvm::function_ref<bool(const Token &)> See) {
  static const clang::LangOptions Language = [] {
    clang::LangOptions Options;
    Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
    Options.CUDA = Options.LineComment = Options.RawStringLiterals = true;
    return Options;
  }();
  std::string Terminated = Text.str();
  const char *Begin = Terminated.c_str();
  clang::Lexer Lexer({}, Language, Begin, Begin, Begin + Text.size());
  Lexer.SetCommentRetentionState(Mode == Comments::Keep);

  bool InDirective = false;
  clang::Token Raw;
  for (Lexer.LexFromRawLexer(Raw); Raw.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Raw)) {
    unsigned Offset = Lexer.getBufferLocation() - Begin - Raw.getLength();
    if (Raw.isAtStartOfLine()) {
      InDirective = Raw.is(clang::tok::hash);
      Lexer.setParsingPreprocessorDirective(InDirective);
    }
    // Clang counts the `\` before a word at the margin as a part of the word.
    llvm::StringRef Spelling = Text.substr(Offset, Raw.getLength());
    if (Raw.is(clang::tok::raw_identifier) && Raw.needsCleaning())
      Spelling = Spelling.ltrim("\\ \t\r\n");
    if (!See({kindOf(Raw), Spelling, unsigned(Spelling.data() - Text.data()),
              Raw.isAtStartOfLine(), InDirective, Raw.getKind()}))
      return;
  }
}

std::vector<Token> tokenize(llvm::StringRef Text, unsigned Base,
                            Comments Mode) {
  std::vector<Token> Tokens;
  forEachToken(Text, Mode, [&](Token Next) {
    Next.Offset += Base;
    if (Next.ClangKind != clang::tok::eod)
      Tokens.push_back(Next);
    return true;
  });
  return Tokens;
}

bool mentions(llvm::StringRef Text, llvm::StringRef Word) {
  return Text.contains(Word) && llvm::is_contained(tokenize(Text), Word);
}

size_t closingBracket(llvm::ArrayRef<Token> Tokens, size_t Open) {
  int Depth = 0;
  for (size_t At = Open; At < Tokens.size(); ++At) {
    const Token &T = Tokens[At];
    Depth += T == "(" || T == "[" || T == "{";
    Depth -= T == ")" || T == "]" || T == "}";
    if (Depth == 0)
      return At;
  }
  return Tokens.size();
}

bool isDefinition(llvm::ArrayRef<Token> Tokens, size_t Name) {
  if (Name + 1 >= Tokens.size() || Tokens[Name + 1] != "(")
    return false;
  size_t After = closingBracket(Tokens, Name + 1) + 1;
  while (After < Tokens.size() &&
         (Tokens[After] == "const" || Tokens[After] == "noexcept"))
    ++After;
  return After < Tokens.size() && Tokens[After] == "{";
}

std::vector<size_t> findChevrons(llvm::ArrayRef<Token> Tokens) {
  std::vector<size_t> Found;
  for (size_t At = 1; At + 1 < Tokens.size(); ++At)
    if ((Tokens[At] == "<<<" ||
         (Tokens[At] == "<<" && Tokens[At + 1] == "<")) &&
        Tokens[At - 1] != "operator")
      Found.push_back(At);
  return Found;
}

MacroText readMacro(llvm::ArrayRef<Token> Definition) {
  MacroText Macro;
  size_t BodyBegin = 1;
  Macro.IsFunctionLike = Definition.size() > 1 && Definition[1] == "(" &&
                         Definition[1].Offset == Definition[0].end();
  if (Macro.IsFunctionLike)
    for (; BodyBegin < Definition.size() && Definition[BodyBegin - 1] != ")";
         ++BodyBegin)
      if (Definition[BodyBegin].Is == Token::Word)
        Macro.Parameters.push_back(Definition[BodyBegin].Text);
  Macro.Body = Definition.drop_front(std::min(BodyBegin, Definition.size()));
  return Macro;
}

} // namespace launchfix
