//===--- The policy: what is fastest, short of measuring ------------------===//

/// What a policy would like. Any values at all give a correct shape.
struct Choice_ {
  unsigned Threads_;
  /// How many of them lie along the contiguous axis, if there are other axes.
  unsigned Across_;
  /// For a stride loop: the grid, in multiples of what the GPU holds at once.
  unsigned Waves_;
};

/// Stands for whatever defaultChoice gives.
inline Choice_ byDefault_() { return {0, 0, 0}; }

inline Choice_ defaultChoice_(const Request_ &Launch_, const Fit_ &Gpu_) {
  const bool FillsGpu_ = Launch_.allItems_() > Gpu_.Multiprocessors_ * 256ULL;
  unsigned Threads_ = 256;
  // Where registers are scarce, small blocks hand them back sooner.
  if (Gpu_.Registers_ > 64)
    Threads_ = 128;
  // A kernel this light ends about as fast as the GPU can start its blocks.
  else if (Gpu_.Registers_ <= 16 && FillsGpu_ && !Launch_.IsUneven_)
    Threads_ = 512;
  // Where shared memory limits the blocks, larger ones keep more threads busy.
  while (FillsGpu_ && Threads_ * 2 <= Gpu_.MostThreads_ &&
         4 * Gpu_.resident_(Threads_ * 2ULL) > 3 * Gpu_.resident_(Threads_))
    Threads_ *= 2;
  // Warps are cut along x first, so another axis must have the block to itself.
  const unsigned Across_ =
      Launch_.Contiguous_ == 0 ? unsigned(WarpThreads_) : Threads_;
  // Spare blocks fill the gaps that uneven work leaves. Even work leaves none.
  return {Threads_, Across_, Launch_.IsUneven_ ? 8U : 1U};
}
