#include "launchfix.cuh"
#include <array>
#include <initializer_list>
#include <set>
#include <vector>

using namespace launchfix;

void kernel() {}
void bounded() { puts("not the same function"); }

struct Launch {
  dim3 Grid, Block;

  static Launch of(const Shape_ &Shape) {
    return [](dim3 Grid, dim3 Block) {
      return Launch{Grid, Block};
    }(Shape.grid(), Shape.block());
  }
  unsigned threads() const { return Block.x * Block.y * Block.z; }
  bool operator==(const Launch &Other) const {
    return memcmp(this, &Other, sizeof Other) == 0;
  }

  /// Each warp, as the global indices of its lanes.
  auto warps() const {
    std::set<std::vector<std::array<unsigned, 3>>> All;
    std::vector<std::array<unsigned, 3>> Warp;
    for (unsigned B = 0; B < Grid.x * Grid.y * Grid.z; ++B)
      for (unsigned T = 0; T < threads(); ++T) {
        Warp.push_back({B % Grid.x * Block.x + T % Block.x,
                        B / Grid.x % Grid.y * Block.y + T / Block.x % Block.y,
                        B / Grid.x / Grid.y * Block.z + T / Block.x / Block.y});
        if (Warp.size() == 32 || T + 1 == threads()) {
          All.insert(Warp);
          Warp.clear();
        }
      }
    return All;
  }
};

bool keeps(dim3 Grid, dim3 Block) {
  return Launch::of(regroup(kernel, Grid, Block)) == Launch{Grid, Block};
}

void everyWarpStays() {
  int Changed = 0;
  for (dim3 Block : {dim3(32), dim3(96), dim3(1024), dim3(16, 16), dim3(24, 20),
                     dim3(1, 512), dim3(8, 4, 8), dim3(5, 3, 64), dim3(100),
                     dim3(32, 1, 32)})
    for (dim3 Grid : {dim3(1), dim3(7), dim3(12, 2), dim3(2, 3, 4)}) {
      const Launch New = Launch::of(regroup(kernel, Grid, Block).scattered());
      EXPECT(New.warps() == (Launch{Grid, Block}.warps()));
      EXPECT(New.threads() <= 1024 && New.Block.z <= 64);
      Changed += New.threads() != Launch{Grid, Block}.threads();
    }
  EXPECT(Changed > 20);
}

void theBlockIsTheNearestThatDivides() {
  EXPECT(Launch::of(regroup(kernel, 80000, 32).heavy()).threads() == 256);
  EXPECT(Launch::of(regroup(kernel, 7 * 10007, 32).heavy()).threads() == 224);
  EXPECT(Launch::of(regroup(kernel, 8, 256).scattered()).threads() == 32);
  EXPECT(keeps(100003, 160));
  // All of these run at once as they are.
  EXPECT(keeps(12, 32));
}

void theNewShapeIsLegal() {
  const Launch Tall = Launch::of(regroup(kernel, {1, 60000}, {32, 32}));
  EXPECT(Tall.Grid.y <= 65535 && Tall.Grid.y * Tall.Block.y == 60000 * 32);
  fake::MostThreads = 100;
  EXPECT(Launch::of(regroup(bounded, 90000, 32)).threads() == 96);
  EXPECT(Launch::of(regroup(bounded, 90000, 128)).threads() == 128);
  fake::MostThreads = 1024;
}

void whatFailedOrWrappedStays() {
  EXPECT(keeps(0, 1024) && keeps(80000, 0) && keeps(80000, 2048));
  EXPECT(keeps({80000, 65536}, 32) && keeps(80000, {1, 1, 96}));
  EXPECT(keeps(1 << 22, 1024) && keeps(1 << 24, 32));
  EXPECT(keeps(80000, 48));
}

int main() {
  everyWarpStays();
  theBlockIsTheNearestThatDivides();
  theNewShapeIsLegal();
  whatFailedOrWrappedStays();
  puts("ok");
}
