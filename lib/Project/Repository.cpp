#include "Project/Repository.h"
#include "Limits/Budget.h"
#include "Project/FindSources.h"
#include "Project/JoinedFiles.h"
#include "Project/Scripts.h"
#include "Project/Splices.h"
#include "Project/WrittenFiles.h"
#include "Source/Directives.h"
#include "Source/Encoding.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace path = llvm::sys::path;

namespace launchfix {

static bool isPattern(llvm::StringRef Name) {
  return Name.find_first_of("*?") != Name.npos;
}

/// A larger file whose name is not a source's is taken for data.
static constexpr uint64_t MaxUnnamedSourceBytes = 1 << 20;
/// The rest of a list of numbers is left out of a file's tokens.
static constexpr size_t MaxTableTokens = 256;

void Repository::addFiles(llvm::ArrayRef<std::string> More) {
  llvm::append_range(Added, More);
}

/// As diff, git or Subversion writes one.
static bool isPatch(llvm::StringRef Text) {
  auto [First, Rest] = Text.split('\n');
  return (First.starts_with("--- ") && Rest.starts_with("+++ ")) ||
         ((First.starts_with("diff ") || First.starts_with("From ") ||
           First.starts_with("commit ") || First.starts_with("Index: ")) &&
          Rest.contains("\n+++ "));
}

/// What launchfix or a compiler printed, which quotes code and flags.
static bool isSavedReport(llvm::StringRef Text) {
  static const llvm::Regex Message(
      "^[^ ]+:[0-9]+:[0-9]+: (warning|error|remark|fixed): ");
  return Message.match(Text.split('\n').first);
}

bool Repository::mayBeCode(const std::string &File) {
  FileKind Kind = kindOf(File);
  // An ignored header, such as an installed copy, counts if it is included.
  // A file of SWIG's is named like the preprocessor's output.
  if (Reach == Everything && path::extension(File) == ".i")
    return textOf(File).starts_with("%") || textOf(File).contains("\n%{");
  if (Kind != FileKind::Other)
    return Kind == FileKind::Source ||
           (Kind == FileKind::Header && !Ignored.contains(File));
  if (Reach == Tracked)
    return false;
  auto Status = Sources.fileSystem().status(File);
  return Status && Status->getSize() <= MaxUnnamedSourceBytes &&
         !textOf(File).contains('\0') && !isPatch(textOf(File)) &&
         !isSavedReport(textOf(File));
}

void Repository::index() {
  if (std::exchange(IsIndexed, true))
    return;
  const Budget Shared;
  std::vector<std::string> All = listRepository(Sources.fileSystem(), Root);
  llvm::append_range(All, Added);
  Listed.insert_range(All);
  if (Reach == Everything)
    for (std::string &File : listWithIgnored(Sources.fileSystem(), Root))
      if (Listed.insert(File).second) {
        Ignored.insert(File);
        All.push_back(std::move(File));
      }
  std::vector<std::string> Pending = Added;
  for (const std::string &File : All) {
    ByName[path::filename(File)].push_back(File);
    if (mayBeCode(File))
      Pending.push_back(File);
  }
  if (Reach == Everything) {
    // A file is listed by its real path, and a link gives it another name.
    for (const std::string &Link : listLinks(Sources.fileSystem(), Root)) {
      const std::string File = realPath(Sources.fileSystem(), Link);
      if (std::vector<std::string> &Named = ByName[path::filename(Link)];
          !llvm::is_contained(Named, File))
        Named.push_back(File);
      if (isCode(Link))
        Pending.push_back(File);
    }
    std::vector<std::string> Scripts;
    std::set<std::string> Forced;
    for (const std::string &File : All)
      if (kindOf(File) == FileKind::Other ? mayBeCode(File)
                                          : holdsFlags(File, Sources))
        Scripts.push_back(File);
    for (const std::string &Script : Scripts)
      for (llvm::StringRef Name : forcedNames(textOf(Script)))
        for (const std::string &File : ByName.lookup(Name))
          Forced.insert(File);
    for (const std::string &Script : Scripts)
      if (kindOf(Script) != FileKind::Other && !Ignored.contains(Script) &&
          llvm::any_of(joinedBy(Script), [&](llvm::StringRef Name) {
            return isPattern(Name) || ByName.contains(path::filename(Name));
          }))
        Pending.push_back(Script);
    Includes[AllScripts] = std::move(Scripts);
    Includes[CommandLine].assign(Forced.begin(), Forced.end());
  }
  while (!Pending.empty()) {
    auto [File, IsNew] = Paths.insert(std::move(Pending.back()));
    Pending.pop_back();
    if (IsNew && Reach == Everything)
      llvm::append_range(Pending, includesOf(*File));
  }
}

std::vector<llvm::StringRef> Repository::joinedBy(llvm::StringRef Script) {
  return joinedNames(textOf(Script), [&](llvm::StringRef Name) {
    return llvm::any_of(ByName.lookup(Name), [&](const std::string &File) {
      return !Ignored.contains(File);
    });
  });
}

const std::set<std::string> &Repository::writtenBy(llvm::StringRef Script) {
  const Budget Shared;
  auto [It, IsNew] = Written.try_emplace(Script);
  if (IsNew)
    It->second = filesWrittenBy(Script, textOf(Script), Root);
  return It->second;
}

bool Repository::isIgnored(llvm::StringRef File) {
  index();
  return Ignored.contains(File);
}

bool Repository::leavesOut(llvm::StringRef File) {
  index();
  return File.starts_with(Root + "/") && !Listed.contains(File);
}

bool Repository::hasFileNamed(llvm::StringRef Name) {
  index();
  return ByName.contains(Name);
}

llvm::StringRef Repository::textOf(llvm::StringRef File) {
  llvm::StringRef Bytes = Sources.text(File);
  if (!isUtf16(Bytes))
    return Bytes;
  auto [It, IsNew] = Decoded.try_emplace(File);
  if (IsNew)
    It->second = decodeText(Bytes);
  return It->second;
}

Span Repository::placeOf(llvm::StringRef File, const Token &T) const {
  if (Decoded.contains(File))
    return {intern(File)};
  return {intern(File), T.Offset, T.end()};
}

/// The sources and headers that a macro names, for an `#include MACRO` here or
/// elsewhere. The name may lack its quotes, as `#` can add them.
static std::vector<llvm::StringRef> namedInMacros(llvm::StringRef Text) {
  auto IsInPath = [](char C) {
    return llvm::isAlnum(C) || !llvm::isASCII(C) ||
           llvm::StringRef("_-+./").contains(C);
  };
  std::vector<llvm::StringRef> Names;
  for (llvm::StringRef Sign : {"#", "%:"})
    for (size_t At = 0; (At = Text.find(Sign, At)) != llvm::StringRef::npos;) {
      At += Sign.size();
      llvm::StringRef Line = Text.substr(At).ltrim(" \t");
      if (!Line.consume_front("define") &&
          (!Line.consume_front("include") ||
           Line.ltrim().take_front().find_first_of("\"<") == 0))
        continue;
      size_t End = Line.find('\n');
      while (End != llvm::StringRef::npos &&
             Line.take_front(End).rtrim(" \t\r").ends_with("\\"))
        End = Line.find('\n', End + 1);
      Line = Line.take_front(End);
      At = Line.end() - Text.begin();
      if (!Line.contains('.'))
        continue;
      const char *Seen = Line.begin();
      for (const Token &T : tokenize(Line))
        if (T.Is == Token::String || (T == "." && T.Text.begin() >= Seen)) {
          llvm::StringRef Name = T.Text.trim('"');
          if (T == ".") {
            size_t Begin = T.Offset;
            while (Begin > 0 && IsInPath(Line[Begin - 1]))
              --Begin;
            Name = Line.substr(Begin).take_while(IsInPath);
            Seen = Name.end();
          }
          if (isCode(Name))
            Names.push_back(Name);
        }
    }
  return Names;
}

/// The files, in or below the folder of Script, whose names may fit Pattern.
static std::vector<std::string>
matching(llvm::StringRef Pattern, llvm::StringRef Script,
         const llvm::StringMap<std::vector<std::string>> &ByName) {
  const llvm::StringRef End =
      path::filename(Pattern.substr(Pattern.find_last_of("*?") + 1));
  std::vector<std::string> Found;
  for (const auto &[Name, Files] : ByName)
    if (Name.ends_with(End))
      for (const std::string &File : Files)
        if (isWithin(File, path::parent_path(Script)))
          Found.push_back(File);
  return Found;
}

const std::vector<std::string> &Repository::includesOf(llvm::StringRef File) {
  index();
  auto [It, IsNew] = Includes.try_emplace(File);
  if (!IsNew)
    return It->second;
  if (kindOf(File) == FileKind::Source)
    It->second = Includes.lookup(CommandLine);
  std::vector<llvm::StringRef> Names = possibleIncludes(textOf(File));
  for (llvm::StringRef Name : namedInMacros(textOf(File)))
    if (Name != path::filename(File))
      Names.push_back(Name);
  if (Reach == Everything && !isCode(File) && !Ignored.contains(File))
    for (llvm::StringRef Name : joinedBy(File)) {
      if (isPattern(Name))
        llvm::append_range(It->second, matching(Name, File, ByName));
      else
        Names.push_back(Name);
    }
  for (llvm::StringRef Name : Names) {
    // The next build makes a generated header anew.
    if (Reach == Everything)
      for (llvm::StringRef Suffix : TemplateSuffixes)
        llvm::append_range(
            It->second, ByName.lookup((path::filename(Name) + Suffix).str()));
    llvm::SmallString<256> Beside(path::parent_path(File));
    path::append(Beside, Name);
    path::remove_dots(Beside, /*remove_dot_dot=*/true);
    if (Listed.contains(Beside)) {
      It->second.emplace_back(Beside);
      continue;
    }
    // The copies in a build folder include each other, as the originals do.
    std::vector<std::string> Namesakes = ByName.lookup(path::filename(Name));
    auto IsApart = [&](const std::string &Other) {
      return Ignored.contains(Other) != Ignored.contains(File);
    };
    if (!llvm::all_of(Namesakes, IsApart))
      llvm::erase_if(Namesakes, IsApart);
    llvm::append_range(It->second, Namesakes);
  }
  return It->second;
}

template <class Edges>
static std::set<std::string> reachable(llvm::StringRef From, Edges Next) {
  std::set<std::string> Seen;
  std::vector<std::string> Pending{From.str()};
  while (!Pending.empty()) {
    std::string File = std::move(Pending.back());
    Pending.pop_back();
    for (const std::string &Other : Next(File))
      if (Other != From && Seen.insert(Other).second)
        Pending.push_back(Other);
  }
  return Seen;
}

std::set<std::string> Repository::includedBy(llvm::StringRef File) {
  return reachable(File, [&](llvm::StringRef F) { return includesOf(F); });
}

std::set<std::string> Repository::includersOf(llvm::StringRef File) {
  index();
  if (!Includers) {
    const Budget Shared;
    Includers.emplace();
    for (const std::string &Includer : Paths)
      for (const std::string &Included : includesOf(Includer))
        (*Includers)[Included].push_back(Includer);
  }
  return reachable(File,
                   [&](llvm::StringRef F) { return Includers->lookup(F); });
}

std::vector<std::string> Repository::rootsOf(llvm::StringRef File) {
  std::set<std::string> Readers = includersOf(File);
  Readers.insert(File.str());
  std::vector<std::string> Roots;
  for (const std::string &Reader : Readers)
    if (kindOf(Reader) == FileKind::Source || !Includers->contains(Reader))
      Roots.push_back(Reader);
  return Roots;
}

llvm::ArrayRef<Token> Repository::tokensOf(llvm::StringRef File) {
  auto [It, IsNew] = Tokens.try_emplace(File);
  if (!IsNew)
    return It->second;
  std::vector<Token> &Kept = It->second;
  size_t Run = 0;
  forEachToken(textOf(File), Comments::Drop, [&](const Token &T) {
    const bool IsData =
        !T.InDirective && (T.Is == Token::Number || T == "," || T == "-");
    Run = IsData ? Run + 1 : 0;
    if (Run <= MaxTableTokens && T.ClangKind != clang::tok::eod)
      Kept.push_back(T);
    return true;
  });
  return Kept;
}

static bool hasWord(llvm::StringRef Text, llvm::StringRef Word) {
  auto IsLetter = [&](size_t At) {
    return At < Text.size() && (llvm::isAlnum(Text[At]) || Text[At] == '_');
  };
  for (size_t At = 0; (At = Text.find(Word, At)) != llvm::StringRef::npos; ++At)
    if (!IsLetter(At - 1) && !IsLetter(At + Word.size()))
      return true;
  return false;
}

static bool splitsWord(llvm::StringRef Text) {
  auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  for (size_t At = 1; (At = Text.find('\\', At)) != llvm::StringRef::npos; ++At)
    if (llvm::StringRef Rest = Text.substr(At + 1).ltrim(" \t\r");
        IsLetter(Text[At - 1]) && Rest.consume_front("\n") && !Rest.empty() &&
        IsLetter(Rest.front()))
      return true;
  return false;
}

/// Keeps no tokens, as a large table may have the word only in a comment.
static bool hasWordInCode(llvm::StringRef Text, llvm::StringRef Word) {
  bool Found = false;
  if (hasWord(Text, Word))
    forEachToken(Text, Comments::Drop, [&](const Token &T) {
      Found = hasWord(T.Text, Word);
      return !Found;
    });
  return Found;
}

const std::vector<std::string> &Repository::mentioning(llvm::StringRef Name) {
  index();
  const Budget Shared;
  auto [It, IsNew] = Mentions.try_emplace(Name);
  if (IsNew)
    for (const std::string &File : Paths)
      if (llvm::StringRef Text = textOf(File);
          hasWordInCode(Text, Name) ||
          (splitsWord(Text) && hasWordInCode(joinLines(Text), Name)))
        It->second.push_back(File);
  return It->second;
}

const std::vector<std::string> &Repository::containing(llvm::StringRef Text) {
  index();
  auto [It, IsNew] = Holders.try_emplace(Text);
  if (IsNew)
    for (const std::string &File : Paths)
      if (textOf(File).contains(Text))
        It->second.push_back(File);
  return It->second;
}

const std::vector<std::string> &
Repository::scriptsContaining(llvm::StringRef Text) {
  const Budget Shared;
  auto [It, IsNew] = HoldingScripts.try_emplace(Text);
  if (IsNew)
    for (const std::string &Script : includedBy(AllScripts))
      if (textOf(Script).contains(Text))
        It->second.push_back(Script);
  return It->second;
}

} // namespace launchfix
