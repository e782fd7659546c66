// Items with a thread each are in no order, so one that reads what another
// writes has a data race. It may still give the same results on every run,
// because one warp kept those items in step, or because of the order in which
// blocks start. Another shape would end that.

#include "Legality/Conditions.h"
#include "Legality/Guards.h"
#include "Legality/Overlap.h"
#include <numeric>

namespace launchfix {

Objection checkNoPlainRace(const Instance &Launch, const Mapping &Shape) {
  // As in a red-black sweep or a wavefront.
  auto SkipsItems = [&](Sym Condition, Atom Item) {
    Sym Test = Shape.normal(Condition).resolved();
    return (atomOf(Test, Kind::Equal) && Test.mentions(Item)) ||
           Test.find([&](Atom A) {
             return (A->Is == Kind::Divide || A->Is == Kind::Apply) &&
                    Sym(A).mentions(Item);
           });
  };
  std::set<Sym> Neighbours;
  for (const Effect &E : Launch.Device->Effects)
    for (const ItemAxis &Along : Shape.axes()) {
      Atom Item = globalIndex(Along.Dimension);
      Sym Address = Shape.normal(E.Address).believed().resolved();
      if (E.Is == Effect::Write && Address.mentions(Item) &&
          llvm::none_of(conjuncts(E.Path),
                        [&](Sym Each) { return SkipsItems(Each, Item); }))
        for (int Side : {-1, 1})
          Neighbours.insert(Address.substitute({{Item, Sym(Item) + Side}}));
    }
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Read &&
        Neighbours.count(Shape.normal(E.Address).believed().resolved()))
      return Refusal{"this reads what the next thread writes, which is a data "
                     "race; write the results to another array",
                     E.Where};
  return std::nullopt;
}

namespace {

/// Whether reads and writes of different items stay apart, at a cost that does
/// not grow with the square of a long kernel's length.
class Separator {
public:
  Separator(const Instance &Likely, const Mapping &Shape)
      : Likely(Likely), Shape(Shape) {
    // A race that takes a negative size or offset is left to the assumption.
    for (unsigned Index = 0; Index < Likely.Kernel->ParameterCount; ++Index)
      if (Likely.Kernel->Variables[Index].Ty.isInteger())
        Sizes.emplace_back(parameter(Index, /*IsPointer=*/false));
  }

