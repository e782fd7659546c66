// Literals, and the macros and constants that name them. The names are kept so
// that a rewrite says `N` where the user did, and so that no proof rests on a
// value that another build may change.

#include "Lower/IdentifyFunction.h"
#include "Lower/LostDeclarations.h"
#include "Lower/Lowering.h"
#include "Lower/Settings.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <cmath>

using namespace clang;

namespace launchfix {

static Node named(Op Is, llvm::StringRef Name, Node Value) {
  Node Named = Node::make(Is, Value.Ty, {}, 0, Name);
  Named.Kids.push_back(std::move(Value));
  return Named;
}

/// Whether Value is made of constants alone.
static bool isConstant(const Node &Value) {
  bool Is = true;
  forEachNode(Value, [&](const Node &N) {
    Is &= N.Is == Op::Constant || N.Is == Op::Named || N.Is == Op::Setting ||
          N.Is == Op::Choose || isOperator(N.Is);
  });
  return Is;
}

/// Whether T holds a library's class that may grow with its version or its
/// options. Vectors, complex numbers and the states of generators do not.
static bool holdsLibraryObject(UnitLowering &Outer, QualType T) {
  constexpr unsigned LargestNumber = 64;
  T = Outer.Context.getBaseElementType(T);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isInvalidDecl())
    return false;
  // nvcc wraps a lambda in a class of its own, which may be larger.
  if (Class->isLambda())
    return true;
  if (!Outer.Places.isUserCode(Class->getLocation()) &&
      standardClassName(T) != "array")
    return Class->hasNonTrivialDestructor() ||
           nameOf(Class).starts_with("cuda") ||
           Outer.typeOf(T).Size > LargestNumber;
  auto Holds = [&](QualType Part) { return holdsLibraryObject(Outer, Part); };
  return llvm::any_of(
             Class->fields(),
             [&](const FieldDecl *Each) { return Holds(Each->getType()); }) ||
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Each) {
           return Holds(Each.getType());
         });
}

/// The type in a sizeof, an alignof or an offsetof; else null.
static QualType measuredBy(const Expr *E) {
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return Size->getTypeOfArgument();
  const auto *Offset = dyn_cast<OffsetOfExpr>(E);
  return Offset ? Offset->getTypeSourceInfo()->getType() : QualType();
}

/// Whether another build could give a type that is spelled in Text another
/// size.
static bool isConfigurable(UnitLowering &Outer, QualType T, const Span &Text) {
  if (llvm::any_of(tokenize(Outer.Places.text(Text)), [&](const Token &Word) {
        return Outer.Unseen.isSetting(Word.Text);
      }))
    return true;
  const auto *Alias = T->getAs<TypedefType>();
  if (!Alias || !Outer.Places.isUserCode(Alias->getDecl()->getLocation()))
    return false;
  const TypedefNameDecl *D = Alias->getDecl();
  return Outer.Unseen.isRedeclared(D->getName()) ||
         isConfigurable(Outer, Alias->desugar(),
                        Outer.Places.expanded(D->getSourceRange()));
}

/// With `#define N 4 * 1024`, N is no operand of `n / N`; its parts still are.
static Node markPartOfSetting(UnitLowering &Outer, Node Value, const Expr *E) {
  const SourceManager &Sources = Outer.PP.getSourceManager();
  SourceLocation Where = E->getBeginLoc();
  while (Sources.isMacroArgExpansion(Where))
    Where = Sources.getImmediateSpellingLoc(Where);
  if (!Where.isMacroID())
    return Value;
  llvm::StringRef Macro = Outer.PP.getImmediateMacroName(Where);
  // Clang puts the answer of __has_builtin and its kin at their last token.
  if (Macro == ")")
    return named(Op::Setting, "a part of the compiler", std::move(Value));
  const MacroInfo *Info =
      Outer.PP.getMacroInfo(Outer.PP.getIdentifierInfo(Macro));
  if (!Outer.Unseen.isSetting(Macro) ||
      (Info && (!Info->isObjectLike() || Info->getNumTokens() <= 1)))
    return Value;
  return named(Op::Setting, ("a part of " + Macro).str(), std::move(Value));
}

static bool callsLibrary(UnitLowering &Outer, const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return (Callee && !Outer.Places.isUserCode(Callee->getLocation())) ||
         llvm::any_of(S->children(), [&](const Stmt *Kid) {
           return Kid && callsLibrary(Outer, Kid);
         });
}

