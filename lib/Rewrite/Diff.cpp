#include "Rewrite/Diff.h"
#include "Project/Git.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace launchfix {
namespace {

constexpr size_t Context = 3;

/// With their line breaks.
std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.substr(Lines.back().size()))
    Lines.push_back(Text.take_front(Text.split('\n').first.size() + 1));
  return Lines;
}

/// Old lines [Begin, End) become Added.
struct Block {
  size_t Begin;
  size_t End;
  std::vector<std::string> Added;
};

Block rewriteLines(ArrayRef<StringRef> Lines, size_t Begin, size_t End,
                   StringRef NewText) {
  std::vector<StringRef> All = splitLines(NewText);
  ArrayRef<StringRef> New = All;
  for (; Begin < End && !New.empty() && New.back() == Lines[End - 1]; --End)
    New = New.drop_back();
  for (; Begin < End && !New.empty() && New.front() == Lines[Begin]; ++Begin)
    New = New.drop_front();
  return {Begin, End, {New.begin(), New.end()}};
}

/// The edits say which lines differ, so nothing has to be searched for.
std::vector<Block> findBlocks(StringRef Text, ArrayRef<StringRef> Lines,
                              ArrayRef<Edit> Edits) {
  auto StartOf = [&](size_t Line) -> unsigned {
    return (Line < Lines.size() ? Lines[Line].begin() : Text.end()) -
           Text.begin();
  };
  auto LineAt = [&](unsigned Offset) -> size_t {
    return partition_point(Lines,
                           [&](StringRef Line) {
                             return Line.end() <= Text.begin() + Offset &&
                                    Line.ends_with("\n");
                           }) -
           Lines.begin();
  };
  std::vector<Block> Blocks;
  while (!Edits.empty()) {
    size_t Count = 1;
    while (Count < Edits.size() && LineAt(Edits[Count].Range.Begin) ==
                                       LineAt(Edits[Count - 1].Range.End))
      ++Count;
    size_t Begin = LineAt(Edits.front().Range.Begin);
    size_t End = std::min(LineAt(Edits[Count - 1].Range.End) + 1, Lines.size());
    Block Next =
        rewriteLines(Lines, Begin, End,
                     applyEdits(Text.slice(StartOf(Begin), StartOf(End)),
                                StartOf(Begin), Edits.take_front(Count)));
    // Lines that follow one another read best as one before and one after.
    if (!Blocks.empty() && Blocks.back().End == Next.Begin) {
      Blocks.back().End = Next.End;
      append_range(Blocks.back().Added, Next.Added);
    } else {
      Blocks.push_back(std::move(Next));
    }
    Edits = Edits.drop_front(Count);
  }
  return Blocks;
}

void printLine(char Mark, StringRef Line, raw_ostream &Out) {
  Out << Mark << Line;
  if (!Line.ends_with("\n"))
    Out << "\n\\ No newline at end of file\n";
}

/// Shift is how many lines the earlier hunks added.
void printHunk(ArrayRef<Block> Blocks, ArrayRef<StringRef> Lines, long &Shift,
               raw_ostream &Out) {
  size_t Begin = Blocks.front().Begin - std::min(Blocks.front().Begin, Context);
  size_t End = std::min(Blocks.back().End + Context, Lines.size());
  size_t OldSize = End - Begin, NewSize = OldSize;
  for (const Block &Each : Blocks)
    NewSize += Each.Added.size() - (Each.End - Each.Begin);
  Out << "@@ -" << Begin + (OldSize > 0) << ',' << OldSize << " +"
      << Begin + Shift + (NewSize > 0) << ',' << NewSize << " @@\n";
  Shift += NewSize - OldSize;

  size_t Next = Begin;
  auto PrintUpTo = [&](size_t Line, char Mark) {
    for (; Next < Line; ++Next)
      printLine(Mark, Lines[Next], Out);
  };
  for (const Block &Each : Blocks) {
    PrintUpTo(Each.Begin, ' ');
    PrintUpTo(Each.End, '-');
    for (const std::string &Line : Each.Added)
      printLine('+', Line, Out);
  }
  PrintUpTo(End, ' ');
}

void printHeader(const FileChange &Change, StringRef Root, raw_ostream &Out) {
  std::string Path = relativePath(Change.File, Root);
  std::string Old = quoteForGit("a/" + Path), New = quoteForGit("b/" + Path);
  // A tab tells `patch` where a name with spaces ends.
  StringRef End = StringRef(Path).contains(' ') ? "\t\n" : "\n";
  Out << "diff --git " << Old << ' ' << New << '\n';
  if (Change.Before)
    Out << "--- " << Old << End;
  else
    Out << "new file mode 100644\n--- /dev/null\n";
  Out << "+++ " << New << End;
}

} // namespace

void printDiff(ArrayRef<FileChange> Changes, StringRef Root, raw_ostream &Out) {
  for (const FileChange &Change : Changes) {
    printHeader(Change, Root, Out);
    StringRef Text = Change.Before.value_or("");
    std::vector<StringRef> Lines = splitLines(Text);
    std::vector<Block> Blocks = findBlocks(Text, Lines, Change.Edits);
    long Shift = 0;
    for (ArrayRef<Block> Rest = Blocks; !Rest.empty();) {
      size_t Count = 1;
      while (Count < Rest.size() &&
             Rest[Count].Begin <= Rest[Count - 1].End + 2 * Context)
        ++Count;
      printHunk(Rest.take_front(Count), Lines, Shift, Out);
      Rest = Rest.drop_front(Count);
    }
  }
}

} // namespace launchfix
