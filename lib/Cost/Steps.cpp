#include "Cost/Steps.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

/// A step takes some tens of nanoseconds, and a launch some microseconds.
static constexpr int64_t ManySteps = 256;

/// The turns until the gap between the two sides of Test has closed.
static std::optional<int64_t> turnsWhile(const Instance &Launch,
                                         const Loop &Repeated, Sym Test) {
  std::optional<Inequality> Sides = asInequality(Test.current());
  // A counter that goes down to zero.
  if (Atom Zero = atomOf(negation(Test.current()), Kind::Equal);
      Zero && (*Zero)[1] == 0)
    Sides = {0, (*Zero)[0]};
  if (!Sides)
    return std::nullopt;
  std::map<Atom, Sym> First, Next;
  for (const LoopVariable &Each : Repeated.Variables) {
    First.emplace(Each.Head, Each.Start);
    Next.emplace(Each.Head, Each.Next);
  }
  Sym Gap = Sides->Larger - Sides->Smaller;
  std::optional<int64_t> Length = known(Launch.bind(Gap.substitute(First))),
                         Step = known(Launch.bind(Gap - Gap.substitute(Next)));
  if (!Length || (Step && *Step <= 0))
    return std::nullopt;
  if (*Length <= 0)
    return 0;
  // A step that varies is most often a doubling or a halving.
  return Step ? llvm::divideCeil(*Length, *Step) : llvm::Log2_64(*Length) + 1;
}

static int64_t turnsOf(const Instance &Launch, const Loop &Repeated,
                       OpenLoops Guess) {
  std::optional<int64_t> Fewest;
  for (Sym Test : conjuncts(Repeated.Condition))
    if (std::optional<int64_t> Turns = turnsWhile(Launch, Repeated, Test))
      Fewest = std::min(*Turns, Fewest.value_or(*Turns));
  constexpr int64_t ShortLoop = 8;
  return Fewest.value_or(Guess == OpenLoops::Long ? ManySteps : ShortLoop);
}

double timesPerItem(const Instance &Launch, const Mapping &Shape, LoopId Within,
                    OpenLoops Guess) {
  const std::vector<Loop> &Loops = Launch.Device->Loops;
  double Times = 1;
  for (LoopId Id = Within; Id != NoLoop; Id = Loops[Id].Parent)
    if (!Shape.Loops.count(Id))
      Times *= double(turnsOf(Launch, Loops[Id], Guess));
  return Times;
}

bool hasHeavyItems(const Instance &Launch, const Mapping &Shape,
                   OpenLoops Guess) {
  const bool Reduces = Shape.strides() && Launch.cooperates();
  double Steps = 0;
  return llvm::any_of(Launch.Device->Effects, [&](const Effect &E) {
    // The last steps of a reduction are no item's.
    if (Reduces && llvm::none_of(Shape.Loops, [&](const auto &Each) {
          return Launch.Device->isWithin(E.Loop, Each.first);
        }))
      return false;
    Steps += timesPerItem(Launch, Shape, E.Loop, Guess);
    return Steps >= ManySteps;
  });
}

} // namespace launchfix
