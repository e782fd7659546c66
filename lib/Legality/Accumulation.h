// What a reduction's loop does to one variable of one thread.

#ifndef LAUNCHFIX_LEGALITY_ACCUMULATION_H
#define LAUNCHFIX_LEGALITY_ACCUMULATION_H

#include "Legality/RunBlock.h"

namespace launchfix {

/// The operands of Value, if that is what Atomic, other than a sum, makes of
/// them.
std::optional<std::pair<Sym, Sym>> operandsOf(Sym Value, const Effect &Atomic);

/// That Value is not zero or, without IsSet, that it is.
struct Truth {
  Sym Value;
  bool IsSet = true;

  /// It holds exactly if one of these does. Empty, if it has no such parts.
  std::vector<Truth> alternatives(llvm::function_ref<bool(Sym)> IsBit) const;
};

/// Whether each turn combines Of with what its item gives, as Atomic would.
bool accumulates(const Partial &Of, const Effect &Atomic);

/// Whether Of is always 0 or 1.
bool isBit(const Partial &Of);

/// Whether items alone set Of or, without IsSet, clear it, and none undoes
/// that.
bool isSticky(const Partial &Of, bool IsSet);

/// The most that an item adds to a sum, if none takes from it.
std::optional<int64_t> mostAdded(const Partial &Of);

} // namespace launchfix

#endif
