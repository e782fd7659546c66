//===--- Regrouping: the old launch's warps, in other blocks --------------===//

#ifdef __HIP__
enum : unsigned { WidestWarp_ = 64 };
#else
enum : unsigned { WidestWarp_ = WarpThreads_ };
#endif

/// The last axis along which the block is longer than 1. Threads are numbered
/// through the others first, so a warp is a run of whole slices across it.
inline int lastLongAxis_(const Layout_ &Of_) {
  return Of_.Block_[2] > 1 ? 2 : Of_.Block_[1] > 1 ? 1 : 0;
}

/// Whether the old launch is legal, has whole warps, and no index that wraps.
inline bool mayRegroup_(const Layout_ &Old_, const Fit_ &Gpu_) {
  for (int Dim_ = 0; Dim_ < 3; ++Dim_)
    if (!Old_.Grid_[Dim_] || Old_.Grid_[Dim_] > gridLimit_(Dim_) ||
        !Old_.Block_[Dim_] || Old_.Block_[Dim_] > blockLimit_(Dim_))
      return false;
  const int Dim_ = lastLongAxis_(Old_);
  return Gpu_.Multiprocessors_ && Old_.volume_() <= Gpu_.MostThreads_ &&
         Old_.volume_() % WidestWarp_ == 0 &&
         Old_.Grid_[Dim_] <= Mul24Blocks_ &&
         Old_.Grid_[Dim_] * Old_.Block_[Dim_] <= ~0U / 2;
}

/// Whether One is nearer to Goal than Other is, by their ratios.
inline bool isNearer_(Wide_ One_, Wide_ Other_, Wide_ Goal_) {
  return greater_(One_, Goal_) * lesser_(Other_, Goal_) <
         greater_(Other_, Goal_) * lesser_(One_, Goal_);
}

/// Of the blocks that divide the old launch evenly, the nearest to Wanted.
inline Layout_ regroup_(Layout_ Best_, const Fit_ &Gpu_, Wide_ Wanted_) {
  // Larger blocks gain nothing while all the small ones run at once.
  if (Wanted_ > Best_.volume_() &&
      Best_.Grid_[0] * Best_.Grid_[1] * Best_.Grid_[2] <=
          Gpu_.Multiprocessors_ * Gpu_.resident_(Best_.volume_()))
    return Best_;
  const int Dim_ = lastLongAxis_(Best_);
  const Wide_ Slice_ = Best_.volume_() / Best_.Block_[Dim_];
  const Wide_ Total_ = Best_.Grid_[Dim_] * Best_.Block_[Dim_];
  const Wide_ MostBlocks_ = lesser_(gridLimit_(Dim_), Mul24Blocks_);
  for (Wide_ Threads_ = Gpu_.MostThreads_ / WidestWarp_ * WidestWarp_; Threads_;
       Threads_ -= WidestWarp_) {
    if (!isNearer_(Threads_, Best_.volume_(), Wanted_) || Threads_ % Slice_)
      continue;
    const Wide_ Length_ = Threads_ / Slice_;
    if (Length_ <= blockLimit_(Dim_) && Total_ % Length_ == 0 &&
        Total_ / Length_ <= MostBlocks_) {
      Best_.Block_[Dim_] = Length_;
      Best_.Grid_[Dim_] = Total_ / Length_;
    }
  }
  return Best_;
}
