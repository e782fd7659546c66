// A loop as the kernel writes it, with the changes that can be made to its
// parts. Each is made to the tree and to the text alike.

#ifndef LAUNCHFIX_TRANSFORM_STEPS_LOOPTEXT_H
#define LAUNCHFIX_TRANSFORM_STEPS_LOOPTEXT_H

#include "Transform/Steps/LoopCounter.h"
#include "Transform/Steps/Statements.h"

namespace launchfix {

class LoopText {
public:
  /// Nothing, if a macro or another function holds the loop or its test.
  static std::optional<LoopText> read(KernelEdit &Change, const Loop &L);

  /// In the edited tree. Valid until a statement is added.
  Node &tree() const;
  const Span &where() const { return Whole; }
  const Span &body() const { return Body; }

  /// Ahead of the statement that holds the loop. Text is empty for a statement
  /// that only the proof needs.
  void addBefore(Node Statement, llvm::StringRef Text);
  /// At the top of the body, likewise.
  void addFirst(Node Statement, llvm::StringRef Text);
  /// Makes it `for (Target = First + Step * index; Counter < End; Counter +=
  /// Step * threads)`. Target is the counter's name, perhaps with its type.
  /// With IsInclusive, the test is `<=`.
  void stride(unsigned Counter, const std::string &Target,
              const Expression &First, const Expression &End,
              const StepSize &Step, unsigned Dimension,
              bool IsInclusive = false);

private:
  LoopText(KernelEdit &Change, const Span &Whole)
      : Change(&Change), Whole(Whole) {}
  void insert(unsigned Offset, const std::string &Text);
  std::string breakBefore(unsigned Offset) const;

  KernelEdit *Change;
  /// Header is `for (...)`, `while (...)` or `do`, and Tail what follows the
  /// body of the last.
  Span Whole, Header, Body, Tail;
  bool IsBraced = false, HasNewBraces = false;
  size_t Added = 0;
};

} // namespace launchfix

#endif
