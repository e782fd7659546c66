#include "Driver/CommitCheck.h"
#include "Project/Git.h"
#include "Rewrite/FindHelper.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::sys;

namespace launchfix {
namespace {

/// One file's share of a fix. A note is a line of hexadecimal words, three for
/// each part, so that any bytes fit.
struct Part {
  /// From the root.
  std::string Path;
  /// A hash of the file before the fix.
  std::string Before;
  /// New text by which the part is recognised.
  std::string Mark;
};

/// Formatters and git's line endings change white space, and nothing else.
std::string squeeze(StringRef Text) {
  std::string Rest = Text.str();
  erase_if(Rest, isSpace);
  return Rest;
}

std::string hashOf(StringRef Squeezed) { return utostr(xxh3_64bits(Squeezed)); }

/// The lines of Change as they are after it and its neighbours.
std::string markOf(const Edit &Change, const FileChange &File) {
  StringRef Text = *File.Before;
  Span Lines = {
      File.File, unsigned(Text.rfind('\n', Change.Range.Begin) + 1),
      unsigned(std::min(Text.find('\n', Change.Range.End), Text.size()))};
  std::vector<Edit> Inside;
  copy_if(File.Edits, std::back_inserter(Inside), [&](const Edit &Each) {
    // What is inserted ahead of the line, such as an #include, is no part of
    // it.
    return Lines.contains(Each.Range) &&
           (Each.Range != Lines.atBegin() || Each.Text == Change.Text);
  });
  return squeeze(
      applyEdits(Text.slice(Lines.Begin, Lines.End), Lines.Begin, Inside));
}

/// Empty unless Whole spans files.
std::string noteFor(const Fix &Whole, const Written &Done, StringRef Root) {
  std::map<StringRef, const Edit *> Longest;
  for (const Edit &Each : Whole.Edits)
    if (const Edit *&Best = Longest[Each.Range.File];
        !Best || Best->Text.size() < Each.Text.size())
      Best = &Each;
  if (Longest.size() < 2)
    return "";
  std::vector<std::string> Words;
  for (const FileChange &File : Done.Changes)
    if (Longest.count(File.File))
      append_values(Words, toHex(relativePath(File.File, Root)),
                    toHex(hashOf(squeeze(*File.Before))),
                    toHex(markOf(*Longest[File.File], File)));
  return join(Words, " ") + '\n';
}

std::vector<Part> readNote(StringRef Note) {
  SmallVector<StringRef> Words(split(Note, ' '));
  std::vector<Part> Parts;
  for (size_t At = 0; At + 3 <= Words.size(); At += 3)
    if (Part Next; tryGetFromHex(Words[At], Next.Path) &&
                   tryGetFromHex(Words[At + 1], Next.Before) &&
                   tryGetFromHex(Words[At + 2], Next.Mark))
      Parts.push_back(std::move(Next));
  return Parts;
}

std::optional<std::string> notesFile(StringRef Root) {
  std::optional<std::string> Path = expectedToOptional(
      runGit(Root, {"rev-parse", "--git-path", "launchfix-fixes"}));
  if (!Path)
    return std::nullopt;
  return joinPath(Root, StringRef(*Path).rtrim('\n'));
}

/// Notes are a courtesy: no run fails for want of them.
void writeNotes(StringRef File, StringRef Notes, fs::OpenFlags Flags) {
  std::error_code Failure;
  raw_fd_ostream Out(File, Failure, Flags);
  if (!Failure)
    (Out << Notes).flush();
  Out.clear_error();
}

/// Returns whether the fix is committed, so that its note can go.
bool checkParts(ArrayRef<Part> Parts, StringRef Root, Omissions &Missing) {
  auto Blob = [&](const std::string &Name) {
    return squeeze(expectedToOptional(runGit(Root, {"cat-file", "blob", Name}))
                       .value_or(""));
  };
  bool IsCommitted = true;
  const Part *Present = nullptr;
  std::vector<const Part *> Absent;
  for (const Part &Each : Parts) {
    std::string Head = Blob("HEAD:" + Each.Path);
    std::string Staged = Blob(":0:" + Each.Path);
    size_t InHead = StringRef(Head).count(Each.Mark);
    IsCommitted &= InHead > 0 && hashOf(Head) != Each.Before;
    if (hashOf(Staged) != Each.Before &&
        StringRef(Staged).count(Each.Mark) > InHead)
      Present = &Each;
    else if (Staged == Head || hashOf(Staged) == Each.Before)
      Absent.push_back(&Each);
  }
  if (Present && !IsCommitted)
    for (const Part *Each : Absent)
      Missing[joinPath(Root, Each->Path)] =
          "holds the rest of the fix in '" + Present->Path + "'";
  return IsCommitted;
}

void findHalfFixes(SourceFiles &Disk, StringRef Root, Omissions &Missing) {
  std::optional<std::string> File = notesFile(Root);
  if (!File || !Disk.fileSystem().exists(*File))
    return;
  std::string Pending;
  for (StringRef Note : split(Disk.text(*File), '\n'))
    if (!checkParts(readNote(Note), Root, Missing))
      Pending += Note.str() + '\n';
  writeNotes(*File, Pending, fs::OF_None);
}

void findUntrackedHelpers(SourceFiles &Disk, ArrayRef<std::string> Files,
                          const ProjectLayout &Project,
                          const StringSet<> &Tracked, StringRef Root,
                          Omissions &Missing) {
  HelperFinder Finder(Disk);
  for (const std::string &File : Files)
    for (const DirectiveLine &Line :
         helperIncludes(Disk.text(File), Project.HeaderFor(File)))
      if (std::string Helper =
              Finder.named(Line, path::parent_path(File), Root);
          isWithin(Helper, Root) && !Tracked.contains(Helper))
        Missing[Helper] = "is included by '" + shortPath(File) + "'";
}

} // namespace

void noteSpanningFixes(const Plan &Result, const Written &Done,
                       StringRef Root) {
  std::string Notes;
  for (auto [Index, Each] : enumerate(Result.Fixes))
    if (Done.Fixes.count(Index))
      Notes += noteFor(Each, Done, Root);
  if (Notes.empty())
    return;
  if (std::optional<std::string> File = notesFile(Root))
    writeNotes(*File, Notes, fs::OF_Append);
}

Expected<Omissions> findOmissions(FileSystem &FS, ArrayRef<std::string> Files,
                                  const ProjectLayout &Project,
                                  const Written &Done, StringRef Root) {
  Expected<StringSet<>> Tracked = trackedFiles(Root);
  if (!Tracked)
    return createStringError("--pre-commit: " + toString(Tracked.takeError()));
  Omissions Missing;
  // The files are read afresh, as this run may have written them.
  SourceFiles Disk(&FS);
  findUntrackedHelpers(Disk, Files, Project, *Tracked, Root, Missing);
  findHalfFixes(Disk, Root, Missing);
  for (const FileChange &Change : Done.Changes)
    Missing[Change.File.str()] = "has just been written";
  return Missing;
}

} // namespace launchfix
