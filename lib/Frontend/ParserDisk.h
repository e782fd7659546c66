// The disk as the parser sees it: with the built-in headers, with the user's
// chevrons respelled, and with every look recorded.

#ifndef LAUNCHFIX_FRONTEND_PARSERDISK_H
#define LAUNCHFIX_FRONTEND_PARSERDISK_H

#include "Frontend/Inputs.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <vector>

namespace launchfix {

/// Such a file is read as it is, and is not an input: its headers are.
constexpr llvm::StringLiteral PrecompiledExtension = ".launchfix-pch";

class ParserDisk
    : public llvm::RTTIExtends<ParserDisk, llvm::vfs::ProxyFileSystem> {
public:
  static const char ID;

  ParserDisk(FileSystem &FS, std::vector<std::string> SystemFolders);

  /// With no respelling, and no record.
  FileSystem &asWritten() const { return getUnderlyingFS(); }

  /// Adds a file that only the parser sees.
  void addFile(llvm::StringRef Path, llvm::StringRef Text);
  /// Adds a file under BuiltinFolder, and returns its path.
  std::string addBuiltin(llvm::StringRef Name, llvm::StringRef Text);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForReadBinary(const llvm::Twine &Path) override {
    return openFileForRead(Path);
  }

  Inputs Seen;
  /// What readSource said of each file that it refused, by file name.
  llvm::StringMap<std::string> Refused;

private:
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openSource(const std::string &Path, const llvm::vfs::Status &Status);

  bool isBuiltin(llvm::StringRef Path) const;

  std::vector<std::string> SystemFolders;
  llvm::StringSet<> Added;
  llvm::vfs::InMemoryFileSystem Builtin;
};

} // namespace launchfix

#endif
