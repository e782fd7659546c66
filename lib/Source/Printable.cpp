#include "Source/Printable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace launchfix {

std::string validUTF8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

std::string printable(StringRef Bytes) {
  std::string Text;
  for (const UTF8 *Next = Bytes.bytes_begin(); Next != Bytes.bytes_end();) {
    const UTF8 *Start = Next;
    UTF32 Code = 0;
    if (convertUTF8Sequence(&Next, Bytes.bytes_end(), &Code,
                            strictConversion) != conversionOK) {
      Text += "<" + toHex(ArrayRef(Start, 1)) + ">";
      Next = Start + 1;
    } else if (Code == '\t') {
      Text += "    ";
    } else if (sys::unicode::isPrintable(Code)) {
      Text.append(Start, Next);
    } else {
      std::string Digits = utohexstr(Code);
      Digits.insert(0, 4 - std::min<size_t>(Digits.size(), 4), '0');
      Text += "<U+" + Digits + ">";
    }
  }
  return Text;
}

std::string oneLine(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  std::string Line;
  for (auto [Index, Word] : enumerate(Words)) {
    StringRef Last = Index ? Words[Index - 1] : "";
    bool WasWrapped =
        Index &&
        StringRef(Last.end(), Word.begin() - Last.end()).contains('\n');
    bool Closes =
        Last.ends_with("(") || Last.ends_with("<<<") || Word.starts_with(".");
    Line += Index && !(WasWrapped && Closes) ? " " : "";
    Line += Word;
  }
  return Line;
}

} // namespace launchfix
