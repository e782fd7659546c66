// The numbers and pointers inside a struct that a kernel is passed, and how the
// host can name each.

#include "Lower/Lowering.h"
#include "Source/Tokens.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace launchfix {

/// A longer array holds data rather than sizes.
static constexpr uint64_t MaxExtents = 8;

/// Whether Body is written with no name but Member's. Behind a macro or a
/// directive, the host or another build could see other code.
static bool namesOnly(const Stmt *Body, const FieldDecl *Member) {
  const ASTContext &Context = Member->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const llvm::StringRef Text =
      Lexer::getSourceText(Sources.getExpansionRange(Body->getSourceRange()),
                           Sources, Context.getLangOpts());
  return !Text.empty() && llvm::all_of(tokenize(Text), [&](const Token &T) {
    return !T.InDirective && (T.Is == Token::Punctuation || T == "return" ||
                              T == "this" || T == Member->getName());
  });
}

/// Whether a new call draws no error or warning from this attribute.
static bool allowsCall(const Attr *Each) {
  return Each->isImplicit() ||
         isa<CUDAHostAttr, CUDADeviceAttr, AlwaysInlineAttr, NoInlineAttr,
             WarnUnusedResultAttr, UnusedAttr, PureAttr, NoThrowAttr,
             NoDebugAttr, VisibilityAttr, AbiTagAttr, FinalAttr,
             ExcludeFromExplicitInstantiationAttr>(Each);
}

/// Whether a method is just `return member;`, and the host may call it.
static bool isGetterOf(const CXXMethodDecl *Method, const FieldDecl *Member) {
  const FunctionDecl *Pattern = Method->getTemplateInstantiationPattern();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(
      Method->hasBody() || !Pattern ? Method->getBody() : Pattern->getBody());
  if (!Body || Body->size() != 1 || !Method->getIdentifier() ||
      Method->getAccess() != AS_public || !namesOnly(Body, Member) ||
      Method->isVirtual() || Method->getNumParams() != 0 ||
      !llvm::all_of(Method->attrs(), allowsCall) ||
      (Method->hasAttr<CUDADeviceAttr>() && !Method->hasAttr<CUDAHostAttr>()) ||
      !Member->getASTContext().hasSameUnqualifiedType(
          Method->getReturnType().getNonReferenceType(), Member->getType()))
    return false;
  const auto *Return = dyn_cast<ReturnStmt>(Body->body_front());
  const auto *Read =
      Return && Return->getRetValue()
          ? dyn_cast<MemberExpr>(Return->getRetValue()->IgnoreParenImpCasts())
          : nullptr;
  return Read && isa<CXXThisExpr>(Read->getBase()->IgnoreParenImpCasts()) &&
         Read->getMemberDecl()->getDeclName() == Member->getDeclName();
}

/// The member itself or its getter, whichever is public; else null.
static const NamedDecl *publicNameOf(const FieldDecl *Member) {
  if (Member->getAccess() == AS_public)
    return Member;
  const auto *Class = cast<CXXRecordDecl>(Member->getParent());
  // The launch's object need not be const, and may pick an overload.
  auto Agrees = [&](const NamedDecl *Overload) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Overload);
    return Method && (Method->getMinRequiredArguments() > 0 ||
                      isGetterOf(Method, Member));
  };
  for (const CXXMethodDecl *Method : Class->methods())
    if (Method->isConst() && isGetterOf(Method, Member) &&
        llvm::all_of(Class->lookup(Method->getDeclName()), Agrees))
      return Method;
  return nullptr;
}

namespace {

class FieldLister {
public:
  explicit FieldLister(const UnitLowering &Outer) : Outer(Outer) {}

  /// Path is nothing where the host has no name for the object.
  void object(QualType T, const std::optional<std::string> &Path,
              uint64_t Offset) {
    const Type Ty = Outer.typeOf(T);
    if (Ty.Size == 0)
      return;
    if (const ConstantArrayType *Array =
            Outer.Context.getAsConstantArrayType(T)) {
      const uint64_t Count = Array->getZExtSize();
      for (uint64_t At = 0; At < Count && Count <= MaxExtents; ++At)
        object(Array->getElementType(),
               extend(Path, "[" + std::to_string(At) + "]"),
               Offset + At * (Ty.Size / Count));
    } else if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl()) {
      if (Path)
        llvm::append_range(Fields, accessorFields(Outer, T, {*Path, Offset}));
      members(Class, Path, Offset, {});
    } else if (Path != "") {
      // The name of a reference stands for its object, and not its address.
      Fields.push_back({T->isReferenceType() ? "" : Path.value_or(""), Offset,
                        Ty, Outer.typeOf(T->getPointeeType()).Size});
    }
  }

  std::vector<Field> Fields;

private:
  static std::optional<std::string>
  extend(const std::optional<std::string> &Path, const std::string &Step) {
    return Path ? std::optional(*Path + Step) : std::nullopt;
  }

  /// A class in Derived may hide a name of its base.
  void members(const CXXRecordDecl *Class,
               const std::optional<std::string> &Path, uint64_t Offset,
               std::vector<const CXXRecordDecl *> Derived) {
    for (const FieldDecl *D : Class->fields()) {
      if (D->isBitField() || !D->getIdentifier())
        continue;
      const NamedDecl *Name = publicNameOf(D);
      std::optional<std::string> Own;
      if (Name && llvm::all_of(Derived, [&](const CXXRecordDecl *Each) {
            return Each->lookup(Name->getDeclName()).empty();
          }))
        Own = extend(Path,
                     "." + Name->getNameAsString() + (Name == D ? "" : "()"));
      object(D->getType(), Own, Offset + Outer.Context.getFieldOffset(D) / 8);
    }
    Derived.push_back(Class);
    for (const CXXBaseSpecifier &Each : Class->bases())
      if (const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl();
          Base && !Each.isVirtual())
        members(Base,
                Each.getAccessSpecifier() == AS_public ? Path : std::nullopt,
                Offset + Outer.Context.getASTRecordLayout(Class)
                             .getBaseClassOffset(Base)
                             .getQuantity(),
                Derived);
  }

  const UnitLowering &Outer;
};

} // namespace

std::vector<Field> findFields(const UnitLowering &Outer, QualType T) {
  FieldLister Lister(Outer);
  Lister.object(T, "", 0);
  return std::move(Lister.Fields);
}

} // namespace launchfix
