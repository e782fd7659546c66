// What a function does, found by running its tree on symbols: each effect with
// the conditions under which it happens, and each loop with its variables.

#ifndef LAUNCHFIX_SYMBOLIC_TRACE_H
#define LAUNCHFIX_SYMBOLIC_TRACE_H

#include "Source/Refusal.h"
#include "Symbolic/Sym.h"
#include <set>

namespace launchfix {

struct Function;

/// An index into Trace::Loops.
using LoopId = int;
constexpr LoopId NoLoop = -1;

struct Effect {
  enum Kind : uint8_t {
    Read,
    Write,
    Atomic,
    Print,
    Barrier,
    Shuffle,
    Collective,
    /// Control depends on Operands[0].
    Branch,
    /// The loop that it is in goes on while Operands[0] holds.
    Repeat,
    /// Does nothing, but may fail: a step is undefined for some values of
    /// Operands[0], or an assertion is the same for all threads.
    Check,
  };
  Kind Is;
  Sym Address;
  /// Of what is read or written.
  Type Ty;
  std::vector<Sym> Operands;
  Sym Result;
  /// The name of the function, for one that is called.
  llvm::StringRef Operation;
  bool IsVolatile = false;
  /// Whether Address may be in shared memory.
  bool IsShared = false;

  /// Conditions that hold whenever it happens; perhaps not all of them.
  std::vector<Sym> Path;
  LoopId Loop = NoLoop;
  Span Where;

  bool accessesMemory() const { return Is == Read || writes(); }
  bool writes() const { return Is == Write || Is == Atomic; }
  /// A read of a texture or a surface, which may be bound to any memory. Its
  /// Address has no base.
  bool isFetch() const { return Is == Read && !Operation.empty(); }
  bool isControl() const { return Is == Branch || Is == Repeat; }
  /// Whether it is on shared memory or involves other threads.
  bool cooperates() const;
  /// Whether Address is surely in shared memory.
  bool isInSharedArray() const;
};

/// Something that a loop changes.
struct LoopVariable {
  /// Its value at the top of an iteration; after the loop, of the last.
  Atom Head;
  Sym Start;
  /// At the top of the next iteration.
  Sym Next;
  Type Ty;
  llvm::StringRef Name;
  /// Its index in the traced function; none if it is a part, or a callee's.
  std::optional<unsigned> Variable;
  /// Head in terms of the loop's counter, which the trace then has instead.
  std::optional<Sym> Closed;

