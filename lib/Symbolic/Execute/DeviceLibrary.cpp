// What the known functions do in a kernel.

#include "Symbolic/Execute/Executor.h"
#include "Symbolic/ReadOnly.h"

namespace launchfix {

/// No run that worked came here, so the message does not matter. Nor can a new
/// thread come here, if the way is the same for all and there was an old one.
Sym Executor::failAssertion() {
  auto Varies = [&](Atom A) {
    const Origin *From = Result.originOf(A);
    return A->Is == Kind::Geometry || (From && From->Is != Origin::Computed);
  };
  bool IsUniform = Side == Kernel && CurrentLoop == NoLoop &&
                   Result.Forgotten.empty() &&
                   llvm::none_of(Now.Path, [&](Sym Condition) {
                     return Result.findSource(Condition, Varies);
                   });
  record(IsUniform ? Effect::Check : Effect::Print, {0}).Operation =
      "assertion";
  return 0;
}

/// Whether N only puts numbers side by side, as make_float2 does.
static bool makesVector(const Node &N) {
  return Role(N.Number) == Role::Pure && N.Text.starts_with("make_") &&
         N.Ty.Is == Type::Record && llvm::all_of(N.Kids, [&](const Node &Kid) {
           return (Kid.Ty.isReal() || Kid.Ty.isInteger()) &&
                  Kid.Ty.Size * N.Kids.size() == N.Ty.Size;
         });
}

/// Whether N copies a pair of narrow floats. Their classes do that themselves.
static bool copiesPair(const Node &N) {
  return llvm::is_contained({"__half2", "__nv_bfloat162", "operator="},
                            N.Text) &&
         N.Kids.size() == 2 && llvm::all_of(N.Kids, [](const Node &Kid) {
           return Kid.Is == Op::Pass && Kid.Number == 4;
         });
}

Sym Executor::deviceLibrary(const Node &N, std::vector<Sym> Arguments) {
  auto Exchange = [&](Effect::Kind Is, std::vector<Sym> Operands) -> Effect & {
    // What another thread passes may be a pointer, into the same array.
    const bool Passes = Is == Effect::Shuffle || Is == Effect::Collective;
    Sym Value =
        opaque(Passes ? Operands : std::vector<Sym>(), N.Ty, Origin::Exchanged);
    Effect &Done = record(Is, std::move(Operands));
    Done.Result = Value;
    Done.Ty = N.Ty;
    Done.Operation = N.Text;
    return Done;
  };
  // The promise has to hold under a new shape too, and in added threads.
  if (N.Text == "__builtin_assume_aligned" && Role(N.Number) == Role::Pure) {
    if (isIndex(Arguments[0]))
      noteUndefined(Arguments[0]);
    return Arguments[0];
  }
  if (makesVector(N)) {
    Sym Vector = opaque({}, N.Ty);
    for (auto [Index, Kid, Value] : llvm::enumerate(N.Kids, Arguments))
      Vector = with(Vector, Index * Kid.Ty.Size, Kid.Ty.Size,
                    asField(Value, Kid.Ty));
    return Vector;
  }
  switch (Role(N.Number)) {
  case Role::Load:
    return load(Arguments[0], N.Ty);
  case Role::Atomic: {
    escape(Arguments[0]);
    Effect &Atomic =
        Exchange(Effect::Atomic, {Arguments.begin() + 1, Arguments.end()});
    Atomic.Address = Arguments[0];
    Atomic.Operation.consume_back("_system");
    // Some of PyTorch's return nothing.
    if (N.Ty.Is == Type::Void)
      Atomic.Ty = N[1].Ty;
    return Atomic.Result;
  }
  case Role::Print:
    if (N.Text == "__assert_fail")
      return failAssertion();
    for (size_t Index = 0; Index < Arguments.size(); ++Index)
      if (N[Index].Is == Op::Pass && !isReadOnly(Result, Arguments[Index]))
        obstruct("what printf reads through a pointer cannot be analysed");
    return Exchange(Effect::Print, std::move(Arguments)).Result;
  case Role::Barrier:
    // Only a mask that may leave out some lanes is kept.
    llvm::erase_if(Arguments, [](Sym Mask) {
      return Mask.resolved() == int64_t(UINT32_MAX);
    });
    return Exchange(Effect::Barrier, std::move(Arguments)).Result;
  case Role::Shuffle:
    return Exchange(Effect::Shuffle, std::move(Arguments)).Result;
  case Role::Collective: {
    const Sym Answer = Exchange(Effect::Collective, Arguments).Result;
    // __match_all_sync gives a second answer. No proof follows the collectives
    // of a library, which take pointers too.
    constexpr Type Int = Type::integer(4, true);
    if (isWarpOperation(N.Text) && N.Kids.back().Ty.isPointer())
      store(Arguments.back(), opaque({Answer}, Int), Int);
    return Answer;
  }
  case Role::Unknown:
  case Role::Allocate:
  case Role::Harmless:
  case Role::Observer:
    obstruct("what '" + N.Text + "' does is not known");
    return unknown(N, std::move(Arguments));
  default:
    break;
  }

  std::vector<Sym> Inputs;
  for (auto [Passed, Value] : llvm::zip(N.Kids, Arguments))
    Inputs.push_back(Passed.Is == Op::Pass ? load(Value, targetOf(Passed))
                                           : Value);
  if (Role(N.Number) == Role::Fetch) {
    // Only a surface traps where it is read out of bounds.
    Sym Texel = opaque(Inputs, {}, Origin::Loaded);
    Sym Address =
        opaque(N.Text.starts_with("surf") ? Inputs : std::vector<Sym>(), {});
    Effect &Read = record(Effect::Read);
    Read.Address = Address;
    Read.Ty = N.Ty;
    Read.Result = Texel;
    Read.Operation = N.Text;
    Inputs = {Texel};
  }
  if (FollowsReals && Role(N.Number) == Role::Minimum)
    return select(less(Inputs[0], Inputs[1]), Inputs[0], Inputs[1]);
  if (FollowsReals && Role(N.Number) == Role::Maximum)
    return select(less(Inputs[0], Inputs[1]), Inputs[1], Inputs[0]);
  for (auto [Passed, Value] : llvm::zip(N.Kids, Arguments))
    if (Passed.Is == Op::Pass && Passed.Text == "out")
      store(Value, copiesPair(N) ? Inputs[1] : opaque(Inputs, {}),
            targetOf(Passed));
  // An operator such as += on __half returns its left operand.
  if (N.Ty.isPointer() && N.Text.starts_with("operator"))
    return Arguments[0];
  return opaque(std::move(Inputs), N.Ty);
}

} // namespace launchfix
