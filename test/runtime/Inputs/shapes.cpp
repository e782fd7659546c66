// Checks the helper's guarantees on random launches, in 128-bit arithmetic.
// Default shapes come through the public calls. Trial and stored shapes are
// whatever realise_() makes of a Choice_, so it is given arbitrary ones.

#include "launchfix.cuh"
#include <algorithm>
#include <climits>
#include <random>

using Big = __int128;
namespace detail = launchfix::detail_;

namespace {

void kernel() {}

std::mt19937_64 Random(1);
template <class Value> Value oneOf(std::initializer_list<Value> Values) {
  return Values.begin()[Random() % Values.size()];
}

/// Small, or of any magnitude, or next to a limit.
Big someNumber() {
  const Big Edge = oneOf<Big>(
      {0, 32, 1024, 65535, 65535 * 64, 65535 * 1024, 1 << 23, INT_MAX, UINT_MAX,
       Big(1) << 33, Big(INT_MAX) * 1024, LLONG_MAX, ULLONG_MAX, INT_MIN});
  return oneOf<Big>({Random() % 4, Random() % 3000, Random() >> Random() % 64,
                     Random() >> (32 + Random() % 32), Edge + Random() % 7 - 3,
                     Edge - Random() % 3000});
}

struct Number {
  detail::Integer_ Given;
  Big Value, Limit;

  template <class Type>
  Number(Type Is)
      : Given(Is), Value(Is), Limit(std::numeric_limits<decltype(+Is)>::max()) {
  }
  static Number some() {
    const Big Is = someNumber();
    return oneOf<Number>(
        {int(Is), int(Is), unsigned(Is), long(Is), size_t(Is), short(Is)});
  }
};

/// The least of 2^31, 2^32, 2^63 and 2^64 that Value is below.
Big boundary(Big Value) {
  for (int Bits : {31, 32, 63})
    if (Value < Big(1) << Bits)
      return Big(1) << Bits;
  return Big(1) << 64;
}

struct Extent {
  Number First = Random() % 3 ? Number(0) : Number::some();
  Number End = Number::some();
  Big Step = oneOf<Big>({1, 1, 1, 2, 7, 1 + Random() % INT_MAX});
  bool HasEnd = Random() % 3 == 0;

  static Extent some() {
    // No type holds the distance from below zero to near 2^64.
    for (;;)
      if (Extent Drawn; Drawn.End.Value - Drawn.First.Value < ULLONG_MAX)
        return Drawn;
  }
  detail::Range_ given() const {
    return (HasEnd ? launchfix::through
                   : launchfix::range)(First.Given, End.Given, long(Step));
  }
  Big top() const { return End.Value - !HasEnd; }
  Big items() const {
    return std::max<Big>(top() - First.Value + Step, 0) / Step;
  }
  bool canIndex(Big Threads, bool Strided) const {
    if (Strided)
      return top() + Step * Threads <= End.Limit && Step * Threads <= INT_MAX;
    const Big Added = Threads - 1, Last = items() - 1;
    return Added < boundary(Last) && Step * Added < boundary(Step * Last) &&
           First.Value + Step * Added < boundary(First.Value + Step * Last);
  }
  /// The shortest block that covers the items, or more than any block has.
  Big leastBlock(Big MostBlocks, int Longest) const {
    if (items() <= MostBlocks)
      return 1;
    for (int Length = 1; Length <= Longest; ++Length) {
      const Big Blocks = (items() + Length - 1) / Length;
      if (Blocks <= MostBlocks && canIndex(Blocks * Length, false))
        return Length;
    }
    return 2000;
  }
};

struct Launch {
  Extent Axes[3] = {Extent::some(), Extent::some(), Extent::some()};
  int Named = 1 + Random() % 3;
  bool Strided = Random() % 2;
  bool KeepsBlock = Strided && Random() % 3 == 0;
  dim3 Kept = {1 + unsigned(Random() % 256), 1 + unsigned(Random() % 2), 1};
  int Along = Random() % Named;
  size_t Shared = 0;

  Launch() {
    for (int Dim = Named; Dim < 3; ++Dim)
      Axes[Dim] = {0, 1, 1, false};
  }

