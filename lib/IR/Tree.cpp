#include "IR/Tree.h"

namespace launchfix {

std::string Geometry::name() const {
  static constexpr const char *Names[] = {"threadIdx.", "blockIdx.",
                                          "blockDim.", "gridDim."};
  return Names[size_t(Variable)] + std::string(1, "xyz"[Dimension]);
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
