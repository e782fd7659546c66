// PyTorch's accessors and rounding functions, as the arithmetic that they are
// defined to do.

#include "IR/AnyOrder.h"
#include "Lower/IdentifyTorch.h"
#include "Lower/Lowering.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace launchfix {
namespace {

/// Where a TensorAccessor keeps its three fields. A packed one holds its sizes
/// and strides, and any other points to them.
struct Accessor {
  int64_t Data = -1, Sizes = -1, Strides = -1;
  /// Of one size or stride.
  Type Length;
  /// 0 unless it is packed.
  uint64_t Rank = 0;

  static std::optional<Accessor> of(const UnitLowering &Outer, QualType T) {
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    if (!isTorch(Class) || !nameOf(Class).contains("TensorAccessor") ||
        !Class->hasDefinition() || Class->isInvalidDecl())
      return std::nullopt;
    // An only base starts where its class does.
    while (Class->getNumBases() == 1)
      Class = Class->bases_begin()->getType()->getAsCXXRecordDecl();
    Accessor Found;
    for (const FieldDecl *D : Class->fields()) {
      int64_t Offset = Outer.Context.getFieldOffset(D) / 8;
      if (D->getName() == "data_")
        Found.Data = Offset;
      if (D->getName() == "strides_")
        Found.Strides = Offset;
      if (D->getName() != "sizes_")
        continue;
      Found.Sizes = Offset;
      Found.Length = Outer.typeOf(
          QualType(D->getType()->getPointeeOrArrayElementType(), 0));
      if (const auto *Array =
              Outer.Context.getAsConstantArrayType(D->getType()))
        Found.Rank = Array->getZExtSize();
    }
    if (std::min({Found.Data, Found.Sizes, Found.Strides}) < 0)
      return std::nullopt;
    return Found;
  }

  /// The address of one of the sizes or of the strides.
  Node at(const Node &Self, int64_t Lengths, Node Index) const {
    Node First = Node::field(Self, Lengths);
    return Node::make(
        Op::Offset, Type::pointer(),
        {Rank ? First : Node::load(First, Type::pointer()), std::move(Index)},
        Length.Size);
  }
};

} // namespace

std::vector<Field> accessorFields(const UnitLowering &Outer, QualType T,
                                  const Field &Whole) {
  std::vector<Field> Fields;
  if (std::optional<Accessor> Is = Accessor::of(Outer, T))
    for (uint64_t Axis = 0; Axis < Is->Rank; ++Axis)
      for (auto [Getter, Offset] :
           {std::pair(".size(", Is->Sizes), std::pair(".stride(", Is->Strides)})
        Fields.push_back({Whole.Path + Getter + std::to_string(Axis) + ")",
                          Whole.Offset + Offset + Axis * Is->Length.Size,
                          Is->Length});
  return Fields;
}

std::optional<Node> FunctionLowering::accessor(const CallExpr *E) {
  const auto *Method = llvm::cast<CXXMethodDecl>(E->getDirectCallee());
  std::optional<Accessor> Own =
      Accessor::of(Outer, Method->getFunctionObjectParameterType());
  llvm::StringRef Name = nameOf(Method);
  const bool IsSubscript = Method->getOverloadedOperator() == OO_Subscript;
  std::optional<Accessor> Row = Accessor::of(Outer, E->getType());
  if (!Own ||
      !(IsSubscript ? E->isGLValue() || Row
                    : llvm::is_contained({"data", "size", "stride"}, Name)))
    return std::nullopt;

  std::vector<Node> Steps, Operands = arguments(E);
  for (Node &Each : Operands)
    Each = keep(Steps, std::move(Each));
  freeOrder(Steps);
  const Node &Self = Operands[0];
  Node Value = Node::load(Node::field(Self, Own->Data), Type::pointer());
  if (Name == "size" || Name == "stride")
    Value = Node::load(Own->at(Self, Name == "size" ? Own->Sizes : Own->Strides,
                               std::move(Operands[1])),
                       Own->Length);
  if (IsSubscript) {
    QualType Element = Method->getReturnType();
    if (Row)
      for (const TemplateArgument &Each :
           llvm::cast<ClassTemplateSpecializationDecl>(
               Element->getAsCXXRecordDecl())
               ->getTemplateArgs()
               .asArray()
               .take_while([](const TemplateArgument &Argument) {
                 return Argument.getKind() == TemplateArgument::Type;
               }))
        Element = Each.getAsType(); // The last before the rank.
    Node Stride =
        Node::load(Own->at(Self, Own->Strides, Node::constant(0)), Own->Length);
    Value = Node::make(
        Op::Offset, Type::pointer(),
        {std::move(Value),
         Node::binary(Op::Multiply, std::move(Stride), std::move(Operands[1]))},
        Outer.typeOf(Element.getNonReferenceType()).Size);
  }
  if (IsSubscript && E->isPRValue()) {
    Type Ty = Outer.typeOf(E->getType());
    Node Made = temporary(Ty);
    Steps.push_back(
        Node::store(Node::field(Made, Row->Data), std::move(Value)));
    for (int64_t Accessor::*Lengths : {&Accessor::Sizes, &Accessor::Strides})
      Steps.push_back(
          Node::store(Node::field(Made, *Row.*Lengths),
                      Own->at(Self, *Own.*Lengths, Node::constant(1))));
    Value = Node::load(std::move(Made), Ty);
  }
  Steps.push_back(std::move(Value));
  return Node::block(std::move(Steps));
}

std::optional<Node> FunctionLowering::torch(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  if (!isTorch(Callee))
    return std::nullopt;
  if (isa<CXXMethodDecl>(Callee))
    return isDeviceCode() ? accessor(E) : std::nullopt;
  llvm::StringRef Name = nameOf(Callee);
  Type Ty = Outer.typeOf(E->getType());
  if (!llvm::is_contained({"ceil_div", "round_up", "GET_BLOCKS"}, Name) ||
      E->getNumArgs() != 2 || !Ty.isInteger() || Ty.Size < 4)
    return std::nullopt;

  std::vector<Node> Steps;
  Node Count = keep(Steps, expression(E->getArg(0)));
  Node Each = keep(Steps, expression(E->getArg(1)));
  if (isDeviceCode())
    freeOrder(Steps);
  // GET_BLOCKS throws for a count that is not positive or is too large.
  Node Value = Node::binary(Op::Divide,
                            Node::binary(Op::Subtract,
                                         Node::binary(Op::Add, Count, Each),
                                         Node::constant(1, Count.Ty)),
                            Each);
  if (Name == "round_up")
    Value = Node::binary(Op::Multiply, std::move(Value), Each);
  Steps.push_back(Node::convert(std::move(Value), Ty));
  return Node::block(std::move(Steps));
}

} // namespace launchfix
