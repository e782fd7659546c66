#include "Transform/Steps/LoopCounter.h"
#include "Transform/Speller.h"

namespace launchfix {

static std::string times(int64_t Step, const std::string &Text) {
  return Step == 1 ? Text : std::to_string(Step) + " * " + Text;
}

static Node times(int64_t Step, Node Value, Type Ty) {
  return Node::binary(Op::Multiply, Node::convert(std::move(Value), Ty),
                      Node::constant(Step, Ty));
}

/// The step must be a statement that does nothing but add to the counter.
bool replaceStep(KernelEdit &Change, const Loop &L, unsigned Counter,
                 int64_t Step, unsigned D) {
  const Node &Source = *L.Source;
  unsigned Stores = 0;
  for (const Node &Part : llvm::drop_begin(Source.Kids))
    forEachNode(Part, [&](const Node &N) { Stores += N.assigns(Counter); });
  const Node &Body = Source[2];
  const Node &Last =
      Source[3].Where || Body.Kids.empty() ? Source[3] : Body.Kids.back();
  bool Assigns = false, IsPlain = Last.IsWritten && Last.Ty.Is != Type::Void;
  forEachNode(Last, [&](const Node &N) {
    Assigns |= N.assigns(Counter);
    if (N.Is == Op::Store && !N.assigns(Counter))
      IsPlain &= N[0].Is == Op::Local &&
                 Change.Edited.Variables[N[0].Number].Name.empty();
    IsPlain &= isAccess(N.Is) || isOperator(N.Is) || N.Is == Op::Store ||
               N.Is == Op::Block;
  });
  if (Stores != 1 || !Assigns || !IsPlain ||
      !Change.Edited.Where.contains(Last.Where))
    return false;
  const Variable &Named = Change.Edited.Variables[Counter];
  Node Sum = Node::binary(Op::Add, Node::load(Node::local(Counter), Named.Ty),
                          times(Step, totalNode(D), Named.Ty));
  Change.replace(Last.Where, Node::store(Node::local(Counter), std::move(Sum)),
                 Named.Name + (Step > 0 ? " += " : " -= ") +
                     times(std::abs(Step), totalText(D, Named.Ty)));
  return true;
}

bool replaceStart(KernelEdit &Change, const Loop &L, unsigned Counter,
                  int64_t Step, unsigned D) {
  // In the loop's own header, or else the one assignment outside the loop.
  std::vector<const Node *> Stores;
  auto Collect = [&](const Node &N) {
    if (N.assigns(Counter))
      Stores.push_back(&N);
  };
  forEachNode((*L.Source)[0], Collect);
  if (Stores.empty()) {
    forEachNode(Change.Traced->first.Body, Collect);
    llvm::erase_if(Stores, [&](const Node *Store) {
      return L.Source->Where.contains(Store->Where);
    });
  }
  if (Stores.size() != 1)
    return false;
  const Node *Start = &(*Stores[0])[1];
  while (Start->Is == Op::Convert && (*Start)[0].Where == Start->Where)
    Start = &(*Start)[0];
  Type Ty = Change.Edited.Variables[Counter].Ty;
  if (!Start->IsWritten || !Start->Ty.isInteger() ||
      !Change.Edited.Where.contains(Start->Where))
    return false;

  std::string Text = positionText(D, Ty);
  if (Step != 1)
    Text = times(std::abs(Step), "(" + Text + ")");
  std::string Old = Change.Sources->text(Start->Where).str();
  // The name of a macro that needs parentheses has them.
  bool BindsTightly =
      (isAccess(Start->Is) ||
       llvm::is_contained({Op::Convert, Op::Add, Op::Subtract, Op::Multiply,
                           Op::Divide, Op::Remainder},
                          Start->Is)) &&
      !Start->Text.starts_with("(");
  if (Start->Is != Op::Constant || Start->Number != 0 || Step < 0)
    Text = (BindsTightly ? Old : "(" + Old + ")") + (Step > 0 ? " + " : " - ") +
           Text;
  if (Change.Edited.Variables[Counter].NeedsExactType)
    Text = Spelling{Text, {}, false}.castTo(Ty).Text;
  Change.replace(Start->Where,
                 Node::binary(Op::Add, Node::convert(*Start, Ty),
                              times(Step, positionNode(D), Ty)),
                 Text);
  return true;
}

} // namespace launchfix
