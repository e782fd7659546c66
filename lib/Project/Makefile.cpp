#include "Project/Makefile.h"
#include "Project/FileKind.h"
#include "Project/MakeRules.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;

namespace launchfix {

/// For a Makefile whose rules are in a file that is not there.
static constexpr StringLiteral UsualVariables =
    "nvcc $(NVCCFLAGS) $(NVCC_FLAGS) $(CUFLAGS) $(CUDAFLAGS) $(CUDA_FLAGS) "
    "$(CUDACCFLAGS) $(CPPFLAGS) $(INCLUDES)";

static bool isNvcc(StringRef Word) {
  return filename(StringRef(withoutMarks(Word)).ltrim("@-")) == "nvcc";
}

/// Takes the marks out of a command, and notes what they leave open.
static std::vector<std::string> settle(ArrayRef<std::string> Words,
                                       CompileFlags &Flags) {
  std::vector<std::string> Plain;
  for (StringRef Word : Words) {
    const std::string Text = withoutMarks(Word);
    StringRef Macro = Text;
    const bool IsMacro =
        Macro.consume_front("-D") || (!Plain.empty() && Plain.back() == "-D");
    if (IsMacro && (hasMarks(Word) || Word.contains('`'))) {
      Flags.UnknownMacros.push_back(Macro.split('=').first.str());
      Flags.IsIncomplete |= Macro.empty();
      if (Macro.empty() || Macro.ends_with("=") || Word.contains('`'))
        continue;
    }
    Flags.IsIncomplete |= (Text.empty() && Word.contains(UnknownMark)) ||
                          (Word.starts_with("`") && !Word.contains("-config"));
    if (!Text.empty())
      Plain.push_back(Text);
  }
  return Plain;
}

/// What one call of make would do. Files are told apart by their names alone.
class Makefile::Build {
public:
  explicit Build(MakeRules Read) : Read(std::move(Read)) {
    followDefaultGoal();
    for (const MakeRule &Rule : this->Read.Rules)
      for (const std::string &Line : Rule.Recipe)
        addCommand(Rule, Line);
  }

  bool compilesCuda() const { return !Commands.empty(); }
  ArrayRef<Assignment> switches() const { return Read.Switches; }

  bool builds(StringRef File) const {
    StringRef Name = filename(File), Stem = sys::path::stem(File);
    return compilesCuda() &&
           (NeededBy.contains(Name) || NeededBy.contains((Name + ".o").str()) ||
            NeededBy.contains((Stem + ".o").str()));
  }

  std::optional<CompileFlags> flagsFor(FileSystem &FS, StringRef Folder,
                                       StringRef File) const {
    auto Fit = [&](const Command &C) {
      return is_contained(C.Sources, filename(File)) ? 2 : C.IsPattern;
    };
    auto Best = max_element(Commands, [&](const Command &A, const Command &B) {
      return Fit(A) < Fit(B);
    });
    MakeVariables Variables = Read.Variables;
    if (compilesCuda())
      enterTarget(*Best->Rule, File, Variables);
    std::vector<std::string> Words = splitCommand(
        Variables.expand(compilesCuda() ? Best->Line : UsualVariables));
    if (Words.size() < 2 && !compilesCuda())
      return std::nullopt;

    CompileFlags Flags;
    Flags.UnknownMacros = Read.UnknownMacros;
    Flags.IsIncomplete = Read.IsIncomplete;
    Flags.add(FS, settle(Words, Flags), Folder);
    // Another program's folders may help, but its macros would mislead.
    if (compilesCuda() && Fit(*Best) == 0 && !Best->Sources.empty() &&
        isCudaSource(File))
      Flags.Macros.clear();
    return Flags;
  }

private:
  struct Command {
    const MakeRule *Rule;
    StringRef Line;
    /// The names of the sources that it or its rule mentions.
    std::vector<std::string> Sources;
    /// Its rule is a pattern for .cu files.
    bool IsPattern = false;
  };