  template <class Use> auto withArguments(Use Call) const {
    auto WithOptions = [&](auto... Extents) {
      const auto Bytes = launchfix::shared(Shared);
      return KeepsBlock ? Call(Extents..., launchfix::fixed_block(Kept), Bytes)
             : Along == 1 ? Call(Extents..., Bytes, launchfix::along_y())
             : Along == 2 ? Call(Extents..., launchfix::along_z(),
                                 launchfix::uneven(), Bytes)
                          : Call(Extents..., launchfix::on(0), Bytes);
    };
    const detail::Range_ X = Axes[0].given(), Y = Axes[1].given();
    return Named == 1   ? WithOptions(X)
           : Named == 2 ? WithOptions(X, Y)
                        : WithOptions(X, Y, Axes[2].given());
  }

  launchfix::Shape_ shape() const {
    auto From = [&](auto... Extents) {
      return Strided ? launchfix::strided(kernel, Extents...)
                     : launchfix::each(kernel, Extents...);
    };
    const detail::Range_ X = Axes[0].given(), Y = Axes[1].given();
    const auto Plain = (Named == 1   ? From(X)
                        : Named == 2 ? From(X, Y)
                                     : From(X, Y, Axes[2].given()))
                           .shared(Shared);
    return KeepsBlock   ? Plain.fixed_block(Kept)
           : Along == 1 ? Plain.along_y()
           : Along == 2 ? Plain.along_z().uneven()
                        : oneOf({Plain.on(0), Plain.light(), Plain.heavy(), Plain.scattered(), Plain.tile_width(unsigned(someNumber()))});
  }

  bool canBeCovered(Big MostInX, int MostThreads) const {
    return Axes[0].leastBlock(MostInX, 1024) * Axes[1].leastBlock(65535, 1024) *
               Axes[2].leastBlock(65535, 64) <=
           MostThreads;
  }

  void checkAxis(int Dim, Big Blocks, Big Length) const {
    const Extent &Axis = Axes[Dim];
    EXPECT(Blocks >= 1 && Blocks <= (Dim ? 65535 : INT_MAX));
    EXPECT(Length >= 1 && Length <= (Dim == 2 ? 64 : 1024));
    const bool Least = Blocks == 1 && (KeepsBlock || Length == 1);
    EXPECT(Axis.items() > 1 || Least);
    EXPECT(Least || Axis.canIndex(Blocks * Length, Strided));
  }

