#include "Report/Measure/PrintMarkdown.h"
#include "Source/Printable.h"

using namespace llvm;

namespace launchfix {

/// Names hold `<`, `*` and `_`, which would be read as markup. A note has its
/// own backticks, around commands.
static std::string escaped(StringRef Text, bool IsNote = false) {
  std::string Result;
  for (char Each : printable(Text)) {
    if (StringRef("\\*_<[|&~$").contains(Each) || (Each == '`' && !IsNote))
      Result += '\\';
    Result += Each;
  }
  return Result;
}

void printMarkdown(const Document &Doc, raw_ostream &Out) {
  Out << "**" << escaped(Doc.Title) << "**\n";
  if (const auto &[Columns, Rows] = Doc.Overview; !Rows.empty()) {
    Out << "\n|";
    for (const Column &Each : Columns)
      Out << ' ' << Each.Heading << " |";
    Out << "\n|";
    for (const Column &Each : Columns)
      Out << (Each.IsNumeric ? " ---: |" : " --- |");
    for (const std::vector<std::string> &Row : Rows) {
      Out << "\n|";
      for (const std::string &Cell : Row)
        Out << ' ' << escaped(Cell) << " |";
    }
    Out << '\n';
  }
  for (const std::string &Note : Doc.Notes)
    Out << '\n' << escaped(Note, /*IsNote=*/true) << '\n';
}

} // namespace launchfix
