#include "Lower/ThirdParty.h"
#include "Frontend/BuiltinHeaders.h"
#include "Lower/Gaps.h"
#include "Source/Directives.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace launchfix {

// Libraries share folders such as /usr/include, so a header's notice of
// copyright tells more than its place.
bool isThirdParty(SourceLocation Where, const SourceManager &Sources) {
  static constexpr llvm::StringLiteral
      Makers[] = {"NVIDIA",       "GNU C Library", "GNU ISO C++", "part of GCC",
                  "LLVM Project", "Khronos",       "libcu++"},
      Places[] = {BuiltinFolder, "/c++/",  "/bits/", "/cccl/",
                  "/c10/",       "/ATen/", "/torch/"};
  constexpr size_t NoticeBytes = 1500;
  if (Where.isInvalid() || !Sources.isInSystemHeader(Where))
    return false;
  const FileID Header = Sources.getFileID(Sources.getExpansionLoc(Where));
  const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Header);
  auto Has = [](StringRef Text, ArrayRef<llvm::StringLiteral> Signs) {
    return llvm::any_of(Signs,
                        [&](StringRef Sign) { return Text.contains(Sign); });
  };
  return File && !Has(File->getName(), Places) &&
         !Has(Sources.getBufferData(Header).take_front(NoticeBytes), Makers);
}

bool hasOptionalPart(SourceRange Text, const Gaps &Unseen,
                     const SourceManager &Sources) {
  if (!isThirdParty(Text.getBegin(), Sources))
    return false;
  const SourceLocation Begin = Sources.getExpansionLoc(Text.getBegin());
  const auto [Header, First] = Sources.getDecomposedLoc(Begin);
  const StringRef Part = Sources.getBufferData(Header).slice(
      First, Sources.getDecomposedExpansionLoc(Text.getEnd()).second);
  return Unseen.isOptionOfLibrary(Begin) ||
         (Part.contains('#') &&
          llvm::any_of(outline(Part).Directives, [&](const DirectiveLine &At) {
            return Unseen.isOptionOfLibrary(Begin.getLocWithOffset(At.End));
          }));
}

bool isOptionalMacro(StringRef Name, const MacroInfo &Macro,
                     const LibraryOptions &Options,
                     const SourceManager &Sources) {
  const SourceLocation Where = Macro.getDefinitionLoc();
  if (!isThirdParty(Where, Sources))
    return false;
  const StringRef Rest = Sources.getCharacterData(Where);
  for (size_t At = 0; At != StringRef::npos; At = Rest.find(Name, At + 1))
    if ((At == 0 || Rest.take_front(At).rtrim(" \t").ends_with("undef")) &&
        Options.select(Where.getLocWithOffset(At)))
      return true;
  return false;
}

} // namespace launchfix
