// The one normal form for index, guard and grid arithmetic: a polynomial with
// integer coefficients over atoms. `a*b + c` and `c + b*a` are the same Sym,
// and comparing two Syms compares pointers.

#ifndef LAUNCHFIX_SYMBOLIC_SYM_H
#define LAUNCHFIX_SYMBOLIC_SYM_H

#include "IR/Tree.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <memory>
#include <optional>

namespace launchfix {

struct AtomData;
using Atom = const AtomData *;

/// Owns the Syms and atoms that its thread makes while it lives, which must not
/// be used after it or mixed with another's. Contexts may nest.
class SymContext {
public:
  SymContext();
  SymContext(const SymContext &) = delete;
  ~SymContext();

  struct Tables;

private:
  std::unique_ptr<Tables> Own;
  Tables *Outer;
};

struct Term {
  int64_t Coefficient;
  /// Sorted by age; empty for the constant term.
  llvm::SmallVector<Atom, 2> Factors;
};

/// Adds From * By to a sum that is not interned, and so takes no memory once it
/// is dropped. False if a coefficient overflows.
[[nodiscard]] bool addProduct(std::vector<Term> &Sum, llvm::ArrayRef<Term> From,
                              llvm::ArrayRef<Term> By);

class Sym {
public:
  Sym(int64_t Constant);
  Sym(int Constant = 0) : Sym(int64_t(Constant)) {}
  Sym(Atom Lone);
  explicit Sym(const Term &Lone);

  llvm::ArrayRef<Term> terms() const;
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  /// The atom, if that is all there is; else null.
  Atom atom() const;
  /// The size of the expression as a tree.
  unsigned weight() const;

  /// This with the names of constants replaced by their values.
  Sym resolved() const;
  /// This as it very likely is: with what the host was seen to store, and with
  /// nothing wrapped. That is enough for a finding, and not for a proof.
  Sym believed() const;
  /// Both of those, and with each setting as it is in this build.
  Sym current() const;

  /// Rebuilds this from the leaves up, putting Map's answer, where it gives
  /// one, in place of an atom.
  Sym rewrite(llvm::function_ref<std::optional<Sym>(Atom)> Map) const;
  Sym substitute(const std::map<Atom, Sym> &Values) const;
  /// The first atom, at any depth, that passes Test; else null.
  Atom find(llvm::function_ref<bool(Atom)> Test) const;
  /// The same, but for the atoms in Seen, to which it adds those that it tries.
  Atom find(llvm::function_ref<bool(Atom)> Test,
            llvm::SmallPtrSetImpl<Atom> &Seen) const;
  void forEachAtom(llvm::function_ref<void(Atom)> Visit) const;
  bool mentions(Atom Wanted) const;
  /// {a, b}, where this is a * Variable + b and neither mentions Variable.
  std::optional<std::pair<Sym, Sym>> linearIn(Atom Variable) const;
  /// The quotient by a single term, if that divides each term of this.
  std::optional<Sym> dividedBy(Sym Divisor) const;
  /// Of an address: the one pointer to which the rest is added; else null.
  Atom base() const;

  friend Sym operator+(Sym A, Sym B);
  friend Sym operator*(Sym A, Sym B);
  friend Sym operator-(Sym A, Sym B) { return A + B * -1; }
  friend bool operator==(Sym A, Sym B) { return A.Data == B.Data; }
  friend bool operator!=(Sym A, Sym B) { return A.Data != B.Data; }
  /// By age, which is the same on every run.
  friend bool operator<(Sym A, Sym B);

