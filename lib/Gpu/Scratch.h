// A temporary folder, removed with all that is in it.

#ifndef LAUNCHFIX_GPU_SCRATCH_H
#define LAUNCHFIX_GPU_SCRATCH_H

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace launchfix {

class Scratch {
public:
  Scratch()
      : Problem(llvm::sys::fs::createUniqueDirectory("launchfix", Path)) {}
  Scratch(const Scratch &) = delete;
  ~Scratch() {
    if (!Problem)
      std::ignore = llvm::sys::fs::remove_directories(Path);
  }

  std::string operator/(const llvm::Twine &Name) const {
    return (Path + "/" + Name).str();
  }
  std::string read(llvm::StringRef Name) const {
    auto File = llvm::MemoryBuffer::getFile(*this / Name);
    return File ? (*File)->getBuffer().str() : "";
  }

  llvm::SmallString<128> Path;
  const std::error_code Problem;
};

} // namespace launchfix

#endif
