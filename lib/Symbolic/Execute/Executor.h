// The state of a symbolic run, shared by the files of this folder.

#ifndef LAUNCHFIX_SYMBOLIC_EXECUTE_EXECUTOR_H
#define LAUNCHFIX_SYMBOLIC_EXECUTE_EXECUTOR_H

#include "IR/KnownFunctions.h"
#include "Symbolic/Execute/Execute.h"
#include "llvm/ADT/Twine.h"

namespace launchfix {

class Executor {
public:
  enum Mode { Host, Kernel, OneThread };
  Executor(Mode Side, const FindCallee &Find) : Side(Side), Find(Find) {}
  Trace run(const Function &Root);

  /// For Host: whether it enters callees that have a gap.
  bool PassesGaps = false;
  /// For OneThread.
  int64_t Thread = 0, BlockSize = 0;
  bool FollowsReals = false;

private:
  /// Larger expressions become unknowns, so that no run takes exponential time.
  static constexpr unsigned MaxWeight = 400;

  struct ByAge {
    bool operator()(Atom A, Atom B) const { return A->Age < B->Age; }
  };
  struct State {
    /// The content of each variable, by its address.
    std::map<Atom, Sym, ByAge> Objects;
    std::vector<Sym> Path;
    bool IsReached = true;
    /// What a function returns, or an arm of `?:` yields.
    Sym Value;
  };
  /// Bytes of a variable.
  struct Cell {
    Atom Object;
    int64_t Offset;
    Type Ty;
  };
  /// A loop or a switch, and the states that leave it early.
  struct Breakable {
    LoopId Loop;
    std::optional<State> SwitchEntry;
    std::vector<State> Breaks, Continues;
    Sym Switched;
  };
  struct Frame {
    const Function *Code;
    std::vector<Atom> Locals;
    std::vector<Breakable> Enclosing;
    std::vector<State> Returns;
    /// What each loop changes.
    std::map<const Node *, std::vector<Cell>> Changing;
  };
  struct ObjectInfo {
    const Variable *Declared;
    std::optional<unsigned> IndexInRoot;
    /// Whether a pointer to it may now lead to the object that it became.
    bool HasMoved = false;
  };

  /// A kernel's read or write of one of its variables, or of a built-in one.
  struct Touch {
    Atom Object;
    std::optional<int64_t> Offset;
    int64_t Size;
    bool Writes;
    /// The content of all of Object.
    Sym Before;

    bool meets(const Touch &Other) const;
  };

  struct Operand {
    /// How long the logs are.
    struct Mark {
      size_t Touches, Effects, Shortcuts;
    };
    const Node *Source;
    Sym Value;
    Mark Begin, End;
    bool Clashes = false;
  };

  // Values.cpp
  Sym evaluate(const Node &N);
  Sym evaluateBare(const Node &N);
  bool isSpent() const;
  Atom opaque(std::vector<Sym> Inputs, Type Ty,
              Origin::Kind Is = Origin::Computed);
  Sym computed(std::vector<Sym> Inputs, Type Ty);
  Sym abridge(Sym Value, Type Ty);
  void obstruct(const llvm::Twine &Why);
  void noteForRules(const Node &N, Sym Value);
  Effect &record(Effect::Kind Is, std::vector<Sym> Operands = {});

  // Operands.cpp
  void noteTouch(Sym Address, Type Ty, bool Writes);
  llvm::ArrayRef<Touch> touchesOf(const Operand &Of) const;
  llvm::MutableArrayRef<Effect> effectsOf(const Operand &Of);
  std::vector<Sym> patternOf(const Operand &Of);
  void checkSharedOrder(llvm::ArrayRef<Operand> Operands);
  Atom findClashes(llvm::MutableArrayRef<Operand> Operands) const;
  void forgetOrder(llvm::ArrayRef<Operand *> Clashing, Atom Shared);
  Operand runOperand(const Node &N);
  void settleOrder(llvm::MutableArrayRef<Operand> Operands);
  std::pair<Sym, Sym> evaluateBoth(const Node &First, const Node &Second);
  std::vector<Sym> evaluateKids(const Node &N);

