#include "Project/Repository.h"
#include "Project/FindSources.h"
#include "Source/Directives.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace launchfix {

bool isCudaSource(llvm::StringRef File) { return File.ends_with(".cu"); }

static bool isSource(llvm::StringRef File) {
  return llvm::is_contained({".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".c",
                             ".cc", ".cpp", ".cxx", ".inc", ".inl", ".tpp",
                             ".ipp", ".def", ".py", ".pyx"},
                            path::extension(File));
}

void Repository::addFiles(llvm::ArrayRef<std::string> More) {
  llvm::append_range(Added, More);
}

void Repository::index() {
  if (std::exchange(IsIndexed, true))
    return;
  for (const std::string &File : listRepository(Sources.fileSystem(), Root))
    if (isSource(File))
      Paths.insert(File);
  Paths.insert(Added.begin(), Added.end());
  for (const std::string &File : Paths)
    ByName[path::filename(File)].push_back(File);
}

const std::vector<std::string> &Repository::includesOf(llvm::StringRef File) {
  index();
  auto [It, IsNew] = Includes.try_emplace(File);
  if (!IsNew)
    return It->second;
  for (llvm::StringRef Name : possibleIncludes(Sources.text(File))) {
    llvm::SmallString<256> Beside(path::parent_path(File));
    path::append(Beside, Name);
    path::remove_dots(Beside, /*remove_dot_dot=*/true);
    if (Paths.count(Beside.str().str()))
      It->second.emplace_back(Beside);
    else
      llvm::append_range(It->second, ByName.lookup(path::filename(Name)));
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
    Includers.emplace();
    for (const std::string &Includer : Paths)
      for (const std::string &Included : includesOf(Includer))
        (*Includers)[Included].push_back(Includer);
  }
  return reachable(File,
                   [&](llvm::StringRef F) { return Includers->lookup(F); });
}

llvm::ArrayRef<Token> Repository::tokensOf(llvm::StringRef File) {
  auto [It, IsNew] = Tokens.try_emplace(File);
  if (IsNew)
    It->second = tokenize(Sources.text(File));
  return It->second;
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

std::vector<std::string> Repository::mentioning(llvm::StringRef Name) {
  index();
  auto [It, IsNew] = Mentions.try_emplace(Name);
  if (IsNew)
    for (const std::string &File : Paths)
      if (hasWord(Sources.text(File), Name))
        It->second.push_back(File);
  return It->second;
}

} // namespace launchfix
