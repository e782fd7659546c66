// Machine integers as polynomials, from a launch's trees to its proof.

#include "IR/PrintTree.h"
#include "OracleTrees.h"
#include "gtest/gtest.h"

namespace launchfix::oracle {
namespace {

/// What the analysis says that Value is, for these values of the parameters.
std::optional<int64_t> valueOf(Operand Value, std::vector<Type> Parameters,
                               llvm::ArrayRef<int64_t> At) {
  Analysis Found({std::move(Parameters), 1, 256, Value});
  std::vector<Sym> Arguments = Found.launch()->Arguments;
  std::map<Atom, Sym> Point;
  for (auto [Argument, Number] : llvm::zip(Arguments, At))
    Point.emplace(Argument.atom(), Number);
  return Arguments.back().substitute(Point).resolved().constant();
}

/// Whether the launch is proved to have a thread for each `i < Count`.
bool isCovered(std::vector<Type> Parameters, Operand Grid, Operand Count,
               Operand Block = 256U) {
  Example Source{std::move(Parameters), Grid, Block, Count};
  Source.Guard = threadIndex().as(Count.Root.Ty) < Source.count();
  Analysis Found(Source);
  return covers(*Found.launch(), ItemAxis::global(0), Found.guards().at(0));
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const Expr N = variable(0, Unsigned), M = variable(1, Unsigned);

TEST(Integers, OrdinaryGridsCoverTheirItems) {
  for (Type Ty : {Int, Unsigned, Long, Size}) {
    Expr Count = variable(0, Ty);
    unsigned Case = 0;
    for (Operand B : {Expr(256), Expr(256U), M})
      for (Operand Grid :
           {(Count + B - 1) / B, (Count + (B - 1)) / B, (Count - 1) / B + 1,
            Count / B + !(Count % B == 0)}) {
        SCOPED_TRACE(nameOf(Ty) + ", case " + std::to_string(Case++));
        EXPECT_TRUE(isCovered({Ty, Unsigned}, Grid, Count, B));
      }
    EXPECT_TRUE(isCovered({Ty}, (Count + 255) / 256, Count));
    EXPECT_TRUE(isCovered({Ty}, (Count - Count % 256) / 256 + 1, Count));
    EXPECT_FALSE(isCovered({Ty}, (Count + 254) / 256, Count));
  }
}

TEST(Integers, ACappedGridHasABlockWhenThereAreItems) {
  for (Type Ty : {Int, Unsigned, Size}) {
    Expr Count = variable(0, Ty);
    Analysis Found(
        {{Ty}, min((Count + 255) / 256, 1024), 256, Count, 0 < Count});
    Instance Launch = *Found.launch();
    EXPECT_TRUE(Launch.facts().provesAtLeast(Launch.Grid[0], 1));
  }
}

TEST(Integers, ANegativeConstantIsSubtracted) {
  EXPECT_EQ(valueOf(N + -1, {Unsigned}, {5}), 4);
  EXPECT_EQ(valueOf(N * -1, {Unsigned}, {2}), 0xfffffffe);
  EXPECT_EQ(valueOf(N + choose(M, -1U, 0U), {Unsigned, Unsigned}, {5, 1}), 4);
  EXPECT_FALSE(isCovered({Unsigned}, (N + -1) / 256, N));
  EXPECT_TRUE(isCovered({Unsigned}, (N + -1) / 256 + 1, N));
}

TEST(Integers, NegativeOperandsMayCarryAValuePastItsMaximum) {
  const std::vector<Type> Two{Unsigned, Unsigned};
  EXPECT_EQ(valueOf(N - (0 - M), Two, {0xffffffff, 3}), 2);
  EXPECT_EQ(valueOf((0 - N) * (0 - M) + 1, Two, {1 << 16, 1 << 16}), 1);
  EXPECT_EQ(valueOf(min(N - (0 - M), 9), Two, {0xffffffff, 3}), 2);
  // With n = 2^32 - 1 and an offset of -1, there is one block.
  EXPECT_FALSE(
      isCovered({Unsigned, Int}, (N - min(variable(1, Int), 0)) / 256 + 1, N));
}

TEST(Integers, OnlyTheWholeGridIsTakenToFit) {
  Expr Spare = min(variable(1, Long), 0).as(Unsigned);
  EXPECT_FALSE(isCovered({Unsigned, Long}, (N + 255) / 256 - Spare, N));
}

} // namespace
} // namespace launchfix::oracle
