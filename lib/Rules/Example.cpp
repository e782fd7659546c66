#include "Rules/Example.h"
#include "Rules/Amounts.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

int64_t Example::operator()(Sym Value) const {
  return On->Given.evaluate(Value, Given).value_or(0);
}

namespace {

constexpr int64_t UsualSize = 1000, UsualBlock = 256, UsualSide = 16;
constexpr size_t MaxInputs = 8, MaxNumbers = 40;

/// The path to the launch, and that no assertion on it fails. A proof may not
/// assume that, since a build can switch them off.
std::vector<Sym> conditionsOn(const Arrival &On) {
  std::vector<Sym> All = On.Values.Path;
  for (const HostCall &Call :
       llvm::ArrayRef(On.Host.Calls).take_front(On.Values.CallsBefore)) {
    if (Call.Name != "__assert_fail")
      continue;
    Sym Fails = 1;
    for (Sym Condition : Call.Path)
      if (!llvm::is_contained(On.Values.Path, Condition))
        Fails = conjunction(Fails, Condition);
    if (Fails != 1)
      All.push_back(negation(Fails));
  }
  return conjuncts(All);
}

/// Holds all inputs but one at usual values, and varies that one.
class Search {
public:
  Search(Arrival &On, Sym Failure, Sizes Tried)
      : On(On), Launch(On.Launch), Given(On.Given), Failure(Failure),
        Tried(Tried), Varied(Given.of(Failure)) {}

  std::optional<Example> run() {
    if (Varied.size() > MaxInputs ||
        (Tried == Sizes::Known && !Given.freeIn(Failure).empty()) ||
        (Varied.empty() && Given.evaluate(Failure, {}).value_or(0) == 0) ||
        !findChecks())
      return std::nullopt;
    findSettings();
    if (Tried >= Sizes::Any && isSubset(Given.freeIn(Failure), Settings))
      return std::nullopt;
    findNumbers();
    for (int64_t Usual : {UsualSize, int64_t(1)}) {
      if (!start(Usual))
        continue;
      if (fails() && Tried != Sizes::Empty) {
        if (Varied.size() == 1 && Tried >= Sizes::Large)
          shrink(*Varied.begin());
        return example();
      }
      for (unsigned Index : Varied)
        if (!Settings.count(Index) && vary(Index))
          return example();
      // One input has been through all its numbers by now.
      if (Varied.size() < 2 || Tried == Sizes::Ordinary)
        break;
    }
    return std::nullopt;
  }

private:
  /// Collects the conditions that bear on the failure. False if the way to the
  /// launch depends on them in a way that is not known.
  bool findChecks() {
    std::vector<std::pair<Sym, InputSet>> Left;
    for (Sym Condition : conditionsOn(On)) {
      InputSet Own = Given.of(Condition);
      if (Own.empty() && Given.evaluate(Condition, {}) == 0)
        return false;
      Left.emplace_back(Condition, std::move(Own));
    }
    Related = Varied;
    auto Bears = [&](const InputSet &Own) {
      return llvm::set_intersects(Own, Related);
    };
    for (size_t Before = -1; Before != Checks.size();) {
      Before = Checks.size();
      for (auto &[Condition, Own] : Left)
        if (Bears(Own)) {
          Checks.push_back(Condition);
          Related.merge(Own);
          Own.clear();
        }
    }
    if (llvm::any_of(On.Values.Switched, [&](Sym Value) {
          return Bears(Given.of(Value)) ||
                 (On.Values.IsInCallee && known(Value));
        }))
      return false;

    if (Launch.Kernel)
      for (auto [Value, Parameter] :
           llvm::zip(Launch.Arguments, Launch.Kernel->Variables))
        if (Parameter.Ty.isInteger() && Parameter.Ty.Size < 8)
          Bounds.push_back(less(Value, int64_t(1) << Parameter.Ty.valueBits()));
    if (Tried >= Sizes::Ordinary && Tried <= Sizes::Huge) {
      Bounds.push_back(less(Launch.threadsPerBlock(), MaxThreads + 1));
      for (unsigned D : Dimensions)
        Bounds.insert(Bounds.end(),
                      {less(0, Launch.Block[D]), less(0, Launch.Grid[D]),
                       less(Launch.Grid[D], MaxGrid[D] + 1)});
    }
    llvm::erase(Bounds, Sym(1));
    return true;
  }

  /// Finds the inputs by which a caller chooses the shape. It is trusted to
  /// choose well.
  void findSettings() {
    const InputSet Passed = Given.of(Launch.Arguments);
    // What the host never reads is part of a dim3 from elsewhere.
    for (unsigned Index : Varied)
      if (!Given[Index].IsIteration &&
          !On.Host.Readings.count(Given[Index].Value))
        Settings.insert(Index);
    for (unsigned D : Dimensions) {
      const Sym Threads = Launch.Block[D];
      const bool Divides = findDivision(
          Launch.blocks(), [&](Sym, Sym By) { return By == Threads; });
      for (unsigned Index : Given.freeIn(Threads)) {
        const Atom Value = Given[Index].Value;
        const bool IsSize = Tried >= Sizes::Any && !Divides &&
                            !On.Host.originOf(Value) &&
                            !Given[Index].Name.empty();
        if (Passed.count(Index) ? Divides && Threads == Value : !IsSize)
          Settings.insert(Index);
      }
    }
  }

