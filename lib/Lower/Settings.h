// Where the values of settings go. A setting is a macro that another build may
// define otherwise. In an ordinary expression it is lowered as an Op::Setting,
// and one proof holds for all its values. Anywhere else the compiler builds the
// value into the code, and the lowered code no longer shows it.

#ifndef LAUNCHFIX_LOWER_SETTINGS_H
#define LAUNCHFIX_LOWER_SETTINGS_H

#include "Lower/Lowering.h"

namespace launchfix {

/// Whether the compiler reads a setting to work out the constant E.
bool dependsOnSetting(UnitLowering &Outer, const clang::Expr *E);

/// Each use of a setting but for those of a few kinds that are known to be
/// lowered as one.
std::vector<FixedSetting> findFixedSettings(UnitLowering &Outer);

} // namespace launchfix

#endif
