// Follows every value that has an effect back to where it came from.

#include "Legality/Leaks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

Objection Leaks::anyGeometry() const {
  for (const Objection &Leak : Geometry)
    if (Leak)
      return Leak;
  return std::nullopt;
}

namespace {

class LeakFinder {
public:
  LeakFinder(const Instance &Launch, const Mapping &Shape)
      : Device(*Launch.Device), Shape(Shape) {}

  void effect(const Effect &E) {
    if (E.Is == Effect::Repeat && Shape.Loops.count(E.Loop)) {
      const StrideLoop &Stride = Shape.Loops.at(E.Loop);
      Found.UsesIndex[Stride.Dimension] = true;
      // A round in which a thread has no item does nothing: checkStrideLoop.
      if (Stride.IsInRounds)
        return follow(Stride.Items.End, E.Loop, E.Where);
    }
    follow(E.Address, E.Loop, E.Where);
    for (Sym Operand : E.Operands)
      follow(Operand, E.Loop, E.Where);
  }

  void follow(Sym Value, LoopId Within, const Span &Where) {
    Pending.push_back({Value, Within, Where});
    while (!Pending.empty()) {
      Use Next = Pending.back();
      Pending.pop_back();
      assumeLoopsRun(Shape.normal(Next.Value).resolved())
          .forEachAtom([&](Atom A) { visit(A, Next); });
    }
  }

  Leaks Found;
  /// For a search that does not start from every branch.
  bool FollowsControl = false;

private:
  struct Use {
    Sym Value;
    LoopId Within;
    Span Where;
  };

  /// A thread that starts past the end of its stride loop does nothing anyway,
  /// so `if (index >= n) return;` before the loop is no use of the index. A
  /// start that may be negative has to be compared as the loop compares it.
  Sym assumeLoopsRun(Sym Value) {
    // Such a thread may still have had a part in the block's work.
    if (Shape.keepsBlock() && Device.findCooperation())
      return Value;
    return Value.rewrite([&](Atom A) -> std::optional<Sym> {
      for (const ItemAxis &Along : Shape.axes())
        if (A->Is == Kind::Less && Along.strides() &&
            (*A)[0] ==
                Along.Items->at(globalIndex(Along.Dimension)).resolved() &&
            (*A)[1] == Along.Items->End.resolved() &&
            (!(A->Number & LeftMayWrap) ||
             (A->Number & (AsUnsigned | As64Bits)) ==
                 Along.Items->Comparison)) {
          Found.TestsFirstItem[Along.Dimension] = true;
          return 1;
        }
      return std::nullopt;
    });
  }

  void visit(Atom A, const Use &At) {
    if (A->Is == Kind::Index) {
      Found.UsesIndex[A->Number] = true;
      if (Shape.along(A->Number)->strides())
        leak(A->Number, At,
             std::string("this depends on which ") +
                 (Shape.keepsBlock() ? "block" : "thread") +
                 " runs it, and not only on the item; use the loop's counter "
                 "in its place");
    }
    if (A->Is == Kind::Geometry) {
      auto [Variable, D] = Geometry::fromCode(A->Number);
      // A dimension with no axis of its own is flattened into x.
      const ItemAxis *Along = Shape.along(Shape.along(D) ? D : 0);
      if (!Shape.keepsBlock() && Along->isResized())
        leak(Along->Dimension, At, whyTied(At, A));
      else if (Variable == Builtin::GridDim && Along->isResized())
        leak(D, At,
             "'" + Geometry{Variable, D}.name() +
                 "' is used here other than as the step of the loop; pass that "
                 "number as an argument");
    }
    if (const Origin *From = Device.originOf(A))
      unknown(A, *From, At);
  }

