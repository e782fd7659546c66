#include "Lower/LostCode.h"
#include "Lower/Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace launchfix {
namespace {

/// What the AST has of the user's text.
struct Remains : ConstDynamicRecursiveASTVisitor {
  explicit Remains(Spans &Places) : Places(Places) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    Words.insert(Places.spelled(E->getLocation()).atBegin());
    return true;
  }
  bool VisitVarDecl(const VarDecl *D) override {
    Words.insert(Places.spelled(D->getLocation()).atBegin());
    if (D->isLocalVarDeclOrParm())
      Locals.push_back(D);
    return true;
  }
  bool VisitTemplateDecl(const TemplateDecl *D) override {
    addGeneric(D);
    return true;
  }
  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (!D->isTemplated() || !D->doesThisDeclarationHaveABody())
      return true;
    addGeneric(D);
    // A member may be defined outside its class.
    if (const auto *Method = dyn_cast<CXXMethodDecl>(D))
      addGeneric(D, Method->getParent());
    return true;
  }

  void addGeneric(const NamedDecl *D, const NamedDecl *Named = nullptr) {
    if (const IdentifierInfo *Name = (Named ? Named : D)->getIdentifier())
      Generics[Name->getName()].insert(Places.expanded(D->getSourceRange()));
  }

  Spans &Places;
  /// Where a name is declared or used.
  std::set<Span> Words;
  std::vector<const VarDecl *> Locals;
  /// The texts that a use of each name could give another instance.
  llvm::StringMap<std::set<Span>> Generics;
};

class Reader {
public:
  Reader(Spans &Places, const Gaps &Unseen, Survey &Code)
      : Kept(Places), Places(Places), Unseen(Unseen), Code(Code) {}

  /// The code may take a reference, and use it at any time.
  void findEscapes() {
    for (const VarDecl *D : Kept.Locals) {
      const auto *Holder =
          dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod());
      if (!Holder || !Holder->getBody() || D->getType().isConstQualified())
        continue;
      const Span Own = Places.expanded(D->getLocation());
      const unsigned Last =
          lastLostWords(Places.expanded(Holder->getBody()->getSourceRange()))
              .lookup(D->getName());
      if (Last > Own.Begin) {
        Code.Written.insert(D);
        Code.Escaping.insert(D);
      }
    }
  }

  /// Follows the words of Lost through macros and templates.
  void findUses(const LostStatement &Lost) {
    std::vector<Token> Pending = tokenize(Places.text(Lost.Where));
    while (!Pending.empty()) {
      const Token T = Pending.back();
      Pending.pop_back();
      if (T.Is != Token::Word || !Followed.insert(T.Text).second)
        continue;
      // It may be a macro of a header that only a script includes.
      Uses.push_back({T.Text.str(), {}, Lost.Error});
      for (const MacroText &Macro : Unseen.definitionsOf(T.Text))
        llvm::append_range(Pending, Macro.Body);
      for (const Span &Text : Kept.Generics.lookup(T.Text)) {
        Uses.push_back({T.Text.str(), Text, Lost.Error});
        llvm::append_range(Pending, tokenize(Places.text(Text)));
      }
    }
  }

  Remains Kept;
  std::vector<LostUse> Uses;

private:
  /// For each word, where the last code in Body begins that has it, and that is
  /// lost or may be misread.
  const llvm::StringMap<unsigned> &lastLostWords(const Span &Body) {
    auto [It, IsNew] = ByBody.try_emplace(Body);
    llvm::StringMap<unsigned> &Last = It->second;
    if (!IsNew || !Unseen.errorWithin(Body))
      return Last;
    for (const LostStatement &Lost : Unseen.lostStatements())
      if (Body.contains(Lost.Error.Where))
        for (const Token &T : tokenize(Places.text(Lost.Where)))
          add(T.Text, Lost.Where.Begin, Last);
    // An error may cost more than its statement, such as the lambda around it.
    const std::vector<Token> Tokens = tokenize(Places.text(Body), Body.Begin);
    for (auto [Before, T] : llvm::zip(Tokens, llvm::drop_begin(Tokens)))
      if (T.Is == Token::Word && Before != "." && Before != "->" &&
          !Kept.Words.count({Body.File, T.Offset, T.Offset}))
        add(T.Text, T.Offset, Last);
    return Last;
  }

  void add(llvm::StringRef Word, unsigned Offset,
           llvm::StringMap<unsigned> &Last) const {
    if (unsigned &Known = Last[Word]; Known < Offset) {
      Known = Offset;
      for (const MacroText &Macro : Unseen.definitionsOf(Word))
        for (const Token &T : Macro.Body)
          if (!llvm::is_contained(Macro.Parameters, T.Text))
            add(T.Text, Offset, Last);
    }
  }

  Spans &Places;
  const Gaps &Unseen;
  Survey &Code;
  llvm::StringSet<> Followed;
  std::map<Span, llvm::StringMap<unsigned>> ByBody;
};

/// As `using namespace cv` does, which a macro may say too.
bool opensNames(llvm::StringRef Statement) {
  const llvm::StringRef Head = Statement.split(';').first;
  return Head.contains("USING") ||
         (Head.starts_with("using") && !Head.contains('=') &&
          !mentions(Head, "launchfix"));
}

} // namespace

std::vector<LostUse> surveyLostCode(ASTContext &Context, Spans &Places,
                                    const Gaps &Unseen, Survey &Code) {
  if (Unseen.lostStatements().empty())
    return {};
  Reader Read(Places, Unseen, Code);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (Places.isUserCode(D->getLocation()))
      Read.Kept.TraverseDecl(D);
  for (auto [Launch, Holder] : Code.Launches)
    if (isWrapper(Holder, Launch))
      Read.Kept.addGeneric(Holder);
  Read.findEscapes();
  Code.spreadWrites();
  for (const LostStatement &Lost : Unseen.lostStatements()) {
    Code.SeesUnknownNames |= opensNames(Places.text(Lost.Where));
    Read.findUses(Lost);
  }
  return std::move(Read.Uses);
}

} // namespace launchfix
