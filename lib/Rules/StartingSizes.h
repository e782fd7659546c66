// What a launch is passed if its global objects still hold the sizes that they
// were constructed with. That can excuse a launch, and no proof rests on it.

#ifndef LAUNCHFIX_RULES_STARTINGSIZES_H
#define LAUNCHFIX_RULES_STARTINGSIZES_H

#include "Legality/Instance.h"

namespace launchfix {

/// Launch is believed. Nothing, if it is passed no such size.
std::optional<Instance> withStartingSizes(const Instance &Launch);

} // namespace launchfix

#endif
