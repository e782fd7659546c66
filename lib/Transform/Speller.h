// Writes a Sym of the kernel as source text, at the launch or in the kernel.

#ifndef LAUNCHFIX_TRANSFORM_SPELLER_H
#define LAUNCHFIX_TRANSFORM_SPELLER_H

#include "Symbolic/Sym.h"
#include <functional>
#include <string>

namespace launchfix {

struct Spelling {
  std::string Text;
  Type Ty;
  bool IsPrimary = true;

  std::string operand() const { return IsPrimary ? Text : "(" + Text + ")"; }
  /// With a cast, unless it has that type already.
  Spelling as(Type Wanted) const;
};

/// "int", "size_t" and so on.
llvm::StringRef nameOfInteger(Type Ty);
/// The type in which C++ adds or compares the two.
Type commonType(Type A, Type B);

/// The text of an atom that has a name there. IsAlone tells whether the atom is
/// the whole value, so that a small difference of type does not matter.
using NameAtom = std::function<std::optional<Spelling>(Atom, bool IsAlone)>;

/// Nothing, if Value holds something with no name. Sums and products are
/// computed in a type as wide as AtLeast, if that is given.
std::optional<Spelling> spell(Sym Value, const NameAtom &Name,
                              std::optional<Type> AtLeast = std::nullopt);

} // namespace launchfix

#endif
