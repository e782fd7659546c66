#include "Lower/ToolchainMacros.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace launchfix {

bool holdsNumber(const MacroInfo &Macro) {
  return Macro.isObjectLike() &&
         llvm::any_of(Macro.tokens(),
                      [](const Token &T) { return T.isLiteral(); }) &&
         !Macro.tokens().front().is(tok::kw___attribute);
}

bool describesToolchain(StringRef Name, Preprocessor &PP) {
  static const llvm::Regex Version("VERSION|^(CU|NV|THRUST|NCCL|TORCH|HIP).*_("
                                   "MAJOR|MINOR|PATCH|PATCHLEVEL)$");
  static const llvm::Regex SameEverywhere(
      "^__((U?INT[0-9]*|U?INT(PTR|MAX)|SCHAR|SHRT|LONG|LONG_LONG|SIZE|PTRDIFF)"
      "_(MAX|WIDTH)|SIZEOF_(SHORT|INT|LONG|LONG_LONG|FLOAT|DOUBLE|POINTER|"
      "SIZE_T)|CHAR_BIT|(FLT|DBL)_(MIN|MAX|EPSILON|MANT_DIG)|LINE|COUNTER|FILE)"
      "__$");
  if (!Name.starts_with("_") && (Name.upper() != Name || !Version.match(Name)))
    return false;
  // Only the user's files see these.
  if (Name.starts_with("__CUDACC_VER_"))
    return true;
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  return Macro && !SameEverywhere.match(Name) &&
         (Macro->isBuiltinMacro() || holdsNumber(*Macro));
}

bool isFromSharedHeader(StringRef Name, const MacroInfo &Macro,
                        const llvm::StringSet<> &Headers,
                        const SourceManager &Sources) {
  static constexpr llvm::StringLiteral Unasked[] = {"assert.h",
                                                    "ctype.h",
                                                    "features.h",
                                                    "limits.h",
                                                    "math.h",
                                                    "stddef.h",
                                                    "stdio.h",
                                                    "stdlib.h",
                                                    "string.h",
                                                    "time.h",
                                                    "cmath",
                                                    "cstdlib",
                                                    "new",
                                                    "cuda_runtime.h",
                                                    "cuda_runtime_api.h",
                                                    "driver_types.h",
                                                    "host_config.h",
                                                    "host_defines.h"};
  auto IsShared = [&](StringRef File) {
    return llvm::is_contained(Unasked, File) || Headers.contains(File) ||
           Headers.contains(("c" + llvm::sys::path::stem(File)).str());
  };
  SourceLocation Where = Macro.getDefinitionLoc();
  if (Where.isInvalid())
    return true;
  bool IsInFile = false;
  for (; Where.isValid();
       Where = Sources.getIncludeLoc(Sources.getFileID(Where))) {
    const auto File = Sources.getFileEntryRefForID(Sources.getFileID(Where));
    if (!File)
      break;
    StringRef Header = llvm::sys::path::filename(File->getName());
    // This stands in for two headers of a toolkit.
    if (Header == "launchfix_toolkit.h" && !IsInFile)
      Header = Name == "CUDA_VERSION" ? "cuda.h" : "cuda_runtime.h";
    if (IsShared(Header) || Header == "launchfix_prelude.h")
      return IsShared(Header);
    IsInFile = true;
  }
  return IsInFile;
}

} // namespace launchfix
