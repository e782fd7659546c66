#include "launchfix.cuh"
#include <climits>
#include <initializer_list>
#include <type_traits>

using namespace launchfix;

void kernel() {}
void bounded() { puts("not the same function"); }

static_assert(std::is_trivially_copyable_v<Shape_> &&
              std::is_trivially_destructible_v<Shape_>);

bool operator==(dim3 Lhs, dim3 Rhs) {
  return Lhs.x == Rhs.x && Lhs.y == Rhs.y && Lhs.z == Rhs.z;
}

bool gives(const Shape_ &Shape, dim3 Grid, dim3 Block) {
  const auto Are = [&](dim3 A, dim3 B) { return A == Grid && B == Block; };
  return Are(Shape.grid(), Shape.block());
}
bool keeps(const Shape_ &Work, dim3 Grid, dim3 Block) {
  return gives(Work.instead_of(Grid, Block), Grid, Block);
}
bool replaces(const Shape_ &Work, dim3 Grid, dim3 Block) {
  return !keeps(Work, Grid, Block) &&
         gives(Work.instead_of(Grid, Block), Work.grid(), Work.block());
}

void aLaunchThatFailedStillFails() {
  for (const Shape_ &Work :
       {each(kernel, 500, 9, 9), strided(kernel, 500, 9, 9)}) {
    EXPECT(replaces(Work, {INT_MAX, 65535, 65535}, {16, 1, 64}));
    EXPECT(keeps(Work, {0, 9, 9}, 1000) && keeps(Work, {500, 9, 9}, {1, 0}));
    EXPECT(keeps(Work, {INT_MAX + 1U, 9, 9}, 1));
    EXPECT(keeps(Work, {500, 65536, 9}, 1) && keeps(Work, {500, 9, 65536}, 1));
    EXPECT(keeps(Work, {500, 9, 9}, 1025) &&
           keeps(Work, {500, 9, 9}, {1, 1, 65}));
    EXPECT(keeps(Work, {500, 9, 9}, {33, 32}));
    EXPECT(keeps(Work, {500, 9, 9}, {65536, 65536}));
    EXPECT(keeps(Work.shared(fake::MostShared + 1), {500, 9, 9}, 1));
  }
  fake::MostThreads = 100;
  EXPECT(replaces(each(bounded, 500), 9, 100) &&
         keeps(each(bounded, 500), 9, 101));
  fake::MostThreads = 1024;
}

void anEmptyInputStartsNoNewThread() {
  for (int Count : {0, -1}) {
    EXPECT(keeps(each(kernel, Count), 0, 256) &&
           keeps(each(kernel, Count), 3, 7));
    EXPECT(keeps(strided(kernel, 500, Count), {3, 3}, 7));
  }
  EXPECT(keeps(each(kernel, range(5, 5)), 3, 7));
  EXPECT(keeps(each(kernel, through(5, 4)), 3, 7));
  EXPECT(replaces(each(kernel, through(5, 5)), 3, 7));
  EXPECT(keeps(each(kernel, 500, blocks(0)), {500, 0}, 1));
}

void itemsThatWereLeftOutStayOut() {
  EXPECT(replaces(each(kernel, 1000), 10, 100) &&
         keeps(each(kernel, 1001), 10, 100));
  EXPECT(keeps(each(kernel, through(0, 1000)), 10, 100));
  EXPECT(replaces(each(kernel, range(4, 3002, 3)), 10, 100));
  EXPECT(keeps(each(kernel, 10, 10, 11), {10, 10, 5}, {1, 1, 2}));
  EXPECT(replaces(each(kernel, 1L << 32), 1 << 26, 64));
  EXPECT(replaces(strided(kernel, 1001), 10, 100));
  EXPECT(keeps(each(kernel, range(0, 500, 0)), 10, 100));
  EXPECT(keeps(each(kernel, range(0, 500, -1)), 10, 100));
}

void itemsThatRanSeveralTimesStillDo() {
  for (const Shape_ &Work : {each(kernel, 500), each(kernel, 500, unused()),
                             strided(kernel, 500, unused(), unused())}) {
    EXPECT(replaces(Work, 500, 1));
    EXPECT(keeps(Work, {500, 2}, 1) && keeps(Work, 500, {1, 2}));
    EXPECT(keeps(Work, {500, 1, 2}, 1) && keeps(Work, 500, {1, 1, 2}));
  }
  EXPECT(replaces(each(kernel, 500, 1), {500, 2}, 1));
  EXPECT(replaces(each(kernel, unused(), 500), {1, 500}, 1));
  EXPECT(keeps(each(kernel, unused(), 500), {1, 500}, 2));
}

void whatTheLaunchFixesMustMatch() {
  const auto Rows = each(kernel, 500, blocks(7));
  EXPECT(replaces(Rows, {500, 7}, 1) && keeps(Rows, {500, 7}, {1, 2}));
  EXPECT(keeps(Rows, {500, 6}, 1) && keeps(Rows, {500, 8}, 1));
  for (const Shape_ &Work : {each(kernel, 5000), strided(kernel, 5000)}) {
    EXPECT(replaces(Work.fixed_block(64), 900, 64));
    EXPECT(keeps(Work.fixed_block(64), 900, 128));
  }
}

