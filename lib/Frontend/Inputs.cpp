#include "Frontend/Inputs.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>

using namespace llvm;

namespace launchfix {

static constexpr StringLiteral ContentMark = "#";

std::string hashText(StringRef Text) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

std::string describeStatus(StringRef Path) {
  struct stat Status;
  if (stat(Path.str().c_str(), &Status) != 0)
    return "";
  if (!S_ISREG(Status.st_mode))
    return "/";
  // No program can set the change time back, as it can the modification time.
  return (Twine(Status.st_size) + " " + Twine(Status.st_ino) + " " +
          Twine(Status.st_ctim.tv_sec) + "." + Twine(Status.st_ctim.tv_nsec))
      .str();
}

std::string describeContent(StringRef Path, StringRef Text) {
  return (ContentMark + hashText(Text) + realPath(Path)).str();
}

static std::string describeContentNow(StringRef Path) {
  if (sys::fs::is_regular_file(Path))
    if (auto Text = MemoryBuffer::getFile(Path))
      return describeContent(Path, (*Text)->getBuffer());
  return "";
}

bool InputChecker::isUnchanged(StringRef Path, StringRef State) {
  bool ByContent = State.starts_with(ContentMark);
  auto [Now, IsNew] = (ByContent ? Contents : Statuses).try_emplace(Path);
  if (IsNew)
    Now->second = ByContent ? describeContentNow(Path) : describeStatus(Path);
  return Now->second == State;
}

} // namespace launchfix
