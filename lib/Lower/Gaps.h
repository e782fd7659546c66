// Where the AST is less than all that a build could compile: skipped branches,
// macros with other definitions, and code that errors removed (condition 1).

#ifndef LAUNCHFIX_LOWER_GAPS_H
#define LAUNCHFIX_LOWER_GAPS_H

#include "Frontend/Extractor.h"
#include "IR/Unit.h"
#include "Lower/Alternatives.h"
#include "Lower/LibraryOptions.h"
#include "Lower/Spans.h"
#include <map>
#include <set>

namespace launchfix {

/// A statement or a declaration that does not parse.
struct LostStatement {
  Span Where;
  Refusal Error;
  /// Whether the error is at a word in capitals. That may be a macro of a
  /// missing header, which can name anything in sight.
  bool MayNameAnything = false;

  /// Whether such a macro begins it, and so may assign to any local.
  bool reachesLocals() const {
    return MayNameAnything && Error.Where.Begin == Where.Begin;
  }
};

class Gaps {
public:
  /// Starts to watch PP.
  Gaps(clang::Preprocessor &PP, Spans &Places);
  void finish(const ParseLog &Log);

  /// The first gap of any kind in Range.
  Objection within(const Span &Range) const;
  /// The first branch in Range that another build could take or leave out.
  Objection branchWithin(const Span &Range) const;
  /// Whether another build could give more than another number to a macro in
  /// Range, or make a macro of one of its words.
  bool hasUncertainMacro(const Span &Range) const;
  /// Whether Use is of a macro that ends with `;` or `}` in every build.
  bool alwaysEndsStatement(const Span &Use) const;
  /// The first error in Range, with what would mend it.
  Objection errorWithin(const Span &Range) const;
  /// A macro that turns a launch or a statement in Range into a string, if any.
  llvm::StringRef stringifierOf(const Span &Range) const;
  llvm::ArrayRef<LostStatement> lostStatements() const { return Lost; }

  /// Whether a build could define this macro otherwise.
  bool isSetting(llvm::StringRef Macro) const;
  /// Whether a build could make a library leave out its declaration at Where.
  bool isOptionOfLibrary(clang::SourceLocation Where) const {
    return Options.select(Where);
  }
  /// Calls See with each such macro whose expansion gave the token at Where.
  void forEachSettingAt(clang::SourceLocation Where,
                        llvm::function_ref<void(llvm::StringRef)> See) const;
  /// Those whose values `#` or `##` spells anew, or a `#pragma pack` reads.
  const std::set<FixedSetting> &respelledSettings() const { return Respelled; }
  /// Whether a build could see another declaration of this name.
  bool isRedeclared(llvm::StringRef Name) const {
    return Others.Declared.contains(Name);
  }
  /// Whether that could be more than a variable for a number.
  bool mayGainMeaning(llvm::StringRef Name) const {
    return Others.MayMeanMore.contains(Name);
  }
  /// Whether no conditional of its file leaves out Text, and not Use as well.
  bool isCompiledWith(const Span &Text, const Span &Use) const;

  const Preprocessing &preprocessing() const { return Record; }
  std::vector<Span> skippedIn(llvm::StringRef File) const;
  /// The user's files, each with the place where it was first included.
  const llvm::MapVector<clang::FileID, clang::SourceLocation> &files() const {
    return Files;
  }
  std::vector<std::string> macros() const;
  /// What any build may define the user's macro as.
  std::vector<MacroText> definitionsOf(llvm::StringRef Macro) const;
  /// The words in the bodies of the user's macros, in any build.
  const llvm::StringSet<> &wordsInMacros() const { return InMacros; }
  /// The texts of the user's files that only skipped branches lead to.
  llvm::ArrayRef<llvm::StringRef> unreadTexts() const { return Unread; }
  /// Whether this macro was expanded where no file of the user's spells it.
  bool isExpandedUnseen(llvm::StringRef Macro) const {
    return ExpandedUnseen.contains(Macro);
  }

private:
  class Watcher;
  struct Skip {
    Span Where;
    bool IsDead;
  };

  std::vector<Token> tokensOf(const Span &Range) const;
  void findLostStatements();
  void scanAlternatives(const ParseLog &Log);
  void scanWithIncludes(llvm::ArrayRef<Token> Tokens, llvm::StringRef File,
                        llvm::StringSet<> &Scanned);
  void collectWordsInMacros();
  void findRespelledSettings();
  bool isOptional(const Span &Group) const;
  bool isUncertain(llvm::StringRef Macro) const;

  clang::Preprocessor &PP;
  Spans &Places;
  LibraryOptions Options;

  llvm::MapVector<clang::FileID, clang::SourceLocation> Files;
  std::vector<Skip> Skips;
  /// From each `if` to its `endif`; after finish, those that may be left out.
  std::vector<Span> Groups;
  std::vector<std::pair<Span, llvm::StringRef>> Expansions;
  llvm::StringMap<Span> Definitions;
  /// Macros from the command line, and those that `#ifndef` gives a default.
  llvm::StringSet<> Overridable;
  llvm::StringSet<> InMacros, ExpandedUnseen;
  std::vector<llvm::StringRef> Unread;
  std::set<Span> UncertainExpansions;
  /// The operands of `#` and `##` that came from macros, and their macro's use.
  std::vector<std::pair<clang::SourceLocation, Span>> Operands;
  std::set<FixedSetting> Respelled;

  Alternatives Others;
  Preprocessing Record;
  std::map<Span, std::string> Errors, Branches, All;
  std::vector<LostStatement> Lost;
  /// Each `<<<` and `;` that `#` is applied to, with the macro that does so.
  std::map<Span, llvm::StringRef> InStrings;
};

} // namespace launchfix

#endif
