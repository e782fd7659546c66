// Integer expressions as trees, written as C++ writes them, and one launch of
// one kernel that is made of them.

#ifndef LAUNCHFIX_TEST_UNIT_ORACLETREES_H
#define LAUNCHFIX_TEST_UNIT_ORACLETREES_H

#include "IR/KnownFunctions.h"
#include "Legality/Guards.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace launchfix::oracle {

inline constexpr Type Int = Type::integer(4, true),
                      Unsigned = Type::integer(4, false),
                      Long = Type::integer(8, true),
                      Size = Type::integer(8, false);

/// A tree whose operators make C++'s implicit conversions.
struct Expr {
  Expr(Node Root) : Root(std::move(Root)) {}
  Expr(int Value) : Root(Node::constant(Value, Int)) {}
  Expr(unsigned Value) : Root(Node::constant(Value, Unsigned)) {}

  Expr as(Type To) const {
    bool IsSame = Root.Ty.Is == To.Is && Root.Ty.code() == To.code();
    return IsSame ? Root : Node::convert(Root, To);
  }
  Type promoted() const { return Root.Ty.Size < 4 ? Int : Root.Ty; }

  Node Root;
};

inline Expr variable(int64_t Index, Type Ty) {
  return Node::load(Node::local(Index), Ty);
}

inline Expr builtin(Builtin Variable) { return Node::geometry(Variable, 0); }

/// An operation on A and B in their common type.
inline Node combine(Op Is, const Expr &A, const Expr &B, int64_t Number = 0,
                    llvm::StringRef Text = {}) {
  Type X = A.promoted(), Y = B.promoted();
  Type Common = X.valueBits() > Y.valueBits() ? X : Y;
  return Node::make(
      Is, Is == Op::Less || Is == Op::Equal ? Type::boolean() : Common,
      {A.as(Common).Root, B.as(Common).Root}, Number, Text);
}

inline Expr shift(Op Is, const Expr &A, const Expr &B) {
  return Node::binary(Is, A.as(A.promoted()).Root, B.as(B.promoted()).Root);
}

using Operand = const Expr &;
inline Expr operator+(Operand A, Operand B) { return combine(Op::Add, A, B); }
inline Expr operator-(Operand A, Operand B) {
  return combine(Op::Subtract, A, B);
}
inline Expr operator*(Operand A, Operand B) {
  return combine(Op::Multiply, A, B);
}
inline Expr operator/(Operand A, Operand B) {
  return combine(Op::Divide, A, B);
}
inline Expr operator%(Operand A, Operand B) {
  return combine(Op::Remainder, A, B);
}
inline Expr operator&(Operand A, Operand B) {
  return combine(Op::Compute, A, B, 0, "&");
}
inline Expr operator<<(Operand A, Operand B) {
  return shift(Op::ShiftLeft, A, B);
}
inline Expr operator>>(Operand A, Operand B) {
  return shift(Op::ShiftRight, A, B);
}
inline Expr operator<(Operand A, Operand B) { return combine(Op::Less, A, B); }
inline Expr operator==(Operand A, Operand B) {
  return combine(Op::Equal, A, B);
}
inline Expr operator!(Operand A) {
  return Node::make(Op::Not, Type::boolean(), {A.as(Type::boolean()).Root});
}
inline Expr both(Operand A, Operand B) {
  return Node::binary(Op::And, A.Root, B.Root);
}
inline Expr min(Operand A, Operand B) {
  return combine(Op::Library, A, B, int(Role::Minimum), "min");
}
inline Expr max(Operand A, Operand B) {
  return combine(Op::Library, A, B, int(Role::Maximum), "max");
}
inline Expr choose(Operand Condition, Operand Then, Operand Else) {
  Node Choice = combine(Op::Choose, Then, Else);
  Choice.Kids.insert(Choice.Kids.begin(), Condition.as(Type::boolean()).Root);
  return Choice;
}

inline Expr always() { return Expr(0) < 1; }

