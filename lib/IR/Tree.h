// The small language into which host and device code is lowered.
//
// It has only what the analysis understands: addresses, loads, stores,
// arithmetic and structured control. All else in C++ becomes Op::Unknown, so
// nothing is accepted by oversight.

#ifndef LAUNCHFIX_IR_TREE_H
#define LAUNCHFIX_IR_TREE_H

#include "Source/Span.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <vector>

namespace launchfix {

struct Type {
  enum Kind : uint8_t { Void, Bool, Integer, Real, Pointer, Record };
  Kind Is = Void;
  bool IsSigned = false;
  /// In bytes.
  uint64_t Size = 0;

  static constexpr Type integer(uint64_t Size, bool IsSigned) {
    return {Integer, IsSigned, Size};
  }
  static Type boolean() { return {Bool, false, 1}; }
  static Type pointer() { return {Pointer, false, 8}; }
  bool isInteger() const { return Is == Integer; }
  bool isUnsigned() const { return Is == Integer && !IsSigned; }
  bool isReal() const { return Is == Real; }
  bool isPointer() const { return Is == Pointer; }
  /// An integer type as one number, and back.
  int64_t code() const { return Size * 2 + IsSigned; }
  static Type fromCode(int64_t Code) { return integer(Code / 2, Code % 2); }
  /// The bits of an integer's largest value.
  unsigned valueBits() const { return Size * 8 - IsSigned; }
  /// Whether this integer type holds every value of another.
  bool holds(Type Other) const {
    return valueBits() >= Other.valueBits() && (IsSigned || !Other.IsSigned);
  }
  /// The low bits of Value that this integer type keeps.
  int64_t wrap(int64_t Value) const;
};

enum class Builtin : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

/// One field of a built-in variable, such as blockDim.y.
struct Geometry {
  Builtin Variable;
  unsigned Dimension;

  int64_t code() const { return int64_t(Variable) * 3 + Dimension; }
  static Geometry fromCode(int64_t Code) {
    return {Builtin(Code / 3), unsigned(Code % 3)};
  }
  bool isSize() const {
    return Variable == Builtin::BlockDim || Variable == Builtin::GridDim;
  }
  std::string name() const;
};

enum class Space : uint8_t { Host, Device, Shared, Constant };

/// An expression that names an object yields its address. Kids are in brackets.
enum class Op : uint8_t {
  Constant, ///< Number
  Named,    ///< [value] of the macro or constant that is spelled Text
  Setting,  ///< [value] now; another build, or if Number is 1 another file,
            ///< could give Text another
  Geometry, ///< Number is a Geometry::code
  Argument, ///< The kernel's parameter Number, which a fix adds
  Local,    ///< The address of the function's variable Number
  Global,   ///< The address of the variable Text, in the Space Number
  Offset,   ///< [pointer, count] of elements of Number bytes
  Load,     ///< [address]; Number is 1 if volatile
  Store,    ///< [address, value], yielding the address; Number as for Load
  Convert,  ///< [value]; Number is 1 if a pointer gets another target type
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  Less,
  Equal,
  Not,
  And,     ///< Short-circuits
  Or,      ///< Short-circuits
  Compute, ///< The pure operation Text, on any kids
  Choose,  ///< [condition, then, else]: `if` as well as `?:`
  Call,    ///< [arguments] to the function whose key is Text. Number: whether
           ///< it returns a reference
  Library, ///< [arguments] to the library function Text, whose Role is Number
  Helper,  ///< [arguments] to the function or method Text of launchfix.cuh
  Pass,    ///< [pointer] to Number bytes, as a library's "in" or "out" (Text)
  Launch,  ///< [grid, block, shared, stream, arguments] of the site Number
  Enqueue, ///< [kernel, dimensions, offset, global, local] of the site Number;
           ///< the last three are addresses, of cl::NDRanges if it has a Text
  SetArgument, ///< [kernel, position, size, value], as clSetKernelArg
  Aside,       ///< [counts], after a launch's arguments; it does not run them
  Unknown, ///< Anything at all. Text describes it, or if Number is 1, an error

  Block,   ///< [steps], yielding the last
  Declare, ///< Gives the variable Number an indeterminate value
  Doubt,   ///< Code that is not seen may have changed the variable Number
  Loop,    ///< [start, condition, body, step]; Number is 1 for do-while,
           ///< and a Text marks a pragma such as `unroll`
  Switch,  ///< [value, body]
  Case,
  Break,
  Continue,
  Return, ///< [value], if any
  Leave,  ///< goto, throw, exit(); or if Number is 1, a failed assertion
  Arrive, ///< Control may come from anywhere: a label, a handler
};

/// The Text of a block that gives a lambda the variables around it.
inline constexpr llvm::StringLiteral Captures = "captures";

/// Whether Is only names or reads a value, or finds an address.
bool isAccess(Op Is);
/// Whether Is computes a value from its kids, and does nothing else.
bool isOperator(Op Is);
/// "+" and so on, for an operator between two kids; else empty.
llvm::StringRef spellingOf(Op Is);

struct Node {
  Op Is = Op::Block;
  Type Ty;
  int64_t Number = 0;
  /// Interned.
  llvm::StringRef Text;
  std::vector<Node> Kids;
  Span Where;
  /// Whether Where is this node's own text, and not a macro that holds more.
  bool IsWritten = false;

  const Node &operator[](size_t Index) const { return Kids[Index]; }
  bool reads(Builtin Variable, unsigned Dimension) const {
    return Is == Op::Geometry && Number == Geometry{Variable, Dimension}.code();
  }
  bool assigns(unsigned Variable) const {
    return Is == Op::Store && Kids[0].Is == Op::Local &&
           Kids[0].Number == Variable;
  }

  static Node make(Op Is, Type Ty, std::vector<Node> Kids = {},
                   int64_t Number = 0, llvm::StringRef Text = {});
  static Node constant(int64_t Value, Type Ty = Type::integer(8, true));
  static Node geometry(Builtin Variable, unsigned Dimension);
  static Node local(int64_t Index);
  static Node field(Node Address, int64_t Bytes);
  static Node load(Node Address, Type Ty);
  static Node store(Node Address, Node Value);
  static Node convert(Node Value, Type Ty);
  static Node reinterpret(Node Address);
  /// Has the type of Left.
  static Node binary(Op Is, Node Left, Node Right);
  static Node block(std::vector<Node> Steps);
};

/// Visits Root and all below it, parents first.
void forEachNode(const Node &Root,
                 llvm::function_ref<void(const Node &)> Visit);

/// Value without the conversions around it.
const Node &ignoreConversions(const Node &Value);

} // namespace launchfix

#endif
