#include "Rules/Inputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

using Number = std::optional<int64_t>;

/// Enough for a loop that doubles or halves an int.
static constexpr int64_t MaxIterations = 33;
static constexpr size_t MaxNameLength = 40;

bool isSubset(const InputSet &Part, const InputSet &Whole) {
  return std::includes(Whole.begin(), Whole.end(), Part.begin(), Part.end());
}

/// What a usual device answers, by the field or the attribute in Question.
static Number deviceAnswer(llvm::StringRef Question) {
  static constexpr std::pair<llvm::StringLiteral, int64_t> Answers[] = {
      {"maxGridSize[0]", INT32_MAX},
      {"MaxGridDimX", INT32_MAX},
      {"maxGridSize[", 65535},
      {"MaxGridDim", 65535},
      {"maxThreadsDim[2]", 64},
      {"MaxBlockDimZ", 64},
      {"maxThreadsDim[", 1024},
      {"MaxBlockDim", 1024},
      {"maxThreadsPerBlock", 1024},
      {"maxThreadsPerMultiProcessor", 2048},
      {"multiProcessorCount", 108},
      {"warpSize", 32},
      {"sharedMemPerBlock", 49152},
      {"MaxSharedMemoryPerBlock", 49152},
      {"cudaOccupancyMaxActiveBlocks", 2},
      {"cudaOccupancyMaxPotentialBlockSize", 768}};
  for (auto [Word, Answer] : Answers)
    if (Question.contains_insensitive(Word))
      return Answer;
  return std::nullopt;
}

Inputs::Meaning Inputs::asInput(Atom A) {
  Input New{"", A};
  if (auto It = Host.Readings.find(A);
      It != Host.Readings.end() && It->second->Ty.isInteger()) {
    const Node &Reading = *It->second;
    New.Largest = llvm::maxUIntN(std::min(Reading.Ty.valueBits(), 62U));
    llvm::StringRef Text = Reading.IsWritten ? Sources.text(Reading.Where) : "";
    if (Number Answer = Text.contains('.') || Text.contains("->")
                            ? deviceAnswer(Text)
                            : std::nullopt)
      return {Meaning::Fixed, *Answer};
    if (Text.size() <= MaxNameLength && !Text.contains('\n'))
      New.Name = Text;
  }
  // `p->n` is very likely the same before and after a call.
  for (auto [Index, Old] : llvm::enumerate(All))
    if (!New.Name.empty() && Old.Name == New.Name && !Old.IsIteration)
      return {Meaning::Free, int64_t(Index)};
  All.push_back(std::move(New));
  return {Meaning::Free, int64_t(All.size() - 1)};
}

Inputs::Meaning Inputs::classifyUnknown(Atom A, const Origin &From) {
  if (From.Is == Origin::LoopHead && size_t(From.Loop) < Host.Loops.size())
    for (const LoopVariable &V : Host.Loops[From.Loop].Variables) {
      if (V.Head != A || !V.Ty.isInteger())
        continue;
      if (!Host.isWithin(Launch.Source->Values->Loop, From.Loop))
        return {Meaning::Counter, -1, &Host.Loops[From.Loop]};
      auto [It, IsNew] = Iterations.try_emplace(From.Loop, All.size());
      if (IsNew)
        All.push_back({V.Name.str(), A, MaxIterations, /*IsIteration=*/true});
      return {Meaning::Counter, It->second, &Host.Loops[From.Loop]};
    }
  if (From.Is == Origin::Merged || From.Is == Origin::Broken ||
      (From.Source && From.Source->Is == Op::Declare))
    return {Meaning::Unknown};

  const bool IsOutput = From.Resembles.has_value();
  if (From.Source && From.Source->Is == Op::Library &&
      From.Source->Text.starts_with("cu")) {
    Number Answer =
        IsOutput ? deviceAnswer(Sources.text(From.Where)) : std::nullopt;
    return Answer ? Meaning{Meaning::Fixed, *Answer} : asInput(A);
  }
  // What unseen code makes of a size, as `round_up(n)` does, is no new input.
  auto IsSize = [&](Atom Part) {
    auto It = Host.Readings.find(Part);
    return It != Host.Readings.end() && It->second->Ty.isInteger();
  };
  if (!IsOutput && llvm::any_of(From.Inputs, [&](Sym Value) {
        return !Value.base() && Value.believed().find(IsSize);
      }))
    return {Meaning::Unknown};
  return asInput(A);
}

