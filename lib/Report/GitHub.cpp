// Workflow commands, which GitHub Actions shows as annotations.

#include "Report/Alerts.h"
#include "Source/Printable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

/// The runner undoes %XX only for these, so other controls are spelled out.
static std::string escape(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (size_t At; (At = Text.find_first_of(Special)) != StringRef::npos;
       Text = Text.substr(At + 1))
    Escaped += printable(Text.take_front(At)) + '%' + toHex(Text.substr(At, 1));
  return Escaped + printable(Text);
}

void printGitHub(const Report &Run, raw_ostream &Out) {
  for (const Alert &Each : listAlerts(Run)) {
    Cursor Begin = Run.Now.begin(Each.Launch.Launch);
    Cursor End = Run.Now.end(Each.Launch.Launch);
    Out << "::" << (Each.Id ? severityOf(*Each.Id) : "notice")
        << " file=" << escape(Each.Path, "%\r\n:,") << ",line=" << Begin.Line
        << ",endLine=" << End.Line;
    // GitHub takes columns only for an annotation of one line.
    if (Begin.Line == End.Line)
      Out << ",col=" << Begin.characterColumn()
          << ",endColumn=" << End.characterColumn();
    Out << ",title=launchfix (" << Each.ruleName()
        << ")::" << escape(Each.Message, "%\r\n") << '\n';
  }
}

} // namespace launchfix