/// Says that Kernel uses one of its template parameters as the number Text.
static void listParameter(Function &Kernel, unsigned Index,
                          llvm::StringRef Text) {
  if (Kernel.TemplateParameters.size() <= Index)
    Kernel.TemplateParameters.resize(Index + 1);
  Kernel.TemplateParameters[Index] = Text;
}

/// Value as `T::Member`, or as `sizeof(T)`, by which a type is listed. What T
/// stands for is noted inside, since the host may see another body of it.
static Node namedThrough(Function &Kernel, const SubstTemplateTypeParmType *T,
                         llvm::StringRef Member, Node Value) {
  const std::string Name = T->getReplacedParameter()->getNameAsString();
  const std::string Size = "sizeof(" + Name + ")";
  listParameter(Kernel, T->getIndex(), Size);
  if (!T->isBuiltinType())
    Value = named(Op::Named,
                  "the type " + T->getCanonicalTypeInternal().getAsString(),
                  std::move(Value));
  return named(Op::Named, Member.empty() ? Size : Name + "::" + Member.str(),
               std::move(Value));
}

/// The G of `G::cells`, if that is a template's parameter and the member is
/// public; else null.
static const SubstTemplateTypeParmType *owningParameter(const DeclRefExpr *E) {
  const NestedNameSpecifier Scope = E->getQualifier();
  if (Scope.getKind() != NestedNameSpecifier::Kind::Type ||
      E->getDecl()->getAccess() != AS_public || E->hasExplicitTemplateArgs())
    return nullptr;
  const auto *T = dyn_cast<SubstTemplateTypeParmType>(Scope.getAsType());
  return T && !T->getPackIndex() ? T : nullptr;
}

/// The T of `sizeof(T)`, if that is a template's parameter; else null.
static const SubstTemplateTypeParmType *sizedParameter(const Expr *E) {
  const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
  if (!Size || Size->getKind() != UETT_SizeOf || !Size->isArgumentType())
    return nullptr;
  const auto *T = dyn_cast<SubstTemplateTypeParmType>(Size->getArgumentType());
  return T && !T->getPackIndex() ? T : nullptr;
}

static Node realConstant(double Value, Type Ty) {
  if (std::abs(Value) < 1e15 && Value == std::trunc(Value))
    return Node::constant(int64_t(Value), Ty);
  return Node::make(Op::Compute, Ty, {}, llvm::bit_cast<int64_t>(Value),
                    "a fraction");
}

/// Two strings must not pass for one. All but the last word stays if a string
/// only holds another line's number.
static std::string nameOfString(llvm::StringRef Bytes) {
  std::string Letters = Bytes.str();
  llvm::erase_if(Letters, llvm::isDigit);
  return "a string " + llvm::utohexstr(llvm::xxh3_64bits(Letters)) + " " +
         llvm::utohexstr(llvm::xxh3_64bits(Bytes));
}

std::optional<Node> FunctionLowering::literal(const Expr *E) {
  Type Ty = Outer.typeOf(E->getType());
  if (const auto *Real = dyn_cast<FloatingLiteral>(E))
    return markPartOfSetting(
        Outer, realConstant(Real->getValueAsApproximateDouble(), Ty), E);
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
          CXXScalarValueInitExpr>(E))
    return Ty.Is == Type::Record ? Node::make(Op::Compute, Ty, {}, 0, "zeros")
                                 : Node::constant(0, Ty);

  if (const auto *String = dyn_cast<StringLiteral>(E))
    return Node::make(Op::Global, Type::pointer(), {}, 0,
                      nameOfString(String->getBytes()));
  // An added parameter shows in __PRETTY_FUNCTION__.
  if (const auto *Name = dyn_cast<PredefinedExpr>(E);
      Name && Name->getFunctionName())
    return literal(Name->getFunctionName());
  if (const auto *Place = dyn_cast<SourceLocExpr>(E); Place && Ty.isPointer())
    return Node::make(Op::Global, Type::pointer(), {}, 0,
                      nameOfString(Place->getBuiltinStr()));

  Expr::EvalResult Known;
  if (!isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
           UnaryExprOrTypeTraitExpr, TypeTraitExpr, SizeOfPackExpr,
           OffsetOfExpr, CXXNoexceptExpr, SourceLocExpr>(E) ||
      Ty.Is == Type::Record || !E->EvaluateAsInt(Known, Context))
    return std::nullopt;
  Node Value =
      Node::constant(Known.Val.getInt().extOrTrunc(64).getSExtValue(), Ty);

  if (const QualType Measured = measuredBy(E); !Measured.isNull())
    if (Span Text = Outer.Places.spelled(E->getSourceRange());
        isConfigurable(Outer, Measured, Text) ||
        holdsLibraryObject(Outer, Measured) || dependsOnSetting(Outer, E))
      return named(Op::Setting, Text ? Outer.Places.text(Text) : "a size",
                   std::move(Value));
  // Which of the library's functions may throw is up to its headers.
  if (isa<CXXNoexceptExpr>(E) && isDeviceCode() && callsLibrary(Outer, E))
    return named(Op::Setting, "a part of the compiler", std::move(Value));
  if (const auto *T = sizedParameter(E); T && Result.IsKernel && !Borrowing)
    Value = namedThrough(Result, T, "", std::move(Value));
  return markPartOfSetting(Outer, std::move(Value), E);
}

