#include "Builds/SourceMap.h"
#include "llvm/Support/Path.h"

namespace launchfix {

/// The file of that name which shares the most of its path with the includer.
static std::string searchFor(const Directive &Include, Repository &Project) {
  llvm::StringRef From = Include.File->Path;
  std::string Nearest;
  size_t Best = 0;
  for (const std::string &File : Project.includedBy(From)) {
    size_t Common =
        std::mismatch(From.begin(), From.end(), File.begin(), File.end())
            .first -
        From.begin();
    bool Matches =
        llvm::StringRef(File).ends_with(("/" + Include.Operand).str());
    size_t Score = 2 * From.take_front(Common).count('/') + Matches;
    if (llvm::sys::path::filename(File) ==
            llvm::sys::path::filename(Include.Operand) &&
        (Matches || Include.Operand.starts_with(".")) && Score > Best)
      std::tie(Nearest, Best) = std::pair(File, Score);
  }
  return Nearest;
}

SourceMap::SourceMap(llvm::ArrayRef<const Unit *> Units, FileMaps &Known,
                     Repository &Project, SourceFiles &Sources)
    : Units(Units) {
  auto Add = [&](llvm::StringRef Path) -> const FileMap * {
    if (Path.empty() || Path.ends_with("/launchfix.cuh"))
      return nullptr;
    const FileMap &File =
        Known.try_emplace(Path, Path, Sources.text(Path)).first->second;
    return Files[File.Path] = &File;
  };
  std::map<Span, llvm::StringRef> Parsed;
  for (const Unit *Each : Units) {
    for (const SourceDigest &File : Each->Files)
      Add(File.Path);
    for (const Inclusion &Line : Each->Preprocessed.Inclusions)
      Parsed.try_emplace(Line.Where.atBegin(), Line.Path);
  }

  for (size_t Next = 0; Next < Files.size(); ++Next)
    for (const Directive &Line : Files.begin()[Next].second->Directives) {
      if (Line.isDefine() || Line.Name == "undef")
        Macros[Line.Operand].push_back(&Line);
      if (!Line.stackedMacro().empty())
        Macros[Line.stackedMacro()].push_back(&Line);
      if (!Line.isInclude())
        continue;
      auto It = Parsed.find(Line.Where.atBegin());
      if (const FileMap *Target = It != Parsed.end()
                                      ? Add(It->second)
                                      : Add(searchFor(Line, Project)))
        Included[&Line] = Target;
    }
  for (const auto &[Path, File] : Files) {
    sortWords(File->Tokens);
    for (const TopLevel &Declaration : File->Declarations)
      addNames(Declaration);
  }
}

void SourceMap::sortWords(llvm::ArrayRef<Token> Tokens) {
  bool InHead = false;
  int Angles = 0;
  for (size_t At = 0; At + 1 < Tokens.size(); ++At) {
    const Token &T = Tokens[At];
    if (InHead)
      Angles += (T == "<") - (T == ">") - 2 * (T == ">>");
    if (T == "template")
      std::tie(InHead, Angles) = std::pair(true, 0);
    else if (T == ";" || T == "{" ||
             (Angles <= 0 && T == "(" && InHead &&
              !Tokens[At - 1].Text.starts_with("__")))
      InHead = false;
    if (T.Is != Token::Word)
      continue;
    if (InHead && Angles <= 0)
      Templates.insert(T.Text);
    else if (llvm::is_contained({"=", ",", ";", ")", "]", "+", "*"},
                                Tokens[At + 1].Text))
      Values.insert(T.Text);
  }
}

void SourceMap::addNames(const TopLevel &Declaration) {
  auto Add = [&](llvm::StringRef Name) {
    std::vector<const TopLevel *> &Known = Declared[Name];
    if (Known.empty() || Known.back() != &Declaration)
      Known.push_back(&Declaration);
  };
  llvm::for_each(Declaration.Names, Add);

  // A macro that writes declarations may declare its arguments, or its words.
  llvm::ArrayRef<Token> Tokens = Declaration.File->Tokens;
  for (size_t At = Declaration.Begin; At < Declaration.End;) {
    llvm::ArrayRef<const Directive *> Definitions =
        Tokens[At].InDirective ? llvm::ArrayRef<const Directive *>()
                               : macrosNamed(Tokens[At].Text);
    if (!Tokens[At++].InDirective && Definitions.empty())
      break;
    for (const Directive *Definition : Definitions) {
      std::vector<Token> Body = Definition->macro().Body;
      for (auto [T, Next] :
           llvm::zip(Body, llvm::ArrayRef(Body).drop_front(!Body.empty())))
        if (T.Is == Token::Word && !T.Text.starts_with("__") &&
            llvm::is_contained({"(", "=", ";", "{"}, Next.Text))
          Add(T.Text);
      if (!Body.empty() && Body.front() == "typedef")
        Add(Body.back().Text);
    }
    if (!Definitions.empty() && At < Declaration.End && Tokens[At] == "(")
      for (size_t End = closingBracket(Tokens, At);
           At <= End && At < Declaration.End; ++At)
        if (Tokens[At].Is == Token::Word)
          Add(Tokens[At].Text);
  }
}

llvm::ArrayRef<const Directive *>
SourceMap::macrosNamed(llvm::StringRef Name) const {
  if (auto It = Macros.find(Name); It != Macros.end())
    return It->second;
  return {};
}

llvm::ArrayRef<const TopLevel *>
SourceMap::declarationsOf(llvm::StringRef Name) const {
  if (auto It = Declared.find(Name); It != Declared.end())
    return It->second;
  return {};
}

} // namespace launchfix
