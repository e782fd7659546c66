#include "Frontend/Inputs.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>

using namespace llvm;

namespace launchfix {

static constexpr StringLiteral ContentMark = "#";

std::string hashText(StringRef Text) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

std::string describeContent(FileSystem &FS, StringRef Path, StringRef Text) {
  return (ContentMark + hashText(Text) + realPath(FS, Path)).str();
}

static std::string describeContentNow(FileSystem &FS, StringRef Path) {
  std::optional<std::string> Text = readRegularFile(FS, Path);
  return Text ? describeContent(FS, Path, *Text) : "";
}

std::string describeStatus(FileSystem &FS, StringRef Path) {
  ErrorOr<vfs::Status> Seen = FS.status(Path);
  if (!Seen)
    return "";
  if (!Seen->isRegularFile())
    return "/";
  // No program can set the change time back, as it can the modification time;
  // but only the disk itself tells it.
  struct stat Status;
  if (stat(Path.str().c_str(), &Status) != 0 ||
      Seen->getUniqueID() != sys::fs::UniqueID(Status.st_dev, Status.st_ino))
    return describeContentNow(FS, Path);
  return (Twine(Status.st_size) + " " + Twine(Status.st_ino) + " " +
          Twine(Status.st_ctim.tv_sec) + "." + Twine(Status.st_ctim.tv_nsec))
      .str();
}

bool InputChecker::isUnchanged(StringRef Path, StringRef State) {
  bool ByContent = State.starts_with(ContentMark);
  auto [Now, IsNew] = (ByContent ? Contents : Statuses).try_emplace(Path);
  if (IsNew)
    Now->second =
        ByContent ? describeContentNow(*FS, Path) : describeStatus(*FS, Path);
  return Now->second == State;
}

} // namespace launchfix
