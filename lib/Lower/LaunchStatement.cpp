// Whether a declaration can go before a launch, and which names it must avoid.

#include "Lower/Lowering.h"
#include "Lower/Pragmas.h"
#include "Lower/StatementEdges.h"
#include "Source/Tokens.h"
#include <set>

using namespace clang;

namespace launchfix {

/// Appends the statements from Target out to S, if S holds it.
static bool findPath(const Stmt *S, const Stmt *Target,
                     std::vector<const Stmt *> &Path) {
  if (!S ||
      (S != Target && llvm::none_of(S->children(), [&](const Stmt *Child) {
         return findPath(Child, Target, Path);
       })))
    return false;
  Path.push_back(S);
  return true;
}

/// Whether a jump from outside S could land in it.
static bool holdsLabel(const Stmt *S, bool CountsCases = true) {
  if (!S || isa<Expr>(S))
    return false;
  return isa<LabelStmt>(S) || (CountsCases && isa<SwitchCase>(S)) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) {
           return holdsLabel(Child, CountsCases && !isa<SwitchStmt>(S));
         });
}

static bool isBodyOf(const Stmt *Parent, const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return S == If->getThen() || S == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return S == Do->getBody();
  return isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt>(Parent) &&
         S == llvm::to_vector(Parent->children()).back();
}

static void addMembers(const CXXRecordDecl *Class,
                       std::vector<std::string> &Names) {
  if (!Class || !Class->hasDefinition())
    return;
  for (const Decl *Member : Class->getDefinition()->decls())
    if (const auto *Named = dyn_cast<NamedDecl>(Member))
      if (Named->getIdentifier())
        Names.push_back(Named->getName().str());
  for (const CXXBaseSpecifier &Base : Class->bases())
    addMembers(Base.getType()->getAsCXXRecordDecl(), Names);
}

namespace {

class RoomFinder {
public:
  RoomFinder(UnitLowering &Outer, const FunctionDecl *Holder,
             LaunchStatement &Found)
      : Outer(Outer), Holder(Holder), Found(Found) {}

  /// Path leads from the launch out to the body of its function.
  void run(llvm::ArrayRef<const Stmt *> Path, const Span &Launch) {
    while (Path.size() > 1 && isa<FullExpr, AttributedStmt>(Path[1]))
      Path = Path.drop_front();
    const auto *Around = llvm::find_if(Path, llvm::IsaPred<CompoundStmt>);
    if (Around == Path.end() || !readBlock(cast<CompoundStmt>(*Around), Launch))
      return;
    const Stmt *Own = Path[0], *Parent = Path[1];
    if (!isa<CompoundStmt, SwitchCase, LabelStmt>(Parent) &&
        !isBodyOf(Parent, Own))
      return;
    Found.Room = LaunchStatement::InOwnBlock;
    Found.Braced = Found.Where;
    llvm::ArrayRef<const Stmt *> Rest(llvm::find(Block->body(), Around[-1]),
                                      Block->body_end());
    if (isa<SwitchCase>(Parent) && Parent->getBeginLoc().isFileID() &&
        std::all_of(Path.begin() + 1, Around, llvm::IsaPred<SwitchCase>))
      afterCase(Parent, Rest.drop_front());
    else if (isBodyOf(Parent, Own))
      afterHead(Parent, Own);
    else if (Parent == Block &&
             isBetweenStatements(Before, previousEnd(Rest), Outer.Unseen) &&
             !isJumpedOver(Rest) && !holdsSections())
      Found.Room = LaunchStatement::InBlock;
    Found.Scope = Found.Braced;
    if (Found.Room == LaunchStatement::InBlock)
      Found.Scope.End = Text.End;
  }

private:
  /// False unless the block and the semicolon are written where the launch is.
  bool readBlock(const CompoundStmt *Around, const Span &Launch) {
    Block = Around;
    Text = Found.IsInMacroArgument
               ? Outer.Places.spelled(Block->getSourceRange())
               : Outer.Places.expanded(Block->getSourceRange());
    if (!Text.contains(Launch) ||
        (Found.IsInMacroArgument && Block->getBeginLoc().isFileID()))
      return false;
    Tokens = tokenize(Outer.Places.text(Text), Text.Begin);
    Before = llvm::ArrayRef(Tokens).take_while(
        [&](const Token &T) { return T.Offset < Launch.Begin; });
    Found.Where = withSemicolon(Launch);
    return Found.Where && !Before.empty();
  }

  Span withSemicolon(const Span &Range) const {
    auto Next = llvm::partition_point(
        Tokens, [&](const Token &T) { return T.Offset < Range.End; });
    return Range && Next != Tokens.end() && *Next == ";"
               ? Span{Range.File, Range.Begin, Next->end()}
               : Span();
  }

  Span previousEnd(llvm::ArrayRef<const Stmt *> Rest) const {
    return Rest.size() == Block->size()
               ? Span()
               : Outer.Places.expanded(Rest.begin()[-1]->getEndLoc());
  }

  /// The first of OpenMP's sections needs no pragma of its own.
  bool holdsSections() const {
    return llvm::any_of(findConstructs(Outer, Holder), [&](const Construct &C) {
      return C.HoldsSections && C.Where.End == Text.End;
    });
  }

