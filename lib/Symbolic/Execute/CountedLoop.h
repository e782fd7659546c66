// Brings a kernel's loop into the one form that the proof knows: a test at the
// top, of an integer counter, with `<` or `>`. Whatever else moves by a fixed
// step is then written in terms of that counter.
//
//   while (n--) *to++ = 0;   is read as   for (k = 0; k < n; k++) to[k] = 0;

#ifndef LAUNCHFIX_SYMBOLIC_EXECUTE_COUNTEDLOOP_H
#define LAUNCHFIX_SYMBOLIC_EXECUTE_COUNTEDLOOP_H

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

class Executor::CountedLoop {
public:
  /// The loop has just been run, and has no way out but its test. Changing has
  /// the cell of each of its variables.
  CountedLoop(Executor &Run, LoopId Id, llvm::ArrayRef<Cell> Changing,
              llvm::ArrayRef<Sym> EntryPath, size_t FirstEffect)
      : Run(Run), Device(Run.Result), Id(Id), L(Device.Loops[Id]),
        Changing(Changing), EntryPath(EntryPath), FirstEffect(FirstEffect) {}

  /// Leaves a loop that is not counted as it is. Exit is the state after it.
  void normalize(Sym Test, State &Exit);

private:
  const LoopVariable *findTested(Sym Test) const;
  int64_t unitOf(const LoopVariable &V) const;
  bool staysNatural(const LoopVariable &V) const;
  bool isAdvancedNarrowly(const LoopVariable &V) const;
  Sym beforeStep(Sym Test) const;
  bool holdsOnEntry(Sym Test) const;
  std::optional<Sym> asOrder(Sym Test) const;
  Sym asSubscript(Sym Value) const;
  std::optional<Sym> addCounter(Sym Test);
  std::optional<Sym> closedForm(const LoopVariable &V) const;
  void rotate(Sym Test);
  void substitute(const std::map<Atom, Sym> &Forms);
  void leave(Sym Test, State &Exit) const;

  Executor &Run;
  Trace &Device;
  const LoopId Id;
  Loop &L;
  llvm::ArrayRef<Cell> Changing;
  llvm::ArrayRef<Sym> EntryPath;
  const size_t FirstEffect;
  /// The variable in the test, and the integer that counts the iterations.
  LoopVariable Tested{}, Counter{};
};

} // namespace launchfix

#endif
