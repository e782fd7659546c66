// Times every kernel at every size under each way of choosing its shape.
//
//   measure calibrate > NAME.shapes    under LAUNCHFIX_TUNE=1
//   measure time NAME.shapes... > times.csv
//
// A line of a .shapes file is: kernel, items, seconds spent, grid, block.

#include "Timing.cuh"
#include "Work.h"
#include "launchfix.cuh"
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>

namespace original {
#include "original.cu"
}
namespace rewritten {
#include "rewritten.cu"
}

namespace {

/// Which shapes are correct for a kernel.
enum Form { Covers, Strides, StridesWithItsBlock };

struct Range {
  int Dimensions;
  dim3 Sizes[5];
};
const Range Line = {1, {640, 15000, 200000, 1 << 22, 1 << 25}};
const Range Pairs = {1, {640, 15000, 200000, 1 << 22, 1 << 24}};
const Range Few = {1, {640, 2000, 4000, 15000, 33000}};
const Range Plane = {
    2, {{25, 25}, {120, 125}, {500, 400}, {2048, 2048}, {6000, 5000}}};
const Range Cube = {
    3,
    {{9, 9, 9}, {25, 25, 24}, {64, 56, 56}, {160, 160, 160}, {320, 320, 300}}};

struct Case {
  std::string Name;
  void (*Original)(WORK), (*Rewritten)(WORK);
  Range Work;
  Form Is;
  /// The original has a textbook shape, rather than a poor one.
  bool LooksSound = false;
};

#define CASE(Name, ...)                                                        \
  {#Name, original::run_##Name, rewritten::run_##Name, __VA_ARGS__}
const Case Cases[] = {CASE(saxpy, Line, Covers),
                      CASE(fill, Line, Covers),
                      CASE(gather, Line, Covers),
                      CASE(trig, Line, Covers),
                      CASE(registers, Line, Covers),
                      CASE(collatz, Line, Covers),
                      CASE(blur, Plane, Covers),
                      CASE(add_by_rows, Plane, Covers),
                      CASE(laplace, Cube, Covers),
                      CASE(triad, Line, Strides),
                      CASE(stencil, Line, Strides),
                      CASE(histogram, Line, Strides),
                      CASE(relax, Line, Strides),
                      CASE(sum, Line, StridesWithItsBlock),
                      CASE(black_scholes, Line, Covers),
                      CASE(sparse_rows, Line, Covers),
                      CASE(multiply, Plane, Covers),
                      CASE(mandelbrot, Plane, Covers),
                      CASE(damp, Cube, Covers),
                      CASE(count_rare, Line, Strides),
                      CASE(newton, Line, Strides),
                      CASE(long_rows, Few, Covers, true),
                      CASE(row_products, Plane, Covers, true),
                      CASE(similarity, Plane, Covers, true),
                      CASE(quantise, Line, Covers, true),
                      CASE(rotate, Pairs, Strides, true)};

constexpr unsigned MostItems = 1 << 25, Bins = 1 << 16;

unsigned volume(dim3 Of) { return Of.x * Of.y * Of.z; }
unsigned divideUp(unsigned Value, unsigned By) { return (Value + By - 1) / By; }

__device__ unsigned mix(unsigned Bits) {
  Bits = (Bits ^ (Bits >> 16)) * 0x45d9f3bu;
  Bits = (Bits ^ (Bits >> 16)) * 0x45d9f3bu;
  return Bits ^ (Bits >> 16);
}

struct Buffers {
  float *A, *B, *Out;
  unsigned *Keys, *Counts, *Digest;
} Data;
cudaStream_t Stream;

__global__ void reset(Buffers Data) {
  EACH(I, MostItems) {
    Data.Keys[I] = mix(I + 1);
    Data.A[I] = (mix(I + 2) % 1000 + 1) * 1e-3f;
    Data.B[I] = Data.Out[I] = (mix(I + 3) % 1000 + 1) * 1e-3f;
    Data.Counts[I % Bins] = *Data.Digest = 0;
  }
}

__global__ void digest(Buffers Data) {
  unsigned Sum = 0;
  EACH(I, MostItems) {
    Sum += mix(mix(I) + __float_as_uint(Data.Out[I]) + Data.Counts[I % Bins]);
  }
  atomicAdd(Data.Digest, Sum);
}

unsigned outputOf(const Launch &Kernel, Shape With) {
  reset<<<1024, 256, 0, Stream>>>(Data);
  Kernel.run(With);
  digest<<<256, 256, 0, Stream>>>(Data);
  unsigned Digest;
  CHECK(cudaMemcpy(&Digest, Data.Digest, sizeof Digest, cudaMemcpyDefault));
  return Digest;
}

std::function<void()> bind(void (*Run)(WORK), dim3 Size) {
  return [=] {
    Run(Data.A, Data.B, Data.Keys, Data.Out, Data.Counts, Size.x, Size.y,
        Size.z, Stream);
  };
}

Shape covering(dim3 Size, dim3 Block, unsigned MostBlocks = ~0U) {
  return {{std::min(divideUp(Size.x, Block.x), MostBlocks),
           divideUp(Size.y, Block.y), divideUp(Size.z, Block.z)},
          Block};
}

/// The blocks that the GPU holds at once.
unsigned wave(const Launch &Kernel, dim3 Block) {
  int Resident, Multiprocessors;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &Resident, Kernel.kernel(), volume(Block), 0));
  CHECK(cudaDeviceGetAttribute(&Multiprocessors, cudaDevAttrMultiProcessorCount,
                               0));
  return Resident * Multiprocessors;
}

