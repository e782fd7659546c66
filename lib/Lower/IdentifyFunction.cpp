#include "Lower/IdentifyFunction.h"
#include "Frontend/BuiltinHeaders.h"
#include "Lower/IdentifyTorch.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace launchfix {

llvm::StringRef nameOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

llvm::StringRef topNamespaceOf(const Decl *D) {
  llvm::StringRef Name;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Name = Namespace->getName();
  return Name;
}

static bool isInStandardHeader(const Decl *D) {
  // Those that have known functions, and that the prelude does not include.
  static const llvm::Regex Optional(
      "/(cuda_(fp|bf)[0-9]+\\.h(pp)?|cuComplex\\.h|curand[_a-z0-9]*\\.h|sys/"
      "time\\.h|"
      "cooperative_groups\\.h|mma\\.h|(cooperative_groups|thrust|cub|cuda/"
      "(std|__functional))/"
      ".*)$");
  static const llvm::Regex CLibrary(
      "/include/(.*/bits/mathcalls|assert|math|stdio|stdlib|string|time)\\.h$");
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(D->getLocation());
  if (Where.isInvalid() || !Sources.isInSystemHeader(Where))
    return false;
  // Without the prelude, the C library comes as the user includes it.
  if (llvm::is_contained({"std", "__gnu_cxx"}, topNamespaceOf(D)) ||
      (!D->getASTContext().getLangOpts().CUDA &&
       CLibrary.match(Sources.getFilename(Where))))
    return true;
  llvm::StringRef Header = Sources.getFilename(Where);
  for (; Where.isValid();
       Where = Sources.getIncludeLoc(Sources.getFileID(Where)))
    if (Sources.getFilename(Where).ends_with("/launchfix_prelude.h"))
      return true;
  return Header.starts_with(BuiltinFolder) || Optional.match(Header);
}

bool isStandard(const Decl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (!Function)
    return isInStandardHeader(D);
  // Anyone may repeat a declaration; the definition says whose it is.
  if (const FunctionDecl *Defined = Function->getDefinition())
    return isInStandardHeader(Defined);
  return Function->getBuiltinID() ||
         isInStandardHeader(Function->getTemplateSpecializationKind() ==
                                    TSK_ExplicitSpecialization
                                ? Function->getMostRecentDecl()
                                : Function->getFirstDecl());
}

bool isStandardIn(const Decl *D, llvm::StringRef Namespace) {
  return topNamespaceOf(D) == Namespace && isStandard(D);
}

llvm::StringRef standardClassName(QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && isStandard(Class) ? nameOf(Class) : "";
}

bool isDim3(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return nameOf(Class) == "dim3" && isStandardIn(Class, "");
}

/// Whether no operator of the user's can apply to a T in a library's template.
static bool isNumber(QualType T) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  if (Instance && standardClassName(T) == "complex")
    return Instance->getTemplateArgs()[0].getAsType()->isBuiltinType();
  return T->isBuiltinType();
}

bool isPlain(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return !T.isVolatileQualified() &&
         (isNumber(T) || (Class && isStandardIn(Class, "")));
}

bool isInLibraryScope(const FunctionDecl *D) {
  std::string Scope;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In);
        Namespace && !Namespace->isInline())
      Scope.insert(0, Namespace->getNameAsString() + "::");
  return llvm::is_contained({"", "std::", "cuda::std::", "thrust::"}, Scope);
}

static Role roleOfGenerator(QualType State) {
  llvm::StringRef Name = standardClassName(State);
  // The threads of a block step one Mersenne Twister together.
  if (Name == "curandStateMtgp32")
    return Role::Collective;
  return Name.starts_with("curandState") ? Role::Pure : Role::Unknown;
}

/// The role of a listed function, if Callee has the parameters that it states.
static Role checkSignature(const FunctionDecl *Callee, KnownFunction Known) {
  Role Is = Known.Is;
  for (const ParmVarDecl *Parameter : Callee->parameters()) {
    QualType T = Parameter->getType(), Target = T->getPointeeType();
    if (Known.Through == Pointers::Any)
      continue;
    if (Target.isNull() ||
        (T->isReferenceType() && Target.isConstQualified())) {
      if (!isPlain(T.getNonReferenceType()) &&
          !(T->isEnumeralType() && isStandard(T->getAsTagDecl())))
        return Role::Unknown;
    } else if (Known.Through == Pointers::ToState) {
      Is = roleOfGenerator(Target);
      if (Is != Role::Pure)
        return Is;
    } else if (Known.Through != Pointers::ToOne || !isPlain(Target) ||
               Target->isVoidType()) {
      return Role::Unknown;
    }
  }
  // One that chooses among its arguments would compare structs by the user's
  // operator.
  QualType Result = Callee->getReturnType();
  bool IsExtreme = Is == Role::Minimum || Is == Role::Maximum;
  if ((IsExtreme && Callee->getNumParams() != 2) ||
      ((IsExtreme || Result->isReferenceType()) &&
       !Result.getNonReferenceType()->isBuiltinType()))
    return Role::Unknown;
  return Is;
}

