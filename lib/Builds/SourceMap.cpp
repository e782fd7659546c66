#include "Builds/SourceMap.h"
#include "Builds/DeviceNames.h"
#include "Builds/HiddenNames.h"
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
  std::map<Span, std::vector<llvm::StringRef>> Parsed;
  for (const Unit *Each : Units) {
    for (const SourceDigest &File : Each->Files)
      Add(File.Path);
    for (const Inclusion &Line : Each->Preprocessed.Inclusions)
      Parsed[Line.Where.atBegin()].push_back(Line.Path);
  }

  std::vector<const Directive *> Libraries;
  for (size_t Next = 0; Next < Files.size(); ++Next)
    for (const Directive &Line : Files.begin()[Next].second->Directives) {
      if (Line.isDefine() || Line.Name == "undef")
        Macros[Line.Operand].push_back(&Line);
      if (!Line.stackedMacro().empty())
        Macros[Line.stackedMacro()].push_back(&Line);
      if (!Line.isInclude())
        continue;
      std::vector<llvm::StringRef> &Paths = Parsed[Line.Where.atBegin()];
      if (Paths.empty())
        Paths.push_back(intern(searchFor(Line, Project)));
      for (llvm::StringRef Path : Paths)
        if (const FileMap *Target = Add(Path))
          Included.insert({&Line, Target});
        else if (Path.empty())
          Libraries.push_back(&Line);
    }
  for (const auto &[Path, File] : Files) {
    for (const TopLevel &Declaration : File->Declarations) {
      addNames(Declaration);
      if (isHiddenOption(Declaration, *this))
        HiddenOptions.push_back(&Declaration);
    }
  }
  DeviceNames = findDeviceNames(*this);
  findPragmaWords();
  llvm::copy_if(
      Libraries, std::back_inserter(OptionalLibraries),
      [&](const Directive *Line) { return isOptional(*Line, *this); });
}

void SourceMap::findPragmaWords() {
  if (llvm::all_of(llvm::make_second_range(Files), [](const FileMap *File) {
        return File->placesOf("_Pragma").empty() &&
               File->placesOf("__pragma").empty();
      }))
    return;
  // A macro may be handed the pragma as a string, or make a string of it.
  for (const auto &[Path, File] : Files)
    for (auto [At, T] : llvm::enumerate(File->Tokens)) {
      llvm::StringRef Text = T.Text.ltrim("\" ");
      llvm::StringRef Name = Text.split('(').first.rtrim();
      if (!llvm::is_contained({"pack", "push_macro", "pop_macro"}, Name) ||
          At == 0 || At + 2 >= File->Tokens.size() ||
          File->Tokens[At - 1] == "pragma")
        continue;
      if (T.Is == Token::Word && File->Tokens[At + 1] == "(")
        Text = File->Tokens[At + 2].Text;
      else if (T.Is == Token::Word)
        continue;
      PragmaWords.push_back(
          {Name,
           Text.drop_until([](char C) { return C == '"'; }).trim("\"\\) "),
           {Path, T.Offset, T.end()}});
    }
}

void SourceMap::addNames(const TopLevel &Declaration) {
  auto Add = [&](llvm::StringRef Name) {
    // These may stand where a name does, as in `typedef int (*F)()`.
    if (llvm::is_contained({"bool", "char", "short", "int", "long", "unsigned",
                            "float", "double", "void", "const"},
                           Name))
      return;
    std::vector<const TopLevel *> &Known = Declared[Name];
    if (Known.empty() || Known.back() != &Declaration)
      Known.push_back(&Declaration);
  };
  llvm::for_each(Declaration.Names, Add);

  // A macro may stand for a name, or follow one as an attribute.
  llvm::ArrayRef<Token> Tokens = Declaration.File->Tokens;
  for (size_t At = Declaration.Begin; At + 1 < Declaration.End; ++At) {
    if (Tokens[At].InDirective)
      continue;
    if (nesting(Tokens[At]) > 0)
      At = closingBracket(Tokens, At);
    else if (Tokens[At].Is == Token::Word && At > Declaration.Begin &&
             !Tokens[At].Text.starts_with("__") &&
             llvm::is_contained(Declaration.Names, Tokens[At + 1].Text) &&
             Macros.contains(Tokens[At + 1].Text))
      Add(Tokens[At].Text);
  }
  llvm::SetVector<llvm::StringRef> Aliases(llvm::from_range, Declaration.Names);
  for (size_t Next = 0; Next < Aliases.size(); ++Next)
    for (const Directive *Line : macrosNamed(Aliases[Next]))
      if (const Token *Last =
              Line->Operands.empty() ? nullptr : &Line->Operands.back();
          Last && Last->Is == Token::Word && Aliases.insert(Last->Text))
        Add(Last->Text);

  // A macro that writes declarations may declare its arguments, or its words.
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
