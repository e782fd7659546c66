// A program to calibrate. `app launches=200 fastest=512 ...` prints the block
// of its last launch, and how many launches were timed.

#include "launchfix.cuh"
#include <cerrno>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

using namespace launchfix;

void scale(float *, int) {}

std::map<std::string, int> Options = {
    {"launches", 200}, {"items", 1000000}, {"fastest", 512}, {"gain", 20},
    {"noise", 0},      {"seed", 1},        {"threads", 1},   {"spread", 0},
    {"capture", 0},    {"pending", 0},     {"apart", 0},     {"flaky", 0},
    {"kept", 0},       {"rhythm", 0},      {"most", 1024},   {"driver", 13000},
    {"registers", 32}, {"card", 0},        {"form", 0},      {"old", 0}};
int option(const char *Name) { return Options.at(Name); }

std::atomic<unsigned> Last;

void launch(dim3 Grid, dim3 Block, int Items, double Slowness) {
  EXPECT(Block.x <= unsigned(fake::MostThreads));
  if (!option("kept"))
    EXPECT(Grid.x == (Items + Block.x - 1) / Block.x);
  Last = option("kept") ? Grid.x : Block.x;
  const int Percent =
      int(Last) == option("fastest") ? 100 - option("gain") : 100;
  fake::Nanoseconds += 1e-4 * Items * Percent * Slowness;
}

/// The host's own time, which no trial may include.
void dawdle(int Round) { fake::Nanoseconds += Round * 7919 % 10007; }

enum Form { Inline, Statement, InMacro, Hoisted };

/// By default the old shape covers the work, with blocks that never win.
auto shapeFor(int N) {
  if (option("kept"))
    return strided(scale, N).fixed_block(128).instead_of(60, 128);
  return each(scale, N).instead_of((N + 99) / 100, 100).only_if(!option("old"));
}

void work(int Id) {
  const auto ForAll = shapeFor(option("items"));
  std::mt19937 Random(option("seed") + Id);
  fake::Capturing = option("capture");
  fake::LastError = cudaError_t(option("pending"));
  for (int Round = 0; Round < option("launches"); ++Round) {
    const int N = (option("items") << Id * option("spread"));
    double Slow = 1 + Random() % 1000 * 1e-5 * option("noise");
    Slow *= option("noise") && Random() % 20 == 0 ? 5 : 1;
    Slow *= option("rhythm") && Round % option("rhythm") == 0 ? 3 : 1;
    fake::FailIn = option("flaky") && Random() % 2 ? 1 + Random() % 12 : 0;
    errno = EDOM;
    dawdle(Round);
    if (option("form") == InMacro) {
      launch(shapeFor(N).grid(), shapeFor(N).block(), N, Slow);
    } else if (option("form") != Inline) {
      const auto Shape = option("form") == Hoisted ? ForAll : shapeFor(N);
      dawdle(Round);
      if (Round % 2) {
        const auto &Block = Shape.block();
        launch(Shape.grid(), Block, N, Slow);
      } else {
        const auto &Grid = Shape.grid();
        launch(Grid, option("kept") && Round % 4 ? dim3(128) : Shape.block(), N,
               Slow);
      }
      dawdle(Round);
    } else if (option("kept")) {
      launch(stride_grid(scale, N, fixed_block(128)), 128, N, Slow);
    } else if (option("apart")) {
      const dim3 Grid = grid(scale, N), Block = block(scale, N);
      launch(Grid, Block, N, Slow);
    } else if (Round % 2) {
      const auto &Block = block(scale, N);
      launch(grid(scale, N), Block, N, Slow);
    } else {
      const auto &Grid = grid(scale, N);
      launch(Grid, block(scale, N), N, Slow);
    }
    EXPECT(errno == EDOM && fake::LastError == option("pending"));
    EXPECT(fake::Mode == cudaStreamCaptureModeGlobal);
  }
}

int main(int argc, char **argv) {
  for (int I = 1; I < argc; ++I) {
    const char *Equals = strchr(argv[I], '=');
    Options.at(std::string(argv[I], Equals - argv[I])) = atoi(Equals + 1);
  }
  fake::MostThreads = option("most");
  fake::Driver = option("driver");
  fake::Registers = option("registers");
  fake::Card = option("card") ? "Other GPU" : fake::Card;
  std::vector<std::thread> Threads;
  for (int Id = 0; Id < option("threads"); ++Id)
    Threads.emplace_back(work, Id);
  for (std::thread &Thread : Threads)
    Thread.join();
  EXPECT(fake::LiveEvents == 0);
  printf("last=%u timed=%d\n", Last.load(), fake::Timed.load());
}
