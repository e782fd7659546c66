//===--- The old shape: it stays unless a new one runs the same items -----===//

inline Layout_ oldShape_(const Request_ &Launch_) {
  const unsigned *Grid_ = Launch_.OldGrid_, *Block_ = Launch_.OldBlock_;
  return {{Grid_[0], Grid_[1], Grid_[2]}, {Block_[0], Block_[1], Block_[2]}};
}

/// Whether the old shape is legal in Dim, and runs each item there once.
inline bool runsEveryItem_(const Request_ &Launch_, int Dim_) {
  const Axis_ &Work_ = Launch_.Axes_[Dim_];
  const Wide_ Count_ = Launch_.OldGrid_[Dim_],
              Length_ = Launch_.OldBlock_[Dim_];
  if (!Count_ || Count_ > gridLimit_(Dim_) || !Length_ ||
      Length_ > blockLimit_(Dim_))
    return false;
  if (Launch_.KeepsBlock_ && Length_ != Launch_.KeptBlock_[Dim_])
    return false;
  if (!Work_.Guarded_)
    return Dim_ < Launch_.OldDims_ && Dim_ > 0
               ? !Work_.Exact_
               : Count_ == Work_.Items_ && (Length_ == 1 || Launch_.ByBlocks_);
  Wide_ Needed_ = Work_.Items_;
  for (int Next_ = 1; Dim_ == 0 && Next_ < Launch_.OldDims_ && Next_ < 3;
       ++Next_)
    Needed_ = divideUp_(
        Needed_,
        greater_(Wide_(Launch_.OldGrid_[Next_]) * Launch_.OldBlock_[Next_], 1));
  return Needed_ > 0 && (Work_.Strides_ || Count_ * Length_ >= Needed_);
}

inline bool mayReplace_(const Request_ &Launch_, const Fit_ &Gpu_) {
  const Layout_ Old_ = oldShape_(Launch_);
  if (Launch_.Doubted_ || (Launch_.NeedsBlocks_ && Launch_.oldBlocks_() == 1))
    return false;
  if (Launch_.Regroups_)
    return !Launch_.KeepsBlock_ && mayRegroup_(Old_, Gpu_);
  for (int Dim_ = 0; Dim_ < 3; ++Dim_)
    if (!runsEveryItem_(Launch_, Dim_))
      return false;
  Layout_ New_;
  return Gpu_.Multiprocessors_ && Old_.volume_() <= Gpu_.MostThreads_ &&
         firstBlock_(Launch_, Gpu_, New_);
}

/// Every new shape comes from here.
inline Layout_ realise_(const Request_ &Launch_, const Fit_ &Gpu_,
                        Choice_ Wish_) {
  if (!Wish_.Threads_ || !Wish_.Waves_)
    Wish_ = defaultChoice_(Launch_, Gpu_);
  return Launch_.Regroups_ ? regroup_(oldShape_(Launch_), Gpu_, Wish_.Threads_)
                           : cover_(Launch_, Gpu_, Wish_);
}
