#include "Frontend/BuiltinHeaders.h"
#include "Source/Paths.h"

namespace launchfix {

llvm::ArrayRef<BuiltinHeader> builtinHeaders() {
  static const BuiltinHeader Headers[] = {
#include "BuiltinHeaders.inc"
  };
  return Headers;
}

std::vector<std::string> builtinPaths() {
  std::vector<std::string> Paths;
  for (const BuiltinHeader &Header : builtinHeaders())
    Paths.push_back(joinPath(BuiltinFolder, Header.Name));
  return Paths;
}

} // namespace launchfix
