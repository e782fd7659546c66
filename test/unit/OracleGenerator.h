// Draws launches: mostly what people write, with types and constants that they
// seldom think of.

#ifndef LAUNCHFIX_TEST_UNIT_ORACLEGENERATOR_H
#define LAUNCHFIX_TEST_UNIT_ORACLEGENERATOR_H

#include "OracleTrees.h"
#include <random>

namespace launchfix::oracle {

/// No expression here draws twice, other than in a braced list: compilers
/// differ in the order of operands, and a seed has to mean one example.
class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  Example draw() {
    Made.Parameters = {type(), type(), type()};
    Expr Count = value(pick(3));
    Made.Count = pick(3) ? Count : Count.as(type());
    int Log = 5 + pick(5);
    Made.Block = pick(5) ? Expr(1 << Log) : Made.parameter(2);
    Made.Block = Made.Block.as(oneOf({Made.Block.promoted(), Unsigned}));
    Made.Grid = blocksFor(pick(6) ? Count : value(1), Made.Block, Log);
    if (pick(4) == 0)
      Made.Grid = oneOf({min(Made.Grid, 65535), max(Made.Grid, 1),
                         Made.Grid.as(type()), Made.Grid - value(1)});
    if (pick(2))
      Made.Condition = oneOf({0 < Count, condition(1)});

    Expr Index = threadIndex(oneOf({Unsigned, Unsigned, Size, Long}));
    Index = Index.as(oneOf({Int, Index.Root.Ty, type()}));
    Expr End = pick(3) ? Made.count() : Count, Other = value(pick(2));
    Made.Guard = oneOf(
        {Index < End, Index < End, Index < End, Index < End, !(End - 1 < Index),
         0 < End - Index, Index + Other < End, Index - Other < End,
         Index * 4 < End, Index / Other < End, (Index + Other).as(type()) < End,
         both(Other < Index, Index < End)});
    Made.Stored = operate(Index, value(pick(3)));
    return Made;
  }

  /// A value for a variable: often at or near the limit of some type.
  int64_t number() {
    uint64_t Near = oneOf<uint64_t>({0, 0, 1 << 7, 1 << 8, 1 << 15, 1 << 16,
                                     1ULL << 31, 1ULL << 32, 1ULL << 63});
    return int64_t(Near + oneOf({-256, -2, -1, -1, 0, 1, 3}));
  }

private:
  int pick(unsigned Count) { return int(Random() % Count); }
  template <class T> T oneOf(std::initializer_list<T> Choices) {
    return Choices.begin()[pick(Choices.size())];
  }

  Type type() {
    uint64_t Bytes = oneOf({1, 2, 4, 4, 4, 4, 4, 8, 8, 8});
    return Type::integer(Bytes, pick(2));
  }

  Expr constant() {
    if (pick(3))
      return oneOf<Expr>({1, 1U, 2, 3, 32U, 255, 256, -1});
    Type Ty = oneOf({Int, Unsigned, Long, Size});
    return Node::constant(Ty.wrap(number()), Ty);
  }

  Expr value(int Depth) {
    if (Depth == 0)
      return Made.parameter(pick(3));
    Expr A = value(Depth - 1);
    return operate(A, pick(5) < 2 ? constant() : value(pick(Depth)));
  }

  Expr operate(Operand A, Operand B) {
    Expr Bits = pick(6) ? Expr(pick(10)) : oneOf<Expr>({31, 63, B});
    Expr Mask = oneOf<Expr>({255, -256, ~255U, INT32_MAX});
    return oneOf({A + B,
                  A + B,
                  B + A,
                  A - B,
                  A - B,
                  B - A,
                  A - 1,
                  A * B,
                  A * B,
                  A / B,
                  A % B,
                  A << Bits,
                  A >> Bits,
                  A & Mask,
                  min(A, B),
                  max(A, B),
                  choose(condition(0), A, B),
                  A + (A < B),
                  A.as(type()),
                  A.as(type()),
                  A.as(type()) - B});
  }

  Expr condition(int Depth) {
    Expr A = value(Depth), B = pick(2) ? constant() : value(Depth);
    return oneOf({A < B, B < A, !(A < B), A == B, !(A == B), !A});
  }

  Expr blocksFor(Operand N, Operand B, int Log) {
    int Mask = (1 << Log) - 1;
    return oneOf({(N + B - 1) / B, (N + B - 1) / B, (N + (B - 1)) / B,
                  (N + Mask) / (Mask + 1), (N + Mask) >> Log, (N - 1) / B + 1,
                  (N + -1) / B + 1, N / B + 1, N / B + !(N % B == 0),
                  N / B + (0 < N % B), choose(N % B, N / B + 1, N / B),
                  (N - N % B) / B + 1, ((N + Mask) & ~Mask) / B, N / B, N});
  }

  std::mt19937 Random;
  Example Made;
};

} // namespace launchfix::oracle

#endif
