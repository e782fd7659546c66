// for (unsigned block_y = blockIdx.y; block_y < batch; block_y += gridDim.y) {
//   the old body, with block_y for blockIdx.y
// }
//
// A launch that worked has as many blocks as the count, so each runs the body
// once, as it did.

#include "Driver/RepairHazards.h"
#include "Source/Directives.h"
#include "Source/Tokens.h"

namespace launchfix {

/// What would differ between a block's first turn and its second.
static Objection checkRepeatable(const Instance &Launch, unsigned D) {
  const Function &Kernel = *Launch.Kernel;
  if (Launch.Device->Obstacle)
    return Launch.Device->Obstacle;
  for (const Effect &E : Launch.Device->Effects)
    if (E.cooperates() || E.IsVolatile)
      return Refusal{"threads that work together here cannot be made to loop",
                     E.Where};
  for (const Variable &Each :
       llvm::ArrayRef(Kernel.Variables).take_front(Kernel.ParameterCount))
    if (Each.IsWritten)
      return Refusal{"a loop would change '" + Each.Name + "' more than once",
                     Each.Where};
  Objection Flaw;
  for (const Function *Each : Launch.Code->reachedFrom(Kernel))
    forEachNode(Each->Body, [&](const Node &N) {
      if (N.reads(Builtin::GridDim, D) ||
          (N.reads(Builtin::BlockIdx, D) && (Each != &Kernel || !N.IsWritten)))
        Flaw = Refusal{"a loop over the blocks would not reach this use of "
                       "the grid",
                       N.Where ? N.Where : Each->Where};
    });
  return Flaw;
}

/// The places of the `return`s that a `continue` could stand for.
static void findReturns(const Node &N, std::set<unsigned> &Offsets) {
  if (N.Is == Op::Return && N.IsWritten && N.Kids.empty())
    Offsets.insert(N.Where.Begin);
  if (N.Is != Op::Loop)
    for (const Node &Kid : N.Kids)
      findReturns(Kid, Offsets);
}

bool isTakenInKernel(const Instance &Launch, llvm::StringRef Name,
                     SourceFiles &Sources) {
  for (const SourceDigest &File : Launch.Code->unitOf(*Launch.Kernel).Files)
    for (const DirectiveLine &Line : Sources.directives(File.Path))
      if (Line.Name == "define" &&
          (Line.Operand == Name || mentions(Line.Rest, Name)))
        return true;
  return mentions(Sources.text(Launch.Kernel->Where), Name);
}

OrRefusal<std::vector<Edit>> loopOverBlocks(const Instance &Launch, unsigned D,
                                            llvm::StringRef Count,
                                            FileStyles &Styles) {
  if (Objection Flaw = checkRepeatable(Launch, D))
    return *Flaw;
  const Function &Kernel = *Launch.Kernel;
  SourceFiles &Sources = Styles.sources();
  const Span Body = Kernel.Body.Where;
  const std::string Axis(1, "xyz"[D]), Counter = "block_" + Axis;
  const std::vector<Token> Tokens =
      tokenize(Sources.text(Body), Body.Begin, Comments::Keep);
  if (!Kernel.Body.IsWritten || Tokens.size() < 3 || Tokens.front() != "{" ||
      !Tokens[1].StartsLine || !Tokens.back().StartsLine ||
      isTakenInKernel(Launch, Counter, Sources))
    return Refusal{"no loop can be put around this kernel's body",
                   Kernel.Where};

  auto At = [&](unsigned Begin, unsigned End) {
    return Span{Body.File, Begin, End};
  };
  auto LineOf = [&](const Token &T) {
    return Sources.lineOf(At(T.Offset, T.Offset));
  };
  const FileStyle &Style = Styles.of(Body.File);
  const std::string Own = indentationOf(Sources.text(LineOf(Tokens[1]))).str();
  // The conversion happens anyway, and written out it draws no warning.
  const bool IsSigned = llvm::any_of(
      llvm::ArrayRef(Kernel.Variables).take_front(Kernel.ParameterCount),
      [&](const Variable &Each) {
        return Each.Name == Count && Each.Ty.IsSigned && Each.Ty.Size <= 4;
      });
  std::vector<Edit> Edits{
      {At(Tokens[0].end(), Tokens[0].end()),
       (Style.Break + Own + "for (unsigned " + Counter + " = blockIdx." + Axis +
        "; " + Counter + (IsSigned ? " < (unsigned)" : " < ") + Count + "; " +
        Counter + " += gridDim." + Axis + ") {")
           .str()}};
  std::set<unsigned> Returns, Uses;
  findReturns(Kernel.Body, Returns);
  size_t Left = 0;
  forEachNode(Kernel.Body, [&](const Node &N) {
    Left += N.Is == Op::Return;
    if (N.reads(Builtin::BlockIdx, D))
      Uses.insert(N.Where.Begin);
  });
  Left += Uses.size();

  // The text and the tree have to agree: a macro or another build could hold
  // more of either.
  for (size_t Index = 1; Index + 1 < Tokens.size(); ++Index) {
    const Token &T = Tokens[Index];
    const bool IsUse = T == "blockIdx" && Index + 2 < Tokens.size() &&
                       Tokens[Index + 2] == Axis;
    if ((T == "#" && Tokens[Index + 1] != "pragma") ||
        (IsUse && !Uses.count(T.Offset)) ||
        (T == "return" && !Returns.count(T.Offset)))
      return Refusal{"no loop can be put around this", At(T.Offset, T.end())};
    if (T.StartsLine && !T.InDirective)
      Edits.push_back({LineOf(T).atBegin(), Style.Indent});
    if (IsUse)
      Edits.push_back({At(T.Offset, Tokens[Index + 2].end()), Counter});
    if (T == "return")
      Edits.push_back({At(T.Offset, T.end()), "continue"});
    Left -= IsUse || T == "return";
  }
  if (Left != 0)
    return Refusal{"a macro hides what a loop would have to change",
                   Kernel.Where};
  Edits.push_back(
      {LineOf(Tokens.back()).atBegin(), Own + "}" + Style.Break.str()});
  return Edits;
}

} // namespace launchfix
