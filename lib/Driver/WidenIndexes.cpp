// int i = blockIdx.x * blockDim.x + threadIdx.x;
// long long i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
//
// Each value keeps its sign. That is safe if the wider values reach nothing but
// addresses and comparisons: until one overflows, those come out the same.

#include "Driver/RepairHazards.h"
#include "Source/Tokens.h"
#include "Transform/Speller.h"

namespace launchfix {
namespace {

class Widener {
public:
  Widener(const Function &Kernel, const std::set<const Node *> &Overflows,
          SourceFiles &Sources)
      : Kernel(Kernel), Overflows(Overflows), Sources(Sources) {
    forEachNode(Kernel.Body, [&](const Node &N) {
      Nodes.push_back(&N);
      for (const Node &Kid : N.Kids)
        Parents[&Kid] = &N;
    });
  }

  OrRefusal<Repair> run() {
    if (Overflows.empty() || llvm::any_of(Overflows, [&](const Node *N) {
          return !Parents.count(N);
        }))
      return Refusal{"the index is computed in another function; widen it by "
                     "hand",
                     Kernel.Where};
    for (const Node *N : Nodes)
      if (N->Is == Op::Store && (*N)[0].Is == Op::Local &&
          (*N)[1].Ty.Size == 4 && Overflows.count(&(*N)[1]))
        Widened.insert((*N)[0].Number);
    for (bool Grew = true; std::exchange(Grew, false);)
      for (const Node *N : Nodes)
        if (N->Is == Op::Store && isWidened((*N)[0]) && mayBeNegative((*N)[1]))
          Grew |= BelowZero.insert((*N)[0].Number).second;
    for (unsigned Index : Widened)
      if (Objection Flaw = retype(Index))
        return *Flaw;
    // Operands come first, as one that is wide needs no cast around it.
    for (const Node *N : llvm::reverse(Nodes))
      if (Objection Flaw = visit(*N))
        return *Flaw;
    return Result;
  }

private:
  static std::string wideName(Type Ty) {
    return nameOfInteger(Type::integer(8, Ty.IsSigned)).str();
  }

  Objection retype(unsigned Index) {
    const Variable &Each = Kernel.Variables[Index];
    const std::vector<Token> Tokens =
        tokenize(Sources.text(Kernel.Where), Kernel.Where.Begin);
    const auto Name = llvm::find_if(Tokens, [&](const Token &T) {
      return T == Each.Name && T.Offset >= Each.Where.Begin;
    });
    Refusal Unclear{"'" + Each.Name +
                        "' needs a declaration of its own, "
                        "with a plain type, to be widened",
                    Each.Where};
    if (Index < Kernel.ParameterCount || Name == Tokens.end() ||
        !Kernel.Where.contains(Each.Where))
      return Unclear;
    auto First = Name;
    while (First[-1].Is == Token::Word && First[-1] != "const")
      --First;
    for (auto It = Name; It != Tokens.end() && *It != ";"; ++It)
      if (*It == "(" || *It == "[")
        It = Tokens.begin() +
             std::min(closingBracket(Tokens, It - Tokens.begin()),
                      Tokens.size() - 1);
      else if (*It == "," || *It == "{")
        return Unclear;
    if (First == Name || First[-1] == "::" ||
        std::any_of(First, Name, [](const Token &T) {
          return T == "static" || T == "volatile";
        }))
      return Unclear;
    if (lendsType(Index, {&*Name + 1, Tokens.data() + Tokens.size()}))
      doubt(Each.Where);
    // Any other name for the type may mean something else in another build.
    if (std::any_of(First, Name, [](const Token &T) {
          return !llvm::is_contained(
              {"int", "unsigned", "int32_t", "uint32_t", "uint"}, T.Text);
        }))
      doubt(Each.Where);
    Result.Edits.push_back({{Kernel.Where.File, First->Offset, Name[-1].end()},
                            wideName(Each.Ty)});
    return std::nullopt;
  }

  bool isWidened(const Node &N) const {
    return N.Is == Op::Local && Widened.count(N.Number);
  }

  /// In 32 bits, an unsigned number may stand for a negative one.
  bool mayBeNegative(const Node &N) const {
    if (N.Is == Op::Constant)
      return N.Number < 0;
    if (N.Is == Op::Load)
      return N.Ty.IsSigned ||
             (N[0].Is == Op::Local && BelowZero.count(N[0].Number));
    return N.Is == Op::Subtract || (N.Kids.empty() && N.Ty.IsSigned) ||
           (N.Is != Op::Convert && N.Is != Op::Named && N.Is != Op::Add &&
            N.Is != Op::Multiply && N.Ty.IsSigned) ||
           llvm::any_of(N.Kids,
                        [&](const Node &Kid) { return mayBeNegative(Kid); });
  }

  /// A 32-bit unsigned value that meets a wider one. It no longer wraps first,
  /// and it makes a signed one unsigned.
  bool changesOnExtension(const Node &N) {
    if (N.Is != Op::Convert || N.Ty.Size != 8 || !Wide.count(&N[0]) ||
        !N[0].Ty.isUnsigned() || N[0].Ty.Size != 4 ||
        Parents[&N]->Is == Op::Offset)
      return false;
    return mayBeNegative(N[0]) || N.Ty.IsSigned;
  }