  void followDefaultGoal() {
    StringMap<std::vector<const MakeRule *>> RulesFor;
    std::string Goal = Read.Variables.expand("$(.DEFAULT_GOAL)");
    for (const MakeRule &Rule : Read.Rules)
      for (StringRef Target : Rule.Targets) {
        RulesFor[filename(Target)].push_back(&Rule);
        if (Goal.empty() && !Rule.Specific && !Target.contains('%') &&
            (!Target.starts_with(".") || Target.contains('/')))
          Goal = Target;
      }
    SmallPtrSet<const MakeRule *, 16> Followed;
    std::vector<StringRef> Pending{
        NeededBy.try_emplace(filename(Goal)).first->getKey()};
    while (!Pending.empty()) {
      StringRef Target = Pending.back();
      Pending.pop_back();
      for (const MakeRule *Rule : RulesFor.lookup(Target))
        if (Followed.insert(Rule).second)
          for (StringRef Needed : Rule->Prerequisites)
            if (NeededBy.try_emplace(filename(Needed), Target).second)
              Pending.push_back(filename(Needed));
    }
  }

  void addCommand(const MakeRule &Rule, StringRef Line) {
    std::vector<std::string> Words = splitCommand(Read.Variables.expand(Line));
    if (none_of(Words, isNvcc))
      return;
    Command &Next = Commands.emplace_back(Command{&Rule, Line});
    for (const std::string &Marked :
         concat<const std::string>(Words, Rule.Targets, Rule.Prerequisites)) {
      const std::string Plain = withoutMarks(Marked);
      StringRef Word = Plain;
      if (Word.ends_with("%.cu") || Word.ends_with("*.cu") || Word == ".cu.o")
        Next.IsPattern = true;
      else if (isCudaSource(Word))
        Next.Sources.push_back(filename(Word).str());
    }
  }

  /// A target has its own variables, and those of the targets that need it.
  void enterTarget(const MakeRule &Rule, StringRef File,
                   MakeVariables &Variables) const {
    const std::string Stem = sys::path::stem(File).str();
    std::string Target = Stem + ".o";
    if (Rule.Targets.size() == 1 && Rule.Targets[0] != ".cu.o") {
      auto [Before, After] = StringRef(Rule.Targets[0]).split('%');
      Target = Before == Rule.Targets[0] ? Before.str()
                                         : (Before + Stem + After).str();
    }
    Variables.assign({"@", ":", Target});
    Variables.assign({"*", ":", Stem});
    std::vector<StringRef> Chain;
    for (StringRef Next = filename(Target); !Next.empty();
         Next = NeededBy.lookup(Next))
      Chain.push_back(Next);
    for (StringRef Each : reverse(Chain))
      for (bool IsPattern : {true, false})
        for (const MakeRule &Other : Read.Rules)
          if (Other.Specific && any_of(Other.Targets, [&](StringRef Name) {
                return Name.contains('%') == IsPattern &&
                       matchPattern(filename(Name), Each);
              }))
            Variables.assign(*Other.Specific);
  }

  MakeRules Read;
  std::vector<Command> Commands;
  /// Each file that the default goal needs, and the target that asks for it.
  StringMap<StringRef> NeededBy;
};

Makefile::Makefile(FileSystem &FS, StringRef Text, StringRef Folder)
    : FS(FS), Text(Text), Folder(Folder) {
  Builds.push_back(std::make_unique<Build>(readMakeRules(FS, Text, Folder)));
}

Makefile::~Makefile() = default;

std::optional<CompileFlags> Makefile::flagsFor(StringRef File) const {
  const Build *const Plain = Builds.front().get();
  const Build *Best = Plain;
  for (auto [Index, Switch] : enumerate(Plain->switches())) {
    if (Best->builds(File))
      break;
    if (Builds.size() == Index + 1)
      Builds.push_back(
          std::make_unique<Build>(readMakeRules(FS, Text, Folder, Switch)));
    if (const Build &Other = *Builds[Index + 1];
        Other.builds(File) || (Other.compilesCuda() && !Best->compilesCuda()))
      Best = &Other;
  }
  return Best->flagsFor(FS, Folder, File);
}

} // namespace launchfix
