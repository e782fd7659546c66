// What a tree does on a machine, and what a Sym says, as terms for Z3.
//
// A machine word is the integer that it holds, reduced modulo its range after
// each step, because Z3 seldom decides a 64-bit division bit by bit. bitsOf is
// the same in bit-vectors, and a test holds the two together.

#ifndef LAUNCHFIX_TEST_UNIT_Z3MEANING_H
#define LAUNCHFIX_TEST_UNIT_Z3MEANING_H

#include "OracleTrees.h"
#include "llvm/ADT/bit.h"
#include <z3++.h>

namespace launchfix::oracle {

inline z3::expr power(z3::context &Z3, unsigned Exponent) {
  return (Z3.int_val(uint64_t(1) << Exponent / 2) *
          Z3.int_val(uint64_t(1) << (Exponent + 1) / 2))
      .simplify();
}

inline z3::expr power(const z3::expr &Exponent) {
  z3::expr Result = Exponent.ctx().int_val(1);
  for (int Each = 1; Each < 64; ++Each)
    Result = z3::ite(Exponent == Each, power(Exponent.ctx(), Each), Result);
  return Result.simplify();
}

inline z3::expr largest(z3::context &Z3, Type Ty) {
  return power(Z3, Ty.valueBits()) - 1;
}

inline z3::expr smallest(z3::context &Z3, Type Ty) {
  return Ty.IsSigned ? -power(Z3, Ty.valueBits()) : Z3.int_val(0);
}

inline z3::expr fits(const z3::expr &Value, Type Ty) {
  return smallest(Value.ctx(), Ty) <= Value &&
         Value <= largest(Value.ctx(), Ty);
}

inline z3::expr wrap(const z3::expr &Value, Type Ty) {
  z3::expr Least = smallest(Value.ctx(), Ty);
  return z3::ite(fits(Value, Ty), Value,
                 z3::mod(Value - Least, power(Value.ctx(), Ty.Size * 8)) +
                     Least);
}

inline z3::expr flag(const z3::expr &Holds) {
  return z3::ite(Holds, Holds.ctx().int_val(1), Holds.ctx().int_val(0));
}

inline z3::expr towardZero(const z3::expr &A, const z3::expr &B) {
  return z3::ite(A >= 0, A / B, -(-A / B));
}

/// Mask is a constant, as all that the generator draws are.
inline z3::expr masked(const z3::expr &Value, const z3::expr &Mask) {
  z3::context &Z3 = Value.ctx();
  if ((Mask < 0).simplify().is_true())
    return Value - masked(Value, -Mask - 1);
  z3::expr Result = Z3.int_val(0);
  for (uint64_t Bits = Mask.simplify().get_numeral_uint64(); Bits;) {
    unsigned Low = llvm::countr_zero(Bits),
             High = Low + llvm::countr_one(Bits >> Low);
    Result = Result + z3::mod(Value, power(Z3, High)) -
             z3::mod(Value, power(Z3, Low));
    Bits &= ~llvm::maxUIntN(High);
  }
  return Result;
}

/// The value of a tree.
struct Word {
  /// What the machine holds.
  z3::expr Held;
  /// The same, had the sums, products and conversions that led to it not
  /// wrapped. The licence goes by this: `n - 1u` is negative for n = 0.
  z3::expr Meant;
  /// Whether all threads have the same.
  bool IsShared = true;
};

/// Runs trees, and collects what holds of each run that worked.
class Machine {
public:
  explicit Machine(z3::context &Z3) : Worked(Z3), Z3(Z3) {}

  /// The value of N, which is run only where Reached holds.
  Word run(const Node &N, const z3::expr &Reached) {
    if (N.Is == Op::Constant) {
      // Clang folds `(unsigned)-1`, so such a constant counts as negative.
      z3::expr Meant =
          Z3.int_val(Type::integer(N.Ty.Size, true).wrap(N.Number));
      return {wrap(Meant, N.Ty).simplify(), Meant};
    }
    if (N.Is == Op::Load)
      return plain(Variables[N[0].Number], true);
    if (N.Is == Op::Geometry)
      return plain(Builtins.at(Geometry::fromCode(N.Number).Variable), false);

    Word A = run(N[0], Reached);
    if (N.Is == Op::Convert)
      return convert(A, N[0].Ty, N.Ty, Reached);
    if (N.Is == Op::Not)
      return plain(1 - A.Held, A.IsShared);
    if (N.Is != Op::Choose && N.Is != Op::And)
      return operate(N, A, run(N[1], Reached), Reached);
    z3::expr Holds = A.Held != 0;
    Word Then = run(N[1], Reached && Holds);
    Word Result =
        either(Holds, Then, N.Is == Op::And ? A : run(N[2], Reached && !Holds));
    Result.IsShared &= A.IsShared;
    return Result;
  }

