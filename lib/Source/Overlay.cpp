#include "Source/Overlay.h"
#include "Source/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {

namespace {

using Entries = std::map<std::string, sys::fs::file_type>;

class Listing : public vfs::detail::DirIterImpl {
public:
  explicit Listing(Entries All) : Left(std::move(All)) { takeNext(); }

  std::error_code increment() override {
    takeNext();
    return {};
  }

private:
  void takeNext() {
    CurrentEntry = {};
    if (!Left.empty()) {
      auto Next = Left.extract(Left.begin());
      CurrentEntry = {Next.key(), Next.mapped()};
    }
  }

  Entries Left;
};

/// LLVM's OverlayFileSystem goes by the spelling of a path, so it would give
/// the old text of a file that is reached through a link.
class Overlay : public vfs::ProxyFileSystem {
public:
  Overlay(IntrusiveRefCntPtr<FileSystem> Base, const FileTexts &Texts)
      : ProxyFileSystem(std::move(Base)) {
    for (const auto &[Path, Text] : Texts) {
      assert(Path == realPath(getUnderlyingFS(), Path) && "not a real path");
      Memory.addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text, Path));
    }
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    std::string Real = resolve(Path);
    ErrorOr<vfs::Status> Status = holderOf(Real).status(Real);
    return Status ? vfs::Status::copyWithNewName(*Status, Path) : Status;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    std::string Real = resolve(Path);
    return vfs::File::getWithPath(holderOf(Real).openFileForRead(Real), Path);
  }

  std::error_code getRealPath(const Twine &Path,
                              SmallVectorImpl<char> &Output) override {
    std::string Real = resolve(Path);
    Output.assign(Real.begin(), Real.end());
    return holderOf(Real).status(Real).getError();
  }

  vfs::directory_iterator dir_begin(const Twine &Path,
                                    std::error_code &Failed) override {
    std::string Real = resolve(Path);
    Entries All;
    auto List = [&](FileSystem &Layer) {
      std::error_code Error;
      for (vfs::directory_iterator Entry = Layer.dir_begin(Real, Error), End;
           !Error && Entry != End; Entry.increment(Error))
        All[joinPath(Path.str(), sys::path::filename(Entry->path()))] =
            Entry->type();
      return Error;
    };
    Failed = List(holderOf(Real));
    if (!Failed && isFolder(Memory, Real))
      Failed = List(Memory);
    return {std::make_shared<Listing>(std::move(All))};
  }

private:
  /// The real path, if Path leads to anything.
  std::string resolve(const Twine &Name) {
    SmallString<256> Path, Real;
    Name.toVector(Path);
    if (!ProxyFileSystem::getRealPath(Path, Real))
      return std::string(Real);
    if (makeAbsolute(Path) || !sys::path::has_parent_path(Path))
      return std::string(Path);
    std::string Folder = resolve(sys::path::parent_path(Path));
    Path = joinPath(Folder, sys::path::filename(Path));
    if (isFolder(Memory, Folder))
      sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    return std::string(ProxyFileSystem::getRealPath(Path, Real) ? Path : Real);
  }

  /// A folder that exists in both keeps the identity that it has below.
  FileSystem &holderOf(StringRef Real) {
    bool IsOurs = isRegularFile(Memory, Real) ||
                  (Memory.exists(Real) && !getUnderlyingFS().exists(Real));
    return IsOurs ? Memory : getUnderlyingFS();
  }

  /// It must not fold "missing/..", which leads nowhere on a disk.
  vfs::InMemoryFileSystem Memory{/*UseNormalizedPaths=*/false};
};

} // namespace

IntrusiveRefCntPtr<FileSystem> overlay(IntrusiveRefCntPtr<FileSystem> Base,
                                       const FileTexts &Texts) {
  return makeIntrusiveRefCnt<Overlay>(std::move(Base), Texts);
}

} // namespace launchfix