/// A deleter or an allocator may make a class the pointer of Owner, with
/// operators of the user's.
static bool hasFancyPointer(const CXXRecordDecl *Owner) {
  return llvm::any_of(Owner->decls(), [](const Decl *Member) {
    const auto *Alias = dyn_cast<TypedefNameDecl>(Member);
    if (!Alias || Alias->getName() != "pointer")
      return false;
    const CXXRecordDecl *Class =
        Alias->getUnderlyingType()->getAsCXXRecordDecl();
    return Class ? !isStandardIn(Class, "thrust")
                 : !Alias->getUnderlyingType()->isPointerType();
  });
}

/// Whether a method of the library's Class could call one of the user's.
static bool mayCallUser(const CXXRecordDecl *Class) {
  return hasFancyPointer(Class) ||
         llvm::any_of(Class->methods(), [](const CXXMethodDecl *Each) {
           return Each->getTemplateSpecializationKind() ==
                      TSK_ExplicitSpecialization &&
                  !isInStandardHeader(Each->getMostRecentDecl());
         });
}

static QualType typeAt(const CXXRecordDecl *Class, unsigned Index) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  return Instance && Index < Instance->getTemplateArgs().size() &&
                 Instance->getTemplateArgs()[Index].getKind() ==
                     TemplateArgument::Type
             ? Instance->getTemplateArgs()[Index].getAsType()
             : QualType();
}

/// Whether the library alone compares and hashes the keys of Map.
static bool hasPlainKeys(const CXXRecordDecl *Map) {
  const QualType Key = typeAt(Map, 0);
  const bool IsString =
      !Key.isNull() && standardClassName(Key) == "basic_string" &&
      typeAt(Key->getAsCXXRecordDecl(), 0)->isCharType() &&
      standardClassName(typeAt(Key->getAsCXXRecordDecl(), 1)) ==
          "char_traits" &&
      standardClassName(typeAt(Key->getAsCXXRecordDecl(), 2)) == "allocator";
  if (Key.isNull() || (!IsString && !Key->isBuiltinType()))
    return false;
  for (unsigned At = 2; !typeAt(Map, At).isNull(); ++At) {
    const llvm::StringRef Name = standardClassName(typeAt(Map, At));
    if (Name != "allocator" &&
        (!llvm::is_contained({"less", "greater", "hash", "equal_to"}, Name) ||
         typeAt(typeAt(Map, At)->getAsCXXRecordDecl(), 0) != Key))
      return false;
  }
  return true;
}

/// An adaptor, such as std::queue, would ask a container of the user's.
static bool isContainer(llvm::StringRef Class) {
  static const llvm::Regex Containers(
      "^_*(vector(_base)?|(device|host)_vector|array|valarray|deque|list|span|"
      "initializer_list|basic_string(_view)?|(unordered_)?(multi)?(map|set))$");
  return Containers.match(Class);
}

/// Whether Class only holds the address of an element, or the element itself.
static bool isHandle(const CXXRecordDecl *Class) {
  static const llvm::Regex Handles(
      "^(unique_ptr|shared_ptr|__shared_ptr_access|optional|"
      "_(Rb_tree|List|Node)_(const_)?iterator)$");
  return nameOf(Class) == "__normal_iterator"
             ? typeAt(Class, 0)->isPointerType()
             : Handles.match(nameOf(Class));
}