  struct Sum;

private:
  explicit Sym(const Sum &Interned) : Data(&Interned) {}
  const Sum *Data;
};

enum class Kind : uint8_t {
  Geometry,  ///< Number is a Geometry::code
  Index,     ///< The global thread index in dimension Number
  Parameter, ///< The kernel's parameter Number
  Unknown,   ///< Equal only to itself; Trace::Origins knows what fed it
  Local,     ///< The address of the variable Text
  Global,    ///< The address of the variable Text, in the Space Number
  Named,     ///< [value], which users know as Text; Number is a Type::code
  Setting,   ///< [value] in this build, and perhaps another in others
  Likely,    ///< [value, address, moment]: what the host reads there then
  Written,   ///< [value] of the kernel's expression Trace::Formulas[Number]
  Wrapped,   ///< [value, was it wider?] as the type Number holds it
  Quotient,  ///< [a, b] of constants, kept so that its rounding can be seen
  Divide,    ///< [a, b], toward zero; or downward, if Number is 1
  Less,      ///< [a, b]; Number holds the comparison's flags
  Equal,     ///< [a, b]; in a run of one thread, Number may be As64Bits
  Not,
  And,
  Select, ///< [condition, then, else]
  Part,   ///< [record, offset, size]
  With,   ///< [record, offset, size, value]: the record with one part replaced
  Apply,  ///< The function Text of its operands
};

/// The flags of a comparison, which tell the type that it is made in.
constexpr int64_t AsUnsigned = 1, As64Bits = 2;
/// Two more, for an operand of an unsigned comparison that may be negative as a
/// polynomial, and is then huge in the program.
constexpr int64_t LeftMayWrap = 4, RightMayWrap = 8;

struct AtomData {
  Kind Is;
  bool IsPointer = false;
  int64_t Number = 0;
  llvm::StringRef Text;
  llvm::SmallVector<Sym, 2> Operands;

  unsigned Age = 0;
  unsigned Weight = 1;

  Sym operator[](size_t Index) const { return Operands[Index]; }
  bool isCondition() const {
    return Is == Kind::Less || Is == Kind::Equal || Is == Kind::Not ||
           Is == Kind::And;
  }
  bool isHelperCall() const;
  bool applies(llvm::StringRef Name) const {
    return Is == Kind::Apply && Text == Name;
  }
};

/// The one copy of an atom, with no simplification.
Atom internAtom(AtomData Data);
/// Sym::atom(), if it is of this kind; else null.
Atom atomOf(Sym Value, Kind Is);
bool isCondition(Sym Value);

Atom geometry(Builtin Variable, unsigned Dimension);
Atom globalIndex(unsigned Dimension);
Atom parameter(unsigned Index, bool IsPointer);
Atom freshUnknown(bool IsPointer = false);

// These simplify. A condition is 0, 1, or a Less, Equal, Not, And or any atom.
Sym divide(Sym A, Sym B, bool Downward = false);
/// The same toward zero, but a Kind::Quotient if both are constants.
Sym quotient(Sym A, Sym B);
Sym less(Sym A, Sym B, int64_t Comparison = 0);
Sym equal(Sym A, Sym B, int64_t Comparison = 0);
/// Value modulo the range of an integer type. Narrows tells whether it may be
/// too large for it, rather than just negative.
Sym wrapped(Sym Value, Type To, bool Narrows);
Sym negation(Sym Condition);
Sym conjunction(Sym A, Sym B);
Sym select(Sym Condition, Sym Then, Sym Else);
Sym part(Sym Record, int64_t Offset, int64_t Size, bool IsPointer = false);
Sym with(Sym Record, int64_t Offset, int64_t Size, Sym Value);
Sym apply(llvm::StringRef Name, llvm::ArrayRef<Sym> Operands,
          bool IsPointer = false);
/// The function ceil((float)a / b), which is exact only for small enough a.
inline constexpr llvm::StringLiteral FloatCeiling = "ceiling in float";
/// What begins the name of an Apply that stands for a call to launchfix.cuh.
inline constexpr llvm::StringLiteral HelperPrefix = "launchfix::";
/// An atom like Like on other operands, simplified.
Sym rebuild(Atom Like, llvm::ArrayRef<Sym> Operands);

/// Value as a polynomial again, with the names of its constants.
Sym unwritten(Sym Value);

/// The conditions that all hold when each of Conditions does.
std::vector<Sym> conjuncts(llvm::ArrayRef<Sym> Conditions);

} // namespace launchfix

#endif
