#include "Builds/Slice.h"
#include "Builds/ConstantUses.h"
#include "Builds/HiddenNames.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

Slice::Slice(const SourceMap &Map) : Map(Map) {
  // These can change the meaning of any name.
  for (const auto &[Path, File] : Map.Files) {
    for (const Directive &Line : File->Directives)
      if (Line.isComputedInclude() ||
          (Line.isDefine() && llvm::is_contained(Line.Operands, "namespace")))
        add(Line.Operand, Use::Value);
    for (const TopLevel &Each : File->Declarations)
      if (Each.End - Each.Begin > 2 && File->Tokens[Each.Begin] == "using" &&
          File->Tokens[Each.Begin + 1] == "namespace" &&
          File->Tokens[Each.Begin + 2] != "std")
        addDeclaration(Each, Use::Value);
      else if (File->Tokens[Each.End - 1] == "{" && Each.hasWord({"namespace"}))
        addNamespaceHead(Each);
  }
  for (const TopLevel *Each : Map.HiddenOptions)
    addDeclaration(*Each, Use::Value);
}

/// A head that comes and goes with its whole namespace changes no other name.
void Slice::addNamespaceHead(const TopLevel &Head) {
  const FileMap &File = *Head.File;
  size_t Close = closingBracket(File.Tokens, Head.End - 1);
  for (size_t At = Head.Begin; At < Head.End; ++At) {
    const Token &T = File.Tokens[At];
    if (Close == File.Tokens.size() || !Map.macrosNamed(T.Text).empty() ||
        File.branchAt(T.Offset) != File.branchAt(File.Tokens[Close].Offset))
      return addDeclaration(Head, Use::Value);
  }
}

