#include "Builds/Slice.h"
#include "Builds/HiddenNames.h"
#include "Builds/SameInAllBuilds.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchfix {

Slice::Slice(const SourceMap &Map) : Map(Map) {
  // These can change the meaning of any name.
  for (const auto &[Path, File] : Map.Files) {
    for (const Directive &Line : File->Directives)
      if (Line.isComputedInclude() ||
          (Line.isDefine() && llvm::is_contained(Line.Operands, "namespace"))) {
        add(Line.Operand, Use::Value);
      } else if (Line.Name == "pragma" &&
                 llvm::is_contained(Line.Operands, "poison")) {
        addDirective(Line);
        want(Line);
      }
    for (const TopLevel &Each : File->Declarations)
      if (Each.End - Each.Begin > 2 && File->Tokens[Each.Begin] == "using" &&
          File->Tokens[Each.Begin + 1] == "namespace")
        addDeclaration(Each);
      else if (File->Tokens[Each.End - 1] == "{" && Each.hasWord({"namespace"}))
        addNamespaceHead(Each);
  }
  for (const TopLevel *Each : Map.HiddenOptions)
    addDeclaration(*Each);
}

/// A head that comes and goes with its whole namespace changes no other name.
void Slice::addNamespaceHead(const TopLevel &Head) {
  const FileMap &File = *Head.File;
  size_t Close = closingBracket(File.Tokens, Head.End - 1);
  for (size_t At = Head.Begin; At < Head.End; ++At) {
    const Token &T = File.Tokens[At];
    if (Close == File.Tokens.size() || !Map.macrosNamed(T.Text).empty() ||
        File.branchAt(T.Offset) != File.branchAt(File.Tokens[Close].Offset))
      return addDeclaration(Head);
  }
}

void Slice::addCode(const Span &Code) {
  const FileMap *File = Map.file(Code.File);
  if (!File)
    return;
  size_t Begin = File->tokenAt(Code.Begin);
  addTokens(*File, Begin, File->tokenAt(Code.End), /*WithBodies=*/true);
  if (const TopLevel *Around = File->declarationAt(Begin))
    addDeclaration(*Around);
}

void Slice::addUpTo(const Span &Code) {
  const FileMap *File = Map.file(Code.File);
  size_t Begin = File ? File->tokenAt(Code.Begin) : 0;
  if (!File || Begin == File->Tokens.size())
    return;
  while (Begin > 0 &&
         (File->IsInBody[Begin] || File->Tokens[Begin].InDirective))
    --Begin;
  addCode({Code.File, File->Tokens[Begin].Offset, Code.End});
}

void Slice::addFunctionAround(const Span &Code) {
  const FileMap *File = Map.file(Code.File);
  if (!File)
    return;
  Span Rest = Code;
  for (size_t At = File->tokenAt(Code.End);
       At < File->Tokens.size() &&
       (File->IsInBody[At] || File->Tokens[At].InDirective);
       ++At)
    if (File->IsInBody[At])
      Rest.End = File->Tokens[At].end();
  addUpTo(Rest);
}

void Slice::addLocalsBefore(const Span &Place) {
  const FileMap *File = Map.file(Place.File);
  size_t End = File ? File->tokenAt(Place.Begin) : 0;
  const TopLevel *Around = File ? File->declarationAt(End) : nullptr;
  if (!Around)
    return;
  for (size_t &At = LocalsEnd.try_emplace(Around, Around->Begin).first->second;
       At < End; ++At) {
    const Token &T = File->Tokens[At];
    if (!File->IsInBody[At])
      continue;
    const Span Word{File->Path, T.Offset, T.end()};
    if (auto Names = localsWrittenAt(File->Tokens, At, Map))
      for (llvm::StringRef Name : *Names)
        Locals[Name].push_back(Word);
    else
      addStatementAt(Word);
    llvm::ArrayRef<Token> Statement = localDeclarationAt(File->Tokens, At);
    if (Statement.empty())
      continue;
    Span Where{File->Path, Statement.front().Offset, Statement.back().end()};
    if (llvm::is_contained(Statement, "namespace"))
      addCode(Where);
    else
      Locals[T.Text].push_back(Where);
  }
  // A file that is included here may declare anything.
  for (auto [Line, Target] : Map.Included)
    if (Line->File == File && Line->Where.End <= Place.Begin &&
        File->Tokens[Around->Begin].Offset < Line->Where.Begin)
      addTokens(*Target, 0, Target->Tokens.size(), /*WithBodies=*/true);
}

