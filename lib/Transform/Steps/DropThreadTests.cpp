// if (threadIdx.x == 0) { loop }  ->  loop
// if (i != 0) return;             ->
//
// A launch of one thread settles such a test.

#include "Transform/Steps/Statements.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

static std::optional<int64_t> inOnlyThread(Sym Test) {
  auto ValueOf = [](Atom A) -> std::optional<Sym> {
    if (A->Is != Kind::Geometry)
      return std::nullopt;
    return int(Geometry::fromCode(A->Number).isSize());
  };
  return Test.resolved().rewrite(ValueOf).constant();
}

/// Puts the statements of an `if` in its place, one level further out.
static bool unwrap(KernelEdit &Change, const Node &Guard) {
  SourceFiles &Sources = *Change.Sources;
  const Span Whole = Guard.Where, Body = Guard[1].Where;
  const llvm::StringRef Text = Sources.text(Whole);
  // Comments and long literals keep their lines as they are.
  if (!Guard[1].IsWritten || Text.contains("R\"") || Text.contains('\\') ||
      Sources.text({Whole.File, Guard[0].Where.End, Body.Begin}).contains('/'))
    return false;
  const unsigned Braces = isCompound(Change, Guard[1]);
  const llvm::StringRef Inside =
      Sources.text({Body.File, Body.Begin + Braces, Body.End - Braces});
  const unsigned Begin = Body.End - Braces - Inside.ltrim().size(),
                 End = Begin + Inside.trim().size();
  const std::vector<Token> Tokens = tokenize(Inside.trim(), Begin);
  Change.Replacements.push_back({{Whole.File, Whole.Begin, Begin}, ""});
  if (Braces)
    Change.Replacements.push_back({{Whole.File, End, Body.End}, ""});

  auto DepthAt = [&](unsigned Offset) -> unsigned {
    const llvm::StringRef Line =
        Sources.text(Sources.lineOf({Whole.File, Offset, Offset}));
    return Line.size() - Line.ltrim(" \t").size();
  };
  // A directive may stand at the margin.
  const auto Code = llvm::find_if_not(Tokens, std::mem_fn(&Token::InDirective));
  const unsigned Outer = DepthAt(Whole.Begin),
                 Inner = Code == Tokens.end() ? Outer : DepthAt(Code->Offset);
  for (unsigned At = Begin; Outer < Inner && At < End; ++At)
    if (Sources.text(Whole.File)[At] == '\n' && DepthAt(At + 1) >= Inner)
      Change.Replacements.push_back(
          {{Whole.File, At + 1, At + 1 + Inner - Outer}, ""});
  return true;
}

bool dropThreadTests(KernelEdit &Change) {
  Change.apply();
  std::vector<Node> &Statements = Change.Edited.Body.Kids;
  for (Node &Guard : Statements) {
    const std::optional<Sym> Test = plainTest(Change, Guard);
    const std::optional<int64_t> Holds =
        Test && Test->find([](Atom A) { return A->Is == Kind::Geometry; })
            ? inOnlyThread(*Test)
            : std::nullopt;
    if (Holds == 0 && onlyReturns(Guard[1])) {
      removeStatement(Change, Guard.Where);
    } else if (Holds == 1 && &Guard == &Statements.back() &&
               unwrap(Change, Guard)) {
      Guard = Node(Guard[1]);
    }
  }
  for (unsigned D : Dimensions)
    Change.Equalities.emplace_back(threadTotal(D), 1);
  return !Change.isEmpty();
}

} // namespace launchfix
