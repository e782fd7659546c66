#include "Project/ChangedLines.h"
#include "Project/Git.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

Expected<ChangedLines> ChangedLines::since(StringRef Revision, StringRef Root) {
  ChangedLines Result;
  Result.Root = Root;
  if (Error Failure = trackedFiles(Root).moveInto(Result.Tracked))
    return createStringError("--since: " + toString(std::move(Failure)));

  std::optional<std::string> Tree = expectedToOptional(
      runGit(Root, {"rev-parse", "--verify", "--end-of-options",
                    Revision.str() + "^{tree}"}));
  if (!Tree)
    return createStringError("--since: unknown revision '" + Revision +
                             "'; a shallow clone may have to fetch it first");
  // Unlike `git diff`, this is not shaped by the user's settings.
  Expected<std::string> Diff =
      runGit(Root, {"diff-index", "--patch", "--unified=0", "--find-renames",
                    StringRef(*Tree).trim(), "--"});
  if (!Diff)
    return Diff.takeError();
  Result.readDiff(*Diff);
  return Result;
}

void ChangedLines::readDiff(StringRef Diff) {
  StringRef File;
  for (StringRef Line : split(Diff, '\n')) {
    if (Line.starts_with("diff --git ")) {
      File = "";
    } else if (File.empty() && Line.consume_front("+++ ")) {
      File = Line.rtrim('\t');
    } else if (Line.starts_with("@@ ")) {
      // @@ -OLD,COUNT +FIRST,COUNT @@, where a count of 1 is left out.
      StringRef New = Line.split('+').second;
      Hunk &Next = Hunks[File].emplace_back();
      if (!New.consumeInteger(10, Next.First) && New.consume_front(","))
        New.consumeInteger(10, Next.Count);
    }
  }
}

bool ChangedLines::touch(const Span &Range, SourceFiles &Sources) const {
  if (!Range || !isWithin(Range.File, Root))
    return false;
  if (!Tracked.contains(Range.File))
    return true;
  auto Found = Hunks.find(quoteForGit("b/" + relativePath(Range.File, Root)));
  if (Found == Hunks.end())
    return false;
  unsigned First = Sources.position(Range).Line;
  unsigned Last = Sources.position(Range.atEnd()).Line;
  return any_of(Found->second, [&](const Hunk &Each) {
    return Each.Count ? Each.First <= Last && First < Each.First + Each.Count
                      : First <= Each.First && Each.First < Last;
  });
}

} // namespace launchfix
