#include "Lower/LibraryOptions.h"
#include "Lower/ThirdParty.h"
#include "Source/Directives.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchfix {

/// In the toolchain's headers, a reserved name is its own. NULL and OpenCL's
/// numbers are the same wherever they exist, and no CUDA build asks for HIP.
static bool isOption(llvm::StringRef Macro, bool IsThirdParty) {
  if (IsThirdParty)
    return !llvm::is_contained(
        {"defined", "__cplusplus", "__CUDACC__", "__NVCC__"}, Macro);
  return !Macro.starts_with("_") && !Macro.starts_with("CL_") &&
         Macro != "NULL" && !Macro.contains("ROCM") && !Macro.contains("HIP");
}

static bool testsOption(llvm::ArrayRef<DirectiveLine> Lines, size_t At,
                        bool IsThirdParty) {
  const std::vector<std::string> Names = identifiersIn(Lines[At].Rest);
  const DirectiveLine &Next = Lines[std::min(At + 1, Lines.size() - 1)];
  const llvm::StringRef Value = Next.Rest.substr(Next.Operand.size());
  // So is the test before a macro such as MIN, which many libraries define.
  const bool IsGuard = Next.Name == "define" && Names.size() == 1 &&
                       Next.Operand == Names.front() &&
                       (Value.empty() || Value.starts_with("(") ||
                        (At == 0 && Lines.size() > 3 &&
                         Lines[At].BranchEnd >= Lines.end()[-2].End));
  return !IsGuard && llvm::any_of(Names, [&](llvm::StringRef Name) {
    return isOption(Name, IsThirdParty);
  });
}

static std::map<unsigned, bool> findOptionalText(llvm::StringRef Text,
                                                 bool IsThirdParty) {
  const std::vector<DirectiveLine> Lines = outline(Text).Directives;
  std::map<unsigned, bool> From{{0, false}};
  std::vector<bool> Open{false};
  for (auto [At, Line] : llvm::enumerate(Lines)) {
    if (Line.opensGroup())
      Open.push_back(Open.back());
    if (Line.opensGroup() || Line.isElse())
      Open.back() = Open.back() || testsOption(Lines, At, IsThirdParty);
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
  if (!Known.contains(Header)) {
    const bool IsThirdParty = isThirdParty(Where, Sources);
    const SourceLocation Include = Sources.getIncludeLoc(Header);
    const bool IsAllOptional =
        IsThirdParty && isThirdParty(Include, Sources) && select(Include);
    Known[Header] =
        IsAllOptional
            ? std::map<unsigned, bool>{{0, true}}
            : findOptionalText(Sources.getBufferData(Header), IsThirdParty);
  }
  return std::prev(Known[Header].upper_bound(Offset))->second;
}

} // namespace launchfix
