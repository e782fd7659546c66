#include "Project/Git.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace launchfix {

static std::string contents(StringRef File) {
  auto Buffer = MemoryBuffer::getFile(File);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

Expected<std::string> runGit(StringRef Root, ArrayRef<StringRef> Arguments) {
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    return createStringError("git is not on PATH");
  SmallString<128> Output, Errors;
  std::error_code Failure =
      sys::fs::createTemporaryFile("launchfix", "out", Output);
  if (!Failure)
    Failure = sys::fs::createTemporaryFile("launchfix", "err", Errors);
  FileRemover RemoveOutput(Output), RemoveErrors(Errors);
  if (Failure)
    return createStringError("cannot make a temporary file: " +
                             Failure.message());

  // A file system monitor is a program that the repository's settings name.
  SmallVector<StringRef> Command = {
      "git", "-C", Root, "-c", "core.fsmonitor=", "-c", "core.quotePath=false"};
  append_range(Command, Arguments);
  if (sys::ExecuteAndWait(*Git, Command, std::nullopt,
                          {StringRef(), Output.str(), Errors.str()}))
    return createStringError("git: " +
                             StringRef(contents(Errors)).split('\n').first);
  return contents(Output);
}

Expected<StringSet<>> trackedFiles(StringRef Root) {
  Expected<std::string> List =
      runGit(Root, {"ls-files", "-z", "--recurse-submodules"});
  if (!List)
    return List.takeError();
  StringSet<> Files;
  for (StringRef Name : split(*List, '\0'))
    Files.insert(joinPath(Root, Name));
  return Files;
}

std::string quoteForGit(StringRef Path) {
  constexpr StringRef Special = "\a\b\t\n\v\f\r\"\\", Letters = "abtnvfr\"\\";
  std::string Escaped;
  raw_string_ostream Out(Escaped);
  for (unsigned char Byte : Path)
    if (size_t Index = Special.find(Byte); Index != StringRef::npos)
      Out << '\\' << Letters[Index];
    else if (Byte < ' ' || Byte == 0x7f)
      Out << format("\\%03o", Byte);
    else
      Out << Byte;
  return Escaped == Path ? Escaped : '"' + Escaped + '"';
}

} // namespace launchfix
