#include "Legality/Overlap.h"

namespace launchfix {

/// Address arithmetic is taken not to wrap. With factors as large as this, it
/// may well be meant to.
static constexpr int64_t MaxFactor = 1 << 28, MaxCounterStep = 1 << 12;
static constexpr unsigned MaxProofs = 300;

static bool hasFactorAbove(Sym Value, int64_t Limit) {
  return llvm::any_of(Value.terms(), [&](const Term &T) {
    return !T.Factors.empty() &&
           (T.Coefficient > Limit || T.Coefficient < -Limit);
  });
}

/// Whether Value is a product of the launch's sizes, and so not negative.
static bool isSize(Sym Value) {
  return Value.terms().size() == 1 && Value.terms()[0].Coefficient > 0 &&
         !Value.constant() && !hasFactorAbove(Value, MaxCounterStep) &&
         !Value.find([](Atom A) { return A->Is != Kind::Geometry; });
}

Access::Access(const Instance &Launch, const Mapping &Shape, const Effect &E)
    : Source(&E), Shape(&Shape) {
  const Trace &Device = *Launch.Device;
  for (const auto &[Id, Stride] : Shape.Loops)
    for (const LoopVariable &V : Device.Loops[Id].Variables)
      if (V.Head == Stride.Counter)
        Counters[V.Head] =
            Shape.normal(V.Start) +
            (Stride.IsInRounds ? Sym(globalIndex(Stride.Dimension)) : 0);
  Address = inItems(E.Address);

  auto Learn = [&](Sym Natural) {
    if (!hasFactorAbove(Natural, MaxFactor))
      Naturals.push_back(Natural);
  };
  for (Sym Condition : conjuncts(E.Path)) {
    Condition = inItems(Condition);
    if (std::optional<Inequality> Order = asInequality(Condition))
      Learn(Order->Larger - Order->Smaller - 1);
    if (Atom Equal = atomOf(Condition, Kind::Equal)) {
      Learn((*Equal)[0] - (*Equal)[1]);
      Learn((*Equal)[1] - (*Equal)[0]);
    }
  }
  // A counter stays on one side of where it started.
  for (LoopId Id = E.Loop; Id != NoLoop; Id = Device.Loops[Id].Parent)
    for (const LoopVariable &V : Device.Loops[Id].Variables) {
      int64_t Step = V.step().resolved().constant().value_or(0);
      // An unsigned one that goes below zero is then above its start.
      if (Step != 0 && std::abs(Step) < MaxCounterStep && !V.Ty.isReal() &&
          (Step > 0 || !V.Ty.isUnsigned()))
        Learn((Sym(V.Head) - inItems(V.Start)) * (Step > 0 ? 1 : -1));
      else if (!Counters.count(V.Head) && isSize(V.step().resolved()))
        Learn(Sym(V.Head) - inItems(V.Start));
    }
  // These are left only where the block or a batch is kept.
  for (unsigned D : Dimensions)
    for (auto [Index, Size] : {std::pair(Builtin::ThreadIdx, Builtin::BlockDim),
                               {Builtin::BlockIdx, Builtin::GridDim}})
      if (Atom Own = geometry(Index, D);
          Address.mentions(Own) ||
          llvm::any_of(Naturals, [&](Sym N) { return N.mentions(Own); }))
        Learn(Sym(geometry(Size, D)) - 1 - Own);
  // The prover would not see that there is a whole number of warps.
  Address.forEachAtom([&](Atom A) {
    if (A->Is == Kind::Divide && (*A)[0] == geometry(Builtin::ThreadIdx, 0) &&
        (*A)[1].constant() > 0)
      Learn(divide(Sym(geometry(Builtin::BlockDim, 0)) - 1, (*A)[1]) - A);
  });
  // Nor does it know the range of a mask, or the type of what is divided. A
  // counter may have been cast with no trace.
  Address.forEachAtom([&](Atom A) {
    if (A->Is == Kind::Divide)
      if (Atom Whole = atomOf((*A)[0], Kind::Unknown);
          Device.Unsigned.count(Whole) && Device.originOf(Whole) &&
          Device.originOf(Whole)->Is != Origin::LoopHead)
        Learn(Whole);
    if (A->applies("&"))
      for (Sym Mask : A->Operands)
        if (Mask.resolved().constant() > 0 &&
            Mask.resolved().constant() < MaxFactor) {
          Learn(A);
          Learn(Mask - A);
        }
  });
}

namespace {

/// Splits into cases on how the two items' counters compare, until each case
/// puts one access wholly before the other.
class Separation {
public:
  struct Pair {
    Atom Mine, Theirs;
    bool IsItem;
  };

  Separation(Sym SizeA, Sym SizeB) : SizeA(SizeA), SizeB(SizeB) {}

