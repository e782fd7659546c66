#include "Frontend/Advice.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

static const char *const NameToolkit = "name a CUDA toolkit with --cuda-path";

/// Of a header, a function, a type or a macro.
static bool soundsLikeToolkit(StringRef Name) {
  return any_of(
      std::array{"__", "CU_", "cooperative_groups", "cub/", "cublas", "cuda",
                 "cufft", "curand", "cusolver", "cusparse", "npp", "nv",
                 "surf1D", "surf2D", "surf3D", "tex1D", "tex2D", "tex3D",
                 "thrust"},
      [&](StringRef Start) { return Name.starts_with_insensitive(Start); });
}

std::string adviceForHeader(StringRef Name, bool HasToolkit) {
  if (Name.contains('\\'))
    return "write its path with '/', which Windows accepts too";
  if (!HasToolkit && soundsLikeToolkit(Name))
    return NameToolkit;
  if (all_of(Name, [](char C) { return isLower(C) || C == '_'; }))
    return "install the C++ library's headers, which come with g++";
  return ("name the folder of '" + Name + "' with '-- -I<folder>'").str();
}

std::string adviceForName(StringRef Name, bool HasToolkit) {
  if (!HasToolkit && soundsLikeToolkit(Name))
    return NameToolkit;
  if (Name == Name.upper())
    return ("define it with '-- -D" + Name + "=<value>'").str();
  return "name the header that declares it with '-- -include <header>'";
}

std::string adviceForMessage(StringRef Message, bool HasToolkit) {
  return !HasToolkit &&
                 soundsLikeToolkit(Message.rtrim('\'').rsplit('\'').second)
             ? NameToolkit
             : "";
}

} // namespace launchfix
