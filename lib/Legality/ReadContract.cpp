// Reads the calls to launchfix.cuh back from the values between the chevrons.

#include "Legality/SizedLaunch.h"

namespace launchfix {

static llvm::StringRef nameOf(Atom Call) {
  return Call && Call->isHelperCall()
             ? Call->Text.drop_front(HelperPrefix.size())
             : "";
}

/// The call of which Size is the field along Dimension; else null. Release 1
/// wrote `test ? call : old`.
static Atom callOf(Sym Size, unsigned Dimension, std::vector<Sym> &Tests) {
  if (Atom Choice = atomOf(Size, Kind::Select)) {
    Tests = conjuncts((*Choice)[0]);
    Size = (*Choice)[1];
  }
  Atom Field = atomOf(Size, Kind::Part);
  if (!Field || (*Field)[1] != int(4 * Dimension) ||
      nameOf((*Field)[0].atom()).empty())
    return nullptr;
  return (*Field)[0].atom();
}

static Atom callOf(const std::array<Sym, 3> &Sizes, std::vector<Sym> &Tests) {
  Atom Call = callOf(Sizes[0], 0, Tests);
  return Call == callOf(Sizes[1], 1, Tests) &&
                 Call == callOf(Sizes[2], 2, Tests)
             ? Call
             : nullptr;
}

static void addPiece(Contract &Terms, llvm::StringRef Name,
                     llvm::ArrayRef<Sym> Values);

static std::array<Sym, 6> sizesOf(llvm::ArrayRef<Sym> GridAndBlock) {
  std::array<Sym, 6> Sizes;
  for (auto [At, Size] : llvm::enumerate(Sizes))
    Size = part(GridAndBlock[At / 3], int64_t(At % 3) * 4, 4);
  return Sizes;
}

/// An extent or an option; or a count, with its step.
static void addArgument(Contract &Terms, Sym Given, Sym Step = 1) {
  if (Atom Named = Given.atom(); !nameOf(Named).empty())
    addPiece(Terms, nameOf(Named), Named->Operands);
  else
    Terms.Extents.push_back({Contract::Extent::Items, {0, Given, Step}});
}

static void addPiece(Contract &Terms, llvm::StringRef Name,
                     llvm::ArrayRef<Sym> Values) {
  using Extent = Contract::Extent;
  if (Name == "range" || Name == "through")
    Terms.Extents.push_back(
        {Extent::Items,
         {Values[0], Values[1] + int(Name == "through"), Values[2]}});
  else if (Name == "covered" || Name == "by_block")
    addArgument(Terms, Values[0], Values.size() > 1 ? Values[1] : 1);
  else if (Name == "blocks")
    Terms.Extents.push_back({Extent::Blocks, {0, Values[0]}});
  else if (Name == "unused")
    Terms.Extents.emplace_back();
  else if (Name == "fixed_block")
    Terms.Block = Values[0];
  else if (Name == "shared")
    Terms.Shared = Values[0];
  else if (Name == "on")
    Terms.Stream = Values[0];
  else if (Name == "only_if")
    llvm::append_range(Terms.Conditions, conjuncts(Values));
  if (Name == "covered" && !Terms.Extents.empty())
    Terms.Extents.back().IsCovered = true;
  Terms.IsByBlock |= Name == "by_block";
  Terms.IsLight |= Name == "light";
  if (Name == "instead_of" && Terms.Warps)
    Terms.Warps = sizesOf(Values);
  Terms.HasOldShape |= Name == "instead_of";
  Terms.NeedsManyBlocks |= Name == "unless_one_block";
}

static Contract read(Atom Call, const Trace &Host) {
  llvm::ArrayRef<Sym> Rest = llvm::ArrayRef(Call->Operands).drop_front();
  if (Atom Shape = (*Call)[0].atom(); !nameOf(Shape).empty()) {
    Contract Terms = read(Shape, Host);
    addPiece(Terms, nameOf(Call), Rest);
    return Terms;
  }
  Contract Terms{(*Call)[0], nameOf(Call).starts_with("stride")};
  if (nameOf(Call) == "regroup") {
    Terms.Warps = sizesOf(Rest);
    return Terms;
  }
  if (nameOf(Call) == "each" || nameOf(Call) == "strided")
    if (auto Text = Host.HelperCalls.find(Call); Text != Host.HelperCalls.end())
      Terms.Head = Text->second;
  for (Sym Piece : Rest)
    if (Piece == 1)
      Terms.Extents.push_back({Contract::Extent::One});
    else
      addArgument(Terms, Piece);
  return Terms;
}

/// Why the grid's call and the block's do not make one decision; else null.
static const char *findMismatch(const Contract &Grid, const Contract &Block) {
  auto IsSame = [](const Contract::Extent &A, const Contract::Extent &B) {
    auto Likely = [](const Range &R) {
      return Range{R.First.current(), R.End.current(), R.Step.current()};
    };
    return A.Is == B.Is && A.IsCovered == B.IsCovered &&
           Likely(A.Values) == Likely(B.Values);
  };
  if (Grid.Kernel.current() != Block.Kernel.current())
    return "the grid and the block are asked for different kernels";
  auto Warps = [](const Contract &Terms) {
    return launchfix::apply("sizes", Terms.Warps.value_or(std::array<Sym, 6>()))
        .current();
  };
  if (Warps(Grid) != Warps(Block))
    return "the grid and the block are asked for different threads";
  if (Grid.IsStrided != Block.IsStrided)
    return "only one of the grid and the block is asked for a stride loop";
  if (!llvm::equal(Grid.Extents, Block.Extents, IsSame))
    return "the grid and the block are asked for different numbers of items";
  return nullptr;
}

std::optional<OrRefusal<Contract>> readContract(const Instance &Launch) {
  const Trace &Host = *Launch.Source->Host;
  const Instance Likely = Launch.believed();
  auto Refuse = [&](const char *Why) {
    return Refusal{Why, Launch.site().Chevrons};
  };
  std::vector<Sym> Tests, BlockTests;
  Atom Grid = callOf(Launch.Grid, Tests),
       Block = callOf(Launch.Block, BlockTests);
  auto IsByHand = [&](const std::array<Sym, 3> &Sizes) {
    return !Host.findSource(Sizes[0] * Sizes[1] * Sizes[2],
                            std::mem_fn(&AtomData::isHelperCall));
  };
  if ((!Grid && !IsByHand(Launch.Grid)) || (!Block && !IsByHand(Launch.Block)))
    return std::nullopt;
  if (!Grid)
    return Refuse(
        "the helper chooses the block, and the grid is not made for it");
  if (nameOf(Grid).ends_with("block") || nameOf(Block).ends_with("grid"))
    return Refuse("the helper's grid and block are in each other's place");

  Contract Terms = read(Grid, Host);
  llvm::append_range(Terms.Conditions, Tests);
  if (Block) {
    if (const char *Why = findMismatch(Terms, read(Block, Host)))
      return Refuse(Why);
  } else if (!Terms.Block) {
    return Refuse("the helper makes the grid for a block of its own choice, "
                  "and the launch has another");
  } else {
    for (unsigned D : Dimensions)
      if (part(*Terms.Block, D * int64_t(4), 4).current() !=
          Likely.Block[D].current())
        return Refuse("fixed_block is given another block than the launch has");
  }
  return Terms;
}

} // namespace launchfix
