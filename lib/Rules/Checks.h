// One function for each rule. A rule's source, its test and its page have one
// name: PartialWarp.cpp, test/rules/partial-warp.test,
// docs/rules/partial-warp.md.

#ifndef LAUNCHFIX_RULES_CHECKS_H
#define LAUNCHFIX_RULES_CHECKS_H

#include "Legality/Mapping.h"
#include "Rules/Rule.h"

namespace launchfix {

/// The message, if the rule has something to say.
using Complaint = std::optional<std::string>;

/// The kernel need not be known.
Complaint checkInvalidLaunch(const Instance &Launch);
Complaint checkSwappedArguments(const Instance &Launch);

// Of a guarded axis that the launch may not reach the end of.
Complaint checkTruncatedGrid(const Instance &Launch, const ItemAxis &Along);
Complaint checkUncoveredWork(const Instance &Launch, const ItemAxis &Along);

// Of a launch that works.
Complaint checkSingleBlock(const Instance &Launch, const Mapping &Shape);
Complaint checkFixedGrid(const Instance &Launch, const Mapping &Shape);
Complaint checkSmallGrid(const Instance &Launch);
Complaint checkUnderfilledGrid(const Instance &Launch, const Mapping &Shape);
Complaint checkExcessThreads(const Instance &Launch, const Mapping &Shape);
Complaint checkSingleThreadBlock(const Instance &Launch, const Mapping &Shape);
Complaint checkPartialWarp(const Instance &Launch, const Mapping &Shape);
Complaint checkSmallBlock(const Instance &Launch, const Mapping &Shape);
Complaint checkUncoalescedIndex(const Instance &Launch, const Mapping &Shape);
Complaint checkHardCodedBlock(const Instance &Launch, const Mapping &Shape);

/// Whether the same function starts a kernel of long items in the same shape.
/// That one then takes the time, and the shape was chosen for it.
bool sharesShapeWithHeavy(const Instance &Launch);

} // namespace launchfix

#endif