  void findNumbers() {
    if (Tried == Sizes::Empty)
      Candidates.insert(0);
    Candidates.insert_range(std::array{1, 2, 3, 96, 100, 255, 1024, 4099});
    if (Tried >= Sizes::Large && Tried != Sizes::Empty)
      Candidates.insert_range(std::array{1 << 14, 1 << 17, 1 << 20, 1 << 23,
                                         1 << 26, 1 << 29, 3 << 29});
    if (Tried == Sizes::Huge)
      Candidates.insert_range(
          std::array<int64_t, 3>{INT32_MAX, 3LL << 30, 5LL << 30});
    // The numbers that the checks compare with, and their neighbours.
    for (Sym Check : Checks)
      Check.current().forEachAtom([&](Atom A) {
        for (Sym Operand : A->Operands)
          if (int64_t Edge = Operand.constant().value_or(0);
              A->isCondition() && Edge > 0 && Edge < INT64_MAX &&
              Candidates.size() < MaxNumbers)
            Candidates.insert_range(
                std::array{Edge, std::max<int64_t>(Edge - 1, 1), Edge + 1});
      });
  }

  size_t countObstacles() {
    return llvm::count_if(Checks,
                          [&](Sym Check) {
                            return !Given.evaluate(Check, Now).value_or(0);
                          }) +
           llvm::count_if(Bounds, [&](Sym Bound) {
             return Given.evaluate(Bound, Now) == 0;
           });
  }

  bool fails() {
    return Given.evaluate(Failure, Now).value_or(0) && countObstacles() == 0;
  }

  /// Gives all inputs values near Usual under which the launch is reached.
  bool start(int64_t Usual) {
    Related.merge(Given.of(Bounds));
    Now.clear();
    for (unsigned Index = 0; Index < Given.size(); ++Index)
      Now.push_back(Given[Index].IsIteration ? 0
                    : Settings.count(Index)
                        ? (known(Launch.Block[1]) == 1 ? UsualBlock : UsualSide)
                        : std::min(Usual, Given[Index].Largest));
    size_t Obstacles = countObstacles();
    for (unsigned Index : Related) {
      Numbers Others{UsualBlock, UsualSide};
      if (!Settings.count(Index))
        llvm::append_range(Others, Candidates);
      if (!Varied.count(Index))
        Others.push_back(0);
      for (int64_t Other : Others) {
        if (Obstacles == 0)
          return true;
        const int64_t Old =
            std::exchange(Now[Index], std::min(Other, Given[Index].Largest));
        if (size_t Left = countObstacles(); Left < Obstacles)
          Obstacles = Left;
        else
          Now[Index] = Old;
      }
    }
    return Obstacles == 0;
  }

  bool vary(unsigned Index) {
    static constexpr int64_t Iterations[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const int64_t Old = Now[Index];
    for (int64_t Number : Given[Index].IsIteration ? llvm::ArrayRef(Iterations)
                                                   : Candidates.getArrayRef()) {
      Now[Index] = Number;
      if (Number > Given[Index].Largest || !fails())
        continue;
      if (Tried >= Sizes::Large && Tried != Sizes::Empty)
        shrink(Index);
      return true;
    }
    Now[Index] = Old;
    return false;
  }

  void shrink(unsigned Index) {
    int64_t Passes = 0, Fails = Now[Index];
    while (Fails - Passes > 1) {
      Now[Index] = Passes + (Fails - Passes) / 2;
      (fails() ? Fails : Passes) = Now[Index];
    }
    Now[Index] = Fails;
  }

  Example example() {
    Example Found{&On, Now};
    std::vector<std::string> Values, Words;
    for (unsigned Index : Varied)
      if (const Input &Each = Given[Index];
          !Each.Name.empty() && Each.Name != "argc")
        Values.push_back(Each.Name + " = " + std::to_string(Found(Each.Value)));
    // A variable that a loop may change is an input before and in the loop.
    Values.erase(llvm::unique(Values), Values.end());
    if (On.Values.IsInCallee)
      Words.push_back("as called on " + On.lineOf(On.Values.Call));
    if (!Values.empty())
      Words.push_back("with " + llvm::join(Values, " and "));
    if (!Words.empty())
      Found.Lead = llvm::join(Words, " ") + ", ";
    return Found;
  }

  Arrival &On;
  const Instance &Launch;
  Inputs &Given;
  const Sym Failure;
  const Sizes Tried;
  /// The inputs of the failure, those that checks tie to them, and those that
  /// are never varied.
  InputSet Varied, Related, Settings;
  /// What has to be known to hold, and what must not be known to fail.
  std::vector<Sym> Checks, Bounds;
  llvm::SetVector<int64_t> Candidates;
  Numbers Now;
};

} // namespace

std::optional<Example> findExample(Arrival &On, Sym Failure, Sizes Tried) {
  return Search(On, Failure, Tried).run();
}

} // namespace launchfix
