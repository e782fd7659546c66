#include "Symbolic/Facts.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"
#include <random>

using namespace launchfix;

namespace {

class FactsTest : public testing::Test {
protected:
  SymContext Symbols;
  const Sym Items = freshUnknown(), Block = freshUnknown();
  Facts Known;
};

/// Small expressions of two variables, the same on every run.
class Generator { // NOLINT(bugprone-random-generator-seed)
public:
  const Atom X = freshUnknown(), Y = freshUnknown();

  Sym value(unsigned Depth) {
    if (Depth == 0)
      return std::array<Sym, 3>{X, Y, pick(7) - 3}[pick(3)];
    Sym A = value(Depth - 1), B = value(Depth - 1);
    int Divisor = 2 + pick(3);
    return std::array{A + B,
                      A - B,
                      A * B,
                      divide(A, Divisor),
                      divide(A, Divisor, /*Downward=*/true),
                      select(less(A, B), A, B)}[pick(6)];
  }

  /// Whether `Goal >= 0` wherever `Given >= 0`, for small X and Y.
  bool implies(Sym Given, Sym Goal) const {
    for (int AtX : llvm::seq(-5, 6))
      for (int AtY : llvm::seq(-5, 6)) {
        std::map<Atom, Sym> Point{{X, AtX}, {Y, AtY}};
        if (Given.substitute(Point).constant() >= 0 &&
            Goal.substitute(Point).constant() < 0)
          return false;
      }
    return true;
  }

private:
  int pick(unsigned Count) { return int(Random() % Count); }

  std::mt19937 Random;
};

} // namespace

TEST_F(FactsTest, ChainsAssumptions) {
  EXPECT_FALSE(Known.provesAtLeast(Items, 0));
  Known.assume(less(Block, Items));
  Known.assumeAtLeast(Block, 32);
  EXPECT_TRUE(Known.provesAtLeast(Items, 33));
  EXPECT_FALSE(Known.provesAtLeast(Items, 34));
  EXPECT_TRUE(Known.provesAtLeast(Items * Block, 0));
}

TEST_F(FactsTest, BuiltInVariablesAreNeverNegative) {
  EXPECT_TRUE(Known.provesAtLeast(globalIndex(0), 0));
  EXPECT_FALSE(Known.provesAtLeast(globalIndex(0), 1));
}

TEST_F(FactsTest, EveryWayOfRoundingUpCoversTheItems) {
  Known.assumeAtLeast(Block, 1);
  Sym Whole = divide(Items, Block);
  for (Sym Blocks :
       {divide(Items + Block - 1, Block), divide(Items - 1, Block) + 1,
        Whole + 1, select(equal(Whole * Block, Items), Whole, Whole + 1)})
    EXPECT_TRUE(Known.provesAtLeast(Blocks * Block, Items));
}

TEST_F(FactsTest, RoundingDownCoversOnlyAMultiple) {
  Sym Threads = divide(Items, 256) * 256;
  EXPECT_FALSE(Known.provesAtLeast(Threads, Items));
  EXPECT_FALSE(Known.provesAtLeast(divide(Items + 254, 256) * 256, Items));
  Known.assume(equal(Items - Threads, 0));
  EXPECT_TRUE(Known.provesEqual(Threads, Items));
}

TEST_F(FactsTest, ANegativeQuotientRoundsUp) {
  Sym Threads = divide(Items, 256) * 256;
  EXPECT_FALSE(Known.provesAtLeast(Items, Threads));
  Known.assumeAtLeast(Items, 0);
  EXPECT_TRUE(Known.provesAtLeast(Items, Threads));
}

TEST_F(FactsTest, SplitsAChoiceIntoCases) {
  Sym Capped = select(less(Items, 512), Items, 512);
  EXPECT_TRUE(Known.provesAtLeast(512, Capped));
  EXPECT_TRUE(Known.provesAtLeast(Items, Capped));
  EXPECT_FALSE(Known.provesAtLeast(Capped, Items));
}

TEST_F(FactsTest, AnUnsignedDifferenceSaysNothing) {
  Sym Left = Items - globalIndex(0);
  EXPECT_TRUE(asInequality(less(0, Left)));
  EXPECT_FALSE(asInequality(less(0, Left, AsUnsigned | RightMayWrap)));
  EXPECT_FALSE(asInequality(equal(0, Left)));
}

TEST_F(FactsTest, NeverProvesWhatHasACounterexample) {
  Generator Make;
  unsigned Proved = 0;
  for (int Round : llvm::seq(500)) {
    Sym Given = Make.value(2), Goal = Make.value(2);
    Facts Assumed;
    Assumed.assumeAtLeast(Given, 0);
    if (Goal.constant() || !Assumed.provesAtLeast(Goal, 0))
      continue;
    ++Proved;
    EXPECT_TRUE(Make.implies(Given, Goal)) << "round " << Round;
  }
  EXPECT_GT(Proved, 10U);
}
