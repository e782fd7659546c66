// Prints the host time that the helper adds to a launch once it is warm.

#include "launchfix.cuh"
#include <algorithm>
#include <chrono>
#include <cstdio>

__global__ void kernel() {}

volatile unsigned Sink;
void use(dim3 Grid, dim3 Block) { Sink = Grid.x + Block.x; }

template <class Call> void report(const char *Name, int Count, Call Once) {
  double Times[9];
  for (double &Time : Times) {
    cudaDeviceSynchronize();
    const auto Start = std::chrono::steady_clock::now();
    for (int I = 0; I < Count; ++I)
      Once(100000 + I % 1000);
    const std::chrono::duration<double, std::nano> Spent =
        std::chrono::steady_clock::now() - Start;
    Time = Spent.count() / Count;
  }
  std::sort(Times, Times + 9);
  printf("%-28s %5.0f ns\n", Name, Times[4]);
}

int main() {
  using namespace launchfix;
  report("the same size each time", 100000,
         [](int) { use(grid(kernel, 100000), block(kernel, 100000)); });
  report("a new size each time", 100000,
         [](int N) { use(grid(kernel, N), block(kernel, N)); });
  report("a new size, stride loop", 100000,
         [](int N) { use(stride_grid(kernel, N), stride_block(kernel, N)); });
  report("a new size, two dimensions", 100000,
         [](int N) { use(grid(kernel, N, 500), block(kernel, N, 500)); });
  report("a new size, as a shape", 100000, [](int N) {
    const auto Shape = each(kernel, N);
    use(Shape.grid(), Shape.block());
  });
  report("the same, with instead_of", 100000, [](int N) {
    const auto Shape = each(kernel, N).instead_of(N, 1);
    use(Shape.grid(), Shape.block());
  });
  report("for scale: cudaGetDevice", 100000, [](int N) { cudaGetDevice(&N); });
  report("for scale: a bare launch", 500, [](int) { kernel<<<1, 32>>>(); });
}