  std::vector<z3::expr> Variables;
  std::map<Builtin, z3::expr> Builtins;
  /// The licence: all that the analysis may take for granted of these trees.
  z3::expr_vector Worked;

private:
  static Word plain(const z3::expr &Value, bool IsShared) {
    return {Value, Value, IsShared};
  }

  static Word either(const z3::expr &Holds, const Word &A, const Word &B) {
    return {z3::ite(Holds, A.Held, B.Held), z3::ite(Holds, A.Meant, B.Meant),
            A.IsShared && B.IsShared};
  }

  void excuseUnless(const z3::expr &Holds, const z3::expr &Reached) {
    Worked.push_back(z3::implies(Reached, Holds));
  }

  Word convert(const Word &A, Type From, Type To, const z3::expr &Reached) {
    if (To.Is == Type::Bool)
      return plain(flag(A.Held != 0), A.IsShared);
    if (From.Is == Type::Bool || To.holds(From))
      return plain(A.Held, A.IsShared);
    z3::expr Held = wrap(A.Held, To);
    if (To.Size < 4 || (A.IsShared && From.valueBits() > To.valueBits()))
      return plain(Held, A.IsShared);
    // An index stays within each type that it is converted to.
    if (!A.IsShared)
      excuseUnless(To.IsSigned ? fits(A.Meant, To) : A.Meant <= largest(Z3, To),
                   Reached);
    return {Held, A.Meant, A.IsShared};
  }

  Word operate(const Node &N, const Word &A, const Word &B,
               const z3::expr &Reached) {
    const bool IsShared = A.IsShared && B.IsShared;
    auto Ring = [&](const z3::expr &Exact, const z3::expr &Meant) -> Word {
      if (N.Ty.IsSigned) {
        excuseUnless(fits(Exact, N.Ty), Reached);
        return plain(Exact, IsShared);
      }
      z3::expr Grows = A.Meant >= 0 && (N.Is == Op::ShiftLeft || B.Meant >= 0);
      if (!IsShared || N.Is != Op::Subtract)
        excuseUnless(Meant <= largest(Z3, N.Ty),
                     Reached && (!IsShared || Grows));
      return {wrap(Exact, N.Ty), Meant, IsShared};
    };
    if (N.Is == Op::ShiftLeft || N.Is == Op::ShiftRight)
      excuseUnless(0 <= B.Held && B.Held < int(N.Ty.Size * 8), Reached);
    if (N.Is == Op::Divide || N.Is == Op::Remainder)
      excuseUnless(B.Held != 0 && fits(towardZero(A.Held, B.Held), N.Ty),
                   Reached);

    switch (N.Is) {
    case Op::Add:
      return Ring(A.Held + B.Held, A.Meant + B.Meant);
    case Op::Subtract:
      return Ring(A.Held - B.Held, A.Meant - B.Meant);
    case Op::Multiply:
      return Ring(A.Held * B.Held, A.Meant * B.Meant);
    case Op::ShiftLeft:
      return Ring(A.Held * power(B.Held), A.Meant * power(B.Held));
    case Op::ShiftRight:
      return plain(A.Held / power(B.Held), IsShared);
    case Op::Divide:
      return plain(towardZero(A.Held, B.Held), IsShared);
    case Op::Remainder:
      return plain(A.Held - towardZero(A.Held, B.Held) * B.Held, IsShared);
    case Op::Less:
      return plain(flag(A.Held < B.Held), IsShared);
    case Op::Equal:
      return plain(flag(A.Held == B.Held), IsShared);
    case Op::Compute:
      return plain(masked(A.Held, B.Held), IsShared);
    default:
      return either((A.Held < B.Held) ==
                        Z3.bool_val(Role(N.Number) == Role::Minimum),
                    A, B);
    }
  }