Inputs::Meaning Inputs::classify(Atom A) {
  switch (A->Is) {
  case Kind::Geometry:
  case Kind::Index:
  case Kind::Parameter:
  case Kind::With:
    return {Meaning::Unknown};
  case Kind::Local:
  case Kind::Global:
    return {Meaning::Fixed, int64_t(A->Age) << 32};
  case Kind::Unknown:
    if (Launch.Device && Launch.Device->originOf(A))
      return {Meaning::Unknown};
    if (const Origin *From = Host.originOf(A))
      return classifyUnknown(A, *From);
    return asInput(A);
  case Kind::Part:
    if (Atom Whole = atomOf((*A)[0], Kind::Unknown);
        Whole && meaningOf(Whole).Is == Meaning::Unknown)
      return {Meaning::Unknown};
    return asInput(A);
  case Kind::Apply:
    if (llvm::is_contained({"load", "size", "length", "strlen", "distance"},
                           A->Text))
      return asInput(A);
    return {Meaning::Computed};
  default:
    return {Meaning::Computed};
  }
}

Inputs::Meaning Inputs::meaningOf(Atom A) {
  if (auto It = Meanings.find(A); It != Meanings.end())
    return It->second;
  Meaning New = classify(A);
  return Meanings[A] = New;
}

InputSet Inputs::of(llvm::ArrayRef<Sym> Values) {
  InputSet Found;
  llvm::SmallPtrSet<Atom, 16> Seen;
  std::vector<Sym> Pending = Values;
  while (!Pending.empty()) {
    Sym Next = Pending.back().believed();
    Pending.pop_back();
    for (const Term &T : Next.terms())
      for (Atom A : T.Factors) {
        if (!Seen.insert(A).second)
          continue;
        const Meaning Of = meaningOf(A);
        if (Of.Is != Meaning::Fixed && Of.Number >= 0)
          Found.insert(Of.Number);
        if (Of.Is == Meaning::Free || Of.Is == Meaning::Fixed)
          continue;
        llvm::append_range(Pending, A->Operands);
        if (const Origin *From = Host.originOf(A))
          llvm::append_range(Pending, From->Inputs);
        if (Of.Is != Meaning::Counter)
          continue;
        if (Of.Number < 0)
          Pending.push_back(Of.Of->Condition);
        for (const LoopVariable &V : Of.Of->Variables)
          if (V.Head == A)
            Pending.push_back(V.Next);
      }
  }
  return Found;
}

InputSet Inputs::freeIn(llvm::ArrayRef<Sym> Values) {
  InputSet Free;
  for (unsigned Index : of(Values))
    if (!All[Index].IsIteration)
      Free.insert(Index);
  return Free;
}

class Inputs::Evaluation {
public:
  Evaluation(Inputs &Owner, const Numbers &Given)
      : Owner(Owner), Given(Given) {}

  Number of(Sym Value) {
    Number Sum = 0;
    for (const Term &T : Value.believed().terms()) {
      Number Product = T.Coefficient;
      for (Atom A : T.Factors) {
        Number Factor = of(A);
        Product = Factor ? llvm::checkedMul(*Product, *Factor) : std::nullopt;
        if (!Product)
          return std::nullopt;
      }
      Sum = llvm::checkedAdd(*Sum, *Product);
      if (!Sum)
        return std::nullopt;
    }
    return Sum;
  }

private:
  Number of(Atom A) {
    if (auto It = Counters.find(A); It != Counters.end())
      return It->second;
    if (auto It = Known.find(A); It != Known.end())
      return It->second;
    const Meaning Of = Owner.meaningOf(A);
    Number Value = Of.Is == Meaning::Computed  ? compute(A)
                   : Of.Is == Meaning::Fixed   ? Of.Number
                   : Of.Is == Meaning::Free    ? given(Of.Number)
                   : Of.Is == Meaning::Counter ? count(A, Of)
                                               : std::nullopt;
    return Known[A] = Value;
  }

  Number given(size_t Index) const {
    return Index < Given.size() ? Number(Given[Index]) : std::nullopt;
  }

