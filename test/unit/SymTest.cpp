#include "Symbolic/Sym.h"
#include "gtest/gtest.h"

using namespace launchfix;

namespace {

class SymTest : public testing::Test {
protected:
  SymContext Symbols;
  const Atom A = freshUnknown(), B = freshUnknown(), C = freshUnknown();
  const Atom Pointer = freshUnknown(/*IsPointer=*/true);
  const Sym X = A, Y = B, Z = C;
};

} // namespace

TEST_F(SymTest, SpellingsOfOnePolynomialAreEqual) {
  EXPECT_EQ(X * Y + Z, Z + Y * X);
  EXPECT_EQ((X + Y) * (X - Y), X * X - Y * Y);
  EXPECT_EQ((X + 1) * 3 - X - X, X + 3);
  EXPECT_NE(X * Y + Z, X + Y * Z);
  EXPECT_NE(Sym(freshUnknown()), Sym(freshUnknown()));
}

TEST_F(SymTest, TellsConstantsAndLoneAtoms) {
  EXPECT_EQ((X + 5 - X).constant(), 5);
  EXPECT_FALSE((X + 5).constant());
  EXPECT_EQ((X + 5).constantTerm(), 5);
  EXPECT_EQ((X + Y - Y).atom(), A);
  EXPECT_EQ((X * 2).atom(), nullptr);
}

TEST_F(SymTest, OverflowGivesNoConstant) {
  const Sym Largest = int64_t(INT64_MAX);
  EXPECT_FALSE((Largest + 1).constant());
  EXPECT_FALSE((Largest * 2).constant());
}

TEST_F(SymTest, SplitsOffAVariableOnlyWhereLinear) {
  EXPECT_EQ((X * Y + X * 2 + Z).linearIn(A), std::pair(Y + 2, Z));
  EXPECT_FALSE((X * X).linearIn(A));
  EXPECT_FALSE((X + divide(X, 2)).linearIn(A));
}

TEST_F(SymTest, SubstitutesAtAnyDepthAndAllAtOnce) {
  Sym Blocks = divide(X + Y - 1, Y);
  EXPECT_TRUE(Blocks.mentions(A));
  EXPECT_FALSE(Blocks.mentions(C));
  EXPECT_EQ(Blocks.substitute({{A, 1000}, {B, 256}}).constant(), 4);
  EXPECT_EQ((X - Y).substitute({{A, Y}, {B, X}}), Y - X);
}

TEST_F(SymTest, ASettingIsKnownOnlyForThisBuild) {
  Sym Named = internAtom({Kind::Named, false, 0, "TILE", {16}});
  Sym Setting = internAtom({Kind::Setting, false, 0, "ROWS", {4}});
  EXPECT_EQ((Named * Setting).resolved(), Setting * 16);
  EXPECT_EQ((Named * Setting).current().constant(), 64);
}

TEST_F(SymTest, DivisionRoundsAsAsked) {
  EXPECT_EQ(divide(-7, 2).constant(), -3);
  EXPECT_EQ(divide(-7, 2, /*Downward=*/true).constant(), -4);
  EXPECT_FALSE(divide(7, 0).constant());
  EXPECT_EQ(divide(X, 1), X);
}

TEST_F(SymTest, SimplifiesNothingThatWrappingCouldChange) {
  EXPECT_NE(divide(X * 8, 8), X);
  EXPECT_FALSE(less(X, X + 1).constant());
  EXPECT_FALSE(less(-1, 1, AsUnsigned).constant());
  EXPECT_FALSE(equal(-1, int64_t(UINT32_MAX)).constant());
}

TEST_F(SymTest, AFloatCeilingFoldsOnlyWhereExact) {
  EXPECT_EQ(launchfix::apply(FloatCeiling, {1000, 256}).constant(), 4);
  EXPECT_FALSE(launchfix::apply(FloatCeiling, {(1 << 24) + 1, 256}).constant());
}

TEST_F(SymTest, SimplifiesConditions) {
  Sym Below = less(X, Y), Same = equal(Y, Z);
  EXPECT_EQ(negation(negation(Below)), Below);
  EXPECT_EQ(conjunction(1, Below), Below);
  EXPECT_EQ(conjunction(Below, 0).constant(), 0);
  EXPECT_EQ(select(Below, 1, 0), Below);
  EXPECT_EQ(select(negation(Below), X, Y), select(Below, Y, X));
  EXPECT_EQ(conjuncts(conjunction(Below, Same)), (std::vector{Below, Same}));
}

TEST_F(SymTest, AnAddressHasOneBase) {
  Sym Start = Pointer;
  EXPECT_EQ((Start + X * 4).base(), Pointer);
  EXPECT_EQ(select(less(X, Y), Start + 4, Start + 8).base(), Pointer);
  EXPECT_EQ((Start + freshUnknown(/*IsPointer=*/true)).base(), nullptr);
  EXPECT_EQ((X * 4).base(), nullptr);
}

TEST_F(SymTest, ARecordGivesBackWhatWasLastStored) {
  Sym Record = with(with(Z, 0, 4, X), 4, 4, Y);
  EXPECT_EQ(part(Record, 0, 4), X);
  EXPECT_EQ(part(Record, 8, 4), part(Z, 8, 4));
  EXPECT_EQ(part(with(Record, 0, 4, 7), 0, 4).constant(), 7);
  EXPECT_EQ(Record, with(with(Z, 4, 4, Y), 0, 4, X));
}