  /// Whether the variable is named where it is not evaluated, as in a decltype.
  bool lendsType(unsigned Index, llvm::ArrayRef<Token> Later) const {
    return llvm::any_of(Later, [&](const Token &T) {
      return T == Kernel.Variables[Index].Name &&
             llvm::none_of(Nodes, [&](const Node *N) {
               return !N->Kids.empty() && (*N)[0].Is == Op::Local &&
                      (*N)[0].Number == Index &&
                      N->Where.contains({Kernel.Where.File, T.Offset, T.end()});
             });
    });
  }

  /// Whether an operand cannot be an unsigned number that stands for a negative
  /// one, which works only while the arithmetic wraps at 32 bits.
  bool keepsValue(const Node &N, bool MeetsWide = false) const {
    if (!N.Ty.isUnsigned() || N.Ty.Size == 8 || N.Is == Op::Geometry)
      return true;
    if (N.Is == Op::Constant)
      return uint64_t(N.Number) <= INT32_MAX;
    // A conversion that is not written will be to the wide type, if that is
    // what it meets.
    const bool IsImplicit = N.Is == Op::Convert &&
                            (!N.Where || N.Where == N[0].Where) &&
                            (MeetsWide || !mayBeNegative(N));
    return (IsImplicit || N.Is == Op::Add || N.Is == Op::Multiply ||
            N.Is == Op::Named) &&
           llvm::all_of(N.Kids,
                        [&](const Node &Kid) { return keepsValue(Kid); });
  }

  /// Only a sum or a product comes out the same if the cast reaches into it.
  void castFirstOperand(const Node &N) {
    auto IsLeftmost = [&](const Node *Part) {
      return Part->Kids.size() == 2 && Part->Where.Begin == N.Where.Begin;
    };
    const Node *First = &ignoreConversions(N[0]);
    while (IsLeftmost(First) &&
           (First->Is == Op::Add || First->Is == Op::Multiply))
      First = &ignoreConversions((*First)[0]);
    const bool IsBinary =
        IsLeftmost(First) && First->Is != Op::Call && First->Is != Op::Library;
    Result.Edits.push_back(
        {N.Where.atBegin(), "(" + wideName(N.Ty) + (IsBinary ? ")(" : ")")});
    if (IsBinary)
      Result.Edits.push_back({First->Where.atEnd(), ")"});
  }

  Objection visit(const Node &N) {
    const bool HasWideKid =
        llvm::any_of(N.Kids, [&](const Node &Kid) { return Wide.count(&Kid); });
    if (N.Is == Op::Load && isWidened(N[0])) {
      Wide.insert(&N);
    } else if (Overflows.count(&N) && !HasWideKid && N.Is != Op::Convert) {
      if (!N.IsWritten)
        return Refusal{"a macro computes this index; widen it by hand",
                       N.Where};
      castFirstOperand(N);
      Wide.insert(&N);
    } else if (HasWideKid) {
      const bool IsEnd = N.Is == Op::Offset || N.Is == Op::Less ||
                         (N.Is == Op::Store && N[0].Is == Op::Local &&
                          (isWidened(N[0]) || N[1].Ty.Size == 8));
      const bool IsStep =
          (Overflows.count(&N) && N.Is != Op::ShiftLeft) ||
          (N.Is == Op::Convert && N.Ty.isInteger() && N.Ty.Size >= 4) ||
          N.Is == Op::Add || (N.Is == Op::Multiply && N.Ty.Size == 8);
      if (IsStep)
        Wide.insert(&N);
      else if (!IsEnd)
        doubt(N.Where);
    }
    // What is below zero on either side compares as a number below 2^32 only
    // while it has 32 bits.
    if (N.Is == Op::Less && N[0].Ty.isUnsigned() && N[0].Ty.Size == 4)
      forEachNode(N, [&](const Node &Part) {
        if (Wide.count(&Part) && (Part.Ty.IsSigned || mayBeNegative(N)))
          doubt(N.Where);
      });
    if (changesOnExtension(N))
      doubt(N.Where);
    // A pointer or a reference to it would have the old type.
    if (isWidened(N) && Parents[&N]->Is != Op::Load &&
        (Parents[&N]->Is != Op::Store || &(*Parents[&N])[0] != &N))
      doubt(N.Where);
    if (N.Is == Op::Store && isWidened(N[0]) && !Wide.count(&N[1]) &&
        (!keepsValue(ignoreConversions(N[1])) ||
         ignoreConversions(N[1]).Ty.Size > 4))
      doubt(N.Where);
    if (Wide.count(&N) && N.Is != Op::Load)
      for (const Node &Kid : N.Kids)
        if (!Wide.count(&Kid) && !keepsValue(Kid, /*MeetsWide=*/true))
          doubt(N.Where);
    return std::nullopt;
  }

  void doubt(const Span &Where) {
    Result.Caveat = Refusal{"an index will have 64 bits where it is used as "
                            "more than an index",
                            Where ? Where : Kernel.Where};
  }

  const Function &Kernel;
  const std::set<const Node *> &Overflows;
  SourceFiles &Sources;
  /// Parents first.
  std::vector<const Node *> Nodes;
  std::map<const Node *, const Node *> Parents;
  /// The variables and the values that the edits make wide.
  std::set<unsigned> Widened;
  std::set<const Node *> Wide;
  /// Those variables that may be given a negative number.
  std::set<unsigned> BelowZero;
  Repair Result;
};

} // namespace

OrRefusal<Repair> widenIndexes(const Function &Kernel,
                               const std::set<const Node *> &Overflows,
                               SourceFiles &Sources) {
  return Widener(Kernel, Overflows, Sources).run();
}

} // namespace launchfix
