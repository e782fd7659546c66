// One fiber runs thread after thread. Only when a thread waits, at a barrier or
// a shuffle, does it keep that fiber and leave the rest to a new one.
#include "Threads.h"

#include <cstdio>
#include <cstdlib>
#include <numeric>

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

// swapcontext makes a system call, and a reduction switches a million times.
extern "C" void switchStack(void **Save, void *Resume);
asm(R"(
  .pushsection .text
switchStack:
  .irp reg, rbp, rbx, r12, r13, r14, r15
  push %\reg
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp reg, r15, r14, r13, r12, rbx, rbp
  pop %\reg
  .endr
  ret
  .popsection
)");

namespace harness {

Moment Now;

namespace {

constexpr unsigned MaxThreads = 1024, StackWords = 8192, SavedRegisters = 6;
/// More threads than this come from a count that wrapped, and take too long.
constexpr uint64_t LargestLaunch = 1 << 24;

/// Visits 0 to Count - 1 once each.
class Permutation {
public:
  Permutation() = default;
  Permutation(uint64_t Count, Order Kind) : Count(Count) {
    if (Kind == Order::Backward)
      First = Step = Count - 1;
    if (Kind == Order::Shuffled) {
      First = (Count / 3 + Now.Block) % Count;
      Step = Count * 5 / 8;
      while (std::gcd(Step, Count) != 1)
        ++Step;
    }
  }

  bool done() const { return Taken == Count; }
  uint64_t next() { return (First + Step * Taken++) % Count; }

private:
  uint64_t Count = 0, First = 0, Step = 1, Taken = 0;
};

enum class Wait { Nothing, Warp, Block };

struct Fiber {
  void *StackPointer;
  Wait WaitsFor;
};

alignas(16) void *Stacks[MaxThreads][StackWords];
Fiber Fibers[MaxThreads], *Running;
void *Scheduler;

void (*KernelThread)(const void *);
const void *KernelArguments;
Permutation Unstarted;
uint32_t BlocksRun, FirstBlockOfLaunch;

uint64_t volume(dim3 Size) { return uint64_t(Size.x) * Size.y * Size.z; }

uint3 position(uint64_t Rank, dim3 Size) {
  if (Rank < Size.x)
    return {unsigned(Rank), 0, 0};
  return {unsigned(Rank % Size.x), unsigned(Rank / Size.x % Size.y),
          unsigned(Rank / Size.x / Size.y)};
}

void become(unsigned Thread) {
  Now.Thread = Thread;
  threadIdx = position(Thread, blockDim);
}

void waitFor(Wait What) {
  unsigned Thread = Now.Thread;
  Running->WaitsFor = What;
  switchStack(&Running->StackPointer, Scheduler);
  become(Thread);
}

void runUnstarted() {
  while (!Unstarted.done()) {
    become(Unstarted.next());
    KernelThread(KernelArguments);
  }
  waitFor(Wait::Nothing);
}

void resume(Fiber &Next) {
  Running = &Next;
  switchStack(&Scheduler, Next.StackPointer);
}

void startFiber(unsigned Index) {
  // switchStack returns into runUnstarted, aligned as after a call.
  void **Return = &Stacks[Index][StackWords - 2];
  *Return = reinterpret_cast<void *>(runUnstarted);
  Fibers[Index].StackPointer = static_cast<void *>(Return - SavedRegisters);
  resume(Fibers[Index]);
}

bool release(Wait What, unsigned Count) {
  bool Any = false;
  for (unsigned I = 0; I < Count; ++I)
    if (Fibers[I].WaitsFor == What) {
      resume(Fibers[I]);
      Any = true;
    }
  return Any;
}

void runBlock(Order ThreadOrder) {
  Now = {++BlocksRun, 0, 0};
  Unstarted = Permutation(volume(blockDim), ThreadOrder);
  unsigned Count = 0;
  while (!Unstarted.done())
    startFiber(Count++);
  do {
    while (release(Wait::Warp, Count))
      ;
    ++Now.Barriers;
  } while (release(Wait::Block, Count));
}

/// The Value of another lane of this warp; past its end, the thread's own.
unsigned shuffle(unsigned Value, unsigned Lane) {
  static unsigned Offered[MaxThreads];
  Offered[Now.Thread] = Value;
  waitFor(Wait::Warp);
  if (Lane < warpSize)
    Value = Offered[Now.Thread / warpSize * warpSize + Lane];
  waitFor(Wait::Warp);
  return Value;
}

} // namespace

bool happenedBefore(Moment Earlier) {
  if (Earlier.Block != Now.Block)
    return Earlier.Block < FirstBlockOfLaunch;
  return Earlier.Thread == Now.Thread || Earlier.Barriers != Now.Barriers;
}

void stop(const char *Why) {
  fprintf(stderr, "ERROR: %s\n", Why);
  exit(1);
}

void runGrid(dim3 Grid, dim3 Block, Order ThreadOrder,
             void (*Thread)(const void *), const void *Arguments) {
  if (volume(Grid) > LargestLaunch / volume(Block))
    stop("a launch has far too many threads");
  gridDim = Grid;
  blockDim = Block;
  KernelThread = Thread;
  KernelArguments = Arguments;
  FirstBlockOfLaunch = BlocksRun + 1;
  for (Permutation Blocks(volume(Grid), ThreadOrder); !Blocks.done();) {
    blockIdx = position(Blocks.next(), Grid);
    runBlock(ThreadOrder);
  }
  Now = {};
}

} // namespace harness

using namespace harness;

void __syncthreads() { waitFor(Wait::Block); }

unsigned __shfl_down_sync(unsigned, unsigned Value, unsigned Delta) {
  return shuffle(Value, Now.Thread % warpSize + Delta);
}

unsigned __shfl_xor_sync(unsigned, unsigned Value, int Lanes) {
  return shuffle(Value, (Now.Thread % warpSize) ^ Lanes);
}