  void check(const detail::Layout_ &Is, bool KernelIsKnown) const {
    const int Most = fake::MostThreads;
    const bool Empty = !Axes[0].items() || !Axes[1].items() || !Axes[2].items();
    if (!Strided && !Empty && !canBeCovered(INT_MAX, Most)) {
      EXPECT(Is.Grid_[0] == 0 ||
             (!KernelIsKnown && Is.volume_() > unsigned(Most)));
      return;
    }
    for (int Dim = 0; Dim < 3; ++Dim) {
      checkAxis(Dim, Is.Grid_[Dim], Is.Block_[Dim]);
      EXPECT(Strided || Empty ||
             Big(Is.Grid_[Dim]) * Is.Block_[Dim] >= Axes[Dim].items());
    }
    // For an unknown kernel, a launch that fails beats one that __mul24
    // garbles.
    const bool FewBlocksWillDo = Strided || canBeCovered((1 << 23) - 1, Most);
    if (!KeepsBlock && (KernelIsKnown || FewBlocksWillDo))
      EXPECT(Is.volume_() <=
             unsigned(KernelIsKnown ? Most : std::max(Most, 32)));
    if (FewBlocksWillDo)
      EXPECT(Is.Grid_[0] < 1 << 23);
  }
};

detail::Layout_ shapeOf(dim3 Grid, dim3 Block) {
  return {{Grid.x, Grid.y, Grid.z}, {Block.x, Block.y, Block.z}};
}

void checkOneLaunch(size_t Serial) {
  using namespace launchfix;
  Launch L;
  // A new shared size stands for a new kernel, which the cache has not seen.
  L.Shared = Serial / 4 + 1;
  if (Serial % 4 == 0) {
    fake::MostThreads = oneOf({1024, 1024, 1024, 768, 640, 256, 100, 32, 7, 1});
    fake::Registers = oneOf({10, 32, 100});
  }
  fake::Device = Random() % 3;
  const int FailIn = fake::FailIn = oneOf({0, 0, 0, 0, -1, 1, 2, 3, 20});
  L.check(L.withArguments([&](auto... Work) {
    if (L.KeepsBlock)
      return shapeOf(stride_grid(kernel, Work...), L.Kept);
    if (L.Strided)
      return shapeOf(stride_grid(kernel, Work...),
                     stride_block(kernel, Work...));
    if (Serial % 2) {
      const auto &Block = block(kernel, Work...);
      return shapeOf(grid(kernel, Work...), Block);
    }
    const auto &Grid = grid(kernel, Work...);
    return shapeOf(Grid, block(kernel, Work...));
  }),
          FailIn == 0);
  EXPECT(fake::LastError == cudaSuccess);

  fake::FailIn = 0;
  const auto Shape = L.shape();
  L.check(shapeOf(Shape.grid(), Shape.block()), true);

  const detail::Request_ Asked = L.withArguments([&](auto... Work) {
    return detail::describe_(kernel, L.Strided, Work...);
  });
  auto Any = [] {
    return oneOf<unsigned>({1, 32, 640, 1024, unsigned(someNumber())});
  };
  L.check(detail::realise_(Asked, detail::fitOf_(Asked), {Any(), Any(), Any()}),
          true);
}

void checkSpellings() {
  using namespace launchfix;
  enum { Rows = 70000 };
  fake::MostThreads = 1024;
  const dim3 Grid = grid(kernel, blocks(7), Rows),
             Block = block(kernel, blocks(7), Rows);
  EXPECT(Grid.x == 7 && Block.x == 1 && Grid.y * Block.y >= Rows);
  EXPECT(grid(kernel, 100, blocks(0)).y == 0);
  EXPECT(stride_grid(kernel, 100, blocks(70000)).y == 70000);
  EXPECT(grid(kernel, size_t(-5)).x == 0 && grid(kernel, -5).x == 1);
  EXPECT((Grid.x ? grid(kernel, char(100), on(NULL)) : dim3(9)).x == 1);
}

void checkRowsUnderOddLimits() {
  fake::Registers = 32;
  auto Row = [](int Most, int Items) {
    fake::MostThreads = Most;
    // A size of shared memory that the cache has not seen.
    return launchfix::each(kernel, Items).shared(1000000 + Most).block().x;
  };
  EXPECT(Row(200, 1 << 20) == 192 && Row(24, 1 << 20) == 16);
  EXPECT(Row(100, 100) == 100 && Row(24, 20) == 24);
  fake::MostThreads = 1024;
}

unsigned long long threads(const launchfix::Shape_ &Shape) {
  return 1ULL * Shape.grid().x * Shape.block().x;
}

void checkLimitsOfTypes() {
  using namespace launchfix;
  EXPECT(threads(each(kernel, through(INT_MAX - 4, INT_MAX))) == 5);
  EXPECT(threads(each(kernel, through(ULLONG_MAX - 4, ULLONG_MAX, 2))) == 3);
  EXPECT(threads(each(kernel, through(INT_MIN, INT_MAX))) == 1ULL << 32);
  EXPECT(threads(each(kernel, through(0, ULLONG_MAX))) == 0);
  EXPECT(threads(each(kernel, through(7, 6))) == 1);
  // The count is wide, and the kernel's index may not be.
  EXPECT(threads(each(kernel, range(INT_MAX - 9L, 1L << 31))) == 10);
  EXPECT(threads(each(kernel, range(UINT_MAX - 9L, 1L << 32))) == 10);
  // So many items need a longer block than occupancy asks for.
  EXPECT(each(kernel, 900L << 23).block().x == 928);
}

void checkFixedBlocks() {
  const auto Shape = launchfix::each(kernel, 1000, 70).fixed_block({48, 2});
  EXPECT(Shape.grid().x == 21 && Shape.grid().y == 35);
  EXPECT(Shape.block().x == 48 && Shape.block().y == 2);
  EXPECT(launchfix::each(kernel, 9, 70000).fixed_block(48).grid().x == 0);
}

void checkUnknownKernels() {
  fake::FailIn = -1;
  EXPECT(launchfix::each(kernel, 1000000).block().x == 32);
  EXPECT(threads(launchfix::strided(kernel, 1000000)) == 1000000);
}

} // namespace

int main() {
  for (size_t Serial = 0; Serial < 150000; ++Serial)
    checkOneLaunch(Serial);
  checkSpellings();
  checkRowsUnderOddLimits();
  checkLimitsOfTypes();
  checkFixedBlocks();
  checkUnknownKernels();
  puts("ok");
}