  z3::context &Z3;
};

/// A tree of the host in Z3's own bit-vectors. A bool has eight bits.
inline z3::expr bitsOf(const Node &N, const z3::expr_vector &Variables) {
  z3::context &Z3 = Variables.ctx();
  const unsigned Width = N.Ty.Size * 8;
  if (N.Is == Op::Constant)
    return Z3.bv_val(N.Number, Width);
  if (N.Is == Op::Load)
    return Variables[int(N[0].Number)];
  auto Flag = [&](const z3::expr &Holds) {
    return z3::ite(Holds, Z3.bv_val(1, 8), Z3.bv_val(0, 8));
  };
  const bool IsSigned = N[0].Ty.IsSigned;
  auto Resized = [&](const z3::expr &Bits) {
    return (IsSigned ? z3::sext(Bits, 64) : z3::zext(Bits, 64))
        .extract(Width - 1, 0);
  };
  z3::expr A = bitsOf(N[0], Variables);
  if (N.Is == Op::Convert)
    return N.Ty.Is == Type::Bool ? Flag(A != 0) : Resized(A);
  if (N.Is == Op::Not)
    return Flag(A == 0);
  z3::expr B = bitsOf(N[1], Variables);
  auto IsLess = [&] { return IsSigned ? A < B : z3::ult(A, B); };
  switch (N.Is) {
  case Op::Add:
    return A + B;
  case Op::Subtract:
    return A - B;
  case Op::Multiply:
    return A * B;
  case Op::Divide:
    return IsSigned ? A / B : z3::udiv(A, B);
  case Op::Remainder:
    return IsSigned ? z3::srem(A, B) : z3::urem(A, B);
  case Op::ShiftLeft:
    return z3::shl(A, Resized(B));
  case Op::ShiftRight:
    return IsSigned ? z3::ashr(A, Resized(B)) : z3::lshr(A, Resized(B));
  case Op::Less:
    return Flag(IsLess());
  case Op::Equal:
    return Flag(A == B);
  case Op::Choose:
    return z3::ite(A != 0, B, bitsOf(N[2], Variables));
  case Op::Library:
    return Role(N.Number) == Role::Minimum ? z3::ite(IsLess(), A, B)
                                           : z3::ite(IsLess(), B, A);
  default:
    return A & B;
  }
}

/// Reads Syms as Sym.h defines them.
class Reader {
public:
  explicit Reader(z3::context &Z3) : Z3(Z3) {}

  void define(Atom Leaf, const z3::expr &Value) { Atoms.emplace(Leaf, Value); }

  z3::expr operator()(Sym Value) {
    z3::expr Total = Z3.int_val(0);
    for (const Term &T : Value.resolved().terms()) {
      z3::expr Product = Z3.int_val(T.Coefficient);
      for (Atom Factor : T.Factors) {
        if (!Atoms.count(Factor))
          define(Factor, read(Factor));
        Product = Product * Atoms.at(Factor);
      }
      Total = Total + Product;
    }
    return Total;
  }

  /// Whether all that was read has a meaning. A large expression loses its own.
  bool IsWhole = true;

private:
  z3::expr read(Atom A) {
    auto Kid = [&](size_t Index) { return (*this)((*A)[Index]); };
    auto Compared = [&](size_t Index, int64_t MayWrap) {
      return A->Number & MayWrap
                 ? wrap(Kid(Index), A->Number & As64Bits ? Size : Unsigned)
                 : Kid(Index);
    };
    switch (A->Is) {
    case Kind::Wrapped:
      return wrap(Kid(0), Type::fromCode(A->Number));
    case Kind::Divide:
      return A->Number ? Kid(0) / Kid(1) : towardZero(Kid(0), Kid(1));
    case Kind::Less:
      return flag(Compared(0, LeftMayWrap) < Compared(1, RightMayWrap));
    case Kind::Equal:
      return flag(Kid(0) == Kid(1));
    case Kind::Not:
      return flag(Kid(0) == 0);
    case Kind::And:
      return flag(Kid(0) != 0 && Kid(1) != 0);
    case Kind::Select:
      return z3::ite(Kid(0) != 0, Kid(1), Kid(2));
    default:
      break;
    }
    if (A->applies("+"))
      return Kid(0) + Kid(1);
    if (A->applies("*"))
      return Kid(0) * Kid(1);
    if (A->applies("<<"))
      return Kid(0) * power(Kid(1));
    if (A->applies(">>"))
      return Kid(0) / power(Kid(1));
    if (A->applies("&"))
      return masked(Kid(0), Kid(1));
    if (A->applies("low bits"))
      return wrap(Kid(0), Type::fromCode((*A)[1].constantTerm()));
    IsWhole = false;
    return Z3.int_val(0);
  }

  z3::context &Z3;
  std::map<Atom, z3::expr> Atoms;
};

} // namespace launchfix::oracle

#endif
