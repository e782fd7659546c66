//===--- The policy: what is fastest, short of measuring ------------------===//

/// What a policy would like. Any values at all give a correct shape. They are
/// wide because a processor stalls on reading two narrow stores as one.
struct Choice_ {
  Wide_ Threads_;
  /// How many of them lie along the contiguous axis, if there are other axes.
  Wide_ Across_;
  /// For a stride loop: the grid, in multiples of what the GPU holds at once.
  Wide_ Waves_;

  bool isOldShape_() const { return !Threads_ && Waves_; }
};

/// Stands for whatever defaultChoice gives.
inline Choice_ byDefault_() { return {0, 0, 0}; }
/// Stands for the old shape, or where there is none for the default.
inline Choice_ asWritten_() { return {0, 0, 1}; }

/// A GPU starts only so many blocks in a microsecond, which speaks for large
/// ones. A block keeps its place until its last warp ends, which speaks for
/// small ones. At this size neither costs much.
enum : unsigned { UsualBlock_ = 256 };

/// A stride loop of more turns than this is long.
enum : unsigned { FewTurns_ = 16 };

/// The frames of a full multiprocessor then fill its cache.
enum : unsigned { LargeFrame_ = 128 };

/// Whether threads end about as fast as the GPU can start their blocks.
inline bool isBrief_(const Request_ &Launch_, const Fit_ &Gpu_, Wide_ Items_) {
  const Wide_ Usual_ = Wide_(Gpu_.Multiprocessors_) * UsualBlock_;
  const Wide_ AtOnce_ = Usual_ * Gpu_.resident_(UsualBlock_);
  if (Launch_.Weighs_ >= Heavy_ || Gpu_.Frame_ >= LargeFrame_ ||
      Items_ <= Usual_)
    return false;
  if (Launch_.Strided_)
    return Gpu_.Registers_ <= 32 && Items_ <= FewTurns_ * AtOnce_;
  // Many items that read memory wait for it, however little else they do.
  return Gpu_.Registers_ <= 16 &&
         (Launch_.Weighs_ == Light_ || Items_ <= AtOnce_);
}

/// The smallest block of the author's that is as good as a larger one.
inline unsigned leastKept_(const Request_ &Launch_, const Fit_ &Gpu_,
                           Wide_ Items_) {
  // More resident threads would push each other's frames out of the cache.
  if (Gpu_.Frame_ >= LargeFrame_)
    return WarpThreads_;
  // Threads that live long do not notice how fast their blocks start.
  if (Launch_.Weighs_ < Heavy_)
    return Gpu_.Registers_ > 32 ? 64 : 192;
  const Wide_ Warps_ = Gpu_.Multiprocessors_ * Gpu_.resident_(WarpThreads_);
  return Items_ <= Warps_ * WarpThreads_ ? unsigned(WarpThreads_) : 64;
}

/// The threads for work that fills the GPU.
inline unsigned fullBlock_(const Request_ &Launch_, const Fit_ &Gpu_,
                           Wide_ Items_) {
  if (isBrief_(Launch_, Gpu_, Items_))
    return 2 * UsualBlock_;
  const Wide_ Old_ = Launch_.oldThreads_();
  if (Old_ % WarpThreads_ == 0 && Old_ <= UsualBlock_ &&
      Old_ >= leastKept_(Launch_, Gpu_, Items_))
    return unsigned(Old_);
  // Where registers are scarce, small blocks hand them back sooner.
  return Gpu_.Registers_ > (Launch_.Weighs_ >= Heavy_ ? 32U : 64U)
             ? UsualBlock_ / 2
             : unsigned(UsualBlock_);
}

