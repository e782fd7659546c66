// Under blocks of one warp:
//
// row = blockIdx.x  ->  row = warp
// j = threadIdx.x   ->  j = lane

#include "Transform/Steps/BuiltinUses.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

static Node number(int64_t Value) { return Node::constant(Value, Unsigned); }

static Node inWarps(Builtin Threads) {
  return Node::binary(Op::Divide, Node::geometry(Threads, 0), number(WarpSize));
}

static Node warpsIn(Builtin Blocks) {
  return Node::binary(Op::Multiply, Node::geometry(Blocks, 0),
                      inWarps(Builtin::BlockDim));
}

namespace {
/// What a built-in variable was, when each warp was a block.
struct Stand {
  Builtin For;
  std::vector<std::string> Names;
  const char *Text;
  Node Tree;
};
} // namespace

static std::vector<Stand> stands() {
  Node Lane = Node::make(
      Op::Compute, Unsigned,
      {Node::geometry(Builtin::ThreadIdx, 0), number(WarpSize - 1)}, 0, "&");
  return {
      {Builtin::BlockIdx,
       {"warp", "warp_index"},
       "blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32",
       Node::binary(Op::Add, warpsIn(Builtin::BlockIdx),
                    inWarps(Builtin::ThreadIdx))},
      {Builtin::GridDim,
       {"warps", "warp_count"},
       "gridDim.x * (blockDim.x / 32)",
       warpsIn(Builtin::GridDim)},
      {Builtin::ThreadIdx, {"lane", "lane_index"}, "threadIdx.x & 31", Lane},
      {Builtin::BlockDim, {"lanes", "lane_count"}, "32", number(WarpSize)}};
}

/// HIP has had __syncwarp only since ROCm 7.
static bool mayBuildWithHip(const KernelEdit &Change) {
  const Unit &Home = Change.Original.Code->unitOf(*Change.Original.Kernel);
  return llvm::any_of(Home.Files, [&](const SourceDigest &File) {
    return !llvm::StringRef(File.Path).ends_with("/launchfix.cuh") &&
           llvm::any_of(Change.Sources->directives(File.Path),
                        [](const DirectiveLine &Line) {
                          return Line.Operand.starts_with("hip/") ||
                                 Line.Rest.contains("HIP");
                        });
  });
}

static void narrowBarriers(KernelEdit &Change) {
  forEachNode(Change.Original.Kernel->Body, [&](const Node &N) {
    if (N.Is != Op::Library || N.Text != "__syncthreads" || !N.IsWritten ||
        !Change.Edited.Where.contains(N.Where) || mayBuildWithHip(Change))
      return;
    Node Narrow = N;
    Narrow.Text = "__syncwarp";
    Change.replace(N.Where, Narrow, "__syncwarp()");
  });
}

bool packWarps(KernelEdit &Change) {
  const Instance &Launch = Change.Original;
  const auto Uses = findBuiltinUses(Change, 0);
  const int64_t Limit = Launch.Kernel->MaxThreads;
  if (!Uses || Launch.Block[0].resolved() != WarpSize ||
      Launch.threadsPerBlock().resolved() != WarpSize ||
      (Limit > 0 && Limit < 2 * WarpSize))
    return false;
  for (unsigned D : Dimensions)
    Change.Equalities.emplace_back(geometry(Builtin::BlockDim, D),
                                   D == 0 ? WarpSize : 1);
  Change.PacksWarps = true;
  for (const Stand &Each : stands()) {
    std::string Name;
    for (const auto &[Where, Use] : *Uses) {
      if (Use.Of.Variable != Each.For)
        continue;
      if (Name.empty())
        Name = Change.fresh(Each.Names);
      Change.replace(Where, Each.Tree, Name);
    }
    if (!Name.empty())
      Change.Parts.push_back("const unsigned " + Name + " = " + Each.Text +
                             ";");
  }
  narrowBarriers(Change);
  return !Change.isEmpty();
}

} // namespace launchfix