  /// Names the built-in variable, and the way in which a kernel may use it.
  std::string whyTied(const Use &At, Atom Left) const {
    const unsigned D = Geometry::fromCode(Left->Number).Dimension;
    const std::string Name = culprit(At.Value, Left);
    const bool IsStep = llvm::any_of(Device.Loops, [&](const Loop &L) {
      return L.Source->Where == At.Where &&
             llvm::any_of(L.Variables, [&](const LoopVariable &V) {
               return V.step().resolved() == geometry(Builtin::BlockDim, D);
             });
    });
    const char *Way =
        IsStep ? "a loop that suits any shape starts there, and steps by "
                 "blockDim.{0} * gridDim.{0}"
        : llvm::StringRef(Name).contains("Idx")
            ? "use it only in blockIdx.{0} * blockDim.{0} + threadIdx.{0}"
            : "if the result is to depend on a size along {0}, pass that as an "
              "argument";
    return "'" + Name + "' is used here other than in the global index; " +
           llvm::formatv(Way, "xyz"[D]).str();
  }

  /// After normalisation a lone threadIdx shows as blockIdx or blockDim.
  static std::string culprit(Sym Written, Atom Left) {
    auto [Variable, D] = Geometry::fromCode(Left->Number);
    if (!Written.mentions(Left) ||
        !Written.mentions(geometry(Builtin::BlockDim, D)))
      Variable = Written.mentions(geometry(Builtin::ThreadIdx, D))
                     ? Builtin::ThreadIdx
                     : Variable;
    return Geometry{Variable, D}.name();
  }

  void leak(unsigned D, const Use &At, const std::string &Message) {
    if (!Found.Geometry[D])
      Found.Geometry[D] = {Message, At.Where};
  }

  void unknown(Atom A, const Origin &From, const Use &At) {
    if (From.Is == Origin::Exchanged && !Found.AtomicResult &&
        llvm::none_of(Device.Effects, [&](const Effect &E) {
          return E.Result == A && E.cooperates();
        }))
      Found.AtomicResult = At.Where;
    for (const auto &[Id, Stride] : Shape.Loops) {
      bool IsState = From.Is == Origin::LoopHead && From.Loop == Id;
      bool Outlives =
          Device.isWithin(From.Loop, Id) && !Device.isWithin(At.Within, Id);
      if ((Outlives || (IsState && A != Stride.Counter)) && !Found.Carried)
        Found.Carried = {
            nameOf(A, Id) +
                " depends on which other items the "
                "same thread has handled; set it afresh for each item",
            At.Where};
      if (A == Stride.Counter)
        return;
    }
    if (!Seen.insert(A).second)
      return;
    for (Sym Input : From.Inputs)
      Pending.push_back({Input, From.Loop, From.Where});
    if (FollowsControl && !isInStrideLoop(From.Loop))
      followControl(From);
  }

  bool isInStrideLoop(LoopId Id) const {
    return llvm::any_of(Shape.Loops, [&](const auto &Entry) {
      return Device.isWithin(Id, Entry.first);
    });
  }

  /// A value that paths or iterations made before the stride loop also depends
  /// on the conditions that chose among them.
  void followControl(const Origin &From) {
    for (const Effect &E : Device.Effects) {
      if (isInStrideLoop(E.Loop))
        return;
      if (E.isControl() &&
          (From.Is == Origin::Merged ||
           (From.Is == Origin::LoopHead && Device.isWithin(E.Loop, From.Loop))))
        Pending.push_back({E.Operands[0], E.Loop, E.Where});
    }
  }

  std::string nameOf(Atom Head, LoopId Id) const {
    for (const LoopVariable &V : Device.Loops[Id].Variables)
      if (V.Head == Head && !V.Name.empty())
        return "'" + V.Name.str() + "'";
    return "this";
  }

  const Trace &Device;
  const Mapping &Shape;
  std::vector<Use> Pending;
  std::set<Atom> Seen;
};

} // namespace

Leaks findLeaks(const Instance &Launch, const Mapping &Shape) {
  LeakFinder Finder(Launch, Shape);
  for (const Effect &E : Launch.Device->Effects)
    Finder.effect(E);
  return Finder.Found;
}

Leaks findLeaks(const Instance &Launch, const Mapping &Shape, Sym Value,
                LoopId Within) {
  LeakFinder Finder(Launch, Shape);
  Finder.FollowsControl = true;
  Finder.follow(Value, Within, Launch.Device->Loops[Within].Source->Where);
  return Finder.Found;
}

} // namespace launchfix
