// The stand-in GPU has 100 multiprocessors of 2048 threads.

#include "launchfix.cuh"
#include <initializer_list>

using namespace launchfix;

template <int Registers> void kernel() { printf("%d", Registers); }
constexpr int Wave = 100 * 2048, Many = 1 << 26;

template <int Registers = 32, class... Extents> Shape_ items(Extents... Work) {
  fake::Registers = Registers;
  return each(kernel<Registers>, Work...);
}
Shape_ loop(int Items) {
  fake::Registers = 32;
  return strided(kernel<32>, Items);
}

bool has(const Shape_ &Shape, unsigned X, unsigned Y = 1) {
  return Shape.block().x == X && Shape.block().y == Y;
}
unsigned waves(const Shape_ &Shape) {
  return Shape.grid().x * Shape.block().x / Wave;
}

void fewItemsAreSpread() {
  EXPECT(has(items(4000), 128) && has(items(12000), 256));
  EXPECT(has(items(4000).heavy(), 128) && has(items(4000).uneven(), 128));
  EXPECT(has(items(4000).scattered(), 32) && has(items(Many).scattered(), 256));
  EXPECT(has(items(20000).heavy(), 64) && has(items(40000).heavy(), 128));
  EXPECT(has(items(64, 64), 32, 4));
  fake::Device = 1;
  EXPECT(has(items(4000), 256) && has(items(6000).scattered(), 256));
  fake::Device = 0;
}

void onlyBriefThreadsGetLargeBlocks() {
  EXPECT(has(items<10>(Many), 256) && has(items<10>(Many).light(), 512));
  EXPECT(has(items<10>(Wave), 512) && has(items<10>(Wave).heavy(), 256));
  EXPECT(has(items(Many).light(), 256));
}

void scarceResources() {
  EXPECT(has(items<100>(Many), 128));
  EXPECT(has(items<40>(Many), 256) && has(items<40>(Many).heavy(), 128));
  EXPECT(has(items(Many).shared(40000), 1024));
  EXPECT(has(items(4000).shared(40000).scattered(), 32));
}

void warpsFollowMemory() {
  EXPECT(has(items(5000, 5000), 32, 8));
  EXPECT(has(items(5000, 5000).along_y(), 1, 256));
  EXPECT(has(items(5000, 5000).tile_width(8), 8, 32));
  EXPECT(has(items(Many).tile_width(8), 256));
  EXPECT(has(items(16, 2).tile_width(4), 16, 2));
}

void longLoopsGetSpareBlocks() {
  EXPECT(waves(loop(16 * Wave)) == 1 && waves(loop(40 * Wave)) == 10);
  EXPECT(waves(loop(Many)) == 32 && waves(loop(16 * Wave).heavy()) == 8);
  EXPECT(waves(loop(Many).fixed_block(256)) == 1);
  EXPECT(waves(loop(Many).fixed_block(256).uneven()) == 32);
}

void theOldBlockStaysUnlessThereIsAReason() {
  EXPECT(has(items(Many).instead_of(Many, 192), 192));
  EXPECT(has(items(Many).heavy().instead_of(Many, 64), 64));
  EXPECT(has(items<100>(Many).instead_of(Many, 256), 256));
  EXPECT(has(items(5000, 5000).instead_of({5000, 5000}, {64, 4}), 64, 4));

  for (unsigned Poor : {1, 32, 128, 200, 1024})
    EXPECT(has(items(Many).instead_of(Many, Poor), 256));
  EXPECT(has(items(4000).scattered().instead_of(16, 256), 32));
  EXPECT(has(items(5000, 5000).instead_of({5000, 5000}, {16, 16}), 32, 8));
  EXPECT(has(items(5000, 5000).instead_of({5000, 5000}, {48, 4}), 32, 6));
}

void aBlockOfOneWarpStaysWhereLargerOnesGainNothing() {
  EXPECT(has(items(400).uneven().instead_of(13, 32), 32));
  EXPECT(has(items(Wave / 2).heavy().instead_of(Wave, 32), 32));
  EXPECT(has(items(Wave).heavy().instead_of(Wave, 32), 256));
  fake::Frame = 400;
  EXPECT(has(items<12>(Wave).instead_of(Wave, 32), 32));
  EXPECT(has(items<12>(Many).heavy().instead_of(Many, 32), 32));
  EXPECT(has(items<12>(Many).instead_of(Many, 50), 256));
  fake::Frame = 0;
}

void aScatteredBlockBelowAWarpGrowsOnlyWhereThatPays() {
  EXPECT(has(items(400).scattered().instead_of(100, 4), 4));
  EXPECT(has(items(1000).scattered().instead_of(1000, 1), 16));
  EXPECT(has(items(Many).scattered().instead_of(Many, 1), 256));
  EXPECT(has(items(Wave).copying().instead_of(Wave, 1), 4));
  EXPECT(has(items(Many / 2).copying().instead_of(Many, 10), 10));
  EXPECT(has(items(Many).copying(), 256));
  EXPECT(has(items(36000000).copying().instead_of(18000000, 2), 8));
}

/// A fix may rest on this.
void anOldWarpIsNeverParted() {
  for (int Items = 33; Items < 4 * Wave; Items += Items / 7)
    for (unsigned Old = 1; Old <= 1024; ++Old)
      for (const Shape_ &Work : {items(Items), items(Items).scattered(), items(Items).copying()}) {
        const unsigned New = Work.instead_of(Items, Old).block().x;
        EXPECT(New % 32 == 0 || (Old < 32 && (32 % Old != 0 || New % Old == 0)));
      }
}

int main() {
  fewItemsAreSpread();
  onlyBriefThreadsGetLargeBlocks();
  scarceResources();
  warpsFollowMemory();
  longLoopsGetSpareBlocks();
  theOldBlockStaysUnlessThereIsAReason();
  aBlockOfOneWarpStaysWhereLargerOnesGainNothing();
  aScatteredBlockBelowAWarpGrowsOnlyWhereThatPays();
  anOldWarpIsNeverParted();
  puts("ok");
}
