#include "Lower/GuessedMeanings.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchfix {
namespace {

class Finder : public ConstDynamicRecursiveASTVisitor {
public:
  Finder(Spans &Places, const Gaps &Unseen) : Places(Places), Unseen(Unseen) {
    ShouldVisitTemplateInstantiations = true;
    // The function of such a head may be in no scope at all.
    for (const LostStatement &Lost : Unseen.lostStatements()) {
      const std::vector<Token> Tokens = tokenize(Places.text(Lost.Where));
      if (!Tokens.empty() && Tokens.front() == "template")
        addSpecialized(Tokens, Lost.Error);
      // As in `using cv::divUp;`.
      for (auto [Before, T] : llvm::zip(Tokens, llvm::drop_begin(Tokens)))
        if (Tokens.front() == "using" && Tokens[1] != "namespace" &&
            Before == "::" && !llvm::is_contained(Tokens, "="))
          Imported.try_emplace(T.Text, Lost.Error);
    }
  }

  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (D->isInvalidDecl())
      if (Objection Error = errorIn(D->getSourceRange()))
        BrokenFunctions.try_emplace(D->getNameAsString(), *Error);
    return true;
  }

  bool VisitExpr(const Expr *E) override {
    if (E->getType().isNull())
      return true;
    note(E, E->isPRValue() ? ofObject(E->getType()) : ofName(E->getType()));
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
      note(E, ofObject(Size->getTypeOfArgument()));
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      use(E, Name->getDecl(), Name->template_arguments());
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      use(E, Member->getMemberDecl(), Member->template_arguments());
    return true;
  }

  std::vector<Refusal> finish() {
    std::vector<Refusal> All;
    All.reserve(Found.size());
    for (const auto &[Where, Message] : Found)
      All.push_back({Message, Where});
    return All;
  }

private:
  void addSpecialized(llvm::ArrayRef<Token> Tokens, const Refusal &Error) {
    if (Tokens.size() < 3 || Tokens[2] != ">")
      return;
    for (auto [T, Next] :
         llvm::zip(Tokens.drop_front(), Tokens.drop_front(2))) {
      if (T == "(" || T == "{")
        break;
      if (Next == "<" || Next == "(")
        BrokenFunctions.try_emplace(T.Text, Error);
    }
  }

  void note(const Expr *E, const Objection &Error) {
    if (Error)
      Found.try_emplace(Places.expanded(E->getExprLoc()),
                        "this rests on a declaration that does not parse: " +
                            Error->Message);
  }

  void use(const Expr *E, const ValueDecl *D,
           llvm::ArrayRef<TemplateArgumentLoc> Arguments) {
    for (const TemplateArgumentLoc &Each : Arguments)
      if (Each.getArgument().getKind() == TemplateArgument::Type)
        note(E, ofName(Each.getArgument().getAsType()));
    // The missing base may make it virtual.
    if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
        Method && Method->isInstance())
      note(E, ofClass(Method->getParent()));
    // A fix picks a kernel by the types of its parameters.
    if (D->hasAttr<CUDAGlobalAttr>())
      return;
    const std::string Name = D->getNameAsString();
    if (auto Rival = BrokenFunctions.find(Name);
        Rival != BrokenFunctions.end() && isa<FunctionDecl>(D))
      note(E, Rival->second);
    if (auto Rival = Imported.find(Name);
        Rival != Imported.end() && isa<DeclRefExpr>(E))
      note(E, Rival->second);
  }

  Objection errorIn(SourceRange Tokens) const {
    return Places.isUserCode(Tokens.getBegin())
               ? Unseen.errorWithin(Places.expanded(Tokens))
               : std::nullopt;
  }

  Objection ofName(QualType T) const {
    for (const auto *Alias = T->getAs<TypedefType>(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>())
      if (const TypedefNameDecl *D = Alias->getDecl(); D->isInvalidDecl())
        return errorIn({D->getBeginLoc(), D->getEndLoc()});
    const EnumDecl *Enum = T->getAsEnumDecl();
    return Enum ? errorIn(Enum->getSourceRange()) : std::nullopt;
  }

  /// For the code that makes a T, or needs its size.
  Objection ofObject(QualType T) {
    if (Objection Error = ofName(T))
      return Error;
    return ofClass(T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  }

  Objection ofClass(const CXXRecordDecl *Class) {
    Class = Class ? Class->getDefinition() : nullptr;
    if (!Class || Class->isLambda())
      return std::nullopt;
    if (auto [It, IsNew] = Classes.try_emplace(Class); !IsNew)
      return It->second;
    const CXXRecordDecl *Text = Class->getTemplateInstantiationPattern();
    Text = Text ? Text : Class;
    Objection Error =
        errorIn({Text->getBeginLoc(), Text->getBraceRange().getBegin()});
    for (const CXXBaseSpecifier &Base : Class->bases())
      Error = Error ? Error : ofObject(Base.getType());
    for (const FieldDecl *Part : Class->fields())
      Error = Error ? Error : ofObject(Part->getType());
    return Classes[Class] = Error;
  }

  Spans &Places;
  const Gaps &Unseen;
  llvm::StringMap<Refusal> BrokenFunctions, Imported;
  llvm::DenseMap<const CXXRecordDecl *, Objection> Classes;
  std::map<Span, std::string> Found;
};

} // namespace

std::vector<Refusal> findGuessedMeanings(ASTContext &Context, Spans &Places,
                                         const Gaps &Unseen) {
  if (Unseen.lostStatements().empty())
    return {};
  Finder Search(Places, Unseen);
  // A template also sees the overloads that follow it.
  for (int Pass = 0; Pass < 2; ++Pass)
    for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (Places.isUserCode(D->getLocation()))
        Search.TraverseDecl(D);
  return Search.finish();
}

} // namespace launchfix
