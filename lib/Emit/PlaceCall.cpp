#include "Emit/PlaceCall.h"
#include "Runtime/Helper.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

/// A macro of the user's that would garble the helper or a call to it.
static Objection findClash(const Launch &L) {
  static const llvm::StringSet<> Words = [] {
    llvm::StringSet<> All;
    for (const Token &T : tokenize(helperText()))
      if (T.Is == Token::Word && !T.InDirective && !T.Text.starts_with("_") &&
          !T.Text.starts_with("LAUNCHFIX") && !T.Text.starts_with("cuda"))
        All.insert(T.Text);
    return All;
  }();
  for (const std::string &Macro : L.In->Macros)
    if (Words.contains(Macro))
      return Refusal{"the macro '" + Macro +
                         "' has a name that launchfix.cuh uses",
                     L.Site->Chevrons};
  return std::nullopt;
}

OrRefusal<std::vector<Edit>> placeCall(const HelperCall &Call,
                                       const WrittenLaunch &Written,
                                       SourceFiles &Sources) {
  const LaunchSite &Site = *Written.front()->Site;
  if (Objection Clash = findClash(*Written.front()))
    return *Clash;
  for (const Argument *Old : {&Site.Grid, &Site.Block})
    for (const Token &T : tokenize(Sources.text(Old->Where), 0, Comments::Keep))
      if (T.Is == Token::Comment)
        return Refusal{"a comment would be lost", Old->Where};
  if (Call.HasSideEffects || !Call.Variables.empty())
    return Refusal{"a side effect would happen twice", Site.Where};
  std::string Shape =
      (Call.IsStrided ? "launchfix::strided(" : "launchfix::each(") +
      llvm::join(Call.Arguments, ", ") + ")";
  for (const HelperCall::Option &Each : Call.Options)
    Shape += "." + Each.Name + "(" + llvm::join(Each.Arguments, ", ") + ")";
  std::vector<Edit> Edits{{Site.Grid.Where, Shape + ".grid()"}};
  if (!Call.KeepsBlock)
    Edits.push_back({Site.Block.Where, Shape + ".block()"});
  return Edits;
}

} // namespace launchfix
