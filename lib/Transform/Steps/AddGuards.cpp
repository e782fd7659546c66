// x[i] = 0;  ->  if (i >= n) return; x[i] = 0;

#include "Transform/Speller.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

bool addGuards(KernelEdit &Change, const Mapping &Shape, bool AfterOwnIndex) {
  // With AfterOwnIndex the guard tests the kernel's own variable.
  std::optional<Node> IsBeyond;
  std::string Test;
  std::vector<std::pair<unsigned, unsigned>> Tested;
  for (const ItemAxis &Along : Shape.axes()) {
    unsigned D = Along.Dimension;
    if (Along.Items || !Along.isResized())
      continue;
    std::optional<IndexVariable> Own = Change.findIndex(globalIndex(D), Shape);
    // One that also reads other dimensions is the index under this shape alone.
    bool IsUsable =
        AfterOwnIndex && Own &&
        Change.Traced->second.FirstValues.at(Own->Variable).resolved() ==
            threadPosition(D);
    Tested.emplace_back(D, IsUsable ? Own->Variable : Change.declareIndex(D));
  }

  size_t Last = Change.Indexes.size();
  for (auto [D, Local] : Tested) {
    const Variable &Index = Change.Edited.Variables[Local];
    bool IsOwn = bool(Index.Where);
    Node Limit = Change.bound(D, IsOwn ? &Index : nullptr);
    Spelling Name{Index.Name, Index.Ty};
    Type Common = commonType(Index.Ty, Limit.Ty);
    if (!Common.IsSigned)
      Name = Name.as(Common = Limit.Ty);
    Test +=
        (Test.empty() ? "" : " || ") + Name.Text + " >= " + Limit.Text.str();
    Node Within = Node::binary(
        Op::Less,
        Node::convert(Node::load(Node::local(Local), Index.Ty), Common),
        Node::convert(Limit, Common));
    Node Beyond = Node::make(Op::Not, Type::boolean(), {Within});
    IsBeyond = IsBeyond ? Node::binary(Op::Or, *IsBeyond, Beyond) : Beyond;
    for (auto [Position, Statement] : llvm::enumerate(Change.Edited.Body.Kids))
      if (IsOwn && Statement.Where.contains(Index.Where))
        Last = std::max(Last, Position + 1);
  }
  if (!IsBeyond)
    return false;
  std::vector<Node> &Statements = Change.Edited.Body.Kids;
  Change.Guards.emplace_back(Statements[Last - 1].Where.End, Test);
  Statements.insert(
      Statements.begin() + Last,
      Node::make(Op::Choose, {},
                 {*IsBeyond, Node::make(Op::Return, {}), Node::block({})}));
  return true;
}

} // namespace launchfix
