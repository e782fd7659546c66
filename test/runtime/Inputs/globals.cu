// Names that a system header would take, or that a careless call would find.

namespace std {}
using namespace std;

typedef float error_t;
int errno, EEXIST, read, link, sleep, usleep, Size, Grid, x, y, n, detail;
#ifdef __clang__
int time, remove, FILE; // nvcc itself declares these.
#endif
template <class... Any> void print(Any &&...) = delete;
template <class... Any> void load(Any &&...) = delete;
template <class... Any> void describe(Any &&...) = delete;
template <class... Any> void apart(Any &&...) = delete;

#include "launchfix.cuh"

struct Cell {};
__global__ void kernel(Cell *, Cell *) {}

void launch(Cell *to, Cell *from) {
  const auto shape = launchfix::each(kernel, n).instead_of(1, 1).only_if(
      launchfix::apart(n, to, from));
  kernel<<<shape.grid(), shape.block()>>>(to, from);
}