static bool isObserver(const CXXMethodDecl *Method) {
  llvm::StringRef Name = nameOf(Method), Class = nameOf(Method->getParent());
  if (mayCallUser(Method->getParent()))
    return false;
  if (Name == "at" && (Class == "map" || Class == "unordered_map"))
    return hasPlainKeys(Method->getParent());
  if (Method->getOverloadedOperator() == OO_Subscript ||
      llvm::is_contained({"at", "front", "back"}, Name))
    return llvm::is_contained(
        {"vector", "array", "deque", "span", "unique_ptr"}, Class);
  if (Name == "value_or" && Class == "optional")
    return Method->getReturnType()->isBuiltinType() &&
           Method->getParamDecl(0)
               ->getType()
               .getNonReferenceType()
               ->isBuiltinType();
  if (Method->getNumParams() != 0)
    return false;
  if (Name == "value" || Name == "has_value" || isa<CXXConversionDecl>(Method))
    return Class == "optional";
  if (llvm::is_contained({OO_Arrow, OO_Star}, Method->getOverloadedOperator()))
    return isHandle(Method->getParent()) &&
           Method->getReturnType()->isPointerOrReferenceType();
  if (Name == "get")
    return Class.ends_with("_ptr");
  return llvm::is_contained({"size", "length", "empty", "data"}, Name) &&
         isContainer(Class);
}

/// `std::size(v)`, `std::get<0>(t)` and the like.
static bool isFreeObserver(const FunctionDecl *Callee) {
  const llvm::StringRef Namespace = topNamespaceOf(Callee),
                        Name = nameOf(Callee);
  if (Namespace == "thrust" && Name == "raw_pointer_cast")
    return true;
  if (Namespace != "std" || Callee->getNumParams() != 1)
    return false;
  const QualType Object =
      Callee->getParamDecl(0)->getType().getNonReferenceType();
  const llvm::StringRef Class = standardClassName(Object);
  if (Name == "size" || Name == "ssize")
    return isContainer(Class) && !mayCallUser(Object->getAsCXXRecordDecl());
  return Name == "get" && llvm::is_contained({"tuple", "pair", "array"}, Class);
}

/// Whether Callee belongs to a part of the library that only does arithmetic:
/// on narrow floats, on complex numbers, or as a function object.
static bool isInArithmeticLibrary(const FunctionDecl *Callee) {
  static const llvm::Regex Headers(
      "/(cuda_(fp|bf)[0-9]+\\.h(pp)?|cuComplex\\.h|"
      "_*complex(\\.h|/[^/]*)?)$");
  static const llvm::Regex Functors(
      "^(plus|minus|multiplies|divides|negate|minimum|maximum|"
      "(less|greater)(_equal)?|(not_)?equal_to)$");
  if (Callee->getOverloadedOperator() == OO_Call)
    return Functors.match(nameOf(dyn_cast<NamedDecl>(Callee->getParent())));
  const SourceManager &Sources = Callee->getASTContext().getSourceManager();
  return Headers.match(
      Sources.getFilename(Sources.getExpansionLoc(Callee->getLocation())));
}

/// Whether Callee takes only numbers, and returns one or the one that it
/// assigns to. Loads, stores and atomics take pointers.
static bool takesNumbers(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  OverloadedOperatorKind Operator = Callee->getOverloadedOperator();
  if (Method && Operator != OO_Call &&
      !isPlain(Method->getFunctionObjectParameterType()))
    return false;
  bool IsGeneric = Callee->isTemplateInstantiation();
  bool Assigns = CXXOperatorCallExpr::isAssignmentOp(Operator) ||
                 Operator == OO_PlusPlus || Operator == OO_MinusMinus;
  return (Assigns || isPlain(Callee->getReturnType())) &&
         llvm::all_of(Callee->parameters(), [&](const ParmVarDecl *D) {
           QualType T = D->getType().getNonReferenceType();
           return (isPlain(T) && (isNumber(T) || !IsGeneric)) ||
                  (T->isEnumeralType() && isStandard(T->getAsTagDecl()));
         });
}

/// Whether `T()` runs no constructor of the user's.
static bool isMadeByLibrary(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return !Class || isPlain(T) || isTorch(Class) || Class->isTrivial();
}

Role identify(const FunctionDecl *Callee) {
  if (!Callee)
    return Role::Unknown;
  if (Role Is = identifyTorch(Callee);
      Is != Role::Unknown || !isStandard(Callee))
    return Is;
  llvm::StringRef Namespace = topNamespaceOf(Callee), Name = nameOf(Callee);
  if (Namespace == "cub" || Namespace == "nvcuda")
    return Role::Collective;
  if (llvm::is_contained({Role::Unknown, Role::Pure}, roleOf(Name)) &&
      takesNumbers(Callee) && isInArithmeticLibrary(Callee))
    return Role::Pure;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    if (Method->isStatic() && nameOf(Method->getParent()) == "numeric_limits" &&
        isMadeByLibrary(Method->getReturnType()))
      return Role::Pure;
    return isObserver(Method) ? Role::Observer : Role::Unknown;
  }
  if (isFreeObserver(Callee))
    return Role::Observer;
  return isInLibraryScope(Callee) ? checkSignature(Callee, listed(Name))
                                  : Role::Unknown;
}