  /// No jump may pass an initialisation, in any build.
  bool isJumpedOver(llvm::ArrayRef<const Stmt *> Rest) const {
    if (llvm::any_of(Rest, [](const Stmt *S) { return holdsLabel(S); }))
      return true;
    Span Scope{Text.File, Found.Where.End, Text.End};
    const llvm::StringSet<> &InMacros = Outer.Unseen.wordsInMacros();
    llvm::StringRef Function = Outer.Places.text(Found.Function);
    bool MayJump =
        mentions(Function, "goto") || InMacros.contains("goto") ||
        ((InMacros.contains("case") || InMacros.contains("default")) &&
         (mentions(Function, "switch") || InMacros.contains("switch")));
    return (MayJump && Outer.Unseen.hasUncertainMacro(Scope)) ||
           llvm::any_of(Outer.Unseen.skippedIn(Text.File), [&](const Span &S) {
             llvm::StringRef Unseen = Outer.Places.text(S);
             return Scope.overlaps(S) && (MayJump || mentions(Unseen, "case") ||
                                          mentions(Unseen, "default") ||
                                          mentions(Unseen, "include"));
           });
  }

  void setHead(SourceLocation First) {
    Span Word = Outer.Places.written(First);
    if (!Text.contains(Word))
      Word = Outer.Places.expanded(First);
    if (!Text.contains(Word) || Before.back().InDirective)
      return;
    Found.Room = LaunchStatement::AfterHead;
    Found.Head = {Text.File, Word.Begin, Before.back().end()};
  }

  void afterHead(const Stmt *Parent, const Stmt *Own) {
    const auto *If = dyn_cast<IfStmt>(Parent);
    setHead(If && If->getElse() == Own ? If->getElseLoc()
                                       : Parent->getBeginLoc());
  }

  /// The braces go on to the `break`, unless they would hide a declaration or
  /// hold another launch, which may want its own.
  void afterCase(const Stmt *Label, llvm::ArrayRef<const Stmt *> Rest) {
    Rest = Rest.take_until(llvm::IsaPred<SwitchCase>);
    Span Whole = Rest.empty()
                     ? Found.Where
                     : withSemicolon(Outer.Places.exact(
                           {Label->getBeginLoc(), Rest.back()->getEndLoc()}));
    Span Later{Text.File, Found.Where.End, Whole.End};
    llvm::StringRef Added = Outer.Places.text(Later);
    if (!Whole || Added.contains('#') ||
        Outer.Unseen.hasUncertainMacro(Later) ||
        !findChevrons(tokenize(Added)).empty() ||
        llvm::any_of(Rest, [](const Stmt *S) {
          return isa<DeclStmt>(S) || holdsLabel(S);
        }))
      return;
    setHead(Label->getBeginLoc());
    if (Found.Room == LaunchStatement::AfterHead)
      Found.Braced.End = Whole.End;
  }

  UnitLowering &Outer;
  const FunctionDecl *Holder;
  LaunchStatement &Found;
  /// The innermost braces around the launch.
  const CompoundStmt *Block = nullptr;
  Span Text;
  std::vector<Token> Tokens;
  llvm::ArrayRef<Token> Before;
};

} // namespace

LaunchStatement describeStatement(UnitLowering &Outer,
                                  const CUDAKernelCallExpr *Launch,
                                  const FunctionDecl *Holder,
                                  const Span &Where) {
  LaunchStatement Found;
  Found.IsInMacroArgument = Launch->getConfig()->getRParenLoc().isMacroID();
  for (const DeclContext *Scope = Holder; Scope; Scope = Scope->getParent()) {
    addMembers(dyn_cast<CXXRecordDecl>(Scope), Found.Members);
    if (const auto *Around = dyn_cast<FunctionDecl>(Scope)) {
      const FunctionDecl *Pattern = Around->getTemplateInstantiationPattern();
      Pattern = Pattern ? Pattern : Around;
      const TemplateDecl *Template = Pattern->getDescribedTemplate();
      Found.Function = Outer.Places.expanded(
          Template ? Template->getSourceRange() : Pattern->getSourceRange());
    }
  }
  // A file that another build includes here may use or declare any name.
  if (mentions(Outer.Places.text(Found.Function), "include"))
    for (llvm::StringRef Text : Outer.Unseen.unreadTexts())
      for (const Token &T : tokenize(Text))
        if (T.Is == Token::Word)
          Found.Members.push_back(T.Text.str());
  std::vector<const Stmt *> Path;
  if (Found.Function.contains(Where) &&
      findPath(Holder->getBody(), Launch, Path))
    RoomFinder(Outer, Holder, Found).run(Path, Where);
  return Found;
}

static void addNames(UnitLowering &Outer, const DeclContext *Scope,
                     std::set<llvm::StringRef> &Names) {
  for (const Decl *D : Scope->noload_decls()) {
    if (!Outer.Places.isUserCode(D->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(D))
      addNames(Outer, cast<DeclContext>(D), Names);
    if (const auto *Named = dyn_cast<NamedDecl>(D))
      if (Named->getIdentifier())
        Names.insert(Named->getName());
  }
}

std::vector<std::string> findOuterNames(UnitLowering &Outer) {
  if (Outer.Launches.empty())
    return {};
  const llvm::StringSet<> &InMacros = Outer.Unseen.wordsInMacros();
  std::set<llvm::StringRef> Names(InMacros.keys().begin(),
                                  InMacros.keys().end());
  addNames(Outer, Outer.Context.getTranslationUnitDecl(), Names);
  return {Names.begin(), Names.end()};
}

} // namespace launchfix
