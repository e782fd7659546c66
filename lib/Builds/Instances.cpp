// The part of a slice that could give a launch in a template or a macro more
// instances, or other arguments.

#include "Builds/Slice.h"

namespace launchfix {

/// Whether a declaration is that of a class, or of a template for one.
static bool isClass(const TopLevel &Declaration) {
  llvm::ArrayRef<Token> Tokens = Declaration.File->Tokens;
  size_t At = Declaration.Begin;
  if (Tokens[At] == "template")
    At = endOfTemplateHead(Tokens, At) + 1;
  return At < Declaration.End &&
         llvm::is_contained({"struct", "class", "union"}, Tokens[At].Text);
}

void Slice::addUsesOf(llvm::StringRef Name, bool YieldsObject) {
  if (Name.empty() || !Sought.emplace(Name, YieldsObject).second)
    return;
  for (const auto &[Path, File] : Map.Files)
    for (size_t At : File->placesOf(Name)) {
      const Token &T = File->Tokens[At];
      if (!T.InDirective)
        addUse(*File, At, YieldsObject);
      else if (const Directive *Line = File->directiveAt(T.Offset);
               Line && Line->isDefine())
        addUsesOf(Line->Operand, YieldsObject);
    }
}

void Slice::addUse(const FileMap &File, size_t At, bool YieldsObject) {
  const Token &T = File.Tokens[At];
  const Span Place{File.Path, T.Offset, T.end()};
  const TopLevel *Around = File.declarationAt(At);
  addStatementAt(Place);
  if (!Around)
    return;
  addInstancesAt(Place);
  if (File.IsInBody[At]) {
    // Any later statement may call a member of an object.
    if (YieldsObject)
      addWithTemplates(*Around);
    addDeclaration(*Around);
    addLocalsBefore(Place);
  } else if (!llvm::is_contained(Around->Names, T.Text)) {
    // An alias, a member, a parameter or a result passes it on to other names.
    for (llvm::StringRef Name : Around->Names)
      addUsesOf(Name, YieldsObject || isClass(*Around));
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
  addTokens(File, Declaration.Begin, Declaration.End, /*WithBodies=*/true);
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
      addUsesOf(Name, isClass(*Around));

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

} // namespace launchfix
