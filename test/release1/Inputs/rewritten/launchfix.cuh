// launchfix.cuh, version 1. Written by launchfix, which may upgrade it.
//
// Picks a launch's grid and block from the amount of work, the kernel and the
// GPU. Give both calls the same arguments, and keep them between the chevrons:
//
//   scale<<<launchfix::grid(scale, n), launchfix::block(scale, n)>>>(x, n);
//
// The calls are at the end of this file. They are thread-safe, work during
// stream capture, and leave CUDA's error state as it was.
//
// LAUNCHFIX_TUNE=1 ./app times other shapes on the program's own launches, and
// keeps the best in ./launchfix.tuning (or $LAUNCHFIX_TUNE_FILE) for later
// runs. Defining LAUNCHFIX_NO_TUNING compiles that, and all file access, out.

#ifndef LAUNCHFIX_CUH_VERSION
#define LAUNCHFIX_CUH_VERSION 1
#ifdef __CUDACC__

#include <cuda_runtime.h>

// Calibration needs CUDA 10.1, and POSIX's rename() and nanosleep().
#if defined(LAUNCHFIX_NO_TUNING) || defined(_WIN32) || CUDART_VERSION < 10010
#define LAUNCHFIX_CUH_TUNES 0
#define LAUNCHFIX_CUH_NAMESPACE v1_untuned
#else
#define LAUNCHFIX_CUH_TUNES 1
#define LAUNCHFIX_CUH_NAMESPACE v1
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

