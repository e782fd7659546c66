#include "Frontend/ParserDisk.h"
#include "Frontend/BuiltinHeaders.h"
#include "Frontend/Chevrons.h"
#include "Project/ReadSource.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errc.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {
namespace {

class RespelledFile : public vfs::File {
public:
  RespelledFile(const vfs::Status &OnDisk, std::string Source)
      : Status(vfs::Status::copyWithNewSize(OnDisk, Source.size())),
        Text(respellChevrons(std::move(Source))) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  std::string Text;
};

bool isPrecompiled(StringRef Path) {
  return Path.ends_with(PrecompiledExtension);
}

} // namespace

const char ParserDisk::ID = 0;

ParserDisk::ParserDisk(FileSystem &FS, std::vector<std::string> SystemFolders)
    : RTTIExtends(&FS), SystemFolders(std::move(SystemFolders)) {
  for (const BuiltinHeader &Header : builtinHeaders())
    addBuiltin(Header.Name, Header.Text);
}

std::string ParserDisk::addBuiltin(StringRef Name, StringRef Text) {
  std::string Path = joinPath(BuiltinFolder, Name);
  addFile(Path, Text);
  return Path;
}

void ParserDisk::addFile(StringRef Path, StringRef Text) {
  Added.insert(Path);
  Builtin.addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text, Path));
}

bool ParserDisk::isBuiltin(StringRef Path) const {
  return isWithin(Path, BuiltinFolder) || Added.contains(Path);
}

ErrorOr<vfs::Status> ParserDisk::status(const Twine &Name) {
  std::string Path = Name.str();
  if (isBuiltin(Path))
    return Builtin.status(Path);
  if (!Seen.contains(Path) && !isPrecompiled(Path))
    Seen[Path] = describeStatus(asWritten(), Path);
  return ProxyFileSystem::status(Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
ParserDisk::openFileForRead(const Twine &Name) {
  std::string Path = Name.str();
  if (isBuiltin(Path))
    return Builtin.openFileForRead(Path);
  ErrorOr<vfs::Status> Status = status(Path);
  if (!Status)
    return Status.getError();
  if (Status->isDirectory() || isPrecompiled(Path) ||
      (Status->isRegularFile() && any_of(SystemFolders, [&](StringRef Folder) {
         return isWithin(Path, Folder);
       })))
    return ProxyFileSystem::openFileForRead(Path);
  return openSource(Path, *Status);
}

ErrorOr<std::unique_ptr<vfs::File>>
ParserDisk::openSource(const std::string &Path, const vfs::Status &Status) {
  Expected<std::string> Text = readSource(asWritten(), Path);
  if (!Text) {
    Refused[sys::path::filename(Path)] = toString(Text.takeError());
    return errc::no_such_file_or_directory;
  }
  Seen[Path] = describeContent(asWritten(), Path, *Text);
  return std::make_unique<RespelledFile>(Status, std::move(*Text));
}

} // namespace launchfix