/// `blockIdx.x * blockDim.x + threadIdx.x`, computed in Ty.
inline Expr threadIndex(Type Ty = Unsigned) {
  return builtin(Builtin::BlockIdx).as(Ty) * builtin(Builtin::BlockDim) +
         builtin(Builtin::ThreadIdx);
}

/// void host(parameters) {
///   if (Condition) kernel<<<Grid, Block>>>(parameters, Count);
/// }
/// __global__ void kernel(parameters, count) { if (Guard) *out = Stored; }
struct Example {
  std::vector<Type> Parameters;
  Expr Grid = 1, Block = 256, Count = 0;
  Expr Condition = always();
  Expr Guard = always(), Stored = 0;

  Expr parameter(size_t Index) const {
    return variable(Index, Parameters[Index]);
  }
  /// Count, as the kernel sees it.
  Expr count() const { return variable(Parameters.size(), Count.Root.Ty); }
};

/// What the analysis makes of an Example.
class Analysis {
public:
  explicit Analysis(const Example &Source) {
    FindCallee None;
    Host = traceHost(HostCode = hostOf(Source), None);
    Device = traceKernel(KernelCode = kernelOf(Source), None);
  }

  /// Nothing, if it is never reached.
  std::optional<Instance> launch() {
    if (Host.Launches.empty())
      return std::nullopt;
    Reached = {nullptr, &Site, Host.Launches.data(), &Host};
    return Instance(Code, Reached);
  }

  /// Null if it is never reached.
  const Effect *store() const {
    auto It = llvm::find_if(Device.Effects, std::mem_fn(&Effect::writes));
    return It == Device.Effects.end() ? nullptr : &*It;
  }

  /// The bounds that the guard sets on the global index.
  std::vector<Range> guards() const {
    Mapping Shape;
    Shape.set(ItemAxis::global(0));
    return store() ? guardsOf(Shape, *store(), 0) : std::vector<Range>();
  }

private:
  static Function declare(llvm::ArrayRef<Type> Parameters) {
    Function Declared;
    Declared.ParameterCount = Parameters.size();
    for (Type Ty : Parameters) {
      Declared.Variables.push_back({"parameter", Ty});
      Declared.Variables.back().Escapes = false;
    }
    return Declared;
  }

  static Node when(Operand Condition, Node Then) {
    return Node::make(Op::Choose, {}, {Condition.Root, std::move(Then), {}});
  }

  static Function hostOf(const Example &Source) {
    const Type Dim3{Type::Record, false, 12};
    Function Made = declare(Source.Parameters);
    std::vector<Node> Steps, Values;
    for (Operand Length : {Source.Grid, Source.Block}) {
      Node Temporary = Node::local(Made.Variables.size());
      Made.Variables.push_back({"", Dim3});
      for (int64_t Offset : {0, 4, 8})
        Steps.push_back(Node::store(Node::field(Temporary, Offset),
                                    (Offset ? 1U : Length.as(Unsigned)).Root));
      Values.push_back(Node::load(Temporary, Dim3));
    }
    Values.insert(Values.end(), 2, Node::constant(0));
    for (size_t Index = 0; Index < Source.Parameters.size(); ++Index)
      Values.push_back(Source.parameter(Index).Root);
    Values.push_back(Source.Count.Root);
    Steps.push_back(Node::make(Op::Launch, {}, std::move(Values)));
    Made.Body = when(Source.Condition, Node::block(std::move(Steps)));
    return Made;
  }

  static Function kernelOf(const Example &Source) {
    std::vector<Type> Parameters = Source.Parameters;
    Parameters.push_back(Source.Count.Root.Ty);
    Function Made = declare(Parameters);
    Node Out =
        Node::make(Op::Global, Type::pointer(), {}, int(Space::Device), "out");
    Made.Body = when(Source.Guard, Node::store(Out, Source.Stored.Root));
    return Made;
  }

  SourceFiles Sources{
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()};
  Program Code{{}, Sources};
  SymContext Symbols;
  Function HostCode, KernelCode;
  Trace Host, Device;
  LaunchSite Site;
  Launch Reached{};
};

} // namespace launchfix::oracle

#endif