  // Integers.cpp
  bool isNatural(Sym Value) const;
  bool isUniform(Sym Value) const;
  bool mayOvershoot(Sym Value) const;
  bool isIndex(Sym Value) const;
  bool holdsData(Sym Value) const;
  void trustToFit(Sym Index);
  bool confirmCounter(const Cell &At, const LoopVariable &Variable, LoopId Id);
  Sym exact(Sym Value, Type Ty);
  Sym ringArithmetic(Op Is, Sym A, Sym B, Type Ty);
  Sym convertInteger(Sym Value, Type From, Type To);
  Sym compare(Sym A, Sym B, Type Ty);
  Sym equate(Sym A, Sym B, Type Ty) const;
  Sym integerArithmetic(const Node &N, Sym A, Sym B);
  Sym written(Sym Value, Formula How);
  void noteUse(const Node &N, Sym Value, const Node &User);

  // Pointers.cpp
  Sym offset(const Node &N);
  Sym excessOf(Sym Pointer);
  Sym comparePointers(const Node &N, Sym A, Sym B);

  // Arithmetic.cpp
  Sym convert(Sym Value, Type From, Type To);
  Sym arithmetic(const Node &N);
  Sym realArithmetic(const Node &N, Sym A, Sym B);
  Sym toReal(Sym Value, Type From, Type To);
  Sym round(Sym Real, Role Direction);
  Sym roundToReal(Sym Real, Role Direction);

  // Trust.cpp
  bool isEvident(Atom Object) const;
  Sym likely(Sym Value, Sym Address, Type Ty);
  Sym loadOnHost(Sym Address, Type Ty, bool IsVolatile);
  void storeOnHost(Sym Address, Sym Value, Type Ty);
  /// Changes whenever host code may write.
  Sym moment();
  void passTime();
  void doubt(Atom Object);

  // Memory.cpp
  Atom local(int64_t Index);
  std::optional<Cell> cellAt(Sym Address, Type Ty);
  bool isWhole(const Cell &At) const;
  Sym content(State &In, Atom Object);
  Sym read(State &In, const Cell &At);
  void write(State &In, const Cell &At, Sym Value);
  Sym load(Sym Address, Type Ty, bool IsVolatile = false);
  void store(Sym Address, Sym Value, Type Ty, bool IsVolatile = false);
  Sym reinterpret(Sym Address);
  Sym asField(Sym Value, Type Ty);
  void forget(Atom Object, std::vector<Sym> Inputs = {});
  void escape(Sym Value);
  void clobber();
  bool isAllocation(Atom Base) const;
  /// Clear holds unknowns that are not, and receives more.
  bool mayBeShared(Sym Value, std::set<Atom> &Clear) const;
  void findSharedEffects();

  // Undefined.cpp
  void noteUndefined(Sym Cause);
  void noteSubscript(Sym Address, Type Ty);
  void noteDivisor(Sym Divisor);
  bool mayBeUnset(Sym Value, bool IsAddress) const;
  void noteHandedOn(Sym Value, Type Ty);
  Sym noteReference(Sym Address);
  void settleReferences();

  // Elision.cpp
  Sym handOn(const Node &Load);
  void checkUnmoved(Atom Object);
  void checkUnreached(Sym Address, Type Ty, size_t FirstTouch);

  // Control.cpp
  Sym choose(Sym Condition, llvm::function_ref<Sym()> Then,
             llvm::function_ref<Sym()> Else);
  void join(State Other);
  void jump(std::vector<State> &Target);
  void jumpOut(const Node &N);
  void arrive();
  void skip(const Node &N);
  void runSwitch(const Node &N);
  void enterCase();

  // Loops.cpp
  class CountedLoop;
  void runLoop(const Node &N);
  bool unroll(const Node &N);
  void runBody(const Node &N);
  std::vector<Cell> assignedIn(const Node &N);
  size_t countEscaped() const;
  bool summarize(const Node &N, std::vector<Cell> &Changing);

