// Items with a thread each are in no order, so one that reads what another
// writes has a data race. It may still give the same results on every run,
// because one warp kept those items in step, or because of the order in which
// blocks start. Another shape would end that.

#include "Legality/Conditions.h"
#include "Legality/Guards.h"
#include "Legality/Overlap.h"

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
      Sym Address = Shape.normal(E.Address).resolved();
      if (E.Is == Effect::Write && Address.mentions(Item) &&
          llvm::none_of(conjuncts(E.Path),
                        [&](Sym Each) { return SkipsItems(Each, Item); }))
        for (int Side : {-1, 1})
          Neighbours.insert(Address.substitute({{Item, Sym(Item) + Side}}));
    }
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Read &&
        Neighbours.count(Shape.normal(E.Address).resolved()))
      return Refusal{
          "this reads what the next thread writes, which is a data race",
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
  /// Whether only some items of each group come here, as with `i % 24 < 12`.
  bool IsSelective = false;
};

/// The roots of Address, and of whatever a loop may swap it for.
std::set<Atom> arraysOf(Sym Address, const Trace &Device) {
  std::set<Atom> Roots = Device.rootsOf(Address);
  if (Atom Base = Address.base(); Base && Device.originOf(Base) &&
                                  Device.originOf(Base)->Is == Origin::LoopHead)
    Device.findSource(Base, [&](Atom A) {
      if (A->IsPointer)
        Roots.merge(Device.rootsOf(A));
      return false;
    });
  return Roots;
}

std::vector<Place> placesOf(const Instance &Likely, const Mapping &Shape) {
  const Trace &Device = *Likely.Device;
  std::vector<Place> Places;
  std::set<std::tuple<Sym, int, uint64_t, std::vector<Sym>>> Seen;
  for (const Effect &E : Device.Effects) {
    if (!E.accessesMemory() || E.isFetch() ||
        !Seen.emplace(E.Address, E.Is, E.Ty.Size, E.Path).second)
      continue;
    Place Next{Access(Likely, Shape, E)};
    Sym Base = Next.Use.Address.base() ? Sym(Next.Use.Address.base()) : 0;
    for (Atom Root : arraysOf(Next.Use.Address, Device))
      Next.Roots.merge(Likely.Source->Host->rootsOf(Likely.bind(Root)));
    // An argument may point into the middle of an array.
    Sym Passed = Likely.bind(Base);
    Next.Use.Address =
        Next.Use.Address - Base + (Passed.base() ? Passed - Passed.base() : 0);
    Next.IsSelective = llvm::any_of(E.Path, [&](Sym Condition) {
      return Shape.normal(Condition).resolved().find([](Atom A) {
        return (A->Is == Kind::Divide || A->Is == Kind::Apply) &&
               Sym(A).find([](Atom Part) { return Part->Is == Kind::Index; });
      });
    });
    Places.push_back(std::move(Next));
  }
  return Places;
}

/// Whether B lies the same distance from A for every item. If such places met,
/// they would do so between warps too, and no warp would have kept them in
/// step.
bool isShifted(const Place &A, const Place &B, const Mapping &Shape,
               const std::set<Sym> &Written, const Trace &Device) {
  Sym Distance = B.Use.Address - A.Use.Address;
  if (Distance == 0)
    return true;
  // A row of an image may well lie within a warp.
  bool IsInLine = Shape.axes().size() == 1 || Written.count(B.Use.Address);
  return IsInLine && !A.IsSelective && !B.IsSelective &&
         !Device.findSource(Distance, [](Atom Part) {
           return Part->Is == Kind::Index || Part->Is == Kind::Geometry;
         });
}

} // namespace

Objection checkLockStep(const Instance &Launch, const Mapping &Shape) {
  if (!enforces(Condition::IndependentWork))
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
      if (!IsAtomic && Other.Is != Effect::Atomic &&
          isShifted(A, B, Shape, Written, *Launch.Device))
        continue;
      if (!Items.areApart(A.Use, B.Use))
        return Refusal{"another thread of its warp may write this place, and "
                       "another shape would form other warps",
                       Other.Where};
    }
  }
  return std::nullopt;
}

} // namespace launchfix
