#include "IR/Tree.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

int64_t Type::wrap(int64_t Value) const {
  if (Size >= 8)
    return Value;
  return IsSigned ? llvm::SignExtend64(Value, Size * 8)
                  : int64_t(Value & llvm::maxUIntN(Size * 8));
}

static const char *nameOf(Builtin Variable) {
  switch (Variable) {
  case Builtin::ThreadIdx:
    return "threadIdx";
  case Builtin::BlockIdx:
    return "blockIdx";
  case Builtin::BlockDim:
    return "blockDim";
  case Builtin::GridDim:
    return "gridDim";
  }
  llvm_unreachable("not a built-in variable");
}

std::string Geometry::name() const {
  return nameOf(Variable) + std::string{'.', "xyz"[Dimension]};
}

bool isAccess(Op Is) {
  return llvm::is_contained({Op::Constant, Op::Named, Op::Setting, Op::Geometry,
                             Op::Argument, Op::Local, Op::Global, Op::Offset,
                             Op::Load},
                            Is);
}

bool isOperator(Op Is) {
  return llvm::is_contained({Op::Convert, Op::Add, Op::Subtract, Op::Multiply,
                             Op::Divide, Op::Remainder, Op::ShiftLeft,
                             Op::ShiftRight, Op::Less, Op::Equal, Op::Not,
                             Op::And, Op::Or, Op::Compute},
                            Is);
}

llvm::StringRef spellingOf(Op Is) {
  switch (Is) {
  case Op::Add:
    return "+";
  case Op::Subtract:
    return "-";
  case Op::Multiply:
    return "*";
  case Op::Divide:
    return "/";
  case Op::Remainder:
    return "%";
  case Op::ShiftLeft:
    return "<<";
  case Op::ShiftRight:
    return ">>";
  case Op::Less:
    return "<";
  case Op::Equal:
    return "==";
  case Op::And:
    return "&&";
  case Op::Or:
    return "||";
  default:
    return "";
  }
}

// A braced list would copy each subtree, once for every level above it.
template <class... Nodes> static std::vector<Node> kids(Nodes &...Each) {
  std::vector<Node> Kids;
  Kids.reserve(sizeof...(Each));
  (Kids.push_back(std::move(Each)), ...);
  return Kids;
}

Node Node::make(Op Is, Type Ty, std::vector<Node> Kids, int64_t Number,
                llvm::StringRef Text) {
  return {Is, Ty, Number, Text.empty() ? Text : intern(Text), std::move(Kids)};
}

Node Node::constant(int64_t Value, Type Ty) {
  return make(Op::Constant, Ty, {}, Value);
}

Node Node::geometry(Builtin Variable, unsigned Dimension) {
  return make(Op::Geometry, Type::integer(4, false), {},
              Geometry{Variable, Dimension}.code());
}

Node Node::local(int64_t Index) {
  return make(Op::Local, Type::pointer(), {}, Index);
}

Node Node::field(Node Address, int64_t Bytes) {
  if (Bytes == 0)
    return Address;
  Node Count = constant(Bytes);
  return make(Op::Offset, Type::pointer(), kids(Address, Count), 1);
}

Node Node::load(Node Address, Type Ty) {
  return make(Op::Load, Ty, kids(Address));
}

Node Node::store(Node Address, Node Value) {
  return make(Op::Store, Type::pointer(), kids(Address, Value));
}

Node Node::convert(Node Value, Type Ty) {
  return make(Op::Convert, Ty, kids(Value));
}

Node Node::reinterpret(Node Address) {
  return make(Op::Convert, Type::pointer(), kids(Address), 1);
}

Node Node::binary(Op Is, Node Left, Node Right) {
  Type Ty = Is == Op::Less || Is == Op::Equal ? Type::boolean() : Left.Ty;
  return make(Is, Ty, kids(Left, Right));
}

Node Node::block(std::vector<Node> Steps) {
  Type Ty = Steps.empty() ? Type() : Steps.back().Ty;
  return make(Op::Block, Ty, std::move(Steps));
}

void forEachNode(const Node &Root,
                 llvm::function_ref<void(const Node &)> Visit) {
  Visit(Root);
  for (const Node &Kid : Root.Kids)
    forEachNode(Kid, Visit);
}

const Node &ignoreConversions(const Node &Value) {
  const Node *Inner = &Value;
  while (Inner->Is == Op::Convert)
    Inner = &Inner->Kids.front();
  return *Inner;
}

} // namespace launchfix
