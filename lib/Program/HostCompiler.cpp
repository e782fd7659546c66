#include "Program/HostCompiler.h"
#include "Project/FileKind.h"
#include "Source/Directives.h"
#include "llvm/Support/Path.h"

namespace launchfix {

/// Whether Offset is in a branch that only a compiler of CUDA takes.
static bool isOnlyForCuda(llvm::StringRef Text, unsigned Offset) {
  std::vector<bool> OpensForHost;
  for (const DirectiveLine &Line : outline(Text).Directives) {
    if (Line.End > Offset)
      break;
    const bool Asks = llvm::any_of(
        std::array{"__CUDACC__", "__NVCC__", "__CUDA_ARCH__", "__CUDA__"},
        [&](llvm::StringRef Macro) { return Line.Rest.contains(Macro); });
    const bool IsNegated = Line.Name == "ifndef" || Line.Rest.starts_with("!");
    bool IsForCuda = Asks && !IsNegated && Line.Name.contains("if");
    if (Line.opensGroup())
      OpensForHost.push_back(Asks && IsNegated);
    else if (Line.Name == "endif" && !OpensForHost.empty())
      OpensForHost.pop_back();
    else if (Line.isElse() && !OpensForHost.empty())
      IsForCuda |= OpensForHost.back();
    if (IsForCuda && Offset < Line.BranchEnd)
      return true;
  }
  return false;
}

/// The launches of File that every build has which compiles Offset, and those
/// that some lack.
static std::pair<size_t, size_t>
countLaunches(Repository &Files, llvm::StringRef File, unsigned Offset) {
  const llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
  const std::vector<size_t> All = findChevrons(Tokens);
  const Outline Layout = outline(Files.textOf(File));
  const size_t Optional = llvm::count_if(All, [&](size_t At) {
    return llvm::any_of(Layout.Directives, [&](const DirectiveLine &Line) {
      auto Holds = [&](unsigned Place) {
        return Line.End <= Place && Place < Line.BranchEnd;
      };
      return (Line.opensGroup() || Line.isElse()) && Holds(Tokens[At].Offset) &&
             !Holds(Offset);
    });
  });
  return {All.size() - Optional, Optional};
}

static bool definesGlobalAway(Repository &Files, const std::string &Root) {
  auto Defines = [&](const std::string &File) {
    return llvm::any_of(
        outline(Files.textOf(File)).Directives, [](const DirectiveLine &Line) {
          return Line.Name == "define" && Line.Operand == "__global__";
        });
  };
  return Defines(Root) || llvm::any_of(Files.includedBy(Root), Defines);
}

/// A source through which a C++ compiler may come to Offset; else empty.
static std::string findSource(Repository &Files, const std::string &File,
                              unsigned Offset, std::set<std::string> &Seen) {
  if (isOnlyForCuda(Files.textOf(File), Offset) || !Seen.insert(File).second)
    return "";
  const auto [Certain, Optional] = countLaunches(Files, File, Offset);
  if (Certain)
    return "";
  const std::set<std::string> Includers = Files.includersOf(File);
  // Editors are often given a `__global__` too, so that alone shows nothing.
  if (kindOf(File) == FileKind::Source &&
      (Optional ? definesGlobalAway(Files, File)
                : !isCudaSource(File) && Includers.empty()))
    return File;
  for (const std::string &Other : Includers)
    for (const DirectiveLine &Line : outline(Files.textOf(Other)).Directives)
      if (Line.Name == "include" && llvm::sys::path::filename(Line.Operand) ==
                                        llvm::sys::path::filename(File))
        if (std::string Source = findSource(Files, Other, Line.End - 1, Seen);
            !Source.empty())
          return Source;
  return "";
}

Objection findHostCompiler(Repository &Files, const Function &Kernel) {
  const Span &Where = Kernel.Where;
  const llvm::StringRef Text =
      Files.textOf(Where.File).slice(Where.Begin, Where.End);
  if (mentions(Text, "threadIdx") || mentions(Text, "blockIdx"))
    return std::nullopt;
  std::set<std::string> Seen;
  const std::string Source =
      findSource(Files, Where.File.str(), Where.Begin, Seen);
  if (Source.empty())
    return std::nullopt;
  return Refusal{
      "the fix would change '" + Kernel.Name +
          "', which a C++ compiler may also read, in " +
          llvm::sys::path::filename(Source).str() +
          "; put the kernel under #ifdef __CUDACC__, or change it by hand",
      Where};
}

} // namespace launchfix