  /// Runs a loop of the host to the given iteration, or else to its end.
  Number count(Atom Head, const Meaning &Of) {
    const Loop &Around = *Of.Of;
    const Number Wanted = Of.Number < 0 ? MaxIterations : given(Of.Number);
    if (!Wanted || (Of.Number < 0 && Around.Exit) || Depth == 2)
      return std::nullopt;
    Evaluation Now(Owner, Given);
    Now.Depth = Depth + 1;
    Now.Counters = Counters;
    for (const LoopVariable &V : Around.Variables)
      if (V.Ty.isInteger())
        Now.Counters[V.Head] = of(V.Start);
    for (int64_t Done = 0; Done < *Wanted; ++Done) {
      Number GoesOn = Now.of(Around.Condition);
      if (GoesOn == 0)
        return Of.Number < 0 ? Now.Counters[Head] : std::nullopt;
      if (!GoesOn && Of.Number < 0)
        return std::nullopt;
      auto Next = Now.Counters;
      for (const LoopVariable &V : Around.Variables)
        if (V.Ty.isInteger())
          Next[V.Head] = Now.of(V.Next);
      Now.Counters = std::move(Next);
      Now.Known.clear();
    }
    return Of.Number < 0 ? std::nullopt : Now.Counters[Head];
  }

  Number compute(Atom A) {
    if (A->applies("element")) {
      Number Offset = of((*A)[1]);
      int64_t Size = Type::fromCode((*A)[2].constantTerm()).Size;
      return Offset ? of(part((*A)[0], *Offset, Size)) : std::nullopt;
    }
    const Number X = A->Operands.empty() ? std::nullopt : of((*A)[0]);
    if (!X)
      return std::nullopt;
    switch (A->Is) {
    case Kind::Named:
    case Kind::Setting:
    case Kind::Written:
      return X;
    case Kind::Not:
      return *X == 0;
    case Kind::And:
      return *X ? of((*A)[1]) : 0;
    case Kind::Select:
      return of((*A)[*X ? 1 : 2]);
    default:
      Number Y = A->Operands.size() > 1 ? of((*A)[1]) : std::nullopt;
      return Y ? combine(A, *X, *Y) : std::nullopt;
    }
  }

  static Number combine(Atom A, int64_t X, int64_t Y) {
    if (A->Is == Kind::Equal)
      return X == Y;
    if (A->Is == Kind::Less)
      return A->Number & AsUnsigned ? uint64_t(X) < uint64_t(Y) : X < Y;
    if (Y > 0 && (A->Is == Kind::Divide || A->Is == Kind::Quotient))
      return A->Number ? llvm::divideFloorSigned(X, Y) : X / Y;
    if (Y > 0 && A->applies(FloatCeiling))
      return llvm::divideCeilSigned(X, Y);
    if (A->applies("<<") && uint64_t(Y) < 62)
      return llvm::checkedMul(X, int64_t(1) << Y);
    if (A->applies(">>") && uint64_t(Y) < 62)
      return X >> Y;
    if (A->applies("&"))
      return X & Y;
    if (A->applies("|"))
      return X | Y;
    if (A->applies("^"))
      return X ^ Y;
    return std::nullopt;
  }

  Inputs &Owner;
  const Numbers &Given;
  llvm::SmallDenseMap<Atom, Number, 32> Known;
  /// The variables of the loops that are being run, and how many those are.
  llvm::SmallDenseMap<Atom, Number> Counters;
  unsigned Depth = 0;
};

Number Inputs::evaluate(Sym Value, const Numbers &Given) {
  return Evaluation(*this, Given).of(Value);
}

std::string Inputs::spell(Sym Value) {
  std::vector<std::string> Terms;
  for (const Term &T : Value.believed().terms()) {
    std::vector<std::string> Factors;
    for (Atom A : T.Factors) {
      const Meaning Of = meaningOf(A);
      Factors.push_back(Of.Is == Meaning::Free ? All[Of.Number].Name : "");
    }
    if (T.Coefficient < 0 || llvm::is_contained(Factors, ""))
      return "";
    if (T.Coefficient != 1 || Factors.empty())
      Factors.push_back(std::to_string(T.Coefficient));
    Terms.insert(T.Factors.empty() ? Terms.end() : Terms.begin(),
                 llvm::join(Factors, " * "));
  }
  return llvm::join(Terms, " + ");
}

} // namespace launchfix
