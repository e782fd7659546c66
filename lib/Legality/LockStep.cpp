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
  Separator Items(Likely, Shape);
  std::map<Atom, std::vector<Access>> Writes;
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Write) {
      Access Write(Launch, Shape, E);
      Writes[Likely.bind(Write.Address).base()].push_back(Write);
    }
  for (const Effect &E : Launch.Device->Effects) {
    if (E.Is != Effect::Read)
      continue;
    Access Read(Launch, Shape, E);
    Atom Base = Likely.bind(Read.Address).base();
    if (!Base || !Writes.count(Base))
      continue;
    // What an item also writes is its own, or two would write one place.
    llvm::ArrayRef<Access> Same = Writes.at(Base);
    auto IsThere = [&](const Access &Write) {
      return Write.Address == Read.Address ||
             (Write.Address.base() != Read.Address.base() &&
              Likely.bind(Write.Address - Read.Address).resolved() == 0);
    };
    if (llvm::none_of(Same, IsThere) &&
        !llvm::all_of(Same, [&](const Access &Write) {
          return Items.areApart(Write, Read);
        }))
      return Refusal{"this may read what another thread of its warp writes, "
                     "and another shape would form other warps",
                     E.Where};
  }
  return std::nullopt;
}

} // namespace launchfix