void Slice::addCode(const Span &Code) {
  const FileMap *File = Map.file(Code.File);
  if (!File)
    return;
  size_t Begin = File->tokenAt(Code.Begin);
  addTokens(*File, Begin, File->tokenAt(Code.End), true, Use::Value);
  if (const TopLevel *Around = File->declarationAt(Begin))
    addDeclaration(*Around, Use::Value);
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

void Slice::addLocalsBefore(const Span &Place) {
  const FileMap *File = Map.file(Place.File);
  size_t End = File ? File->tokenAt(Place.Begin) : 0;
  const TopLevel *Around = File ? File->declarationAt(End) : nullptr;
  if (!Around)
    return;
  for (size_t At = Around->Begin; At < End; ++At) {
    if (!File->IsInBody[At])
      continue;
    llvm::ArrayRef<Token> Statement = localDeclarationAt(File->Tokens, At);
    if (Statement.empty())
      continue;
    Span Where{File->Path, Statement.front().Offset, Statement.back().end()};
    if (llvm::is_contained(Statement, "namespace"))
      addCode(Where);
    else
      Locals[File->Tokens[At].Text].push_back(Where);
  }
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
  while (Begin > 0 && !Parts(Begin - 1))
    --Begin;
  while (End < Tokens.size() && !Parts(End))
    ++End;
  addTokens(*File, Begin, End, true, Use::Value);
}

void Slice::addUsesOf(llvm::StringRef Name) {
  if (Name.empty() || !Sought.insert(Name).second)
    return;
  for (const auto &[Path, File] : Map.Files) {
    for (const Directive &Line : File->Directives)
      if (Line.isDefine() && llvm::is_contained(Line.Operands, Name))
        addUsesOf(Line.Operand);
    for (auto [At, T] : llvm::enumerate(File->Tokens)) {
      if (T != Name || T.InDirective)
        continue;
      addStatementAt({Path, T.Offset, T.end()});
      addInstancesAt({Path, T.Offset, T.end()});
    }
  }
}

/// Whether the token at Place is in a lambda that is a template.
static bool isInGenericLambda(const TopLevel &Around, size_t Place) {
  llvm::ArrayRef<Token> Tokens = Around.File->Tokens;
  for (size_t At = Around.Begin; At < Place; ++At) {
    if (Tokens[At] != "]" || (Tokens[At + 1] != "(" && Tokens[At + 1] != "<"))
      continue;
    llvm::ArrayRef<Token> Head =
        Tokens.slice(At, Place - At).take_until([](const Token &T) {
          return T == "{" || T == ";";
        });
    size_t Open = At + Head.size();
    if (Tokens[Open] == "{" && closingBracket(Tokens, Open) > Place &&
        (Tokens[At + 1] == "<" || llvm::is_contained(Head, "auto")))
      return true;
  }
  return false;
}

/// Adds all of a declaration, and of each template that it may hand a value to.
void Slice::addWithTemplates(const TopLevel &Declaration) {
  if (!Instantiating.insert(&Declaration).second)
    return;
  const FileMap &File = *Declaration.File;
  addTokens(File, Declaration.Begin, Declaration.End, true, Use::Value);
  for (size_t At = Declaration.Begin; At < Declaration.End; ++At)
    for (const TopLevel *Named : Map.declarationsOf(File.Tokens[At].Text))
      if (Named->hasWord({"template", "auto"}))
        addWithTemplates(*Named);
}

void Slice::addInstancesAt(const Span &Place) {
  const FileMap *File = Map.file(Place.File);
  size_t At = File ? File->tokenAt(Place.Begin) : 0;
  const TopLevel *Around = File ? File->declarationAt(At) : nullptr;
  if (!Around)
    return;
  bool IsInTemplate = File->IsInBody[At] && Around->hasWord({"template"});
  bool IsInLambda = isInGenericLambda(*Around, At);
  if (IsInTemplate)
    for (llvm::StringRef Name : Around->Names)
      addUsesOf(Name);

  // A function object is called by any name, wherever it gets to.
  if (IsInLambda)
    addWithTemplates(*Around);
  if (!(IsInLambda && Around->hasWord({"auto"})) &&
      !(IsInTemplate && Around->hasWord({"operator"})))
    return;
  for (const auto &[Path, Other] : Map.Files)
    for (auto [Index, T] : llvm::enumerate(Other->Tokens))
      if (llvm::is_contained(Around->Names, T.Text))
        if (const TopLevel *User = Other->declarationAt(Index))
          addWithTemplates(*User);
}

void Slice::addConstants(llvm::ArrayRef<Token> Tokens) {
  for (const Token &T : Tokens)
    if (T.Is == Token::Word)
      add(T.Text, Use::Constant);
}

void Slice::addWords(llvm::ArrayRef<Token> Tokens, size_t At, Use How) {
  if (Tokens[At].Is == Token::Word || Tokens[At].Is == Token::Number)
    add(Tokens[At].Text, How);
  if (How != Use::Value)
    return;
  addConstants(constantsAfter(Tokens, At, Map));
  llvm::ArrayRef<Token> Definition = definitionAt(Tokens, At);
  if (isConstant(Tokens[At].Text))
    addConstants(Definition);
  else if (!Definition.empty())
    Inner[Tokens[At].Text].push_back(Definition);
}

void Slice::addTokens(const FileMap &File, size_t Begin, size_t End,
                      bool WithBodies, Use How) {
  Marked[&File].resize(File.Tokens.size());
  for (size_t At = Begin; At < End; ++At) {
    const Token &T = File.Tokens[At];
    if (T.InDirective || (File.IsInBody[At] && !WithBodies))
      continue;
    Marked[&File][At] = true;
    addWords(File.Tokens, At, How);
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
      addTokens(*Target, 0, Target->Tokens.size(), true, How);
    }
}

void Slice::addDeclaration(const TopLevel &Declaration, Use How) {
  // Other bodies matter only if they run, which the lowered code shows.
  if (Declarations.emplace(&Declaration, How).second)
    addTokens(*Declaration.File, Declaration.Begin, Declaration.End,
              Declaration.needsBodies(), How);
}

void Slice::add(llvm::StringRef Word, Use How) {
  if (Words[int(How)].insert(Word).second)
    Pending.emplace_back(Word, How);
}

/// Whether, in any one build, the same one of a macro's definitions reaches all
/// the code that uses it.
static bool isSameEverywhere(llvm::StringRef Macro, const SourceMap &Map) {
  llvm::ArrayRef<const Directive *> Lines = Map.macrosNamed(Macro);
  if (Map.DeviceNames.contains(Macro) ||
      Lines.front()->File != Lines.back()->File)
    return false;
  for (const Directive *Line = Lines.front(); Line != Lines.back(); ++Line)
    if (Line->isInclude() || Line[1].FollowsCode)
      return false;
  bool HasOneMain = llvm::all_of(Map.Units, [&](const Unit *Each) {
    return Each->MainFile == Map.Units.front()->MainFile;
  });
  // Each file could steer a shared header its own way.
  auto IsSteered = [&](const Token &T) {
    return T != Macro && !Map.macrosNamed(T.Text).empty();
  };
  for (const Directive *Line : Lines)
    for (const Directive *Branch = Line->Around; Branch && !HasOneMain;
         Branch = Branch->Around)
      for (const Directive *Test = Branch->First; Test; Test = Test->Next)
        if (!Test->isGuard() && llvm::any_of(Test->Operands, IsSteered))
          return false;
  return true;
}

/// Whether a macro is a plain `int` in every build. It is then an Op::Setting,
/// so one proof holds for all its values.
bool Slice::isMereValue(llvm::StringRef Macro) const {
  auto IsNumber = [&](const Directive *Line) {
    MacroText Own = Line->macro();
    if (!Line->isDefine() || Own.IsFunctionLike || Own.Body.size() != 1)
      return false;
    const Token &Value = Own.Body.front();
    int Number = 0;
    // A word that is tested and never defined can only come from `-D`.
    return llvm::to_integer(Value.Text, Number) ||
           (Line->Around && Line->Around->Operands.size() <= 4 &&
            llvm::is_contained(Line->Around->Operands, Value.Text) &&
            Map.macrosNamed(Value.Text).empty());
  };
  auto IsSetting = [&](const Unit *Each) {
    return llvm::is_contained(Each->Preprocessed.Settings, Macro) ||
           !llvm::is_contained(Each->Macros, Macro);
  };
  return llvm::all_of(Map.macrosNamed(Macro), IsNumber) &&
         Map.declarationsOf(Macro).empty() && isSameEverywhere(Macro, Map) &&
         llvm::all_of(Map.Units, IsSetting);
}

void Slice::follow(llvm::StringRef Word, Use How) {
  if (How == Use::Constant)
    for (llvm::ArrayRef<Token> Definition : Inner.lookup(Word))
      addConstants(Definition);
  if (How != Use::Tested) {
    for (const TopLevel *Declaration : Map.declarationsOf(Word))
      addDeclaration(*Declaration, How);
    for (const Span &Statement : Locals.lookup(Word))
      addCode(Statement);
    if (llvm::is_contained({"struct", "class", "union"}, Word))
      addPacking();
  }
  if (Map.macrosNamed(Word).empty() || (How == Use::Value && isMereValue(Word)))
    return;
  for (const Directive *Line : Map.macrosNamed(Word)) {
    want(*Line);
    MacroText Macro = Line->macro();
    llvm::ArrayRef<Token> Body = Line->Operands.take_back(Macro.Body.size());
    for (auto [At, T] : llvm::enumerate(Body)) {
      Pastes |= T == "##";
      if (!llvm::is_contained(Macro.Parameters, T.Text))
        addWords(Body, At, How);
    }
    if (How == Use::Tested)
      continue;
    Text.insert(Line);
    const FileMap &File = *Line->File;
    Marked[&File].resize(File.Tokens.size());
    for (const Token &T : Line->Operands)
      Marked[&File][&T - File.Tokens.data()] = true;
  }
}

/// Adds each `#pragma pack`, since it changes the layout of the types after it.
void Slice::addPacking() {
  for (const auto &[Path, File] : Map.Files)
    for (const Directive &Line : File->Directives)
      if (Line.Name == "pragma" && Line.Operand == "pack") {
        Text.insert(&Line);
        want(Line);
        addConstants(Line.Operands.drop_front());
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

bool Slice::overlaps(const Span &Place) const {
  const FileMap *File = Map.file(Place.File);
  auto It = Marked.find(File);
  return It != Marked.end() &&
         std::any_of(It->second.begin() + File->tokenAt(Place.Begin),
                     It->second.begin() + File->tokenAt(Place.End),
                     [](bool IsMarked) { return IsMarked; });
}

} // namespace launchfix
