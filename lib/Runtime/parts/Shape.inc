//===--- The shape: a preference, made legal ------------------------------===//

struct Layout_ {
  Wide_ Grid_[3], Block_[3];

  Wide_ volume_() const { return Block_[0] * Block_[1] * Block_[2]; }
};

inline Wide_ gridLimit_(int Dim_) { return Dim_ == 0 ? 0x7fffffff : 65535; }
inline Wide_ blockLimit_(int Dim_) { return Dim_ == 2 ? 64 : 1024; }
/// Kernels that index with __mul24 see only this many blocks.
enum : unsigned { Mul24Blocks_ = (1 << 23) - 1 };

/// Whether the threads that blocks of this length add to Work can be indexed.
inline bool hasRoom_(const Axis_ &Work_, Wide_ Length_) {
  return Length_ <= Work_.Room_ &&
         (Work_.Strides_ || Work_.Room_ - Length_ >= Work_.Items_ ||
          divideUp_(Work_.Items_, Length_) <= Work_.Room_ / Length_);
}

/// Sets the smallest block that covers the work with at most MostInX blocks
/// in x. False if the kernel does not allow it.
inline bool leastBlock_(const Request_ &Launch_, Wide_ MostThreads_,
                        Wide_ MostInX_, Layout_ &Result_) {
  for (int Dim_ = 0; Dim_ < Launch_.Named_; ++Dim_) {
    const Axis_ &Work_ = Launch_.Axes_[Dim_];
    const Wide_ MostBlocks_ = Dim_ == 0 ? MostInX_ : gridLimit_(Dim_);
    Wide_ &Length_ = Result_.Block_[Dim_] = 1;
    if (Work_.Exact_ || Work_.Strides_ || Work_.Items_ <= MostBlocks_)
      continue;
    Length_ = divideUp_(Work_.Items_, MostBlocks_);
    while (Length_ <= blockLimit_(Dim_) && !hasRoom_(Work_, Length_))
      ++Length_;
    if (Length_ > blockLimit_(Dim_))
      return false;
  }
  // A fix may rest on a row's being whole warps, or a divisor of one.
  const Wide_ Row_ = Result_.Block_[0];
  Wide_ Whole_ = ((Row_ - 1) | (WarpThreads_ - 1)) + 1;
  while (Whole_ <= WarpThreads_ && Whole_ >= 2 * Row_)
    Whole_ /= 2;
  if (Row_ > 1 && Row_ == Result_.volume_() && Whole_ <= MostThreads_ &&
      hasRoom_(Launch_.Axes_[0], Whole_))
    Result_.Block_[0] = Whole_;
  return Result_.volume_() <= MostThreads_;
}

/// Sets the block to grow from. False if no launch covers the work.
inline bool firstBlock_(const Request_ &Launch_, const Fit_ &Gpu_,
                        Layout_ &Result_) {
  const unsigned *Kept_ = Launch_.KeptBlock_;
  Result_ = {{1, 1, 1}, {Kept_[0], Kept_[1], Kept_[2]}};
  if (Launch_.KeepsBlock_) {
    for (int Dim_ = 0; Dim_ < 3; ++Dim_)
      if (!Launch_.Axes_[Dim_].Strides_ &&
          Launch_.Axes_[Dim_].Items_ > gridLimit_(Dim_) * Kept_[Dim_])
        return false;
    return true;
  }
  const Wide_ Most_ =
      Gpu_.MostThreads_ ? Gpu_.MostThreads_ : Wide_(LargestBlock_);
  return leastBlock_(Launch_, Most_, Mul24Blocks_, Result_) ||
         leastBlock_(Launch_, Most_, gridLimit_(0), Result_);
}

/// Lengthens the block in Dim, up to Longest and to Threads in all.
inline void growBlock_(const Request_ &Launch_, int Dim_, Wide_ Longest_,
                       Wide_ Threads_, Layout_ &Result_) {
  const Axis_ &Work_ = Launch_.Axes_[Dim_];
  if (Work_.Room_ == 1 || Result_.volume_() >= Threads_)
    return;
  const Wide_ Others_ =
      Result_.Block_[(Dim_ + 1) % 3] * Result_.Block_[(Dim_ + 2) % 3];
  Wide_ Length_ = lesser_(lesser_(Threads_ / Others_, Longest_),
                          lesser_(Work_.Room_, blockLimit_(Dim_)));
  if (Length_ > Work_.Items_) // A lone row may as well fill its last warp.
    Length_ =
        Launch_.Named_ > 1
            ? Work_.Items_
            : lesser_(Length_, ((Work_.Items_ - 1) | (WarpThreads_ - 1)) + 1);
  while (Length_ > Result_.Block_[Dim_] && !hasRoom_(Work_, Length_))
    --Length_;
  Result_.Block_[Dim_] = greater_(Result_.Block_[Dim_], Length_);
}