/// The value of an enumerator, or of an integer global that never changes.
std::optional<Node> FunctionLowering::namedConstant(const DeclRefExpr *E) {
  const ValueDecl *D = E->getDecl();
  Type Ty = Outer.typeOf(D->getType());
  if (D->isInvalidDecl() || (!Ty.isInteger() && Ty.Is != Type::Bool))
    return std::nullopt;

  const Expr *Init = nullptr;
  bool IsSetting =
      D->getIdentifier() && Outer.Unseen.isRedeclared(D->getName());
  std::optional<Node> Value;
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D)) {
    Init = Enumerator->getInitExpr();
    Value = Node::constant(Enumerator->getInitVal().getExtValue(), Ty);
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    const VarDecl *Initialized = nullptr;
    Init = Variable->getAnyInitializer(Initialized);
    bool IsConst = Variable->getType().isConstQualified();
    // The linker may take another definition than a weak one.
    if (!Init || Variable->hasLocalStorage() || Variable->isWeak() ||
        Init->isValueDependent() || Variable->getType().isVolatileQualified() ||
        Borrowing > 16 || !Init->isEvaluatable(Context))
      return std::nullopt;
    if (!IsConst &&
        (Outer.isWritten(Variable) || Variable->getPreviousDecl() ||
         !Variable->isFileVarDecl() || Variable->isStaticDataMember() ||
         D->hasAttr<CUDADeviceAttr>() || D->hasAttr<CUDAConstantAttr>()))
      return std::nullopt;
    IsSetting |= !IsConst;
    if (const APValue *Known = Initialized->evaluateValue();
        Known && Known->isInt())
      Value = Node::constant(Known->getInt().extOrTrunc(64).getSExtValue(), Ty);
  }
  const bool IsOfLibrary = !Outer.Places.isUserCode(D->getLocation());
  if (!Value || (IsOfLibrary && !dependsOnSetting(Outer, E)))
    return Value;
  IsSetting |= IsOfLibrary;

  bool HasFormula = false;
  if (Init) {
    ++Borrowing;
    Node Formula = expression(Init);
    --Borrowing;
    HasFormula = isConstant(Formula);
    if (HasFormula)
      Value = std::move(Formula);
    else
      forEachNode(Formula,
                  [&](const Node &N) { IsSetting |= N.Is == Op::Setting; });
  }
  IsSetting |= !HasFormula && dependsOnSetting(Outer, E);
  std::string Name = D->getQualifiedNameAsString();
  // It may be a variable, and is not the constant that a kernel sees.
  if (!isDeviceCode() && !Borrowing && mayMeanLostName(Outer, E, Source)) {
    Node Unsure =
        named(Op::Setting, "a namesake of " + Name, std::move(*Value));
    Unsure.Number = 1;
    return Unsure;
  }
  if (const auto *T = owningParameter(E);
      T && Result.IsKernel && !Borrowing && !IsSetting)
    return namedThrough(Result, T, D->getName(), std::move(*Value));
  bool IsNameable = D->getDeclContext()->getRedeclContext()->isFileContext() &&
                    !D->isInAnonymousNamespace() &&
                    !isa<VarTemplateSpecializationDecl>(D);
  if (IsNameable)
    Outer.Constants[Name] = D->getLocation();
  if (!IsNameable && !IsSetting)
    return Value;
  Node Result =
      named(IsSetting ? Op::Setting : Op::Named, Name, std::move(*Value));
  Result.Number = isa<VarDecl>(D) && !D->getType().isConstQualified();
  return Result;
}

/// A kernel's own, by its name, so that a fix need not write out its value.
std::optional<Node> FunctionLowering::templateParameter(const Expr *E) {
  const auto *Use = dyn_cast<SubstNonTypeTemplateParmExpr>(E);
  if (!Use || !Result.IsKernel || Borrowing || Use->getPackIndex() ||
      !Outer.typeOf(E->getType()).isInteger())
    return std::nullopt;
  const llvm::StringRef Name = Use->getParameter()->getName();
  listParameter(Result, Use->getIndex(), Name);
  return named(Op::Named, Name, expression(Use->getReplacement()));
}

