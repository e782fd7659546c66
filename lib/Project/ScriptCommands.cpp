#include "Project/ScriptCommands.h"
#include "Project/Scripts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace launchfix {

bool isAllSteps(StringRef File, StringRef Text) {
  const StringRef Name = path::filename(File);
  return Name.contains_insensitive("makefile") ||
         is_contained({"SConstruct", "SConscript", "build.rs"}, Name) ||
         is_contained({".mk", ".sh", ".bash", ".bat", ".cmd", ".ps1", ".py"},
                      path::extension(File)) ||
         Text.starts_with("#!");
}

bool namesCompiler(StringRef Text) {
  return Text.contains_insensitive("nvcc") ||
         any_of(std::array{"hipcc", "nvc++", "CUDACXX", "CUDAExtension",
                           "--cuda-gpu-arch", ".cuda(true)"},
                [&](StringRef Sign) { return Text.contains(Sign); });
}

bool runsCompiler(StringRef Command) {
  static const Regex Run(
      R"((^|[^[:alnum:]_-])(nvcc|hipcc|NVCC|CUDACXX)(\.exe)?[)}"]* +[^ =:?+])");
  return namesCompiler(Command) && Run.match(Command);
}

std::vector<StringRef> linesOf(StringRef Script) {
  std::vector<StringRef> Lines;
  for (size_t At = 0; At < Script.size();) {
    const StringRef Line = restOfLine(Script, At);
    At += Line.size() + 1;
    if (!Line.ltrim().starts_with("#"))
      Lines.push_back(Line.split(" #").first.split("\t#").first);
  }
  return Lines;
}

SmallVector<StringRef> commandsOf(StringRef Line) {
  SmallVector<StringRef> Commands;
  SplitString(Line, Commands, "&;");
  return Commands;
}

} // namespace launchfix
