// Writes a value of the trace back into the kernel, as a tree and as text, with
// the names that can be seen at one place.

#ifndef LAUNCHFIX_TRANSFORM_KERNELVALUES_H
#define LAUNCHFIX_TRANSFORM_KERNELVALUES_H

#include "Transform/KernelEdit.h"
#include "Transform/Speller.h"

namespace launchfix {

struct Expression {
  Node Tree;
  Spelling Text;
};

class KernelValues {
public:
  /// Change must have been applied.
  KernelValues(const KernelEdit &Change, const Span &Place);

  /// Says that one of the kernel's variables holds Value there.
  void name(Sym Value, unsigned Variable) { Holders[Value] = Variable; }
  /// Nothing, if Value holds something that has no name there.
  std::optional<Expression> write(Sym Value) const;

private:
  void collect(const Node &Scope, const Span &Place);
  void offer(unsigned Index, Sym Value);
  std::optional<Expression> named(Sym Value) const;
  std::optional<Node> tree(Sym Value) const;
  std::optional<Node> tree(Atom A) const;
  std::optional<Node> tree(const Formula &How) const;

  const KernelEdit &Change;
  const Trace &Device;
  std::map<Sym, unsigned> Holders;
};

/// The variable Index, read.
Expression variableOf(const Function &Kernel, unsigned Index);

} // namespace launchfix

#endif
