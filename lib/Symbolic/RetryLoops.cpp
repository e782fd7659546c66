#include "Symbolic/RetryLoops.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {
namespace {

class RetryLoop {
public:
  RetryLoop(Trace &Device, LoopId Id) : Device(Device), Id(Id) {}

  void fold() {
    std::vector<Effect> Inside;
    llvm::copy_if(Device.Effects, std::back_inserter(Inside),
                  [&](const Effect &E) { return Device.isWithin(E.Loop, Id); });
    const auto Swap = llvm::find_if(Inside, std::mem_fn(&Effect::writes));
    if (Swap == Inside.end() || !Device.Loops[Id].HasOneExit ||
        !isSoleSwap(*Swap, Inside) || !retries(*Swap))
      return;

    Effect Update = *Swap;
    Update.Operation = "a loop of atomicCAS";
    Update.Loop = Device.Loops[Id].Parent;
    Update.Operands = {fromOutside(Swap->Operands[1])};
    for (const Effect &E : Inside)
      if (onlyTests(E))
        Update.Operands.push_back(fromOutside(E.Operands[0]));
    auto IsInside = [&](const Effect &E) { return E.Loop == Id; };
    *llvm::find_if(Device.Effects, IsInside) = Update;
    llvm::erase_if(Device.Effects, IsInside);
    dropFirstGuess(Update);
  }

private:
  static bool onlyTests(const Effect &E) {
    return E.Is == Effect::Branch || E.Is == Effect::Check;
  }

  /// Whether the loop does nothing else, and goes on just while Swap fails.
  bool isSoleSwap(const Effect &Swap, llvm::ArrayRef<Effect> Inside) const {
    if (Swap.Is != Effect::Atomic || Swap.Operation != "atomicCAS" ||
        !Device.isInvariant(Swap.Address, Id))
      return false;
    const Sym Expected = Swap.Operands[0];
    auto Belongs = [&](const Effect &E) {
      if (E.Is != Effect::Repeat)
        return onlyTests(E) || &E == &Swap;
      const Sym Ends = negation(E.Operands[0]);
      return E.Path == Swap.Path && (Ends == equal(Expected, Swap.Result) ||
                                     Ends == equal(Swap.Result, Expected));
    };
    return llvm::all_of(
        Inside, [&](const Effect &E) { return E.Loop == Id && Belongs(E); });
  }

  /// Whether the next turn expects what this one found, and a failed turn
  /// leaves nothing else behind that is ever used.
  bool retries(const Effect &Swap) {
    const std::vector<LoopVariable> &Variables = Device.Loops[Id].Variables;
    const auto Old = llvm::find_if(Variables, [&](const LoopVariable &V) {
      return Swap.Operands[0] == V.Head && V.Next == Swap.Result;
    });
    if (Old == Variables.end())
      return false;
    FirstGuess = Old->Start;
    return !feedsEffect([&](Atom A) {
      const Origin *From = Device.originOf(A);
      return From && From->Is == Origin::LoopHead && From->Loop == Id &&
             A != Old->Head;
    });
  }

  bool feedsEffect(llvm::function_ref<bool(Atom)> IsSource) const {
    return llvm::any_of(Device.Effects, [&](const Effect &E) {
      return Device.findSource(launchfix::apply("all", E.Operands) + E.Address,
                               IsSource);
    });
  }

  /// Value, without its dependence on what the place happens to hold.
  Sym fromOutside(Sym Value) {
    return Value.rewrite([&](Atom A) -> std::optional<Sym> {
      const Origin *From = Device.originOf(A);
      if (!From || From->Loop != Id)
        return std::nullopt;
      auto [Known, IsNew] = Rewritten.try_emplace(A, apply("held", {0}));
      if (IsNew && From->Is != Origin::LoopHead && !From->Inputs.empty()) {
        std::vector<Sym> Inputs;
        Inputs.reserve(From->Inputs.size());
        for (Sym Input : From->Inputs)
          Inputs.push_back(fromOutside(Input));
        Known->second = launchfix::apply("from", Inputs);
      }
      return Known->second;
    });
  }

  /// A wrong guess costs only a turn, so the read that gives it races with
  /// nothing.
  void dropFirstGuess(const Effect &Update) {
    if (feedsEffect([&](Atom A) { return A == FirstGuess.atom(); }))
      return;
    llvm::erase_if(Device.Effects, [&](const Effect &E) {
      return E.Is == Effect::Read && E.Result == FirstGuess &&
             E.Address == Update.Address && E.Ty.Size == Update.Ty.Size &&
             E.Loop == Update.Loop && E.Path == Update.Path;
    });
  }

  Trace &Device;
  const LoopId Id;
  Sym FirstGuess;
  std::map<Atom, Sym> Rewritten;
};

} // namespace

void foldRetryLoops(Trace &Device) {
  std::set<LoopId> Swapping;
  for (const Effect &E : Device.Effects)
    if (E.Loop != NoLoop && E.Operation == "atomicCAS")
      Swapping.insert(E.Loop);
  for (LoopId Id : Swapping)
    RetryLoop(Device, Id).fold();
}

} // namespace launchfix