void conditions() {
  const auto Shape = strided(kernel, 5000).instead_of(1, 7);
  EXPECT(gives(Shape.only_if(true).only_if(true), 40, 128));
  EXPECT(gives(Shape.only_if(false).only_if(true), 1, 7));
  EXPECT(gives(Shape.only_if(true).only_if(false), 1, 7));
  EXPECT(gives(Shape.unless_one_block(), 1, 7));
  EXPECT(Shape.instead_of(2, 7).unless_one_block().block().x == 128);
  EXPECT(strided(kernel, 9, 9)
             .instead_of({1, 2}, 7)
             .unless_one_block()
             .block()
             .y == 9);
  EXPECT(each(kernel, 5000).only_if(false).grid().x == 0);
}

void noNewShapeIsBetterThanNone() {
  // The count is prime, and a spare thread's value would pass 2^32.
  EXPECT(keeps(each(kernel, range(5, 1L << 32)), 1 << 24, 256));
}

void aFailedQueryKeepsTheOldShape() {
  // A new shared size is not in the cache, which takes 35 calls to fill.
  for (int Call = 1; Call <= 35; ++Call) {
    fake::FailIn = Call;
    EXPECT(keeps(each(kernel, 5000).shared(Call), 50, 100));
    EXPECT(fake::LastError == cudaSuccess);
    EXPECT(replaces(each(kernel, 5000).shared(Call), 50, 100));
  }
}

void aHalfPairsOnlyWithItsOwnShape() {
  const auto Work = each(kernel, 5000);
  const auto &Grid = Work.instead_of(50, 100).grid();
  EXPECT(Grid.x == 40 && Work.instead_of(49, 100).block().x == 100);
  const auto &Block = Work.instead_of(50, 100).only_if(false).block();
  EXPECT(Block.x == 100 && Work.instead_of(50, 100).grid().x == 40);
}

void aFlattenedShapeCountsAllItsThreads() {
  const Shape_ Work = each(kernel, 6000).flattened(2);
  EXPECT(replaces(Work, {10, 6}, 100) && replaces(Work, {10, 3}, {100, 2}));
  EXPECT(keeps(Work, {10, 5}, 100) && keeps(Work, {10, 6, 2}, 100));
  EXPECT(keeps(Work, {10, 65536}, 100) && keeps(Work, {60, 0}, 100));
  EXPECT(replaces(Work.flattened(3), {10, 3, 2}, 100));
}

void aCoveredAxisHasAThreadForEachItem() {
  const Shape_ Work = strided(kernel, covered(1 << 24), 5000);
  EXPECT(Work.grid().x * Work.block().x >= 1 << 24 && Work.grid().y == 1);
  EXPECT(replaces(Work, {1 << 19, 2}, 32) && keeps(Work, {1 << 18, 2}, 32));
}

void wholeBlocksTakeTheItems() {
  const Shape_ Rows = strided(kernel, by_block(7)).fixed_block({16, 16});
  EXPECT(gives(Rows, 7, {16, 16}) && replaces(Rows, 2, {16, 16}));
  EXPECT(keeps(Rows, {2, 2}, {16, 16}) && keeps(Rows, 2, {16, 8}));
  EXPECT(gives(strided(kernel, blocks(3), by_block(1000, 256)).fixed_block(256),
               {3, 4}, 256));
  // No counter passes the limit of its type.
  EXPECT(strided(kernel, by_block(INT_MAX - 1000, 256))
             .fixed_block(256)
             .grid()
             .x == 3);
}

void arraysOfAnyLengthAreCompared() {
  static int All[100];
  EXPECT(writes(All, 10).reads(All + 10, 90).apart());
  EXPECT(!writes(All, 11).reads(All + 10, 90).apart());
  EXPECT(!writes(All + 50, 1).reads(All, 51).apart());
  EXPECT(writes(All, 10).reads(All + 10, 20).reads(All + 20, 20).apart());
  EXPECT(!writes(All, 10).reads(All + 50, 1).writes(All + 9, 1).apart());
  EXPECT(!writes(All + 50, 1).reads(All, ~0ULL).apart());
}

int main() {
  aFlattenedShapeCountsAllItsThreads();
  aCoveredAxisHasAThreadForEachItem();
  wholeBlocksTakeTheItems();
  arraysOfAnyLengthAreCompared();
  aLaunchThatFailedStillFails();
  anEmptyInputStartsNoNewThread();
  itemsThatWereLeftOutStayOut();
  itemsThatRanSeveralTimesStillDo();
  whatTheLaunchFixesMustMatch();
  conditions();
  noNewShapeIsBetterThanNone();
  aFailedQueryKeepsTheOldShape();
  aHalfPairsOnlyWithItsOwnShape();
  puts("ok");
}