void Slice::addStatementAt(const Span &Place) {
  const FileMap *File = Map.file(Place.File);
  if (!File)
    return;
  llvm::ArrayRef<Token> Tokens = File->Tokens;
  auto Parts = [&](size_t At) {
    return llvm::is_contained({";", "{", "}"}, Tokens[At].Text) &&
           !Tokens[At].InDirective;
  };
  size_t Begin = File->tokenAt(Place.Begin), End = Begin;
  const bool IsInHead = Begin < Tokens.size() && !File->IsInBody[Begin];
  while (Begin > 0 && !Parts(Begin - 1))
    --Begin;
  // The files that are included above a function are no part of a parameter.
  while (IsInHead && Begin < End && Tokens[Begin].InDirective)
    ++Begin;
  for (; End < Tokens.size() && !Parts(End); ++End)
    if (Tokens[End] == "(" && !Tokens[End].InDirective)
      End = std::min(closingBracket(Tokens, End), Tokens.size() - 1);
  addTokens(*File, Begin, End, /*WithBodies=*/true);
}

void Slice::addTokens(const FileMap &File, size_t Begin, size_t End,
                      bool WithBodies) {
  std::vector<bool> &IsMarked = marksOf(File);
  for (size_t At = Begin; At < End; ++At) {
    const Token &T = File.Tokens[At];
    if (T.InDirective || (File.IsInBody[At] && !WithBodies))
      continue;
    IsMarked[At] = true;
    add(T, Use::Value);
    const Directive *Branch = File.branchAt(T.Offset);
    if (!Text.insert(Branch ? static_cast<const void *>(Branch) : &File).second)
      continue;
    if (Branch)
      want(*Branch);
    want(File);
  }
  if (Begin >= End || (!WithBodies && File.IsInBody[End - 1]))
    return;
  // A file that is included in the middle of the text is a part of it.
  Span Whole{File.Path, File.Tokens[Begin].Offset, File.Tokens[End - 1].end()};
  for (auto [Line, Target] : Map.Included)
    if (Whole.contains(Line->Where) && Inlined.insert({Line, Target}).second) {
      Text.insert(Line);
      addTokens(*Target, 0, Target->Tokens.size(), /*WithBodies=*/true);
    }
}

void Slice::addDeclaration(const TopLevel &Declaration) {
  // Other bodies matter only if they run, which the lowered code shows.
  if (Declarations.insert(&Declaration).second)
    addTokens(*Declaration.File, Declaration.Begin, Declaration.End,
              Declaration.needsBodies());
}

std::vector<bool> &Slice::marksOf(const FileMap &File) {
  return Marked.try_emplace(&File, File.Tokens.size()).first->second;
}

void Slice::addDirective(const Directive &Line) {
  Text.insert(&Line);
  std::vector<bool> &IsMarked = marksOf(*Line.File);
  for (const Token &T : Line.Operands)
    IsMarked[&T - Line.File->Tokens.data()] = true;
}

void Slice::add(const Token &T, Use How) {
  if (T.Is == Token::Word || T.Is == Token::Number)
    add(T.Text, How);
}

void Slice::add(llvm::StringRef Word, Use How) {
  if (Words[int(How)].insert(Word).second)
    Pending.emplace_back(Word, How);
}

/// Whether a function is named as a library names its macros, or is declared in
/// a way that such a macro would leave intact.
static bool mayYieldToMacro(const TopLevel &Declaration, llvm::StringRef Name) {
  const FileMap &File = *Declaration.File;
  for (size_t At = Declaration.Begin; At + 2 < Declaration.End; ++At)
    if (File.Tokens[At] == Name && !File.IsInBody[At] &&
        (File.Tokens[At + 1] == ")"
             ? File.Tokens[At + 2] == "("
             : File.Tokens[At + 1] == "(" && Name.size() > 1 &&
                   Name == Name.upper()))
      return true;
  return false;
}

/// A library's header may define a macro that takes the place of a function.
void Slice::addOptionalLibraries() {
  for (const Directive *Line : Map.OptionalLibraries) {
    Text.insert(Line);
    want(*Line);
  }
}

void Slice::follow(llvm::StringRef Word, Use How) {
  if (How != Use::Tested) {
    for (const TopLevel *Declaration : Map.declarationsOf(Word)) {
      addDeclaration(*Declaration);
      if (mayYieldToMacro(*Declaration, Word))
        addOptionalLibraries();
    }
    for (const Span &Statement : Locals.lookup(Word)) {
      addCode(Statement);
      addStatementAt(Statement);
    }
    if (llvm::is_contained({"struct", "class", "union"}, Word))
      addPacking();
    if (Word == "assert")
      add("NDEBUG", Use::Value);
    noteRivals(Word);
  }
  if (Map.macrosNamed(Word).empty() ||
      (How == Use::Value && !isFixed(Word) &&
       (isMereValue(Word, Map) || isPortableName(Word, Map))))
    return;
  for (const Directive *Line : Map.macrosNamed(Word)) {
    want(*Line);
    MacroText Macro = Line->macro();
    for (const Token &T : Macro.Body) {
      Pastes |= T == "##";
      if (!llvm::is_contained(Macro.Parameters, T.Text))
        add(T, How);
    }
    if (How == Use::Value)
      addDirective(*Line);
  }
}

