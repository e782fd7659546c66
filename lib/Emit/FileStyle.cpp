#include "Emit/FileStyle.h"
#include "Project/FindSources.h"
#include "Source/Paths.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;
using clang::format::FormatStyle;

namespace launchfix {

unsigned widthOf(StringRef Line) {
  unsigned Width = 0;
  for (char Byte : Line)
    Width += Byte == '\t' ? 4 - Width % 4 : (Byte & 0xC0) != 0x80;
  return Width;
}

unsigned FileStyle::limitFor(StringRef OldLine) const {
  constexpr unsigned Growth = 20;
  unsigned Old = widthOf(OldLine.rtrim());
  return !Project && Old > Width ? Old + Growth : Width;
}

/// The nearest .clang-format in the repository. A broken one counts as none.
static std::shared_ptr<const FormatStyle>
readProjectStyle(StringRef File, SourceFiles &Sources) {
  FileSystem &FS = Sources.fileSystem();
  std::string Root = findRepositoryRoot(FS, File);
  for (StringRef Folder : foldersAbove(File, Root))
    for (StringRef Name : {".clang-format", "_clang-format"}) {
      std::string Path = joinPath(Folder, Name);
      if (!isRegularFile(FS, Path))
        continue;
      std::optional<FormatStyle> Style = expectedToOptional(
          clang::format::getStyle("file:" + Path, File, "none", "", &FS,
                                  /*AllowUnknownOptions=*/true,
                                  [](const SMDiagnostic &, void *) {}));
      return Style && !Style->DisableFormat
                 ? std::make_shared<FormatStyle>(std::move(*Style))
                 : nullptr;
    }
  return nullptr;
}

/// The usual limit that nearly all lines are within.
static void measure(ArrayRef<StringRef> Lines, FileStyle &Style) {
  std::vector<unsigned> Widths;
  for (StringRef Line : Lines)
    Widths.push_back(widthOf(Line));
  sort(Widths);
  unsigned Most = Widths[Widths.size() * 97 / 100];
  Style.Width =
      Most <= 80 ? 80 : std::min(Most <= 100 ? 100U : 120U, Widths.back());
}

static void countHabits(ArrayRef<StringRef> Lines, FileStyle &Style) {
  std::map<StringRef, unsigned> Steps;
  int OwnLine = 0, OwnLineOutside = 0, Joined = 0;
  for (auto [Line, Next] : zip(Lines, Lines.drop_front())) {
    StringRef Code = Line.ltrim(), Deeper = indentationOf(Next);
    Joined += Code.starts_with("} else") || Code.starts_with("}else");
    Joined -= Code == "}" && Next.ltrim().starts_with("else");
    if (!Code.ends_with("{"))
      continue;
    (indentationOf(Line).empty() ? OwnLineOutside : OwnLine) +=
        Code == "{" ? 1 : -1;
    if (Deeper.consume_front(indentationOf(Line)) && !Deeper.empty())
      ++Steps[Deeper];
  }
  if (!Steps.empty())
    Style.Indent = max_element(Steps, less_second())->first;
  if (widthOf(Style.Indent) >= 4)
    Style.Continuation = Style.Indent;
  Style.OpensBraceOnOwnLine = (OwnLine ? OwnLine : OwnLineOutside) > 0;
  Style.JoinsElse = Joined ? Joined > 0 : !Style.OpensBraceOnOwnLine;
}

const FileStyle &FileStyles::of(StringRef File) {
  auto [It, IsNew] = Known.try_emplace(File);
  FileStyle &Style = It->second;
  if (!IsNew)
    return Style;
  std::vector<StringRef> Lines;
  for (StringRef Line : split(Sources.text(File), '\n'))
    if (!Line.rtrim().empty())
      Lines.push_back(Line.rtrim());
  if (!Lines.empty()) {
    measure(Lines, Style);
    countHabits(Lines, Style);
  }
  Style.Break = Sources.lineBreak(File);
  Style.Project = readProjectStyle(File, Sources);
  if (Style.Project && Style.Project->ColumnLimit)
    Style.Width = Style.Project->ColumnLimit;
  return Style;
}

} // namespace launchfix
