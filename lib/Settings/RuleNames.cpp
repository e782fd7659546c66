#include "Settings/RuleNames.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

Error unknownName(StringRef Kind, StringRef Name, ArrayRef<StringRef> Known) {
  StringRef Nearest = *min_element(Known, [&](StringRef A, StringRef B) {
    return A.edit_distance_insensitive(Name) <
           B.edit_distance_insensitive(Name);
  });
  return createStringError("unknown " + Kind + " '" + Name +
                           "'; did you mean '" + Nearest + "'?");
}

Expected<Rule> parseRule(StringRef Name) {
  if (std::optional<Rule> Id = ruleNamed(Name))
    return *Id;
  return unknownName(
      "rule", Name,
      map_to_vector(allRules(), [](const RuleInfo &R) { return R.Name; }));
}

Error addRules(StringRef Names, RuleSet &Rules) {
  SmallVector<StringRef> Words;
  SplitString(Names, Words, ", \t\r\n");
  for (StringRef Name : Words) {
    if (Name == "limits") {
      for (const RuleInfo &Info : allRules())
        if (Info.IsLimit)
          Rules.insert(Info.Id);
      continue;
    }
    Expected<Rule> Id = parseRule(Name);
    if (!Id)
      return Id.takeError();
    Rules.insert(*Id);
  }
  return Error::success();
}

} // namespace launchfix