/// The call of the macro whose whole expansion is Range; else invalid.
static SourceRange wholeExpansion(SourceRange Range,
                                  const SourceManager &Sources,
                                  const LangOptions &Language) {
  SourceLocation First = Range.getBegin(), Last = Range.getEnd();
  while (Sources.isMacroArgExpansion(First) &&
         Sources.isMacroArgExpansion(Last)) {
    First = Sources.getImmediateSpellingLoc(First);
    Last = Sources.getImmediateSpellingLoc(Last);
  }
  if (!First.isMacroID() || !Last.isMacroID() ||
      Sources.getFileID(First) != Sources.getFileID(Last))
    return {};
  unsigned Length = Lexer::MeasureTokenLength(Sources.getSpellingLoc(Last),
                                              Sources, Language);
  SourceLocation Begin, End;
  if (!Sources.isAtStartOfImmediateMacroExpansion(First, &Begin) ||
      !Sources.isAtEndOfImmediateMacroExpansion(Last.getLocWithOffset(Length),
                                                &End))
    return {};
  return {Begin, End};
}

/// Clang takes warpSize for a constant, but under nvcc the host has none.
static bool readsWarpSize(const Stmt *S) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  return Name ? Name->getDecl()->getNameAsString() == "warpSize"
              : S && llvm::any_of(S->children(), readsWarpSize);
}

Node FunctionLowering::nameAfterMacro(Node Value, const Expr *E) {
  if (!E->getBeginLoc().isMacroID() || !E->isPRValue() ||
      (!Value.Ty.isInteger() && Value.Ty.Is != Type::Bool &&
       !Value.Ty.isReal()) ||
      (isa<ImplicitCastExpr, ConstantExpr>(E) &&
       E->IgnoreImplicit()->isPRValue()))
    return Value;
  const SourceManager &Sources = Context.getSourceManager();
  const LangOptions &Language = Context.getLangOpts();
  SourceRange Call = E->getSourceRange();
  while ((Call = wholeExpansion(Call, Sources, Language)).isValid()) {
    llvm::SmallString<32> Buffer;
    llvm::StringRef Name = Lexer::getSpelling(
        Sources.getSpellingLoc(Call.getBegin()), Buffer, Sources, Language);
    bool IsSetting = Outer.Unseen.isSetting(Name);
    bool IsObjectLike = Call.getBegin() == Call.getEnd();
    if (!Value.Ty.isInteger() && !(IsSetting && IsObjectLike))
      continue;
    if (IsObjectLike && (isConstant(Value) || isa<FloatingLiteral>(E))) {
      bool IsPrimary = isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
                           ParenExpr, DeclRefExpr>(E->IgnoreImplicit());
      std::string Spelling = IsPrimary ? Name.str() : ("(" + Name + ")").str();
      if (!readsWarpSize(E))
        Outer.Constants.try_emplace(Spelling);
      Value = named(IsSetting ? Op::Setting : Op::Named, Spelling,
                    std::move(Value));
    } else if (IsSetting && !isDeviceCode()) {
      // In device code, the other definitions are parsed.
      Value = named(Op::Setting, ("a use of " + Name).str(), std::move(Value));
    }
  }
  return Value;
}

/// In bytes, by the lengths as they are written, since another build may change
/// them. It is 0 where the launch gives the size.
std::optional<Node> FunctionLowering::sharedSize(const VarDecl *D) {
  if (D->hasExternalStorage())
    return Node::constant(0);
  if (!D->getTypeSourceInfo())
    return std::nullopt;
  TypeLoc Element = D->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  Node Count = Node::constant(1);
  while (auto Array = Element.getAs<ConstantArrayTypeLoc>()) {
    const Expr *Length = Array.getSizeExpr();
    if (!Length)
      return std::nullopt;
    Node Value = Length->isGLValue() ? read(Length) : expression(Length);
    Count = Node::binary(Op::Multiply, Count, Node::convert(Value, Count.Ty));
    Element = Array.getElementLoc().getUnqualifiedLoc();
  }
  if (Element.getType()->isArrayType() || !isConstant(Count))
    return std::nullopt;
  return Node::binary(Op::Multiply, Count,
                      Node::constant(Outer.typeOf(Element.getType()).Size));
}

} // namespace launchfix
