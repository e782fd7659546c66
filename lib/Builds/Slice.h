// The text that bears on some code in any build, and the directives that select
// it. From the code it follows each word to every macro and declaration of that
// name, in skipped branches too. What that text does is left to the parser.

#ifndef LAUNCHFIX_BUILDS_SLICE_H
#define LAUNCHFIX_BUILDS_SLICE_H

#include "Builds/SourceMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace launchfix {

class Slice {
public:
  explicit Slice(const SourceMap &Map);

  /// Adds text from a function, with the function's head.
  void addCode(const Span &Code);
  /// The same, and all that comes before it in the function.
  void addUpTo(const Span &Code);
  /// Lets each word of the text lead to what the function declares before
  /// Place.
  void addLocalsBefore(const Span &Place);
  void addStatementAt(const Span &Place);
  /// Adds each statement in a conditional that could instantiate or call Name.
  void addUsesOf(llvm::StringRef Name);
  /// The same for the template that holds Place, if one does.
  void addInstancesAt(const Span &Place);
  /// Follows what was added to its end.
  void close();

  /// Whether a directive has a part in selecting the text.
  bool selects(const Directive &Line) const { return Wanted.contains(&Line); }
  /// Whether a branch holds some of the text, or a `#define` is some of it.
  bool isText(const Directive &Line) const { return Text.contains(&Line); }
  /// Whether a file holds some of the text outside all conditionals.
  bool isText(const FileMap &File) const { return Text.contains(&File); }
  bool mentions(llvm::StringRef Word) const {
    return Words[int(Use::Value)].contains(Word) ||
           Words[int(Use::Constant)].contains(Word);
  }
  /// Whether the compiler may build the value of Word into the code.
  bool isConstant(llvm::StringRef Word) const {
    return Words[int(Use::Constant)].contains(Word);
  }
  bool overlaps(const Span &Place) const;

  const SourceMap &Map;
  /// The directives that select, in the order of finding.
  llvm::SetVector<const Directive *> Wanted;

private:
  /// How a word is used. The value of a Constant, such as a template argument,
  /// is built into the lowered code; a Tested word is in a conditional.
  enum class Use { Value, Constant, Tested };

  void addTokens(const FileMap &File, size_t Begin, size_t End, bool WithBodies,
                 Use How);
  void addDeclaration(const TopLevel &Declaration, Use How);
  void addWords(llvm::ArrayRef<Token> Tokens, size_t At, Use How);
  void addConstants(llvm::ArrayRef<Token> Tokens);
  void addNamespaceHead(const TopLevel &Head);
  void addWithTemplates(const TopLevel &Declaration);
  void add(llvm::StringRef Word, Use How);
  void follow(llvm::StringRef Word, Use How);
  void addPacking();
  void addPastedNames();
  void want(const Directive &Line);
  void want(const FileMap &File);
  bool isMereValue(llvm::StringRef Macro) const;

  llvm::DenseSet<const void *> Text;
  llvm::DenseSet<const FileMap *> WantedFiles;
  llvm::DenseMap<const FileMap *, std::vector<bool>> Marked;
  std::set<std::pair<const TopLevel *, Use>> Declarations;
  llvm::DenseSet<const TopLevel *> Instantiating;
  /// The text that defines each local or member name.
  llvm::StringMap<std::vector<llvm::ArrayRef<Token>>> Inner;
  /// The statements that may declare each name where a launch stands.
  llvm::StringMap<std::vector<Span>> Locals;
  llvm::DenseSet<std::pair<const Directive *, const FileMap *>> Inlined;
  llvm::StringSet<> Words[3], Sought;
  std::vector<std::pair<llvm::StringRef, Use>> Pending;
  bool Pastes = false;
};

} // namespace launchfix

#endif