std::vector<dim3> blocksToSweep(const Case &Of, const Launch &Kernel) {
  if (Of.Is == StridesWithItsBlock)
    return {Kernel.shape().Block};
  if (Of.Is == Strides)
    return {32, 64, 96, 128, 192, 256, 384, 512, 640, 768, 1024};
  std::vector<dim3> Blocks;
  for (unsigned Threads = 32; Threads <= 1024; Threads += 32) {
    if (Of.Work.Dimensions == 1)
      Blocks.push_back(Threads);
    else if ((Threads & (Threads - 1)) == 0 || Threads % 384 == 0)
      for (unsigned X = Of.Work.Dimensions == 2 ? 1 : 8; Threads % X == 0;
           X *= 2)
        for (unsigned Z = 1; Z <= (Of.Work.Dimensions == 2 ? 1 : 8); Z *= 2)
          if (Threads % (X * Z) == 0)
            Blocks.push_back({X, Threads / X / Z, Z});
  }
  return Blocks;
}

void print(const Case &Of, dim3 Size, const std::string &Way, Shape With,
           double Microseconds) {
  printf("%s,%d,%u,%s", Of.Name.c_str(), Of.LooksSound, volume(Size),
         Way.c_str());
  for (unsigned Number : With.numbers())
    printf(",%u", Number);
  printf(",%.4f\n", Microseconds);
}

/// The fastest few of a sweep race again, since the least of many is lucky.
Shape sweep(const Case &Of, dim3 Size, const Launch &Kernel) {
  std::set<Shape> Shapes;
  for (dim3 Block : blocksToSweep(Of, Kernel)) {
    const unsigned Wave = wave(Kernel, Block);
    if (Wave)
      Shapes.insert(covering(Size, Block));
    if (Wave && Of.Is != Covers)
      for (double Waves : {.25, .5, 1., 2., 3., 4., 8., 16., 32., 64.})
        Shapes.insert(covering(Size, Block, Waves * Wave));
  }
  std::multimap<double, Shape> Ranked, Finalists;
  for (Shape With : Shapes)
    print(Of, Size, "sweep", With,
          Ranked.emplace(Kernel.microseconds(With), With)->first);
  for (auto [Time, With] : Ranked)
    if (Finalists.size() < 5)
      Finalists.emplace(
          median({Kernel.microseconds(With), Kernel.microseconds(With),
                  Kernel.microseconds(With)}),
          With);
  return Finalists.begin()->second;
}