/// Halves the block until few items reach every multiprocessor.
inline unsigned spread_(const Request_ &Launch_, const Fit_ &Gpu_, Wide_ Items_,
                        unsigned Threads_) {
  // A multiprocessor runs four warps side by side. They get in each other's way
  // only where each lane asks their one cache for a line of its own.
  const unsigned SideBySide_ = 4 * WarpThreads_;
  const Wide_ Places_ = Gpu_.Multiprocessors_;
  const unsigned Least_ =
      Launch_.Weighs_ >= Scattered_ || Items_ > Places_ * SideBySide_
          ? unsigned(WarpThreads_)
          : SideBySide_;
  // Heavy items are worth a few blocks for each, so that none gets far more.
  const Wide_ FewBlocks_ =
      Launch_.Weighs_ >= Heavy_ ? 2 * Places_ : Places_ / 4;
  while (Threads_ / 2 >= Least_ && Threads_ / 2 % WarpThreads_ == 0 &&
         Items_ <= FewBlocks_ * Threads_)
    Threads_ /= 2;
  return Threads_;
}

/// Scattered lanes gain little from sharing a warp, so where the author gave
/// them less than one, the block grows no more than is sure to pay.
inline unsigned belowWarp_(const Request_ &Launch_, const Fit_ &Gpu_,
                           Wide_ Items_, unsigned Threads_) {
  const Wide_ Old_ = Launch_.oldThreads_();
  if (Launch_.Weighs_ < Scattered_ || !Old_ || Old_ >= WarpThreads_)
    return Threads_;
  // Any more of them evict each other's lines before those are fully written.
  if (Launch_.Weighs_ == Copying_)
    Threads_ = 4;
  while (Threads_ > Old_ &&
         2 * Items_ <= Wide_(Gpu_.Multiprocessors_) * Threads_)
    Threads_ /= 2;
  return unsigned(greater_(Threads_, Old_));
}

inline unsigned across_(const Request_ &Launch_, unsigned Threads_) {
  // Warps are cut along x first, so another axis must have the block to itself.
  if (Launch_.Contiguous_ != 0)
    return Threads_;
  if (Launch_.Tile_)
    return Launch_.Tile_;
  const unsigned Old_ = Launch_.OldBlock_[0];
  return Old_ && Old_ % WarpThreads_ == 0 ? Old_ : unsigned(WarpThreads_);
}

inline Wide_ waves_(const Request_ &Launch_, Wide_ Items_, Wide_ AtOnce_) {
  // A reduction pays for each block again, in its last steps.
  if (Launch_.KeepsBlock_ && Launch_.Weighs_ != Uneven_)
    return 1;
  // One wave is the cheapest to start. But in a long loop its blocks drift
  // apart, and only spare ones can fill the gaps. These get four items a
  // thread.
  const Wide_ Turns_ = AtOnce_ ? Items_ / AtOnce_ : 0;
  return greater_(Turns_ > FewTurns_ ? lesser_(Turns_ / 4, 32) : 1,
                  Launch_.Weighs_ >= Heavy_ ? 8 : 1);
}

inline Choice_ defaultChoice_(const Request_ &Launch_, const Fit_ &Gpu_) {
  const Wide_ Items_ = Launch_.allItems_(), Places_ = Gpu_.Multiprocessors_;
  unsigned Threads_ =
      spread_(Launch_, Gpu_, Items_, fullBlock_(Launch_, Gpu_, Items_));
  // Where shared memory limits the blocks, larger ones keep more threads busy.
  while (Gpu_.Frame_ < LargeFrame_ &&
         Items_ > Places_ * Threads_ * Gpu_.resident_(Threads_) &&
         Threads_ * 2 <= Gpu_.MostThreads_ &&
         4 * Gpu_.resident_(Threads_ * 2ULL) > 3 * Gpu_.resident_(Threads_))
    Threads_ *= 2;
  Threads_ = belowWarp_(Launch_, Gpu_, Items_, Threads_);
  return {Threads_, across_(Launch_, Threads_),
          Launch_.Strided_
              ? waves_(Launch_, Items_,
                       Places_ * Threads_ * Gpu_.resident_(Threads_))
              : 1};
}
