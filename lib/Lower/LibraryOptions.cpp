#include "Lower/LibraryOptions.h"
#include "Source/Directives.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchfix {

/// A reserved name is the toolchain's own. NULL and OpenCL's numbers are the
/// same wherever they exist, and no CUDA build asks for HIP.
static bool isOption(llvm::StringRef Macro) {
  return !Macro.starts_with("_") && !Macro.starts_with("CL_") &&
         Macro != "NULL" && !Macro.contains("ROCM") && !Macro.contains("HIP");
}

static bool testsOption(llvm::ArrayRef<DirectiveLine> Lines, size_t At) {
  const std::vector<std::string> Names = identifiersIn(Lines[At].Rest);
  const DirectiveLine &Next = Lines[std::min(At + 1, Lines.size() - 1)];
  const bool IsGuard = Next.Name == "define" && Names.size() == 1 &&
                       Next.Operand == Names.front() &&
                       (Next.Rest == Next.Operand ||
                        (At == 0 && Lines.size() > 3 &&
                         Lines[At].BranchEnd >= Lines.end()[-2].End));
  return !IsGuard && llvm::any_of(Names, isOption);
}

static std::map<unsigned, bool> findOptionalText(llvm::StringRef Text) {
  const std::vector<DirectiveLine> Lines = outline(Text).Directives;
  std::map<unsigned, bool> From{{0, false}};
  std::vector<bool> Open{false};
  for (auto [At, Line] : llvm::enumerate(Lines)) {
    if (Line.opensGroup())
      Open.push_back(Open.back());
    if (Line.opensGroup() || Line.isElse())
      Open.back() = Open.back() || testsOption(Lines, At);
    else if (Line.Name == "endif" && Open.size() > 1)
      Open.pop_back();
    From[Line.End] = Open.back();
  }
  return From;
}

bool LibraryOptions::select(SourceLocation Where) const {
  if (Where.isInvalid() || !Sources.isInSystemHeader(Where))
    return false;
  const auto [Header, Offset] = Sources.getDecomposedExpansionLoc(Where);
  auto [It, IsNew] = Known.try_emplace(Header);
  if (IsNew)
    It->second = findOptionalText(Sources.getBufferData(Header));
  return std::prev(It->second.upper_bound(Offset))->second;
}

} // namespace launchfix
