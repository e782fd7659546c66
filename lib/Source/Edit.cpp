#include "Source/Edit.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <map>

using namespace llvm;

namespace launchfix {

std::string applyEdits(StringRef Text, unsigned Offset, ArrayRef<Edit> Edits) {
  std::string Result;
  unsigned Copied = 0;
  for (const Edit &Each : Edits) {
    assert(Each.Range.Begin >= Offset + Copied && "edits are sorted and apart");
    Result += Text.slice(Copied, Each.Range.Begin - Offset);
    Result += Each.Text;
    Copied = Each.Range.End - Offset;
  }
  return Result += Text.substr(Copied);
}

void sortEdits(std::vector<Edit> &Edits) {
  std::map<Span, SmallVector<std::string, 1>> Texts;
  for (Edit &Each : Edits)
    if (!is_contained(Texts[Each.Range], Each.Text))
      Texts[Each.Range].push_back(std::move(Each.Text));
  Edits.clear();
  for (auto &[Range, AtRange] : Texts)
    for (std::string &Text : AtRange)
      Edits.push_back({Range, std::move(Text)});
}

} // namespace launchfix
