// Any text must be read in bounded time and memory.

#include "Project/Makefile.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::vfs::InMemoryFileSystem Empty;
  launchfix::Makefile(Empty, {Data, Size}, "/nonexistent")
      .flagsFor("/nonexistent/a.cu");
  return 0;
}