  /// Distance is B's address less A's.
  bool proves(Sym Distance, const std::vector<Sym> &Naturals,
              const std::vector<Pair> &Open, bool ItemsDiffer) {
    if (!ItemsDiffer && llvm::none_of(Open, [](Pair P) { return P.IsItem; }))
      return true;
    if (++Proofs > MaxProofs)
      return false;
    Facts Known;
    for (Sym Natural : Naturals) {
      if (Natural.constant().value_or(0) < 0)
        return true;
      Known.assumeAtLeast(Natural, 0);
    }
    if ((ItemsDiffer || IsFirst) && (Known.provesAtLeast(Distance, SizeA) ||
                                     Known.provesAtLeast(0, Distance + SizeB)))
      return true;
    IsFirst = false;

    for (size_t Index = 0; Index < Open.size(); ++Index) {
      std::vector<Pair> Rest = Open;
      Rest.erase(Rest.begin() + Index);
      auto [Mine, Theirs, IsItem] = Open[Index];
      Atom Gap = freshUnknown();
      if (llvm::all_of(std::array{1, 0, -1}, [&, Mine = Mine, Theirs = Theirs,
                                              IsItem = IsItem](int Side) {
            std::map<Atom, Sym> Case{{Theirs, Mine + (Sym(Gap) + 1) * Side}};
            std::vector<Sym> Narrowed{Gap};
            if (IsItem)
              Narrowed.push_back(Case.at(Theirs));
            for (Sym Natural : Naturals)
              Narrowed.push_back(Natural.substitute(Case));
            return proves(Distance.substitute(Case), Narrowed, Rest,
                          ItemsDiffer || (IsItem && Side != 0));
          }))
        return true;
    }
    return false;
  }

private:
  Sym SizeA, SizeB;
  unsigned Proofs = 0;
  bool IsFirst = true;
};

} // namespace

bool areDisjoint(const Instance &Launch, const Mapping &Shape, const Access &A,
                 const Access &B) {
  return areDisjoint(Launch, Shape, A, A.Source->Ty.Size, B, B.Source->Ty.Size);
}

/// Whether Value is read through a __restrict__ parameter that the kernel does
/// not write through, so that its place holds the same from start to end.
static bool isFromTable(const Instance &Launch, Atom Value) {
  const Trace &Device = *Launch.Device;
  const auto Read = llvm::find_if(Device.Effects, [&](const Effect &E) {
    return E.Is == Effect::Read && E.Result == Value;
  });
  const Atom Table =
      Read == Device.Effects.end() ? nullptr : Read->Address.base();
  return Table && Table->Is == Kind::Parameter &&
         size_t(Table->Number) < Launch.Kernel->ParameterCount &&
         Launch.Kernel->Variables[Table->Number].IsRestrict &&
         llvm::none_of(
             Device.Effects,
             [&](const Effect &E) {
               return E.writes() && Device.arraysOf(E.Address).count(Table);
             });
}

/// Whether two threads may compute Value otherwise, given the built-in
/// variables in which they may differ.
static bool mayDiffer(const Trace &Device, Sym Value,
                      llvm::function_ref<bool(Atom)> Differs) {
  std::vector<Sym> Pending{Value};
  std::set<LoopId> Loops;
  auto Varies = [&](Atom X) {
    const Origin *From = Device.originOf(X);
    if (!From)
      return X->Is == Kind::Geometry && Differs(X);
    llvm::append_range(Pending, From->Inputs);
    // What a loop leaves behind depends on when it ended.
    if (From->Is == Origin::LoopHead && Loops.insert(From->Loop).second)
      for (const Effect &E : Device.Effects)
        if (E.isControl() && Device.isWithin(E.Loop, From->Loop) &&
            (E.Is == Effect::Repeat || Device.mayLeaveLoop(E)))
          Pending.push_back(E.Operands[0]);
    // A merged value does not show the condition that chose it.
    return From->Is == Origin::Merged || From->Is == Origin::Exchanged;
  };
  llvm::SmallPtrSet<Atom, 16> Seen;
  while (!Pending.empty()) {
    const Sym Next = Pending.back();
    Pending.pop_back();
    if (Next.find(Varies, Seen))
      return true;
  }
  return false;
}

static bool separates(const Instance &Launch, const Mapping &Shape,
                      const Access &A, int64_t SizeA, const Access &B,
                      int64_t SizeB) {
  const Trace &Device = *Launch.Device;
  std::vector<Separation::Pair> Pairs;
  std::map<Atom, Sym> Renamed;
  for (const ItemAxis &Along : llvm::reverse(Shape.axes()))
    if (unsigned D = Along.Dimension; Along.isResized()) {
      Pairs.push_back({globalIndex(D), freshUnknown(), /*IsItem=*/true});
      Renamed[globalIndex(D)] = Pairs.back().Theirs;
    }

  auto Mine = [&](Sym Value) {
    return Launch.bind(Value).resolved().rewrite(
        [&](Atom X) -> std::optional<Sym> {
          // `(i << 12) >> 12` drops bits on purpose.
          if (X->Is == Kind::Divide && hasFactorAbove((*X)[0], 1))
            return apply("hidden", X->Operands);
          return std::nullopt;
        });
  };
  auto IsGeometry = [](Atom X) { return X->Is == Kind::Geometry; };
  auto IsBatch = [&](Atom X) {
    return llvm::any_of(Shape.axes(), [&](const ItemAxis &Along) {
      return Along.On == ItemAxis::Batch && Along.Position == X;
    });
  };

  auto ChangesInLoop = [&](Atom X) {
    const Origin *From = Device.originOf(X);
    return From && From->Loop != NoLoop && !isFromTable(Launch, X);
  };
  std::vector<Sym> Threads;
  // Whatever a loop or a thread computes, the other item may compute otherwise.
  auto Theirs = [&](Sym Value) {
    Value = Mine(Value);
    Value.forEachAtom([&](Atom X) {
      const Origin *From = Device.originOf(X);
      if (IsGeometry(X) && !Renamed.count(X) &&
          Geometry::fromCode(X->Number).Variable == Builtin::ThreadIdx)
        Threads.push_back(Renamed[X] = freshUnknown());
      if (!From || Renamed.count(X) ||
          ((From->Loop == NoLoop || !Device.findSource(X, ChangesInLoop)) &&
           !mayDiffer(Device, X, std::not_fn(IsBatch))))
        return;
      Atom Other = freshUnknown(X->IsPointer);
      Renamed[X] = Other;
      if (From->Is == Origin::LoopHead && A.Address.mentions(X))
        Pairs.push_back({X, Other, /*IsItem=*/false});
    });
    return Value.substitute(Renamed);
  };

  Sym Distance = Theirs(B.Address) - Mine(A.Address);
  if (hasFactorAbove(Distance, MaxFactor) ||
      llvm::any_of(Distance.terms(), [](const Term &T) {
        return llvm::any_of(T.Factors, [](Atom X) { return X->IsPointer; });
      }))
    return false;
  std::vector<Sym> Naturals;
  llvm::transform(A.Naturals, std::back_inserter(Naturals), Mine);
  llvm::transform(B.Naturals, std::back_inserter(Naturals), Theirs);
  llvm::append_range(Naturals, Threads);
  for (const Separation::Pair &P : Pairs)
    if (P.IsItem)
      Naturals.emplace_back(P.Theirs);
  return Separation(SizeA, SizeB)
      .proves(Distance, Naturals, Pairs, /*ItemsDiffer=*/false);
}

/// The number of whole turns by which Address is ahead of Turn.
static int64_t turnsAhead(Sym Address, Atom Turn) {
  if (const auto Line = Address.resolved().linearIn(Turn);
      Line && Line->first.terms().size() == 1)
    for (const Term &T : Line->second.terms())
      if (std::optional<Sym> Turns = Sym(T).dividedBy(Line->first);
          Turns && Turns->constant())
        return Turns->constantTerm();
  return 0;
}

/// A, with the counter of each loop that steps by a size standing for the
/// number of its turn. So `j = i; j < n; j += m` is seen to stay in a column.
static Access inTurns(const Trace &Device, Access A) {
  for (const Loop &L : llvm::reverse(Device.Loops))
    for (const LoopVariable &V : L.Variables) {
      const Sym Step = V.step().resolved();
      if (!V.Ty.isInteger() || !V.Ty.IsSigned || V.Ty.Size < 4 ||
          Step.constant() || !isUniform(Step) || !A.Address.mentions(V.Head))
        continue;
      // Turns are numbered by the row that A is in, so that `x[j]` and
      // `x[j - m]` are compared row by row.
      const Sym Start = A.inItems(V.Start);
      const Sym Turn =
          Sym(V.Head) -
          turnsAhead(A.Address.substitute({{V.Head, Start + Step * V.Head}}),
                     V.Head);
      const std::map<Atom, Sym> Closed{{V.Head, Start + Step * Turn}};
      A.Address = A.Address.substitute(Closed);
      for (Sym &Natural : A.Naturals)
        Natural = Natural.substitute(Closed);
      A.Naturals.push_back(Turn);
    }
  return A;
}

bool areDisjoint(const Instance &Launch, const Mapping &Shape, const Access &A,
                 int64_t SizeA, const Access &B, int64_t SizeB) {
  if (separates(Launch, Shape, A, SizeA, B, SizeB))
    return true;
  const Access Mine = inTurns(*Launch.Device, A),
               Theirs = inTurns(*Launch.Device, B);
  return Mine.Address != A.Address && Theirs.Address != B.Address &&
         separates(Launch, Shape, Mine, SizeA, Theirs, SizeB);
}

bool staysWithin(const Access &A, Sym Bytes) {
  Facts Known;
  for (Sym Natural : A.Naturals)
    Known.assumeAtLeast(Natural, 0);
  Sym Offset = A.Address - A.Address.base();
  return Known.provesAtLeast(Offset, 0) &&
         Known.provesAtLeast(Bytes, Offset + int64_t(A.Source->Ty.Size));
}

} // namespace launchfix