/// Where several files give Word a meaning, code gets those that come before
/// it: the last macro, or the best overload.
void Slice::noteRivals(llvm::StringRef Word) {
  llvm::SmallPtrSet<const FileMap *, 4> Files;
  for (const Directive *Line : Map.macrosNamed(Word))
    Files.insert(Line->File);
  for (const TopLevel *Each : Map.declarationsOf(Word))
    if (Each->File->IsInBody[Each->End - 1])
      Files.insert(Each->File);
  if (Files.size() > 1)
    Ordered.insert_range(Files);
}

/// Adds each `pack` pragma, since it changes the layout of the types after it.
void Slice::addPacking() {
  for (const auto &[Path, File] : Map.Files)
    for (const Directive &Line : File->Directives)
      if (Line.Name == "pragma" && Line.Operand == "pack") {
        addDirective(Line);
        want(Line);
        for (const Token &T : Line.Operands)
          add(T, Use::Value);
      }
  for (const PragmaWord &Each : Map.PragmaWords) {
    if (Each.Name != "pack")
      continue;
    const FileMap &File = *Map.file(Each.Where.File);
    if (const Directive *Line = File.directiveAt(Each.Where.Begin))
      addUsesOf(Line->Operand);
    else
      addStatementAt(Each.Where);
  }
}

/// Follows the definitions of each macro whose value the text has built in.
void Slice::addFixedSettings() {
  for (const Unit *Each : Map.Units)
    for (const FixedSetting &Setting : Each->Preprocessed.Fixed)
      if (!isFixed(Setting.Macro) && overlaps(Setting.Where)) {
        Fixed.insert(Setting.Macro);
        Pending.emplace_back(Setting.Macro, Use::Value);
      }
}

/// Adds each name that can be pasted together from the words of the text.
void Slice::addPastedNames() {
  for (llvm::StringRef Name :
       llvm::concat<llvm::StringRef>(llvm::to_vector(Map.Macros.keys()),
                                     llvm::to_vector(Map.Declared.keys()))) {
    std::vector<bool> IsSpelled(Name.size() + 1);
    IsSpelled[0] = true;
    for (size_t Begin = 0; Begin < Name.size(); ++Begin)
      for (size_t End = Begin + 1; IsSpelled[Begin] && End <= Name.size();
           ++End)
        if (mentions(Name.slice(Begin, End)))
          IsSpelled[End] = true;
    if (IsSpelled.back())
      add(Name, Use::Value);
  }
}

void Slice::close() {
  while (!Pending.empty()) {
    auto [Word, How] = Pending.back();
    Pending.pop_back();
    follow(Word, How);
    if (Pending.empty() && Pastes)
      addPastedNames();
    if (Pending.empty())
      addFixedSettings();
  }
}

void Slice::want(const Directive &Line) {
  if (!Wanted.insert(&Line))
    return;
  // A branch is wanted with all of its conditional.
  for (const Directive *Other = Line.First; Other; Other = Other->Next)
    want(*Other);
  if (Line.First)
    for (const Token &T : Line.Operands)
      if (T.Is == Token::Word)
        add(T.Text, Use::Tested);
  if (Line.Around)
    want(*Line.Around);
  want(*Line.File);
}

void Slice::want(const FileMap &File) {
  if (WantedFiles.insert(&File).second)
    for (auto [Line, Target] : Map.Included)
      if (Target == &File)
        want(*Line);
}

std::vector<llvm::StringRef> Slice::words() const {
  const llvm::StringSet<> &Mentioned = Words[int(Use::Value)];
  std::vector<llvm::StringRef> All(Mentioned.keys().begin(),
                                   Mentioned.keys().end());
  llvm::sort(All);
  return All;
}

bool Slice::overlaps(const Span &Place) const {
  const FileMap *File = Map.file(Place.File);
  auto It = Marked.find(File);
  return It != Marked.end() &&
         std::any_of(It->second.begin() + File->tokenAt(Place.Begin),
                     It->second.begin() + File->tokenAt(Place.End),
                     [](bool IsMarked) { return IsMarked; });
}

} // namespace launchfix