  bool areApart(Access Write, Access Read) {
    if (llvm::all_of(Shape.axes(), [&](const ItemAxis &Along) {
          return isInFirstThread(Shape, *Write.Source, Along.Dimension) &&
                 isInFirstThread(Shape, *Read.Source, Along.Dimension);
        }))
      return true;
    // Most pairs are another pair, moved by a constant.
    int64_t Shift = Write.Address.constantTerm();
    auto [It, IsNew] =
        Known.try_emplace({Write.Address - Shift, Read.Address - Shift,
                           Write.Source->Ty.Size, Read.Source->Ty.Size});
    if (IsNew) {
      Access AnyWrite = Write, AnyRead = Read;
      AnyWrite.Naturals = AnyRead.Naturals = {};
      It->second = areDisjoint(Likely, Shape, AnyWrite, AnyRead);
    }
    llvm::append_range(Write.Naturals, Sizes);
    return It->second ||
           (++Proofs < MaxProofs && areDisjoint(Likely, Shape, Write, Read));
  }

private:
  static constexpr unsigned MaxProofs = 300;
  const Instance &Likely;
  const Mapping &Shape;
  std::vector<Sym> Sizes;
  std::map<std::tuple<Sym, Sym, uint64_t, uint64_t>, bool> Known;
  unsigned Proofs = 0;
};

/// An access, with its address as an offset from whichever array it is in.
struct Place {
  Access Use;
  std::set<Atom> Roots;
  /// What Use is an offset from, if that differs between items; else null.
  Atom OwnBase = nullptr;
  /// Whether only some items of each group come here, as with `i % 24 < 12`.
  bool IsSelective = false;
};

bool dependsOnItem(const Trace &Device, Sym Value, unsigned D) {
  return Device.findSource(Value, [&](Atom A) {
    return A == globalIndex(D) || A == geometry(Builtin::ThreadIdx, D);
  });
}

bool dependsOnItem(const Trace &Device, Sym Value) {
  return llvm::any_of(
      Dimensions, [&](unsigned D) { return dependsOnItem(Device, Value, D); });
}

/// Whether Condition leaves out more of the first items than a border would.
bool skipsFirstItems(Sym Condition) {
  constexpr int64_t WidestBorder = 16;
  const Atom Item = globalIndex(0);
  const std::optional<Inequality> Order = asInequality(Condition);
  if (!Order)
    return false;
  const auto Room = (Order->Larger - Order->Smaller).linearIn(Item);
  return Room && Room->first.constant().value_or(0) > 0 &&
         Room->second.constant().value_or(INT64_MIN) < -WidestBorder;
}

/// Whether Condition does more with the index than to bound it.
bool selectsItems(const Trace &Device, Sym Condition) {
  // As with `i >= first && i < first + 22`, for each `first` of a loop.
  if (Condition.find([](Atom A) { return A->Is == Kind::Index; }) &&
      Condition.find([&](Atom A) {
        const Origin *From = Device.originOf(A);
        return From && From->Is == Origin::LoopHead;
      }))
    return true;
  return Device.findSource(Condition, [&](Atom A) {
    const Origin *From = Device.originOf(A);
    return (From ? From->Is != Origin::LoopHead
                 : A->Is == Kind::Divide || A->Is == Kind::Apply) &&
           dependsOnItem(Device, A);
  });
}

/// The addresses that Address is a choice between.
std::vector<Sym> choicesOf(const Trace &Device, Sym Address) {
  constexpr size_t MaxChoices = 16;
  std::vector<Sym> Choices{Address};
  for (size_t Next = 0; Next < Choices.size() && Choices.size() < MaxChoices;) {
    Sym Choice = Choices[Next];
    Atom Base = Choice.base();
    const Origin *From = Device.originOf(Base);
    if (Base && Base->Is == Kind::Select) {
      Choices[Next] = Choice - Base + (*Base)[1];
      Choices.push_back(Choice - Base + (*Base)[2]);
    } else if (From && From->Is == Origin::Merged) {
      Choices[Next] = Choice - Base + From->Inputs[0];
      Choices.push_back(Choice - Base + From->Inputs[1]);
    } else {
      ++Next;
    }
  }
  return Choices;
}

/// Address with a pointer that walks put back to its start. Steps that are the
/// same for all items keep their distances, and one other step is enough to
/// show that it does not.
Sym unwalked(const Trace &Device, Sym Address) {
  Atom Base = Address.base();
  const Origin *From = Device.originOf(Base);
  if (!From || From->Is != Origin::LoopHead)
    return Address;
  Sym Start = Address - Base + From->Inputs.front(), Next = From->Inputs.back();
  if (Next.base() == Base && dependsOnItem(Device, Next - Base))
    Start = Start + Next - Base;
  return unwalked(Device, Start);
}

Place placeOf(const Instance &Likely, const Mapping &Shape, const Effect &E,
              Sym Address) {
  const Trace &Device = *Likely.Device;
  Effect Plain = E;
  Plain.Address = unwalked(Device, Address);
  Place Result{Access(Likely, Shape, Plain)};
  Result.Use.Source = &E;
  for (Atom Root : Device.arraysOf(Address))
    Result.Roots.merge(Likely.Source->Host->rootsOf(Likely.bind(Root)));
  Sym &Offset = Result.Use.Address;
  Sym Base = Offset.base() ? Sym(Offset.base()) : 0;
  if (dependsOnItem(Device, Base))
    Result.OwnBase = Base.atom();
  // An argument may point into the middle of an array.
  Sym Passed = Likely.bind(Base);
  Offset = Offset - Base + (Passed.base() ? Passed - Passed.base() : 0);
  return Result;
}

std::vector<Place> placesOf(const Instance &Likely, const Mapping &Shape) {
  const Trace &Device = *Likely.Device;
  std::vector<Place> Places;
  std::set<std::tuple<Sym, int, uint64_t, std::vector<Sym>>> Seen;
  // The conditions so far that select items, each both ways.
  std::set<Sym> Selecting;
  bool SomeHaveLeft = false;
  for (const Effect &E : Device.Effects) {
    if (E.isControl() &&
        selectsItems(Device, Shape.normal(E.Operands[0]).resolved())) {
      Sym Test = E.Operands[0];
      Selecting.insert({Test, negation(Test)});
      SomeHaveLeft |= E.Operation == "switch" || Device.mayLeaveLoop(E) ||
                      Device.Forgotten.count(Test) ||
                      Device.Forgotten.count(negation(Test));
    }
    if (!E.accessesMemory() || E.isFetch() ||
        !Seen.emplace(E.Address, E.Is, E.Ty.Size, E.Path).second)
      continue;
    auto IsSelecting = [&](Sym Test) { return Selecting.count(Test); };
    auto DependsOnPath = [&](Atom A) {
      const Origin *From = Device.originOf(A);
      return From && (From->Is == Origin::Merged ||
                      (From->Is == Origin::LoopHead &&
                       !Device.isWithin(E.Loop, From->Loop)));
    };
    // Between two bounds, all the items may lie in one warp.
    auto IsLowerBound = [&](Sym Test) {
      return skipsFirstItems(Shape.normal(Test).resolved());
    };
    bool IsSelective =
        SomeHaveLeft || llvm::any_of(E.Path, IsSelecting) ||
        llvm::any_of(conjuncts(E.Path), IsLowerBound) ||
        (!Selecting.empty() && Device.findSource(E.Address, DependsOnPath));
    for (Sym Address : choicesOf(Device, E.Address))
      Places.emplace_back(placeOf(Likely, Shape, E, Address)).IsSelective =
          IsSelective;
  }
  return Places;
}

/// Whether Value depends on the item other than through a quotient. What is
/// loaded from `table[i / 24]` does not.
bool dependsOnOwnItem(const Trace &Device, Sym Value, unsigned D) {
  std::vector<Sym> Pending{Value};
  llvm::SmallPtrSet<Atom, 16> Seen;
  auto Coarse = [](Atom A) -> std::optional<Sym> {
    return A->Is == Kind::Divide && !A->Operands[0].find([](Atom Part) {
      return Part->Is == Kind::Unknown;
    })
               ? std::optional<Sym>(freshUnknown())
               : std::nullopt;
  };
  auto IsOwn = [&](Atom A) {
    if (const Origin *From = Device.originOf(A))
      llvm::append_range(Pending, From->Inputs);
    return A == globalIndex(D) || A == geometry(Builtin::ThreadIdx, D);
  };
  while (!Pending.empty()) {
    Sym Next = Pending.back().rewrite(Coarse);
    Pending.pop_back();
    if (Next.find(IsOwn, Seen))
      return true;
  }
  return false;
}

/// Whether neighbours along D visibly have the same Address, as with `i / 24`.
bool isOfGroup(const Trace &Device, Sym Address, unsigned D) {
  Atom Item = globalIndex(D);
  Sym Fine = Address.rewrite([&](Atom A) -> std::optional<Sym> {
    if ((A->Is == Kind::Divide || A->Is == Kind::Apply) &&
        Sym(A).mentions(Item))
      return 0;
    return std::nullopt;
  });
  if (!dependsOnOwnItem(Device, Fine, D))
    return true;
  if (Fine == Address || !Fine.mentions(Item))
    return false;
  std::set<Sym> Taken;
  for (int64_t Lane = 0; Lane < WarpSize; ++Lane)
    if (!Taken.insert(Address.substitute({{Item, Lane}}).resolved()).second)
      return true;
  return false;
}

/// Of a write and another access to one element: whether the element may pass
/// from one item of a warp to another.
bool mayHandOver(const Place &Write, const Place &Other, const Mapping &Shape,
                 const Trace &Device) {
  const Effect &First = *Write.Use.Source, &Second = *Other.Use.Source;
  Sym Address = Write.Use.Address;
  // A warp does not order the stores of one instruction, nor can it order what
  // all other warps touch too.
  if ((&First == &Second && First.Loop == NoLoop) ||
      !dependsOnItem(Device, Address))
    return false;
  if (!Write.OwnBase && llvm::any_of(Shape.axes(), [&](const ItemAxis &Along) {
        return Along.isResized() && isOfGroup(Device, Address, Along.Dimension);
      }))
    return true;
  // An index from a table may repeat. That matters if items take other paths.
  bool IsLookedUp = !Address.find([&](Atom A) {
    const Origin *From = Device.originOf(A);
    return A->Is == Kind::Index ||
           (From && From->Is == Origin::LoopHead && dependsOnItem(Device, A));
  });
  return IsLookedUp && First.Path != Second.Path &&
         (Second.writes() || &First < &Second);
}

/// The size of the block, if Address starts anew with each. Such a row may meet
/// itself and no other, so that one warp does keep it in order.
std::optional<Sym> widthOfRow(const Instance &Launch, Sym Address) {
  Atom Row = Address.find([&](Atom A) {
    return A->Is == Kind::Divide && (*A)[0] == globalIndex(0) &&
           Launch.believed().provesEqual((*A)[1],
                                         geometry(Builtin::BlockDim, 0));
  });
  return Row ? std::optional((*Row)[1]) : std::nullopt;
}

/// Whether a loop moves Address by less than the length of such a row.
bool slidesInRow(const Instance &Launch, Sym Address) {
  std::optional<Sym> Width = widthOfRow(Launch, Address);
  if (!Width)
    return false;
  auto Slope = [&](Atom Variable) {
    const auto *It = llvm::find_if(Address.terms(), [&](const Term &T) {
      return llvm::equal(T.Factors, llvm::ArrayRef(Variable));
    });
    return It == Address.terms().end() ? 0 : It->Coefficient;
  };
  auto Size = [&](Sym Bytes) {
    return std::abs(known(Launch.bind(Bytes)).value_or(0));
  };
  for (const Loop &L : Launch.Device->Loops)
    for (const LoopVariable &V : L.Variables)
      if (Slope(V.Head) != 0 &&
          Size(V.step() * Slope(V.Head)) < Size(*Width * Slope(globalIndex(0))))
        return true;
  return false;
}

/// Whether B lies the same distance from A for every item. If such places met,
/// they would do so between warps too, and no warp would have kept them in
/// step.
bool isShifted(const Place &A, const Place &B, const Mapping &Shape,
               const std::set<Sym> &Written, const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  Sym Distance = B.Use.Address - A.Use.Address;
  if (A.OwnBase && !dependsOnItem(Device, A.Use.Address) &&
      !dependsOnItem(Device, B.Use.Address))
    return true;
  if (slidesInRow(Launch, A.Use.Address))
    return false;
  if (std::optional<int64_t> Gap = Distance.constant()) {
    int64_t SizeA = A.Use.Source->Ty.Size, SizeB = B.Use.Source->Ty.Size;
    int64_t Element = 0;
    for (const Term &T : A.Use.Address.terms())
      if (!T.Factors.empty() && T.Coefficient != INT64_MIN)
        Element = std::gcd(Element, T.Coefficient);
    bool IsOneElement =
        Element == 0 || (*Gap == 0 && SizeA == SizeB) ||
        std::max(SizeA, *Gap + SizeB) - std::min<int64_t>(*Gap, 0) <= Element;
    bool Overlap = *Gap < SizeA && *Gap + SizeB > 0;
    if (IsOneElement || Overlap)
      return IsOneElement && (!Overlap || !mayHandOver(A, B, Shape, Device));
    // Bounds may confine the items to one warp.
    if (*Gap / Element > -WarpSize && *Gap / Element < WarpSize)
      return false;
  }
  if (widthOfRow(Launch, A.Use.Address))
    return false;
  // A row of an image may well lie within a warp, and so may all its rows.
  bool IsInLine =
      Shape.axes().size() == 1 ||
      (Written.count(B.Use.Address) &&
       llvm::none_of(Shape.axes(), [&](const ItemAxis &Along) {
         return Along.isResized() &&
                !Launch.facts().provesAtLeast(Launch.Grid[Along.Dimension], 2);
       }));
  return IsInLine && !A.IsSelective && !B.IsSelective &&
         !Device.findSource(Distance, [](Atom Part) {
           return Part->Is == Kind::Index || Part->Is == Kind::Geometry;
         });
}

} // namespace