std::map<std::string, Shape> textbookShapes(const Case &Of, dim3 Size,
                                            const Launch &Kernel) {
  int Blocks, Threads;
  CHECK(cudaOccupancyMaxPotentialBlockSize(&Blocks, &Threads, Kernel.kernel()));
  const dim3 Fixed[] = {256, {16, 16}, {8, 8, 4}};
  dim3 Block = Of.Work.Dimensions == 1 ? dim3(Threads) : dim3(32, Threads / 32);
  if (Of.Is == StridesWithItsBlock)
    Block = Kernel.shape().Block, Blocks = wave(Kernel, Block);
  return {
      {"occupancy-api", covering(Size, Block, Of.Is == Covers ? ~0U : Blocks)},
      {"fixed-256", covering(Size, Fixed[Of.Work.Dimensions - 1])}};
}

void readShape(const std::filesystem::path &File, const Case &Of, dim3 Size,
               std::map<std::string, Shape> &Ways) {
  std::ifstream In(File);
  std::string Name;
  unsigned Items;
  double Seconds;
  dim3 G, B;
  while (In >> Name >> Items >> Seconds >> G.x >> G.y >> G.z >> B.x >> B.y >>
         B.z)
    if (Name == Of.Name && Items == volume(Size))
      Ways[File.stem()] = {G, B};
}

void compare(const Case &Of, dim3 Size, const std::vector<char *> &Files) {
  const Launch Original(Stream, bind(Of.Original, Size));
  const Launch Rewritten(Stream, bind(Of.Rewritten, Size));
  auto kernelOf = [&](const std::string &Way) -> const Launch & {
    return Way == "original" ? Original : Rewritten;
  };
  const unsigned Expected = outputOf(Original, Original.shape());
  auto Ways = textbookShapes(Of, Size, Rewritten);
  Ways["original"] = Original.shape();
  Ways["launchfix"] = Rewritten.shape();
  Ways["best"] = sweep(Of, Size, Rewritten);
  for (const char *File : Files)
    readShape(File, Of, Size, Ways);

  std::map<std::string, std::vector<double>> Times;
  for (int Round = 0; Round < 7; ++Round)
    for (const auto &[Way, With] : Ways)
      Times[Way].push_back(kernelOf(Way).microseconds(With));
  for (const auto &[Way, With] : Ways) {
    if (outputOf(kernelOf(Way), With) != Expected) {
      fprintf(stderr, "%s, %s: wrong output\n", Of.Name.c_str(), Way.c_str());
      exit(1);
    }
    print(Of, Size, Way, With, median(Times[Way]));
  }
}

bool stillTuning() {
  std::stringstream Text;
  Text << std::ifstream(getenv("LAUNCHFIX_TUNE_FILE")).rdbuf();
  return Text.str().find("\ttrying") != std::string::npos;
}

void calibrate(const Case &Of, dim3 Size) {
  const auto Start = std::chrono::steady_clock::now();
  const auto Run = bind(Of.Rewritten, Size);
  do
    for (int I = 0; I < 10; ++I)
      Run();
  while (stillTuning());
  CHECK(cudaDeviceSynchronize());
  const std::chrono::duration<double> Spent =
      std::chrono::steady_clock::now() - Start;
  printf("%s %u %.4f", Of.Name.c_str(), volume(Size), Spent.count());
  for (unsigned Number : Launch(Stream, Run).shape().numbers())
    printf(" %u", Number);
  printf("\n");
}

} // namespace

int main(int argc, char **argv) {
  const std::string Mode = argc > 1 ? argv[1] : "";
  if (Mode != "time" && !(Mode == "calibrate" && getenv("LAUNCHFIX_TUNE_FILE")))
    return fputs("this program is run by the script 'run'\n", stderr), 2;
  for (float **Buffer : {&Data.A, &Data.B, &Data.Out})
    CHECK(cudaMalloc(Buffer, MostItems * sizeof(float)));
  for (unsigned **Buffer : {&Data.Keys, &Data.Counts, &Data.Digest})
    CHECK(cudaMalloc(Buffer, MostItems * sizeof(unsigned)));
  CHECK(cudaStreamCreate(&Stream));
  reset<<<1024, 256, 0, Stream>>>(Data);

  if (Mode == "time")
    puts("kernel,looks_sound,items,way,gx,gy,gz,bx,by,bz,microseconds");
  for (const Case &Of : Cases)
    for (dim3 Size : Of.Work.Sizes)
      if (Mode == "time")
        compare(Of, Size, {argv + 2, argv + argc});
      else
        calibrate(Of, Size);
}