  // Calls.cpp
  Sym enter(const Function &Callee, llvm::ArrayRef<Sym> Arguments,
            Type Returned = {});
  Sym call(const Node &N);
  Sym unknown(const Node &N, std::vector<Sym> Arguments);
  Sym library(const Node &N);
  Sym helper(const Node &N);
  bool hasChangedVariable(const Node &N, const State &Entry);
  void launch(const Node &N);
  /// With all but its sizes and its arguments.
  LaunchValues &recordLaunch(const Node &N);

  // Enqueue.cpp
  Sym setArgument(const Node &N);
  void findArguments(Sym Handle, LaunchValues &Launch);
  Sym enqueue(const Node &N);

  // DeviceLibrary.cpp and HostLibrary.cpp
  Sym failAssertion();
  Sym deviceLibrary(const Node &N, std::vector<Sym> Arguments);
  Sym hostLibrary(const Node &N, std::vector<Sym> Arguments);
  static Type targetOf(const Node &Passed) {
    return {Type::Record, false, uint64_t(Passed.Number)};
  }

  Mode Side;
  const FindCallee &Find;
  Trace Result;
  State Now;
  std::vector<Frame> Frames;
  LoopId CurrentLoop = NoLoop;
  /// The text that is running, and the root's last call.
  Span Here, RootCall;
  const Node *RootCallNode = nullptr;
  const Node *Running = nullptr;
  /// Nodes run so far, and the count at which the root's last call began.
  size_t Steps = 0, StepsBeforeCall = 0;
  /// The terms of all values so far.
  size_t Terms = 0;
  /// How often a known condition has let some code be passed over.
  size_t Shortcuts = 0;
  std::vector<Touch> Touches;

  std::map<Atom, ObjectInfo> Infos;
  /// Variables that code which is not followed could reach.
  std::set<Atom, ByAge> Escaped;
  /// Variables whose bytes may be read as another type than they were written.
  std::set<Atom> Punned;
  /// In a kernel, what a variable holds before it is set, and each merge of
  /// that or of a null pointer with another value.
  std::set<Atom> Unset;
  /// On the host, two more objects: a record of all global variables, and a
  /// token that changes whenever any other memory may have.
  Atom Globals = nullptr, Heap = nullptr;
  /// And a third, which changes whenever code runs that might write to anything
  /// but an evident variable.
  Atom Moment = nullptr;
  /// And a fourth, from the first clSetKernelArg on: for each position, the
  /// kernel, the value and the type that were surely the last to be set.
  Atom SetArguments = nullptr;
  /// In order, the places that the host has read and written, other than
  /// evident variables. Code that is not followed reads the place 0.
  std::vector<Sym> PlacesRead, PlacesWritten;
  /// The atoms that stand for values of an unsigned type.
  std::set<Atom> Unsigned;
  /// Unsigned values whose polynomials may be above their types' maximum.
  std::set<Sym> Overshooting;
  /// In a kernel, how far each pointer is from its polynomial, if that is
  /// known.
  std::map<Sym, std::optional<Sym>> Excesses;
  bool HasExcess = false;
  /// The bases of the pointers that it has compared.
  std::set<Atom> Compared;
  /// The heads of loops that move by a fixed step, as all are taken to until
  /// their loop has been run, and whether each was trusted to fit a type.
  std::map<Atom, bool> Counters;
  /// The cells that were trusted so, and turned out to be no counters.
  std::set<std::pair<Atom, int64_t>> Accumulators;
  /// What a kernel has held in 32 bits or fewer.
  std::set<Sym> NarrowValues;
  std::map<std::pair<Sym, int64_t>, Sym> Abridged;
  /// The type of number in which the host first read each address.
  std::map<Sym, int64_t> ReadAs;
  /// The index in Trace::Formulas of each operation.
  std::map<std::pair<llvm::StringRef, std::vector<Sym>>, size_t> FormulaIds;
  /// The pointers through which the host has read integers.
  std::set<Atom> HostReads;
  /// For OneThread: what was read from global memory, by address and size.
  std::map<std::pair<Sym, int64_t>, Atom> GlobalReads;
};

} // namespace launchfix

#endif