namespace launchfix {
inline namespace LAUNCHFIX_CUH_NAMESPACE {
namespace detail {

//===--- The work: what a launch has to cover -----------------------------===//

using Wide = unsigned long long;

inline Wide lesser(Wide Lhs, Wide Rhs) { return Lhs < Rhs ? Lhs : Rhs; }
inline Wide greater(Wide Lhs, Wide Rhs) { return Lhs < Rhs ? Rhs : Lhs; }
inline Wide divideUp(Wide Value, Wide By) {
  return Value / By + (Value % By != 0);
}

inline Wide scramble(Wide Bits) {
  return (Bits ^ Bits >> 32) * 0x9e3779b97f4a7c15;
}

/// The value of any integer, and the largest that its type holds.
struct Integer {
  Wide Bits, Limit;
  bool Negative;

  Integer(int Is) : Bits(Wide(Is)), Limit(~0U / 2), Negative(Is < 0) {}
  Integer(long Is) : Bits(Wide(Is)), Limit(~0UL / 2), Negative(Is < 0) {}
  Integer(long long Is) : Bits(Wide(Is)), Limit(~0ULL / 2), Negative(Is < 0) {}
  Integer(unsigned Is) : Bits(Is), Limit(~0U), Negative(false) {}
  Integer(unsigned long Is) : Bits(Is), Limit(~0UL), Negative(false) {}
  Integer(Wide Is) : Bits(Is), Limit(~0ULL), Negative(false) {}
};

/// To - From, clamped to what Wide holds.
inline Wide distance(const Integer &From, const Integer &To) {
  if (From.Negative == To.Negative)
    return To.Bits > From.Bits ? To.Bits - From.Bits : 0;
  if (To.Negative)
    return 0;
  return To.Bits < From.Bits ? To.Bits - From.Bits : ~0ULL;
}

// clang-format off
struct Range { Integer First, End, Step; };
struct Blocks { unsigned Count; };
struct FixedBlock { dim3 Block; };
struct On { cudaStream_t Stream; };
struct Shared { size_t Bytes; };
struct Along { int Axis; };
struct Uneven {};
// clang-format on

struct Axis {
  Wide Items;
  /// The most threads whose indices do not wrap.
  Wide Room;
  /// Items is a number of blocks, which is not ours to choose.
  bool Exact;
};

struct Request {
  const void *Kernel = nullptr;
  Axis Axes[3] = {{1, 1, false}, {1, 1, false}, {1, 1, false}};
  int Named = 0;
  /// The axis whose neighbours are neighbours in memory.
  int Contiguous = 0;
  bool Strided = false, IsUneven = false, KeepsBlock = false;
  unsigned KeptBlock[3] = {1, 1, 1};
  size_t SharedBytes = 0;
  cudaStream_t Stream = nullptr;

  void add(const Range &Values) {
    const Wide Step = greater(Values.Step.Bits, 1), Limit = Values.End.Limit;
    const Wide Items = divideUp(distance(Values.First, Values.End), Step);
    Wide Room = 1;
    if (Items > 1 && Strided) // The last item plus the stride must not wrap.
      Room = (lesser(distance(Values.End, Limit), 0x7ffffffe) + 1) / Step;
    else if (Items > 1) // Nor must the last thread's value.
      Room = lesser(distance(Values.First, Limit) / Step, ~0ULL - 1) + 1;
    Axes[Named++] = {Items, greater(Room, 1), false};
  }
  void add(const Integer &Count) { add(Range{0, Count, 1}); }
  void add(Blocks Given) { Axes[Named++] = {Given.Count, 1, true}; }
  void add(On Given) { Stream = Given.Stream; }
  void add(Shared Given) { SharedBytes = Given.Bytes; }
  void add(Along Given) { Contiguous = Given.Axis; }
  void add(Uneven) { IsUneven = true; }
  void add(const FixedBlock &Given) {
    KeepsBlock = true;
    KeptBlock[0] = Given.Block.x;
    KeptBlock[1] = Given.Block.y;
    KeptBlock[2] = Given.Block.z;
  }

  /// Wraps for absurd extents, so it guides speed and nothing else.
  Wide allItems() const {
    return Axes[0].Items * Axes[1].Items * Axes[2].Items;
  }
  Wide keptThreads() const {
    return Wide(KeptBlock[0]) * KeptBlock[1] * KeptBlock[2];
  }
  /// The axes in memory order: the contiguous one, then the others.
  int inMemoryOrder(int Rank) const {
    return Rank == 0 ? Contiguous : Rank - (Rank <= Contiguous);
  }
};

template <class Kernel, class... Arguments>
Request describe(Kernel *Function, bool Strided, const Arguments &...Work) {
  Request Launch;
  Launch.Kernel = reinterpret_cast<const void *>(Function);
  Launch.Strided = Strided;
  const int InOrder[] = {(Launch.add(Work), 0)...};
  (void)InOrder;
  return Launch;
}

//===--- The device: how much of a kernel fits, asked once ----------------===//

enum : unsigned { WarpThreads = 32, LargestBlock = 1024 };

/// Clears an error that our own calls raise. One that was pending stays.
class ErrorScope {
  const bool WasClear = cudaPeekAtLastError() == cudaSuccess;

public:
  bool wasClear() const { return WasClear; }
  ~ErrorScope() {
    if (WasClear)
      (void)cudaGetLastError();
  }
};

struct Key {
  const void *Kernel;
  size_t SharedBytes;
  int Device;
  /// For calibration: the kind and rough size of the launch.
  Wide Class;
};

/// Each thread has its own, so there is nothing to lock.
template <class Value> class Cache {
  enum : unsigned { Slots = 256, Probes = 16 };
  Key Keys[Slots];
  Value Values[Slots];

  /// The slot that holds Wanted, else a free one, else one to overwrite.
  size_t slot(const Key &Wanted) const {
    const Wide Mixed = reinterpret_cast<size_t>(Wanted.Kernel) +
                       Wanted.SharedBytes + Wanted.Class +
                       (Wide(Wanted.Device) << 48);
    const size_t Home = size_t(scramble(Mixed) >> 40);
    for (size_t At = Home; At < Home + Probes; ++At)
      if (holds(At % Slots, Wanted) || !Keys[At % Slots].Kernel)
        return At % Slots;
    return Home % Slots;
  }
  bool holds(size_t At, const Key &Wanted) const {
    const Key &Held = Keys[At];
    return Held.Kernel == Wanted.Kernel && Held.Device == Wanted.Device &&
           Held.SharedBytes == Wanted.SharedBytes && Held.Class == Wanted.Class;
  }

public:
  static Cache &ofThisThread() {
    static thread_local Cache Instance;
    return Instance;
  }
  const Value *find(const Key &Wanted) const {
    const size_t At = slot(Wanted);
    return Keys[At].Kernel && holds(At, Wanted) ? &Values[At] : nullptr;
  }
  void keep(const Key &Wanted, const Value &Answer) {
    const size_t At = slot(Wanted);
    Keys[At] = Wanted;
    Values[At] = Answer;
  }
};

struct Fit {
  int Device;
  /// Zero where a query failed.
  unsigned Multiprocessors;
  unsigned Registers;
  /// The kernel's largest block. Zero where that is unknown.
  unsigned MostThreads;
  /// The blocks that one multiprocessor holds at once, by their warps less one.
  unsigned char Resident[LargestBlock / WarpThreads];

  Wide resident(Wide Threads) const {
    return Resident[(lesser(greater(Threads, 1), LargestBlock) - 1) /
                    WarpThreads];
  }
};

inline Fit askDevice(const Key &Wanted) {
  const ErrorScope Errors;
  Fit Answer = {Wanted.Device, 0, 0, 0, {}};
  cudaFuncAttributes Attributes;
  if (cudaFuncGetAttributes(&Attributes, Wanted.Kernel) != cudaSuccess)
    return Answer;
  Answer.Registers = unsigned(Attributes.numRegs);
  Answer.MostThreads =
      unsigned(lesser(unsigned(Attributes.maxThreadsPerBlock), LargestBlock));
  int Count = 0;
  for (unsigned At = 0; At * WarpThreads < Answer.MostThreads; ++At) {
    const Wide Threads = lesser((At + 1ULL) * WarpThreads, Answer.MostThreads);
    if (cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &Count, Wanted.Kernel, int(Threads), Wanted.SharedBytes) !=
        cudaSuccess)
      return Answer;
    Answer.Resident[At] = static_cast<unsigned char>(Count);
  }
  // A kernel that does not fit yet may be allowed more shared memory later.
  if (Answer.Resident[0] &&
      cudaDeviceGetAttribute(&Count, cudaDevAttrMultiProcessorCount,
                             Wanted.Device) == cudaSuccess)
    Answer.Multiprocessors = unsigned(Count);
  return Answer;
}

inline Fit fitOf(const Request &Launch) {
  Key Wanted = {Launch.Kernel, Launch.SharedBytes, 0, 0};
  if (cudaGetDevice(&Wanted.Device) != cudaSuccess) {
    // This hides nothing: the runtime is broken, and the launch will say so.
    (void)cudaGetLastError();
    return {};
  }
  Cache<Fit> &Known = Cache<Fit>::ofThisThread();
  if (const Fit *Cached = Known.find(Wanted))
    return *Cached;
  const Fit Answer = askDevice(Wanted);
  if (Answer.Multiprocessors)
    Known.keep(Wanted, Answer);
  return Answer;
}

//===--- The policy: what is fastest, short of measuring ------------------===//

/// What a policy would like. Any values at all give a correct shape.
struct Choice {
  unsigned Threads;
  /// How many of them lie along the contiguous axis, if there are other axes.
  unsigned Across;
  /// For a stride loop: the grid, in multiples of what the GPU holds at once.
  unsigned Waves;
};

/// Stands for whatever defaultChoice gives.
inline Choice byDefault() { return {0, 0, 0}; }

inline Choice defaultChoice(const Request &Launch, const Fit &Gpu) {
  const bool FillsGpu = Launch.allItems() > Gpu.Multiprocessors * 256ULL;
  unsigned Threads = 256;
  // Where registers are scarce, small blocks hand them back sooner.
  if (Gpu.Registers > 64)
    Threads = 128;
  // A kernel this light ends about as fast as the GPU can start its blocks.
  else if (Gpu.Registers <= 16 && FillsGpu && !Launch.IsUneven)
    Threads = 512;
  // Where shared memory limits the blocks, larger ones keep more threads busy.
  while (FillsGpu && Threads * 2 <= Gpu.MostThreads &&
         4 * Gpu.resident(Threads * 2ULL) > 3 * Gpu.resident(Threads))
    Threads *= 2;
  // Warps are cut along x first, so another axis must have the block to itself.
  const unsigned Across =
      Launch.Contiguous == 0 ? unsigned(WarpThreads) : Threads;
  // Spare blocks fill the gaps that uneven work leaves. Even work leaves none.
  return {Threads, Across, Launch.IsUneven ? 8U : 1U};
}

//===--- The shape: a preference, made legal ------------------------------===//

struct Shape {
  Wide Grid[3], Block[3];

  Wide volume() const { return Block[0] * Block[1] * Block[2]; }
};

inline Wide gridLimit(int Dim) { return Dim == 0 ? 0x7fffffff : 65535; }
inline Wide blockLimit(int Dim) { return Dim == 2 ? 64 : 1024; }
/// Kernels that index with __mul24 see only this many blocks.
enum : unsigned { Mul24Blocks = 1 << 23 };

/// Whether the threads that blocks of this length add to Work can be indexed.
inline bool hasRoom(const Axis &Work, bool Strided, Wide Length) {
  return Length <= Work.Room &&
         (Strided || Work.Room - Length >= Work.Items ||
          divideUp(Work.Items, Length) <= Work.Room / Length);
}

/// Sets the smallest block that covers the work with at most MostInX blocks
/// in x. False if the kernel does not allow it.
inline bool leastBlock(const Request &Launch, Wide MostThreads, Wide MostInX,
                       Shape &Result) {
  for (int Dim = 0; Dim < 3; ++Dim) {
    const Axis &Work = Launch.Axes[Dim];
    const Wide MostBlocks = Dim == 0 ? MostInX : gridLimit(Dim);
    Wide &Length = Result.Block[Dim] = 1;
    if (Work.Exact || Work.Items <= MostBlocks)
      continue;
    Length = divideUp(Work.Items, MostBlocks);
    while (Length <= blockLimit(Dim) && !hasRoom(Work, false, Length))
      ++Length;
    if (Length > blockLimit(Dim))
      return false;
  }
  return Result.volume() <= MostThreads;
}

/// Lengthens the block in Dim, up to Longest and to Threads in all.
inline void growBlock(const Request &Launch, int Dim, Wide Longest,
                      Wide Threads, Shape &Result) {
  const Axis &Work = Launch.Axes[Dim];
  if (Work.Room == 1 || Result.volume() >= Threads)
    return;
  const Wide Others = Result.Block[(Dim + 1) % 3] * Result.Block[(Dim + 2) % 3];
  Wide Length = lesser(lesser(Threads / Others, Longest),
                       lesser(Work.Room, blockLimit(Dim)));
  if (Length > Work.Items) // A lone row may as well fill its last warp.
    Length = Launch.Named > 1
                 ? Work.Items
                 : lesser(Length, ((Work.Items - 1) | (WarpThreads - 1)) + 1);
  while (Length > Result.Block[Dim] && !hasRoom(Work, Launch.Strided, Length))
    --Length;
  Result.Block[Dim] = greater(Result.Block[Dim], Length);
}

/// Covers the work, or for a stride loop as much of it as MostBlocks do.
inline void layGrid(const Request &Launch, Wide MostBlocks, Shape &Result) {
  for (int Rank = 0; Rank < 3; ++Rank) {
    const int Dim = Launch.inMemoryOrder(Rank);
    const Axis &Work = Launch.Axes[Dim];
    Wide &Count = Result.Grid[Dim] = Work.Exact ? Work.Items : 1;
    if (Work.Exact || Work.Items <= 1)
      continue;
    const Wide Length = greater(Result.Block[Dim], 1);
    Count = divideUp(Work.Items, Length);
    if (!Launch.Strided)
      continue;
    Count = lesser(lesser(Count, MostBlocks), Work.Room / Length);
    Count = greater(lesser(Count, Dim == 0 ? Wide(Mul24Blocks) : 65535), 1);
    MostBlocks /= Count;
  }
}

/// Work that no launch covers is an error, unless another axis is empty.
inline Shape uncoverable(const Request &Launch) {
  Shape Result = {{0, 1, 1}, {1, 1, 1}};
  for (const Axis &Work : Launch.Axes)
    if (Work.Items == 0 && !Work.Exact)
      Result.Grid[0] = 1;
  for (int Dim = 0; Dim < 3; ++Dim)
    if (Launch.Axes[Dim].Exact && Result.Grid[0])
      Result.Grid[Dim] = Launch.Axes[Dim].Items;
  return Result;
}

/// The legal shape nearest to Wish. Every shape comes from here.
inline Shape realise(const Request &Launch, const Fit &Gpu, Choice Wish) {
  if (!Wish.Threads || !Wish.Waves)
    Wish = defaultChoice(Launch, Gpu);
  const unsigned *Kept = Launch.KeptBlock;
  Shape Result = {{1, 1, 1}, {Kept[0], Kept[1], Kept[2]}};
  // Of a kernel that is unknown, take the least block that could work.
  const Wide Most = Gpu.MostThreads ? Gpu.MostThreads : Wide(LargestBlock);
  if (!Launch.Strided && !leastBlock(Launch, Most, Mul24Blocks, Result) &&
      !leastBlock(Launch, Most, gridLimit(0), Result))
    return uncoverable(Launch);
  if (!Launch.KeepsBlock) {
    const Wide Threads = lesser(Wish.Threads, Gpu.MostThreads);
    if (Launch.Named > 1) {
      growBlock(Launch, Launch.Contiguous, Wish.Across, Threads, Result);
      growBlock(Launch, Launch.inMemoryOrder(1), Threads, Threads, Result);
      growBlock(Launch, Launch.inMemoryOrder(2), Threads, Threads, Result);
    }
    growBlock(Launch, Launch.Named > 1 ? Launch.Contiguous : 0, Threads,
              Threads, Result);
  }
  const Wide Wave = Gpu.Multiprocessors * Gpu.resident(Result.volume());
  layGrid(Launch, Wave ? Wave * Wish.Waves : 65535, Result);
  return Result;
}

#if LAUNCHFIX_CUH_TUNES

//===--- The contest: which choice to time next, and which has won --------===//

struct Entrant {
  /// Everyone has Heats tries unless far behind; the best few go on to Rounds.
  enum : unsigned { Heats = 5, Finalists = 4, Rounds = 13 };

  Choice Is;
  unsigned Tries;
  /// In nanoseconds, least first.
  Wide Times[Rounds];

  Wide quartile(unsigned Which) const { return Times[(Tries - 1) * Which / 4]; }
  Wide median() const { return quartile(2); }
  Wide spread() const { return quartile(3) - quartile(1); }
  /// By more than 1%, and by more than either varies.
  bool clearlyBeats(const Entrant &Other) const {
    const Wide Margin = greater(spread() + Other.spread(), median() / 100);
    return median() + Margin < Other.median();
  }
  void record(Wide Time) {
    if (Tries == Rounds)
      return;
    unsigned At = Tries++;
    for (; At > 0 && Times[At - 1] > Time; --At)
      Times[At] = Times[At - 1];
    Times[At] = Time;
  }
};

struct Contest {
  enum : unsigned { MostEntrants = 40 };

  bool Settled;
  /// Times are scaled to a launch of this many items.
  Wide Items;
  /// While unsettled. The first is the default.
  Entrant Entrants[MostEntrants];
  unsigned Count;
  /// Once settled.
  Choice Winner;
  Wide BestTime, DefaultTime;

  bool isOut(const Entrant &Runner) const {
    if (&Runner == Entrants || Runner.Tries < 2)
      return false;
    unsigned Ahead = 0;
    for (const Entrant *Rival = Entrants; Rival < Entrants + Count; ++Rival) {
      if (Rival->Tries < 2)
        continue;
      if (Runner.Times[0] > Rival->quartile(3) + Rival->quartile(3) / 8)
        return true;
      Ahead += Rival->median() < Runner.median() ||
               (Rival->median() == Runner.median() && Rival < &Runner);
    }
    return Runner.Tries >= Entrant::Heats && Ahead >= Entrant::Finalists;
  }

  /// Entrants take turns, in a new order each round so that they cannot fall
  /// into step with a rhythm in the program. Null when all have finished.
  const Entrant *next() const {
    const Entrant *Next = nullptr;
    Wide Soonest = ~0ULL;
    for (unsigned At = 0; At < Count; ++At) {
      const Entrant &Runner = Entrants[At];
      const Wide Round = Runner.Tries;
      const Wide Turn = Round << 32 | scramble(scramble(At + 1) + Round) >> 32;
      if (Round < Entrant::Rounds && Turn < Soonest && !isOut(Runner)) {
        Next = &Runner;
        Soonest = Turn;
      }
    }
    return Next;
  }

  void settle() {
    const Entrant &Default = Entrants[0], *Best = &Default;
    for (const Entrant *Rival = Entrants; Rival < Entrants + Count; ++Rival)
      if (Rival->Tries == Entrant::Rounds && Rival->median() < Best->median() &&
          Rival->clearlyBeats(Default))
        Best = Rival;
    Settled = true;
    Winner = Best->Is;
    BestTime = Best->median();
    DefaultTime = Default.median();
  }

  void record(Choice Tried, Wide Time) {
    for (unsigned At = 0; At < Count; ++At)
      if (!memcmp(&Entrants[At].Is, &Tried, sizeof Tried))
        Entrants[At].record(Time);
    if (!next())
      settle();
  }

  /// Enters each choice that gives this launch a shape of its own.
  void open(const Request &Launch, const Fit &Gpu) {
    *this = {};
    Items = Launch.allItems();
    Shape Seen[MostEntrants] = {realise(Launch, Gpu, byDefault())};
    Count = 1;
    const unsigned Threads[] = {256, 128, 512, 1024, 64, 192, 640, 768};
    const unsigned Across[] = {32, 1024, 128, 16}, Waves[] = {1, 4, 32, 16, 2};
    // Each further thing to vary leaves room for fewer values of the others.
    const unsigned Blocks = Launch.Strided ? 4 : 8;
    const unsigned Tiles = Launch.Named == 1 ? 1 : Launch.Strided ? 2 : 4;
    const unsigned Grids = !Launch.Strided ? 1 : Launch.Named == 1 ? 5 : 3;
    for (unsigned At = 0; At < Blocks * Tiles * Grids; ++At) {
      const Choice Wish = {Threads[At % Blocks], Across[At / Blocks % Tiles],
                           Waves[At / Blocks / Tiles]};
      Seen[Count] = realise(Launch, Gpu, Wish);
      unsigned Twin = 0;
      while (memcmp(&Seen[Twin], &Seen[Count], sizeof(Shape)) != 0)
        ++Twin;
      if (Twin == Count)
        Entrants[Count++].Is = Wish;
    }
  }
};

//===--- The tuning file: one line for each contest -----------------------===//
//
// A line is a label, which ends in a tab, and then one of
//   settled items=4096 shape=512/32/4 best=8270ns default=9100ns
//   trying items=4096 0/0/0:9100,9180 512/32/4:8270 128/32/1:
// The file is all that threads, processes and runs share.

inline const char *fileHeading() { return "# launchfix tuning, version 1\n"; }

inline bool parseEntrants(const char *Text, Contest &Result) {
  for (; *Text == ' ' && Result.Count < Contest::MostEntrants; ++Result.Count) {
    Entrant &Runner = Result.Entrants[Result.Count];
    int Used = 0;
    if (sscanf(Text, " %4u/%4u/%4u:%n", &Runner.Is.Threads, &Runner.Is.Across,
               &Runner.Is.Waves, &Used) != 3 ||
        !Used)
      return false;
    for (Text += Used; *Text >= '0' && *Text <= '9'; Text += *Text == ',') {
      char *Rest = nullptr;
      Runner.record(strtoull(Text, &Rest, 10));
      Text = Rest;
    }
  }
  return *Text == '\n' && Result.next();
}

inline bool parse(const char *Text, Contest &Result) {
  Result = {};
  Choice &Won = Result.Winner;
  int Used = 0;
  if (sscanf(Text, "trying items=%19llu%n", &Result.Items, &Used) == 1)
    return parseEntrants(Text + Used, Result);
  Result.Settled = true;
  return sscanf(Text,
                "settled items=%19llu shape=%4u/%4u/%4u best=%19lluns "
                "default=%19lluns%n",
                &Result.Items, &Won.Threads, &Won.Across, &Won.Waves,
                &Result.BestTime, &Result.DefaultTime, &Used) == 6 &&
         Used;
}

inline void print(FILE *Out, const Contest &State) {
  if (State.Settled) {
    const Choice &Won = State.Winner;
    fprintf(Out,
            "settled items=%llu shape=%u/%u/%u best=%lluns default=%lluns\n",
            State.Items, Won.Threads, Won.Across, Won.Waves, State.BestTime,
            State.DefaultTime);
    return;
  }
  fprintf(Out, "trying items=%llu", State.Items);
  for (unsigned At = 0; At < State.Count; ++At) {
    const Entrant &Runner = State.Entrants[At];
    fprintf(Out, " %u/%u/%u:", Runner.Is.Threads, Runner.Is.Across,
            Runner.Is.Waves);
    for (unsigned Try = 0; Try < Runner.Tries; ++Try)
      fprintf(Out, Try ? ",%llu" : "%llu", Runner.Times[Try]);
  }
  fputc('\n', Out);
}

enum Lookup { Found, Absent, Foreign };

/// Reads Label's contest, and copies the other lines to Others if it is given.
inline Lookup load(const char *Path, const char *Label, Contest &Result,
                   FILE *Others = nullptr) {
  FILE *In = fopen(Path, "r");
  if (!In)
    return errno == ENOENT ? Absent : Foreign;
  char Line[8192];
  Lookup Outcome = Absent;
  if (fgets(Line, sizeof Line, In) && strcmp(Line, fileHeading()) != 0)
    Outcome = Foreign;
  while (Outcome != Foreign && fgets(Line, sizeof Line, In)) {
    if (strncmp(Line, Label, strlen(Label)) == 0)
      Outcome = parse(Line + strlen(Label), Result) ? Found : Absent;
    else if (Others && strchr(Line, '\n'))
      fputs(Line, Others);
  }
  if (ferror(In))
    Outcome = Foreign;
  fclose(In);
  return Outcome;
}

inline void doze() {
  const timespec Briefly = {0, 100000};
  nanosleep(&Briefly, nullptr);
}

/// Creates Path, which only one writer can. Writing takes a millisecond, so a
/// lock that cannot be had for seconds was left by a writer that died.
inline FILE *lock(const char *Path) {
  for (time_t Since = time(nullptr);; doze()) {
    if (FILE *Out = fopen(Path, "wx"))
      return Out;
    if (errno != EEXIST)
      return nullptr;
    if (time(nullptr) - Since > 5) {
      if (remove(Path) != 0 && errno != ENOENT)
        return nullptr;
      Since = time(nullptr);
    }
  }
}

/// Lets Change(Contest &, bool IsNew) edit Label's line. The new text goes to
/// the lock file, which then takes the old one's place in one step.
template <class Edit>
bool update(const char *Path, const char *Label, Edit Change) {
  char LockPath[4200];
  snprintf(LockPath, sizeof LockPath, "%s.lock", Path);
  FILE *Out = lock(LockPath);
  if (!Out)
    return false;
  fputs(fileHeading(), Out);
  Contest State;
  const Lookup Outcome = load(Path, Label, State, Out);
  Change(State, Outcome != Found);
  fputs(Label, Out);
  print(Out, State);
  const bool Complete = Outcome != Foreign && !ferror(Out);
  if (fclose(Out) == 0 && Complete && rename(LockPath, Path) == 0)
    return true;
  remove(LockPath);
  return false;
}

//===--- Calibration: the program's own launches are the trials -----------===//

struct KeepErrno {
  const int Was = errno;
  ~KeepErrno() { errno = Was; }
};

struct Settings {
  char Path[4096];
  bool Tuning, Active;

  Settings() {
    const KeepErrno Kept;
    const char *Tune = getenv("LAUNCHFIX_TUNE");
    const char *Named = getenv("LAUNCHFIX_TUNE_FILE");
    snprintf(Path, sizeof Path, "%s",
             Named && *Named ? Named : "launchfix.tuning");
    Active = Tuning = Tune && *Tune && strcmp(Tune, "0") != 0;
    if (FILE *Stored = fopen(Path, "r")) {
      Active = true;
      fclose(Stored);
    }
  }
};

inline const Settings &settings() {
  static const Settings Instance;
  return Instance;
}

inline Wide hash(const void *Bytes, size_t Count, Wide Seed) {
  for (size_t At = 0; At < Count; ++At)
    Seed = scramble(Seed + static_cast<const unsigned char *>(Bytes)[At]);
  return Seed;
}

/// Hashes the kernel's place in its executable or library, and that file's
/// first page, where the linker puts a digest of the whole. Needs Linux.
inline Wide buildOf(const void *Kernel) {
  FILE *Maps = fopen("/proc/self/maps", "r");
  if (!Maps)
    return 0;
  const Wide Address = reinterpret_cast<size_t>(Kernel);
  char Line[4096], Path[4096];
  Wide From = 0, To = 0, Offset = 0, Result = 0;
  while (!Result && fgets(Line, sizeof Line, Maps)) {
    if (sscanf(Line, "%llx-%llx %*s %llx %*s %*s %4095[^\n]", &From, &To,
               &Offset, Path) != 4 ||
        Address < From || Address >= To)
      continue;
    Result = Address - From + Offset;
    if (FILE *Binary = fopen(Path, "rb")) {
      Result = hash(Line, fread(Line, 1, sizeof Line, Binary), Result);
      fclose(Binary);
    }
  }
  fclose(Maps);
  return Result;
}

inline unsigned bitLength(Wide Value) {
  return Value ? unsigned(64 - __builtin_clzll(Value)) : 0;
}

/// Launches share a contest if each extent is within the same power of two.
inline Key contestKey(const Request &Launch, const Fit &Gpu) {
  Wide Class = Launch.KeepsBlock ? Launch.keptThreads() : 0;
  Class = Class << 3 | unsigned(Launch.Contiguous) << 1 | Launch.Strided;
  for (const Axis &Work : Launch.Axes)
    Class = Class << 8 | bitLength(Work.Items) << 1 | Work.Exact;
  return {Launch.Kernel, Launch.SharedBytes, Gpu.Device, Class};
}

/// Names the kernel, the kind of launch, the GPU and all that dates a result.
struct Label {
  char Text[2048];

  bool write(const Request &Launch, const Fit &Gpu) {
    static thread_local cudaDeviceProp Card;
    static thread_local int CardIs = -1;
    if (CardIs != Gpu.Device)
      CardIs = cudaGetDeviceProperties(&Card, Gpu.Device) ? -1 : Gpu.Device;
    const char *Name = "kernel";
    int Driver = 0;
    if (CardIs < 0 || cudaDriverGetVersion(&Driver) != cudaSuccess)
      return false;
#if CUDART_VERSION >= 12030
    if (cudaFuncGetName(&Name, Launch.Kernel) != cudaSuccess)
      Name = "kernel";
#endif
    int Runtime = 0;
    Wide From[3];
    for (int Dim = 0; Dim < 3; ++Dim)
      From[Dim] = 1ULL << bitLength(Launch.Axes[Dim].Items / 2);
    const Wide Facts[] = {buildOf(Launch.Kernel), Gpu.Registers,
                          Gpu.Multiprocessors, contestKey(Launch, Gpu).Class};
    return cudaRuntimeGetVersion(&Runtime) == cudaSuccess &&
           snprintf(Text, sizeof Text,
                    "%.1500s\t%s from=%llux%llux%llu shared=%zu\t%s\t"
                    "driver=%d runtime=%d id=%08llx\t",
                    Name,
                    Launch.KeepsBlock ? "grid"
                    : Launch.Strided  ? "stride"
                                      : "cover",
                    From[0], From[1], From[2], Launch.SharedBytes, Card.name,
                    Driver, Runtime, hash(Facts, sizeof Facts, 0) >> 32) > 0;
  }
};

/// One timed launch: from start() until the object is destroyed.
class Trial {
  const Request Launch;
  const Fit Gpu;
  const Label Title;
  const Choice Tried;
  cudaEvent_t Start = nullptr, Stop = nullptr;
  cudaStreamCaptureMode Mode = cudaStreamCaptureModeRelaxed;
  bool Started = false, Timing = false;

  /// Holds the stream until the launch and both events are queued, so that the
  /// time is the GPU's alone.
  static void CUDART_CB holdStream(void *) { doze(); }

  void save(double Nanoseconds) const {
    const KeepErrno Kept;
    const auto Add = [&](Contest &State, bool IsNew) {
      if (IsNew)
        State.open(Launch, Gpu);
      if (!State.Settled)
        State.record(Tried, Wide(Nanoseconds * double(State.Items) /
                                 double(Launch.allItems())));
    };
    if (update(settings().Path, Title.Text, Add))
      return;
    Cache<Choice>::ofThisThread().keep(contestKey(Launch, Gpu), byDefault());
    static const int Once =
        fprintf(stderr,
                "launchfix: not tuning: %s cannot be written, or is not a "
                "tuning file of this version\n",
                settings().Path);
    (void)Once;
  }

public:
  Trial(const Request &Of, const Fit &Where, const Label &Named, Choice Wish)
      : Launch(Of), Gpu(Where), Title(Named), Tried(Wish) {}

  void start() {
    const ErrorScope Errors;
    // In the default mode, waiting would break another thread's capture.
    Started = cudaThreadExchangeStreamCaptureMode(&Mode) == cudaSuccess;
    Timing = Started && !cudaEventCreate(&Start) && !cudaEventCreate(&Stop) &&
             !cudaLaunchHostFunc(Launch.Stream, holdStream, nullptr) &&
             !cudaEventRecord(Start, Launch.Stream);
  }

  ~Trial() {
    if (!Started)
      return;
    const ErrorScope Errors;
    float Milliseconds = 0;
    if (Timing && Errors.wasClear() && !cudaEventRecord(Stop, Launch.Stream) &&
        !cudaEventSynchronize(Stop) &&
        !cudaEventElapsedTime(&Milliseconds, Start, Stop))
      save(double(Milliseconds) * 1e6);
    if (Start)
      (void)cudaEventDestroy(Start);
    if (Stop)
      (void)cudaEventDestroy(Stop);
    (void)cudaThreadExchangeStreamCaptureMode(&Mode);
  }
};

/// Asks the file. If the launch is to be timed, sets Timed to a new Trial.
inline Choice lookUp(const Request &Launch, const Fit &Gpu, Trial *&Timed) {
  const KeepErrno Kept;
  const ErrorScope Errors;
  Label Title;
  Contest State;
  if (!Title.write(Launch, Gpu))
    return byDefault();
  const bool Known = load(settings().Path, Title.Text, State) == Found;
  if (!settings().Tuning || (Known && State.Settled)) {
    const Choice Final = Known ? State.Winner : byDefault();
    Cache<Choice>::ofThisThread().keep(contestKey(Launch, Gpu), Final);
    return Final;
  }
  cudaStreamCaptureStatus Capture = cudaStreamCaptureStatusNone;
  if (!Errors.wasClear() || cudaStreamIsCapturing(Launch.Stream, &Capture) ||
      Capture != cudaStreamCaptureStatusNone)
    return byDefault();
  // A contest opens only once the two calls were seen as a pair, so calls that
  // were moved out of the chevrons never get shapes that disagree.
  const Choice Wish = Known ? State.next()->Is : byDefault();
  Timed = new Trial(Launch, Gpu, Title, Wish);
  return Wish;
}

inline Choice choose(const Request &Launch, const Fit &Gpu, Trial *&Timed) {
  if (!settings().Active || !Gpu.Multiprocessors || Launch.allItems() <= 1)
    return byDefault();
  const Choice *Final =
      Cache<Choice>::ofThisThread().find(contestKey(Launch, Gpu));
  return Final ? *Final : lookUp(Launch, Gpu, Timed);
}

#else

struct Trial {
  void start() {}
};
inline Choice choose(const Request &, const Fit &, Trial *&) {
  return byDefault();
}

#endif

//===--- The pair: a launch's two calls share one decision ----------------===//

inline bool sameWork(const Request &Lhs, const Request &Rhs) {
  for (int Dim = 0; Dim < 3; ++Dim)
    if (Lhs.Axes[Dim].Items != Rhs.Axes[Dim].Items ||
        Lhs.Axes[Dim].Room != Rhs.Axes[Dim].Room ||
        Lhs.Axes[Dim].Exact != Rhs.Axes[Dim].Exact)
      return false;
  return Lhs.Kernel == Rhs.Kernel && Lhs.Strided == Rhs.Strided;
}

enum Side { GridHalf, BlockHalf };

/// A grid or a block. Whichever is asked for first decides both, and lives
/// until the launch's statement ends, so the two agree even if a query fails
/// only once.
class Half : public dim3 {
  struct Waiting {
    const Half *First;
    Side Missing;
    Request Launch;
    Shape Decided;
  };
  static Waiting &waiting() {
    static thread_local Waiting Instance = {nullptr, GridHalf, {}, {}};
    return Instance;
  }
  /// Ends when this object does, which is just after the launch.
  Trial *Timed = nullptr;

public:
  Half(Side Mine, const Request &Launch) {
    Waiting &Pair = waiting();
    if (Pair.First && Pair.Missing == Mine && sameWork(Pair.Launch, Launch)) {
      if (Pair.First->Timed)
        Pair.First->Timed->start();
      Pair.First = nullptr;
    } else {
      const Fit Gpu = fitOf(Launch);
      Pair = {Launch.KeepsBlock ? nullptr : this,
              Mine == GridHalf ? BlockHalf : GridHalf, Launch,
              realise(Launch, Gpu, choose(Launch, Gpu, Timed))};
      if (Timed && Launch.KeepsBlock)
        Timed->start();
    }
    const Wide *Is = Mine == GridHalf ? Pair.Decided.Grid : Pair.Decided.Block;
    x = unsigned(Is[0]);
    y = unsigned(Is[1]);
    z = unsigned(Is[2]);
  }
  Half(const Half &Other) : dim3(Other.x, Other.y, Other.z) {}
  Half &operator=(const Half &) = delete;
  ~Half() {
    if (waiting().First == this)
      waiting().First = nullptr;
    delete Timed;
  }
};

} // namespace detail

//===--- Extents: one each for x, y and z. An integer n is range(0, n) ----===//

/// Thread t handles the value First + Step * t, if that is below End.
inline detail::Range range(detail::Integer First, detail::Integer End,
                           detail::Integer Step = 1) {
  return {First, End, Step};
}

/// Exactly this many blocks of one thread, for a kernel that reads blockIdx.
inline detail::Blocks blocks(detail::Integer Count) {
  return {unsigned(Count.Bits)};
}

//===--- Options: after the extents, in any order -------------------------===//

/// The launch's stream.
inline detail::On on(cudaStream_t Stream) { return {Stream}; }

/// The launch's dynamic shared memory.
inline detail::Shared shared(size_t Bytes) { return {Bytes}; }

/// Some items take much longer than others.
inline detail::Uneven uneven() { return {}; }

/// Neighbours in y (or z), rather than in x, are neighbours in memory.
inline detail::Along along_y() { return {1}; }
inline detail::Along along_z() { return {2}; }

/// For stride_grid: the launch keeps a block of its own.
inline detail::FixedBlock fixed_block(dim3 Block) { return {Block}; }

//===--- Shapes: (kernel, extents..., options...) -------------------------===//

/// One thread for each item. Where no legal grid is that large it is zero, so
/// that the launch fails rather than do a part of the work.
template <class Kernel, class... Arguments>
detail::Half grid(Kernel *Function, Arguments... Work) {
  return {detail::GridHalf, detail::describe(Function, false, Work...)};
}

template <class Kernel, class... Arguments>
detail::Half block(Kernel *Function, Arguments... Work) {
  return {detail::BlockHalf, detail::describe(Function, false, Work...)};
}

/// For a grid-stride loop: enough blocks to keep the GPU full.
template <class Kernel, class... Arguments>
detail::Half stride_grid(Kernel *Function, Arguments... Work) {
  return {detail::GridHalf, detail::describe(Function, true, Work...)};
}

template <class Kernel, class... Arguments>
detail::Half stride_block(Kernel *Function, Arguments... Work) {
  return {detail::BlockHalf, detail::describe(Function, true, Work...)};
}

//===--- Conditions under which a new shape is safe -----------------------===//

/// Whether the first Count elements of Written overlap those of no other
/// array, except element for element.
template <class Element> bool apart(detail::Integer, Element *) { return true; }

template <class Element, class Other, class... Others>
bool apart(detail::Integer Count, Element *Written, Other *Next,
           Others *...Rest) {
  const size_t From = reinterpret_cast<size_t>(Written);
  const size_t To = reinterpret_cast<size_t>(Next);
  const size_t Gap =
      From < To ? (To - From) / sizeof(Element) : (From - To) / sizeof(Other);
  const bool InPlace = From == To && sizeof(Element) == sizeof(Other);
  return (InPlace || Count.Negative || Count.Bits <= Gap) &&
         apart(Count, Written, Rest...);
}

/// Whether a float holds Count exactly, so that ceil(float(Count) / b) is
/// right.
inline bool fits_float(detail::Integer Count) {
  return Count.Negative || Count.Bits <= 1 << 24;
}

} // namespace LAUNCHFIX_CUH_NAMESPACE
} // namespace launchfix

#endif // __CUDACC__
#endif // LAUNCHFIX_CUH_VERSION
