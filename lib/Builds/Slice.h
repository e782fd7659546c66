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
  /// All of the outermost function that holds Code.
  void addFunctionAround(const Span &Code);
  /// Lets each word of the text lead to what the function declares before
  /// Place.
  void addLocalsBefore(const Span &Place);
  void addStatementAt(const Span &Place);
  /// Adds the text that could instantiate or call Name. YieldsObject says that
  /// code may go on to do so without the name, through an object.
  void addUsesOf(llvm::StringRef Name, bool YieldsObject = false);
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
  /// Whether it matters where a file is included, and not only whether.
  bool isOrdered(const FileMap &File) const { return Ordered.contains(&File); }
  /// All that the text mentions, in order.
  std::vector<llvm::StringRef> words() const;
  bool mentions(llvm::StringRef Word) const {
    return Words[int(Use::Value)].contains(Word);
  }
  /// Whether the text mentions Word, or is selected by it.
  bool dependsOn(llvm::StringRef Word) const {
    return mentions(Word) || Words[int(Use::Tested)].contains(Word);
  }
  /// Whether the compiler builds the value of Macro into the text.
  bool isFixed(llvm::StringRef Macro) const { return Fixed.contains(Macro); }
  bool overlaps(const Span &Place) const;

  const SourceMap &Map;
  /// The directives that select, in the order of finding.
  llvm::SetVector<const Directive *> Wanted;

private:
  /// How a word is used: in code, or in a conditional.
  enum class Use { Value, Tested };

  std::vector<bool> &marksOf(const FileMap &File);
  void addTokens(const FileMap &File, size_t Begin, size_t End,
                 bool WithBodies);
  void addDeclaration(const TopLevel &Declaration);
  void addDirective(const Directive &Line);
  void addNamespaceHead(const TopLevel &Head);
  void add(const Token &T, Use How);
  void add(llvm::StringRef Word, Use How);
  void follow(llvm::StringRef Word, Use How);
  void noteRivals(llvm::StringRef Word);
  void addPacking();
  void addOptionalLibraries();
  void addPastedNames();
  void addFixedSettings();
  void want(const Directive &Line);
  void want(const FileMap &File);

  // Instances.cpp
  void addUse(const FileMap &File, size_t At, bool YieldsObject);
  void addWithTemplates(const TopLevel &Declaration);

  llvm::DenseSet<const void *> Text;
  llvm::DenseSet<const FileMap *> WantedFiles, Ordered;
  std::map<const FileMap *, std::vector<bool>> Marked;
  llvm::DenseSet<const TopLevel *> Declarations, Instantiating;
  /// The statements that may declare each name where a launch stands, and how
  /// far each function has been searched for them.
  llvm::StringMap<std::vector<Span>> Locals;
  std::map<const TopLevel *, size_t> LocalsEnd;
  llvm::DenseSet<std::pair<const Directive *, const FileMap *>> Inlined;
  llvm::StringSet<> Words[2], Fixed;
  std::set<std::pair<llvm::StringRef, bool>> Sought;
  std::vector<std::pair<llvm::StringRef, Use>> Pending;
  bool Pastes = false;
};

} // namespace launchfix

#endif
