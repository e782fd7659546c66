#include "Source/Encoding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace launchfix {

static ArrayRef<char> arrayOf(StringRef Bytes) {
  return {Bytes.data(), Bytes.size()};
}

std::string decodeText(StringRef Bytes) {
  std::string Text;
  if (hasUTF16ByteOrderMark(arrayOf(Bytes)) &&
      convertUTF16ToUTF8String(arrayOf(Bytes), Text))
    return Text;
  return withoutByteOrderMark(Bytes).str();
}

StringRef withoutByteOrderMark(StringRef Bytes) {
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes;
}

/// With no byte order mark, ASCII in UTF-16 has a zero in every other byte.
bool isUtf16(StringRef Bytes) {
  return hasUTF16ByteOrderMark(arrayOf(Bytes)) ||
         (Bytes.size() >= 4 && !Bytes[0] != !Bytes[1] &&
          !Bytes[0] == !Bytes[2] && !Bytes[1] == !Bytes[3]);
}

bool containsInUtf16(StringRef Bytes, StringRef Ascii) {
  std::string Wide;
  for (char C : Ascii)
    Wide.append({C, '\0'});
  return Bytes.contains(Wide);
}

} // namespace launchfix
