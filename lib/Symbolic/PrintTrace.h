// Symbols and traces as text, for --dump.

#ifndef LAUNCHFIX_SYMBOLIC_PRINTTRACE_H
#define LAUNCHFIX_SYMBOLIC_PRINTTRACE_H

#include "IR/Unit.h"
#include "Symbolic/Trace.h"
#include "llvm/Support/raw_ostream.h"

namespace launchfix {

/// Gives the symbols of one kernel's trace the same names wherever it prints.
class TracePrinter {
public:
  TracePrinter(const Function &Kernel, const Trace &Steps)
      : Kernel(Kernel), Steps(Steps) {}

  std::string text(Sym Value);
  /// Each effect, and then where each unknown value comes from.
  void print(llvm::raw_ostream &Out);

private:
  std::string text(Atom A);
  std::string text(const Effect &E);
  std::string list(llvm::ArrayRef<Sym> Values, llvm::StringRef Between = ", ");
  std::string unknown(Atom A);

  const Function &Kernel;
  const Trace &Steps;
  /// Those that have been printed, as %1, %2 and so on.
  std::vector<Atom> Unknowns;
};

} // namespace launchfix

#endif
