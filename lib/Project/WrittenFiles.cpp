#include "Project/WrittenFiles.h"
#include "Project/FileKind.h"
#include "Project/ScriptSteps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace launchfix {

using Words = std::vector<std::string>;

/// What follows `>`, or an option that names the output.
static void addOutputs(const ScriptStep &Step, Words &Into) {
  bool IsOutput = false;
  for (const StringRef Word : Step.Words) {
    if (IsOutput || Word.contains('>'))
      Into.push_back(Word.substr(Word.rfind('>') + 1).str());
    IsOutput = Word.ends_with(">") ||
               is_contained({"-o", "-O", "--out", "--output", "OUTPUT",
                             "OUTPUT_FILE", "WRITE", "APPEND"},
                            Word);
  }
  // CMake appends to lists too.
  if (!Step.Words.empty() &&
      StringRef(Step.Words[0]).equals_insensitive("list"))
    Into.clear();
}

/// The last source that a copy names is its target, unless a folder follows.
static void addCopies(const ScriptStep &Step, Words &Into) {
  static const Regex Verb(
      R"(^[@-]*(\$\{)?(cp|ln|mv|install|rsync|copy[_a-z2]*|)"
      R"(create_symlink|configure_file|shutil\.(copy.*|move)|)"
      R"(os\.(rename|replace|symlink|link))\}?$)",
      Regex::IgnoreCase);
  const ArrayRef<std::string> Operands =
      ArrayRef(Step.Words)
          .drop_until([](StringRef Word) { return Verb.match(Word); })
          .take_until([](StringRef Word) { return Word.contains('>'); });
  const auto Last = find_if(reverse(Operands), isCode);
  if (Last == Operands.rend())
    return;
  const auto Folder =
      std::find_if(Last.base(), Operands.end(), [](StringRef Word) {
        return Word.upper() != Word || Word.find_first_of("./$") != Word.npos;
      });
  if (Folder == Operands.end() && Last.base() - Operands.begin() > 2)
    Into.push_back(*Last);
  else if (Folder != Operands.end())
    for (const StringRef Word : make_filter_range(Operands, isCode))
      if (std::string Copy = *Folder + "/" + path::filename(Word).str();
          spelledPath(Copy, Step.Folder) != spelledPath(Word, Step.Folder))
        Into.push_back(std::move(Copy));
}

/// Whether Step may change each file that it names, as a program of the
/// project's may.
static bool editsOperands(const ScriptStep &Step) {
  static const Regex Editor(
      R"((^|[^[:alnum:]])(sed|perl|SED\}) (.* )?(-[a-zA-Z]*i|--in-place)|)"
      R"((^|[ |])(tee|patch|git (checkout|restore)) |)"
      R"(^[[:blank:]@-]*((python3?|bash|sh|perl) [^ -]|\./)|)"
      R"(open\(.*["'](r\+|[wa]\+?)[bt]?["']|\.write_(text|bytes)\()");
  return Editor.match(Step.Text);
}

std::set<std::string> filesWrittenBy(StringRef Script, StringRef Text,
                                     StringRef Root) {
  std::set<std::string> Paths;
  // A `;` in an editor's quoted program parts it from its files.
  bool IsQuoted = false, Edits = false;
  for (const ScriptStep &Step : stepsOf(Script, Text, Root)) {
    const StringRef Command = Step.Text;
    Edits = editsOperands(Step) || IsQuoted;
    IsQuoted =
        Edits && (IsQuoted + Command.count('\'') + Command.count('"')) % 2;
    Words Targets;
    // The variables of a `configure` script give most steps hundreds of words.
    if (any_of(Step.Words, isCode))
      addCopies(Step, Targets);
    // In CMake, a relative target is in the build's folder, or is installed.
    if (isCMake(Script))
      erase_if(Targets, [](StringRef Word) { return path::is_relative(Word); });
    addOutputs(Step, Targets);
    if (Edits)
      append_range(Targets, Step.Words);
    append_range(Targets, Step.Makes);
    for (const StringRef Word : make_filter_range(Targets, isCode)) {
      Paths.insert(spelledPath(Word, Step.Folder));
      if (Word.contains('/'))
        Paths.insert(spelledPath(Word, Root));
    }
  }
  return Paths;
}

} // namespace launchfix
