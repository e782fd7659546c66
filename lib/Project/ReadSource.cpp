#include "Project/ReadSource.h"
#include "Source/Encoding.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace launchfix {

static constexpr unsigned MaxSourceMegabytes = 32;

Expected<std::string> readSource(FileSystem &FS, StringRef Path) {
  // A pipe or a device might never end.
  if (FS.exists(Path) && !isRegularFile(FS, Path))
    return createStringError("is not a regular file");
  auto File = FS.getBufferForFile(Path);
  if (!File)
    return createStringError("cannot be read: " + File.getError().message());
  StringRef Text = (*File)->getBuffer();
  if (Text.size() > MaxSourceMegabytes << 20)
    return createStringError("is larger than the limit of " +
                             Twine(MaxSourceMegabytes) + " MB");
  if (isUtf16(Text))
    return createStringError("is encoded as UTF-16; save it as UTF-8");
  return Text.str();
}

} // namespace launchfix
