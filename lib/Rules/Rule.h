// The rules, by the names that users select, ignore and look up.

#ifndef LAUNCHFIX_RULES_RULE_H
#define LAUNCHFIX_RULES_RULE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <set>
#include <string>

namespace launchfix {

enum class Rule {
  SingleThreadBlock,
  PartialWarp,
  SmallBlock,
  SingleBlock,
  FixedGrid,
  UnderfilledGrid,
  ExcessThreads,
  UncoalescedIndex,
  HardCodedBlock,
  LowOccupancy,
  InvalidLaunch,
  SwappedArguments,
  TruncatedGrid,
  UncoveredWork,
  StaleHelperCall,
  CrossedAxes,
  UnguardedTail,
  SharedSize,
  ReductionBlock,
  DefaultStream,
  NarrowIndex,
  GridLimit,
  BlockLimit,
  EmptyGrid,
  UncheckedLaunch,
};

using RuleSet = std::set<Rule>;

struct RuleInfo {
  Rule Id;
  llvm::StringRef Name;
  llvm::StringRef Summary;
  /// A bug gives wrong results, where the other findings give slow ones. Its
  /// severity is "error".
  bool IsBug = false;
  bool IsDefault = true;
  /// Whether the name `limits` stands for it.
  bool IsLimit = false;
};

llvm::ArrayRef<RuleInfo> allRules();
const RuleInfo &info(Rule Id);
std::optional<Rule> ruleNamed(llvm::StringRef Name);
RuleSet defaultRules();

struct Finding {
  Rule Id;
  std::string Message;
};

} // namespace launchfix

#endif