  Sym step() const { return Next - Head; }
};

struct Loop {
  LoopId Parent = NoLoop;
  /// Tested before each iteration.
  Sym Condition = 1;
  std::vector<LoopVariable> Variables;
  /// The head of the integer that Condition tests, if it moves by a fixed step.
  Atom Counter = nullptr;
  /// A way out other than Condition.
  Span Exit;
  const Node *Source = nullptr;
  /// Whether only its test ends it, be that at the top or at the bottom.
  bool HasOneExit = false;
};

/// Where a Kind::Unknown comes from.
struct Origin {
  enum Kind : uint8_t {
    /// A function of Inputs alone.
    Computed,
    Loaded,
    /// The result of an atomic or of another thread.
    Exchanged,
    /// One of Inputs, depending on the path taken.
    Merged,
    LoopHead,
    Allocated,
    /// From code that does not parse; Message says why.
    Broken,
  };
  Kind Is = Computed;
  std::vector<Sym> Inputs;
  /// A value that it may well equal.
  std::optional<Sym> Resembles;
  LoopId Loop = NoLoop;
  Span Where;
  llvm::StringRef Message;
  /// The operation that made it.
  const Node *Source = nullptr;
  /// How many of Trace::Effects come before it.
  size_t EffectsBefore = 0;
};

/// One operation of a kernel on integers that all threads share. A polynomial
/// forgets its types, so a fix copies these instead.
struct Formula {
  struct Operand {
    /// A number, or a lone atom.
    Sym Value;
    Type Ty;
  };
  /// "+" and so on; empty for a conversion.
  llvm::StringRef Operator;
  Type Ty;
  llvm::SmallVector<Operand, 2> Operands;
};

/// What an OpenCL launch says in place of a grid. Grid is only likely.
struct NdRange {
  Sym Dimensions;
  std::array<Sym, 3> Global;
  /// Without a local size, Block is 1 and Grid is Global.
  bool HasLocal = true;
  bool MayHaveOffset = false;
  /// The types that the arguments were set as.
  std::vector<Type> Given;
};

/// A launch that host code reaches.
struct LaunchValues {
  /// An index into Unit::Sites.
  size_t Site;
  std::array<Sym, 3> Grid, Block;
  Sym Shared, Stream;
  std::vector<Sym> Arguments;
  /// Whether the values between the chevrons, and each argument, are the same
  /// before and after the launch's other side effects.
  bool ChevronsAreStable = true;
  std::vector<bool> IsStable;
  /// Whether the launch is seen to write to something that an argument reads.
  std::vector<bool> IsOverwritten;
  std::vector<Sym> Path;
  /// Whether it is in a callee of the traced function.
  bool IsInCallee = false;
  /// The functions from the traced one to the one that holds it.
  std::vector<const Function *> Stack;
  /// The traced function's call that leads to it, if it is in a callee.
  Span Call;
  const Node *CallNode = nullptr;
  /// The kernel, for a launch through a pointer or a handle.
  Sym Target;
  bool IsTargetEvident = false;
  /// The values of LaunchSite::Counts, and then any copies of the arguments.
  std::vector<Sym> Counts;
  /// The values of the `switch` statements around it, which Path leaves out.
  std::vector<Sym> Switched;
  LoopId Loop = NoLoop;
  /// How many of Trace::Calls come before it.
  size_t CallsBefore = 0;
  std::optional<NdRange> OpenCl;
};

/// A call from host code to CUDA or its libraries, or one that is not followed.
/// Its values are only likely.
struct HostCall {
  /// Empty if it is not followed.
  llvm::StringRef Name;
  std::vector<Sym> Arguments;
  std::vector<Sym> Path;
  LoopId Loop = NoLoop;
  Span Where;
  /// The memory that it allocates, if any.
  Atom Memory = nullptr;
};

/// A result of at most 32 bits that a kernel computes from an index.
struct NarrowValue {
  Sym Value;
  std::vector<Sym> Path;
  LoopId Loop;
  const Node *Source;
  Span Where;
};

/// A place where the type of an integer can matter, as in a division, a
/// subscript or a conversion to a wider type. Its polynomial forgets the type.
struct IntegerUse {
  Sym Value;
  Type Ty;
  /// Whether the type is unsigned, and the polynomial may be below zero.
  bool MayWrap;
  const Node *User;
  LoopId Loop;
  Span Where;
};

struct Trace {
  std::vector<Effect> Effects;
  std::vector<Loop> Loops;
  std::map<Atom, Origin> Origins;
  std::vector<Formula> Formulas;
  /// The first value given to each of the traced function's own variables.
  std::map<unsigned, Sym> FirstValues;
  /// Conditions that still keep some threads from later effects, although the
  /// paths of those no longer show them.
  std::set<Sym> Forgotten;
  /// The bytes of each shared variable; 0 where the launch gives the size.
  std::map<Atom, Sym> SharedSizes;
  /// The first thing in device code that the analysis cannot see through.
  Objection Obstacle;
  /// Whether that is an error, so that some of the code may be missing.
  bool IsBroken = false;

  std::vector<NarrowValue> NarrowValues;
  std::vector<IntegerUse> IntegerUses;

  std::vector<LaunchValues> Launches;
  std::vector<HostCall> Calls;
  /// The host expression that first gave each integer or pointer.
  std::map<Atom, const Node *> Readings;
  /// The text of each call to launchfix.cuh.
  std::map<Atom, Span> HelperCalls;
  /// The `a` of each `a % b` and `a & b` in host code.
  std::set<Sym> Dividends;
  /// The atoms that stand for a value of an unsigned type.
  std::set<Atom> Unsigned;

  /// The first effect that ties threads together; else null.
  const Effect *findCooperation() const;
  /// Whether an effect depends on one of Variables along Dimension.
  bool reads(llvm::ArrayRef<Builtin> Variables, unsigned Dimension) const;
  const Origin *originOf(Atom A) const;
  /// Whether E is in a loop that has an exit besides its condition.
  bool mayLeaveLoop(const Effect &E) const;
  bool isWithin(LoopId Inner, LoopId Outer) const;
  /// Whether Value is the same in each iteration of a loop.
  bool isInvariant(Sym Value, LoopId Id) const;
  /// The first atom that passes Test in Value or in what fed it; else null.
  Atom findSource(Sym Value, llvm::function_ref<bool(Atom)> Test) const;
  /// The pointers from which Address is visibly derived. With IsCast, it is an
  /// integer that becomes an address.
  std::set<Atom> rootsOf(Sym Address, bool IsCast = false) const;
  /// The roots of every pointer from which a kernel may have made Address, be
  /// it through a local array or struct, an integer, a loop or memory.
  std::set<Atom> arraysOf(Sym Address) const;
};

} // namespace launchfix

#endif
