// Copies a value of the kernel as source text, at the launch or in the kernel.
//
// It follows the kernel's own operations, each in its own type. Only what joins
// those, such as the `- pad` of `index - pad < n`, comes from the normal form,
// and is computed in 64 bits.

#ifndef LAUNCHFIX_TRANSFORM_SPELLER_H
#define LAUNCHFIX_TRANSFORM_SPELLER_H

#include "Symbolic/Trace.h"
#include <functional>

namespace launchfix {

struct Spelling {
  std::string Text;
  Type Ty;
  bool IsPrimary = true;
  /// If it is not primary, and this is known: its outermost operator.
  llvm::StringRef Operator;
  /// If it is a cast of an integer that as or castTo made: that integer.
  std::shared_ptr<const Spelling> Uncast;

  std::string operand() const { return IsPrimary ? Text : "(" + Text + ")"; }
  /// With a cast, unless it has that type already.
  Spelling as(Type Wanted) const;
  /// The same with a cast like `(int)x`. In a kernel, `int(x)` could be read as
  /// a declaration.
  Spelling castTo(Type Wanted) const;
};

/// "int", "size_t" and so on.
llvm::StringRef nameOfInteger(Type Ty);
/// The type in which C++ adds or compares the two.
Type commonType(Type A, Type B);
/// The type in which a Kind::Less with these flags compares.
Type comparedType(int64_t Flags);

class Speller {
public:
  /// The text of an atom that has a name there. IsAlone tells whether the atom
  /// is the whole value, so that any type will do that keeps it.
  using NameAtom = std::function<std::optional<Spelling>(Atom, bool IsAlone)>;

  /// The divisors with which a division could trap, as it does on the host. -1
  /// does so with the least number of a signed type.
  enum class Trap { Never, OnZero, OnZeroOrMinusOne };
  using FindTrap = std::function<Trap(const Formula &Division)>;

  Speller(const Trace &Device, NameAtom Name, FindTrap TrapOf = nullptr)
      : Device(Device), Name(std::move(Name)), TrapOf(std::move(TrapOf)) {}

  /// Nothing, if Value holds something with no name.
  std::optional<Spelling> spell(Sym Value) const;
  /// Value as the kernel has it before the conversions that widen it or change
  /// its sign.
  Sym unconverted(Sym Value) const;
  /// Whether an atom that Value is written with passes Test.
  bool uses(Sym Value, llvm::function_ref<bool(Atom)> Test) const;

private:
  const Formula *formulaOf(Sym Value) const;
  Sym plain(Sym Value) const;
  std::optional<Spelling> part(Sym Value) const;
  std::optional<Spelling> atom(Atom A) const;
  std::optional<Spelling> operation(const Formula &How) const;
  std::optional<Spelling> sum(Sym Value) const;

  const Trace &Device;
  NameAtom Name;
  FindTrap TrapOf;
};

} // namespace launchfix

#endif
