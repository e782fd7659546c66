// No command line may yield a folder that Clang could take for a flag.

#include "Project/CompileFlags.h"
#include "llvm/ADT/STLExtras.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  launchfix::CompileFlags Flags;
  llvm::vfs::InMemoryFileSystem Empty;
  Flags.add(Empty, launchfix::splitCommand({Data, Size}), "/nonexistent");
  for (llvm::StringRef Folder :
       llvm::concat<std::string>(Flags.IncludeFolders, Flags.SystemFolders))
    if (!Folder.starts_with("/"))
      std::abort();
  return 0;
}
