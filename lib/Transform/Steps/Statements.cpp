#include "Transform/Steps/Statements.h"
#include "IR/KnownFunctions.h"

namespace launchfix {

std::vector<Token> tokensFrom(const KernelEdit &Change, unsigned Offset) {
  const Span &Kernel = Change.Edited.Where;
  return tokenize(Change.Sources->text({Kernel.File, Offset, Kernel.End}),
                  Offset);
}

std::set<Span> mentionsOf(const Node &Root, unsigned Variable) {
  std::set<Span> Places;
  forEachNode(Root, [&](const Node &N) {
    if (N.Is == Op::Local && N.Number == Variable && N.Where)
      Places.insert(N.Where);
  });
  return Places;
}

bool onlyComputes(const Function &Kernel, const Node &Root,
                  std::set<unsigned> &Assigned) {
  bool IsPlain = true;
  forEachNode(Root, [&](const Node &N) {
    if (N.Is == Op::Load || N.Is == Op::Store) {
      const Node *Object = &N[0];
      while (N.Is == Op::Load && Object->Is == Op::Offset)
        Object = &(*Object)[0];
      IsPlain &=
          !N.Number && (Object->Is == Op::Local || Object->Is == Op::Store);
    }
    if (N.Is == Op::Store && N[0].Is == Op::Local &&
        !Kernel.Variables[N[0].Number].isTemporary())
      Assigned.insert(N[0].Number);
    IsPlain &= isAccess(N.Is) || isOperator(N.Is) ||
               llvm::is_contained(
                   {Op::Store, Op::Block, Op::Declare, Op::Choose}, N.Is) ||
               (N.Is == Op::Library && (Role(N.Number) == Role::Minimum ||
                                        Role(N.Number) == Role::Maximum));
  });
  return IsPlain;
}

std::optional<Sym> plainTest(const KernelEdit &Change, const Node &Guard) {
  if (Guard.Is != Op::Choose || !Guard.IsWritten || !Guard[2].Kids.empty() ||
      Guard[2].Where || !Guard[0].Where ||
      !Change.Sources->text(Guard.Where).starts_with("if"))
    return std::nullopt;
  bool IsPlain = true;
  forEachNode(Guard[0], [&](const Node &N) {
    IsPlain &= isAccess(N.Is) || isOperator(N.Is);
  });
  for (const Effect &E : Change.Traced->second.Effects)
    if (IsPlain && E.Is == Effect::Branch && E.Where == Guard.Where)
      return E.Operands[0];
  return std::nullopt;
}

bool onlyReturns(const Node &N) {
  return N.Is == Op::Return ||
         (N.Is == Op::Block && N.Kids.size() == 1 && onlyReturns(N[0]));
}

bool isDeclaration(const Node &Statement) {
  return Statement.Is == Op::Block &&
         llvm::all_of(Statement.Kids, [](const Node &Each) {
           return Each.Is == Op::Block &&
                  (Each.Kids.empty() || Each[0].Is == Op::Declare);
         });
}

bool isCompound(const KernelEdit &Change, const Node &N) {
  return N.Is == Op::Block && N.IsWritten &&
         Change.Sources->text(N.Where).starts_with("{");
}

llvm::ArrayRef<Node> statementsOf(const KernelEdit &Change, const Node &Loop) {
  return isCompound(Change, Loop[2]) ? llvm::ArrayRef(Loop[2].Kids)
                                     : llvm::ArrayRef(Loop[2]);
}

unsigned endOf(const KernelEdit &Change, const Span &Statement) {
  const llvm::StringRef Text = Change.Sources->text(Statement);
  const std::vector<Token> Next = tokensFrom(Change, Statement.End);
  return !Text.ends_with(";") && !Text.ends_with("}") && Next.front() == ";"
             ? Next.front().end()
             : Statement.End;
}

Span withItsLine(SourceFiles &Sources, Span Text) {
  const unsigned Begin = Sources.lineOf(Text).Begin;
  const llvm::StringRef Before = Sources.text({Text.File, Begin, Text.Begin}),
                        After =
                            Sources.text({Text.File, Text.End,
                                          Sources.lineOf(Text.atEnd()).End});
  if (Before.trim().empty() && tokenize(After).empty() && !After.contains("/*"))
    return {Text.File, Begin,
            unsigned(Sources.text(Text.File).find('\n', Text.End) + 1)};
  return Text;
}

void removeStatement(KernelEdit &Change, Span Statement) {
  Change.replace(Statement, Node::block({}), "");
  Change.Replacements.pop_back();
  Statement.End = endOf(Change, Statement);
  // It may have shared its line with one that went before it.
  for (Edit &Later : Change.Replacements)
    if (Later.Text.empty() && Later.Range.Begin == Statement.End)
      Statement.End = std::exchange(Later.Range, {}).End;
  llvm::erase_if(Change.Replacements, [](const Edit &E) { return !E.Range; });

  SourceFiles &Sources = *Change.Sources;
  Span Gone = withItsLine(Sources, Statement);
  const unsigned Line = Sources.lineOf(Statement).Begin;
  const unsigned Previous =
      Line + Sources.text({Gone.File, Line, Statement.Begin}).rtrim().size();
  // A declaration that goes later takes the space after it.
  if (Previous > Line &&
      llvm::none_of(Change.Edited.Body.Kids, [&](const Node &Each) {
        return isDeclaration(Each) && Each.Where.End == Previous;
      }))
    Gone.Begin = Previous;
  Change.Replacements.push_back({Gone, ""});
}

} // namespace launchfix