inline Wide_ itemsInBlock_(const Request_ &Launch_, const Layout_ &Of_,
                           int Dim_) {
  return Launch_.ByBlocks_ ? 1 : greater_(Of_.Block_[Dim_], 1);
}

/// Covers the work, and gives the stride loops what is left of MostBlocks.
inline void layGrid_(const Request_ &Launch_, Wide_ MostBlocks_,
                     Layout_ &Result_) {
  for (int Dim_ = 0; Dim_ < Launch_.Named_; ++Dim_) {
    const Axis_ &Work_ = Launch_.Axes_[Dim_];
    Wide_ &Count_ = Result_.Grid_[Dim_] = Work_.Exact_ ? Work_.Items_ : 1;
    if (!Work_.Exact_ && Work_.Items_ > 1)
      Count_ = divideUp_(Work_.Items_, itemsInBlock_(Launch_, Result_, Dim_));
    if (Launch_.Strided_ && !Work_.Strides_)
      MostBlocks_ /= greater_(Count_, 1);
  }
  for (int Rank_ = 0; Launch_.Strided_ && Rank_ < Launch_.Named_; ++Rank_) {
    const int Dim_ = Launch_.inMemoryOrder_(Rank_);
    const Axis_ &Work_ = Launch_.Axes_[Dim_];
    Wide_ &Count_ = Result_.Grid_[Dim_];
    if (!Work_.Strides_ || Count_ == 1)
      continue;
    Count_ = lesser_(lesser_(Count_, MostBlocks_),
                     Work_.Room_ / itemsInBlock_(Launch_, Result_, Dim_));
    if (Launch_.ByBlocks_) // The kernel may still count its threads in an int.
      Count_ = lesser_(Count_, ~0U / 2 / greater_(Result_.Block_[Dim_], 1));
    Count_ =
        greater_(lesser_(Count_, Dim_ == 0 ? Wide_(Mul24Blocks_) : 65535), 1);
    MostBlocks_ /= Count_;
  }
}

/// Work that no launch covers is an error, unless another axis is empty.
inline Layout_ uncoverable_(const Request_ &Launch_) {
  Layout_ Result_ = {{0, 1, 1}, {1, 1, 1}};
  for (const Axis_ &Work_ : Launch_.Axes_)
    if (Work_.Items_ == 0 && !Work_.Exact_)
      Result_.Grid_[0] = 1;
  for (int Dim_ = 0; Dim_ < 3; ++Dim_)
    if (Launch_.Axes_[Dim_].Exact_ && Result_.Grid_[0])
      Result_.Grid_[Dim_] = Launch_.Axes_[Dim_].Items_;
  return Result_;
}

/// The most threads to give a block. A fix may rest on a row's being whole
/// warps, or a divisor of one, whatever __launch_bounds__ says.
inline Wide_ mostToGive_(const Request_ &Launch_, const Fit_ &Gpu_) {
  // If the kernel's limit is unknown, a warp is the most that is nearly sure
  // to launch, and the least that leaves no lane idle.
  const Wide_ Most_ =
      Gpu_.MostThreads_ ? Gpu_.MostThreads_ : Wide_(WarpThreads_);
  if (Launch_.allItems_() <= Most_)
    return Most_;
  Wide_ Length_ = WarpThreads_;
  while (Length_ > Most_)
    Length_ /= 2;
  return Most_ / Length_ * Length_;
}

/// The legal shape nearest to Wish that covers the items.
inline Layout_ cover_(const Request_ &Launch_, const Fit_ &Gpu_,
                      const Choice_ &Wish_) {
  Layout_ Result_; // Every path returns this one, so it is never copied.
  if (!firstBlock_(Launch_, Gpu_, Result_)) {
    Result_ = uncoverable_(Launch_);
    return Result_;
  }
  if (!Launch_.KeepsBlock_) {
    const Wide_ Threads_ = lesser_(Wish_.Threads_, mostToGive_(Launch_, Gpu_));
    if (Launch_.Named_ > 1) {
      // Items that fit one warp stay in one, which keeps them in order.
      growBlock_(Launch_, Launch_.Contiguous_,
                 Launch_.allItems_() <= WarpThreads_ ? Threads_ : Wish_.Across_,
                 Threads_, Result_);
      growBlock_(Launch_, Launch_.inMemoryOrder_(1), Threads_, Threads_,
                 Result_);
      growBlock_(Launch_, Launch_.inMemoryOrder_(2), Threads_, Threads_,
                 Result_);
    }
    growBlock_(Launch_, Launch_.Named_ > 1 ? Launch_.Contiguous_ : 0, Threads_,
               Threads_, Result_);
  }
  const Wide_ Wave_ = Launch_.Strided_ ? Gpu_.Multiprocessors_ *
                                             Gpu_.resident_(Result_.volume_())
                                       : 0;
  layGrid_(Launch_, Wave_ ? Wave_ * Wish_.Waves_ : 65535, Result_);
  return Result_;
}
