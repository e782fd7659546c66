//===--- The pair: a launch's grid and block share one decision -----------===//

/// If the launch is to be timed, sets Timed to a new Trial.
inline Layout_ decide_(const Request_ &Launch_, Trial_ *&Timed_) {
  const Fit_ Gpu_ = fitOf_(Launch_);
  if (Launch_.HasOld_ && !mayReplace_(Launch_, Gpu_))
    return oldShape_(Launch_);
  const Choice_ Wish_ = choose_(Launch_, Gpu_, Timed_);
  return Launch_.HasOld_ && Wish_.isOldShape_()
             ? oldShape_(Launch_)
             : realise_(Launch_, Gpu_, Wish_);
}

/// Whether a shape that is right for one is right for the other.
inline bool sameWork_(const Request_ &Lhs_, const Request_ &Rhs_) {
  for (int Dim_ = 0; Dim_ < Lhs_.Named_; ++Dim_) {
    const Axis_ &Left_ = Lhs_.Axes_[Dim_], &Right_ = Rhs_.Axes_[Dim_];
    if (Left_.Items_ != Right_.Items_ || Left_.Room_ != Right_.Room_ ||
        Left_.Exact_ != Right_.Exact_ || Left_.Guarded_ != Right_.Guarded_ ||
        Left_.Strides_ != Right_.Strides_)
      return false;
  }
  for (int Dim_ = 0; Lhs_.HasOld_ && Dim_ < 3; ++Dim_)
    if (Lhs_.OldGrid_[Dim_] != Rhs_.OldGrid_[Dim_] ||
        Lhs_.OldBlock_[Dim_] != Rhs_.OldBlock_[Dim_])
      return false;
  return Lhs_.Kernel_ == Rhs_.Kernel_ && Lhs_.Named_ == Rhs_.Named_ &&
         Lhs_.Strided_ == Rhs_.Strided_ && Lhs_.HasOld_ == Rhs_.HasOld_ &&
         Lhs_.Doubted_ == Rhs_.Doubted_ && Lhs_.OldDims_ == Rhs_.OldDims_ &&
         Lhs_.NeedsBlocks_ == Rhs_.NeedsBlocks_ &&
         Lhs_.Regroups_ == Rhs_.Regroups_;
}

enum Side_ { GridHalf_, BlockHalf_ };

/// A decision of which only one half has been asked for.
struct Waiting_ {
  const dim3 *First_;
  Trial_ *Timed_;
  Side_ Missing_;
  Request_ Launch_;
  Wide_ Decided_[3];
};

inline Waiting_ &waiting_() {
  static thread_local Waiting_ Instance_ = {
      nullptr, nullptr, GridHalf_, {}, {}};
  return Instance_;
}

/// A grid or a block. Whichever is asked for first decides both, and lives
/// until the launch's statement ends, so the two agree even if a query fails
/// only once.
class LAUNCHFIX_VISIBLE Half_ : public dim3 {
  /// Ends when this object does, which is just after the launch.
  Trial_ *Timed_ = nullptr;

  template <class Number_> LAUNCHFIX_HIDDEN void become_(const Number_ *Is_) {
    x = unsigned(Is_[0]);
    y = unsigned(Is_[1]);
    z = unsigned(Is_[2]);
  }

public:
  LAUNCHFIX_HIDDEN Half_(Side_ Mine_, const Request_ &Launch_) {
    // A fixed block needs no decision, and may never be asked for.
    if (Launch_.KeepsBlock_ && Mine_ == BlockHalf_) {
      become_(Launch_.HasOld_ ? Launch_.OldBlock_ : Launch_.KeptBlock_);
      return;
    }
    Waiting_ &Pair_ = waiting_();
    if (Pair_.First_ && Pair_.Missing_ == Mine_ && !Launch_.KeepsBlock_ &&
        sameWork_(Pair_.Launch_, Launch_)) {
      become_(Pair_.Decided_);
      Pair_.First_ = nullptr;
    } else {
      const Layout_ Both_ = decide_(Launch_, Timed_);
      const bool IsGrid_ = Mine_ == GridHalf_;
      become_(IsGrid_ ? Both_.Grid_ : Both_.Block_);
      Pair_.First_ = Launch_.KeepsBlock_ ? nullptr : this;
      Pair_.Timed_ = Timed_;
      Pair_.Missing_ = IsGrid_ ? BlockHalf_ : GridHalf_;
      Pair_.Launch_ = Launch_;
      for (int Dim_ = 0; Dim_ < 3; ++Dim_)
        Pair_.Decided_[Dim_] = (IsGrid_ ? Both_.Block_ : Both_.Grid_)[Dim_];
    }
    if (!Pair_.First_ && Pair_.Timed_)
      Pair_.Timed_->start_();
  }
  LAUNCHFIX_HIDDEN Half_(const Half_ &Other_)
      : dim3(Other_.x, Other_.y, Other_.z) {}
  Half_ &operator=(const Half_ &) = delete;
  LAUNCHFIX_HIDDEN ~Half_() {
    if (waiting_().First_ == this)
      waiting_().First_ = nullptr;
    delete Timed_;
  }
};