bool keepWarps(Proof &Result) {
  const Instance &Launch = Result.Launch;
  const ItemAxis *Row = Result.Shape.along(0);
  int64_t Threads = Launch.Block[0].resolved().constant().value_or(0);
  if (!Row || !Row->isResized() || Result.Shape.strides() || Threads <= 0 ||
      (Threads % WarpSize != 0 && WarpSize % Threads != 0) ||
      Launch.Kernel->MaxThreads % WarpSize != 0 ||
      Launch.threadsPerBlock().resolved() != Threads)
    return false;
  for (unsigned D : {1U, 2U})
    if (const ItemAxis *Along = Result.Shape.along(D))
      Result.Shape.set(Along->asBatch());
  Result.KeepsWarps = true;
  return true;
}

Objection checkLockStep(const Instance &Launch, const Mapping &Shape) {
  // Threads that cooperate also touch what others write.
  if (!enforces(Condition::IndependentWork) ||
      !enforces(Condition::NoCooperation))
    return std::nullopt;
  if (Objection Race = checkNoPlainRace(Launch, Shape))
    return Race;
  // A block of one thread is a warp of its own.
  if (Launch.threadsPerBlock().resolved() == 1)
    return std::nullopt;

  const Instance Likely = Launch.believed();
  const std::vector<Place> Places = placesOf(Likely, Shape);
  std::set<Sym> Written;
  for (const Place &Each : Places)
    if (Each.Use.Source->writes())
      Written.insert(Each.Use.Address);

  Separator Items(Likely, Shape);
  for (const Place &A : Places) {
    if (!A.Use.Source->writes())
      continue;
    for (const Place &B : Places) {
      const Effect &Other = *B.Use.Source;
      bool IsAtomic = A.Use.Source->Is == Effect::Atomic;
      if ((IsAtomic && Other.Is == Effect::Atomic) ||
          llvm::none_of(A.Roots,
                        [&](Atom Root) { return B.Roots.count(Root); }))
        continue;
      bool AreComparable = A.OwnBase == B.OwnBase;
      if (AreComparable && !IsAtomic && Other.Is != Effect::Atomic &&
          isShifted(A, B, Shape, Written, Launch))
        continue;
      if (!AreComparable || !Items.areApart(A.Use, B.Use))
        return Refusal{"another thread of its warp may write this place, and "
                       "another shape would form other warps; give each thread "
                       "places of its own, or size the launch by hand",
                       Other.Where};
    }
  }
  return std::nullopt;
}

} // namespace launchfix