bool isArrayOfIntegers(QualType T) {
  if (standardClassName(T) != "array")
    return false;
  const QualType Element =
      typeAt(T.getNonReferenceType()->getAsCXXRecordDecl(), 0);
  return !Element.isNull() && Element->isIntegerType();
}

bool takesArrayElement(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->getOverloadedOperator() == OO_Subscript &&
         nameOf(Method->getParent()) == "array" && isStandard(Method) &&
         isInLibraryScope(Method);
}

/// E, if it calls a function or an operator of Thrust's; else null.
static const CallExpr *thrustCall(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E->IgnoreUnlessSpelledInSource());
  return Call && Call->getDirectCallee() &&
                 isStandardIn(Call->getDirectCallee(), "thrust")
             ? Call
             : nullptr;
}

static bool isOperator(const CallExpr *Call, OverloadedOperatorKind Is,
                       unsigned Operands) {
  const auto *Own = dyn_cast_or_null<CXXOperatorCallExpr>(Call);
  return Own && Own->getOperator() == Is && Own->getNumArgs() == Operands;
}

static bool asksVector(const CallExpr *Call) {
  const auto *Method =
      Call ? dyn_cast<CXXMethodDecl>(Call->getDirectCallee()) : nullptr;
  return Method && isContainer(nameOf(Method->getParent())) &&
         !mayCallUser(Method->getParent());
}

std::optional<RawPointer> asRawPointer(const Stmt *S) {
  const auto *Outer = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Outer ? Outer->getDirectCallee() : nullptr;
  if (!llvm::is_contained({"get", "raw_pointer_cast"}, nameOf(Callee)) ||
      !isStandardIn(Callee, "thrust") || !Outer->getType()->isPointerType())
    return std::nullopt;
  const auto *Getter = dyn_cast<CXXMemberCallExpr>(Outer);
  const Expr *Pointer =
      Getter ? Getter->getImplicitObjectArgument() : Outer->getArg(0);
  const CallExpr *Call = thrustCall(Pointer);

  const auto *Address =
      dyn_cast<UnaryOperator>(Pointer->IgnoreUnlessSpelledInSource());
  if ((Address && Address->getOpcode() == UO_AddrOf) ||
      isOperator(Call, OO_Amp, 1)) {
    Call = thrustCall(Address ? Address->getSubExpr() : Call->getArg(0));
    if (!isOperator(Call, OO_Subscript, 2) || !asksVector(Call))
      return std::nullopt;
    return RawPointer{Call->getArg(0), Call->getArg(1)};
  }
  const Expr *Index = nullptr;
  if (isOperator(Call, OO_Plus, 2) && Call->getArg(1)->isPRValue() &&
      Call->getArg(1)->getType()->isIntegerType()) {
    Index = Call->getArg(1);
    Call = thrustCall(Call->getArg(0));
  }
  if (!asksVector(Call) || nameOf(Call->getDirectCallee()) != "data")
    return std::nullopt;
  return RawPointer{cast<CXXMemberCallExpr>(Call)->getImplicitObjectArgument(),
                    Index};
}

static const NamedDecl *standardName(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name && isStandard(Name->getDecl()) ? Name->getDecl() : nullptr;
}

/// Whether `stream << Value` prints it with no help from the user's code.
static bool isPrintable(const Expr *Value) {
  QualType T = Value->getType();
  if (T->isFunctionPointerType() || T->isFunctionType())
    return standardName(Value);
  // The manipulators, such as setw, have reserved names.
  llvm::StringRef Class = standardClassName(T);
  return T->isBuiltinType() || T->isPointerType() || T->isArrayType() ||
         Class.starts_with("basic_string") || Class.starts_with("_");
}

Role identify(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee && Callee->getOverloadedOperator() == OO_LessLess &&
      isStandardIn(Callee, "std") && Call->getNumArgs() == 2 &&
      isPrintable(Call->getArg(1)))
    return Role::Harmless;
  if ((nameOf(Callee) == "cudaMemcpy" || nameOf(Callee) == "cudaMemcpyAsync") &&
      isStandardIn(Callee, "") && Call->getNumArgs() >= 4 &&
      nameOf(standardName(Call->getArg(3))).ends_with("ToDevice"))
    return Role::Harmless;
  return identify(Callee);
}

} // namespace launchfix
