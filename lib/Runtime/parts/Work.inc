//===--- The work: what a launch has to cover -----------------------------===//

using Wide_ = unsigned long long;
using Size_ = decltype(sizeof(char));

inline Wide_ lesser_(Wide_ Lhs_, Wide_ Rhs_) {
  return Lhs_ < Rhs_ ? Lhs_ : Rhs_;
}
inline Wide_ greater_(Wide_ Lhs_, Wide_ Rhs_) {
  return Lhs_ < Rhs_ ? Rhs_ : Lhs_;
}
inline Wide_ divideUp_(Wide_ Value_, Wide_ By_) {
  return Value_ / By_ + (Value_ % By_ != 0);
}

inline Wide_ scramble_(Wide_ Bits_) {
  return (Bits_ ^ Bits_ >> 32) * 0x9e3779b97f4a7c15;
}

/// The value of any integer, and the largest that its type holds.
struct Integer_ {
  Wide_ Bits_, Limit_;
  bool Negative_;

  Integer_(int Is_) : Bits_(Wide_(Is_)), Limit_(~0U / 2), Negative_(Is_ < 0) {}
  Integer_(long Is_)
      : Bits_(Wide_(Is_)), Limit_(~0UL / 2), Negative_(Is_ < 0) {}
  Integer_(long long Is_)
      : Bits_(Wide_(Is_)), Limit_(~0ULL / 2), Negative_(Is_ < 0) {}
  Integer_(unsigned Is_) : Bits_(Is_), Limit_(~0U), Negative_(false) {}
  Integer_(unsigned long Is_) : Bits_(Is_), Limit_(~0UL), Negative_(false) {}
  Integer_(Wide_ Is_) : Bits_(Is_), Limit_(~0ULL), Negative_(false) {}
#ifdef LAUNCHFIX_CUH_AFTER_V1
  Integer_(const detail::Integer &Is_)
      : Bits_(Is_.Bits), Limit_(Is_.Limit), Negative_(Is_.Negative) {}
#endif
};

/// To - From, clamped to what Wide holds.
inline Wide_ distance_(const Integer_ &From_, const Integer_ &To_) {
  if (From_.Negative_ == To_.Negative_)
    return To_.Bits_ > From_.Bits_ ? To_.Bits_ - From_.Bits_ : 0;
  if (To_.Negative_)
    return 0;
  return To_.Bits_ < From_.Bits_ ? To_.Bits_ - From_.Bits_ : ~0ULL;
}

/// The largest value of the narrowest index type that holds Value. A kernel may
/// keep a narrow index under a wide bound.
inline Wide_ ceiling_(Wide_ Value_) {
  if (Value_ <= ~0U)
    return Value_ <= ~0U / 2 ? ~0U / 2 : ~0U;
  return Value_ <= ~0ULL / 2 ? ~0ULL / 2 : ~0ULL;
}

// clang-format off
struct Range_ { Integer_ First_, End_, Step_; bool HasEnd_; };
struct Covered_ { Range_ Values_; };
struct ByBlock_ { Range_ Values_; };
struct Blocks_ { unsigned Count_; };
struct Unused_ {};
struct FixedBlock_ { dim3 Block_; };
struct On_ { StreamHandle_ Stream_; };
struct Shared_ { Size_ Bytes_; };
struct Along_ { int Dim_; };
struct TileWidth_ { unsigned Threads_; };
struct InsteadOf_ { dim3 Grid_, Block_; };
struct Warps_ { dim3 Grid_, Block_; };
struct Flattened_ { int Dims_; };
struct OnlyIf_ { bool Holds_; };
struct UnlessOneBlock_ {};
// clang-format on

/// What an item takes. From the third on they are heavy, and the last two are
/// scattered.
enum Weight_ { Usual_, Light_, Heavy_, Uneven_, Scattered_, Copying_ };

struct Axis_ {
  Wide_ Items_;
  /// The most threads whose indices do not wrap.
  Wide_ Room_;
  /// Items is a number of blocks, which is not ours to choose.
  bool Exact_;
  /// The kernel tests its index here, so spare threads do nothing.
  bool Guarded_;
  /// A loop goes on to the items that have no thread, or no block.
  bool Strides_;
};

/// The most threads for which neither the position, nor its product with Step,
/// nor the value needs a wider type than the last item's does.
inline Wide_ roomToCover_(const Integer_ &First_, Wide_ Step_, Wide_ LastAt_) {
  const Wide_ Offset_ = LastAt_ * Step_;
  const bool EndsBelowZero_ = First_.Negative_ && Offset_ < 0 - First_.Bits_;
  const Wide_ Top_ = ceiling_(EndsBelowZero_ ? 0 : First_.Bits_ + Offset_);
  const Wide_ Reach_ = lesser_(distance_(First_, Top_), ceiling_(Offset_));
  return lesser_(lesser_(Reach_ / Step_, ceiling_(LastAt_)), ~0ULL - 1) + 1;
}

/// The most threads for which no item plus the stride wraps in End's type.
inline Wide_ roomToStride_(const Range_ &Values_, Wide_ Step_) {
  const Wide_ Spare_ =
      lesser_(distance_(Values_.End_, Values_.End_.Limit_), ~0U / 2);
  return greater_(lesser_(Spare_ + !Values_.HasEnd_, ~0U / 2) / Step_, 1);
}

struct Request_ {
  const void *Kernel_ = nullptr;
  Axis_ Axes_[3] = {{1, 1, false, false, false},
                    {1, 1, false, false, false},
                    {1, 1, false, false, false}};
  int Named_ = 0;
  /// The named axis whose neighbours are neighbours in memory.
  int Contiguous_ = 0;
  /// Zero if a warp is to lie along one axis.
  unsigned Tile_ = 0;
  Weight_ Weighs_ = Usual_;
  bool Strided_ = false, KeepsBlock_ = false;
  /// There is an old shape; it must stay; it must stay if it has one block.
  bool HasOld_ = false, Doubted_ = false, NeedsBlocks_ = false;
  /// Whole blocks take the items, so the block has no part in any axis.
  bool ByBlocks_ = false;
  /// The warps of the old shape stay as they are, and each thread is an item.
  bool Regroups_ = false;
  /// How many dimensions of the old shape are numbered through as x.
  unsigned char OldDims_ = 1;
  unsigned KeptBlock_[3] = {1, 1, 1};
  unsigned OldGrid_[3] = {0, 0, 0}, OldBlock_[3] = {0, 0, 0};
  Size_ SharedBytes_ = 0;
  StreamHandle_ Stream_ = nullptr;

  void take_(const Range_ &Values_) { add_(Values_, Strided_); }
  void take_(const Covered_ &Given_) { add_(Given_.Values_, false); }
  void take_(const ByBlock_ &Given_) {
    add_(Given_.Values_, true);
    ByBlocks_ = true;
  }
  void add_(const Range_ &Values_, bool Strides_) {
    const Wide_ Step_ = greater_(Values_.Step_.Bits_, 1);
    const Wide_ Span_ = distance_(Values_.First_, Values_.End_);
    const bool IsEmpty_ = Values_.HasEnd_
                              ? distance_(Values_.End_, Values_.First_) > 0
                              : Span_ == 0;
    const Wide_ LastAt_ = IsEmpty_ ? 0 : (Span_ - !Values_.HasEnd_) / Step_;
    const Wide_ Room_ = LastAt_ == 0 ? 1
                        : Strides_
                            ? roomToStride_(Values_, Step_)
                            : roomToCover_(Values_.First_, Step_, LastAt_);
    Axes_[Named_++] = {lesser_(LastAt_, ~0ULL - 1) + !IsEmpty_, Room_, false,
                       true, Strides_};
    Doubted_ |= Values_.Step_.Negative_ || Values_.Step_.Bits_ == 0;
  }
  void take_(const Integer_ &Count_) { take_(Range_{0, Count_, 1, false}); }
  void take_(Blocks_ Given_) {
    Axes_[Named_++] = {Given_.Count_, 1, true, false, false};
  }
  void take_(Unused_) { ++Named_; }
  void take_(On_ Given_) { Stream_ = Given_.Stream_; }
  void take_(Shared_ Given_) { SharedBytes_ = Given_.Bytes_; }
  void take_(Along_ Given_) {
    Contiguous_ = Given_.Dim_ < Named_ ? Given_.Dim_ : 0;
  }
  void take_(TileWidth_ Given_) { Tile_ = Given_.Threads_; }
  void take_(Weight_ Given_) { Weighs_ = Given_; }
  void take_(const FixedBlock_ &Given_) {
    KeepsBlock_ = true;
    store_(Given_.Block_, KeptBlock_);
  }
  void take_(const InsteadOf_ &Given_) {
    HasOld_ = true;
    store_(Given_.Grid_, OldGrid_);
    store_(Given_.Block_, OldBlock_);
  }
  void take_(const Warps_ &Given_) {
    take_(InsteadOf_{Given_.Grid_, Given_.Block_});
    take_(Integer_(oldBlocks_() * oldThreads_()));
    Regroups_ = true;
  }
  void take_(Flattened_ Given_) {
    OldDims_ = static_cast<unsigned char>(Given_.Dims_);
  }
  // Without an old shape these two keep one of zeros, so the launch fails.
  void take_(OnlyIf_ Given_) {
    HasOld_ = true;
    Doubted_ |= !Given_.Holds_;
  }
  void take_(UnlessOneBlock_) { HasOld_ = NeedsBlocks_ = true; }
#ifdef LAUNCHFIX_CUH_AFTER_V1
  void take_(const detail::Range &Given_) {
    take_(Range_{Given_.First, Given_.End, Given_.Step, false});
  }
  void take_(detail::Blocks Given_) { take_(Blocks_{Given_.Count}); }
#endif

  static void store_(const dim3 &From_, unsigned *To_) {
    To_[0] = From_.x;
    To_[1] = From_.y;
    To_[2] = From_.z;
  }
  /// Wraps for absurd extents, so it guides speed and nothing else.
  Wide_ allItems_() const {
    return Axes_[0].Items_ * Axes_[1].Items_ * Axes_[2].Items_;
  }
  Wide_ keptThreads_() const {
    return Wide_(KeptBlock_[0]) * KeptBlock_[1] * KeptBlock_[2];
  }
  Wide_ oldBlocks_() const {
    return Wide_(OldGrid_[0]) * OldGrid_[1] * OldGrid_[2];
  }
  /// Zero if there is no old shape.
  Wide_ oldThreads_() const {
    return Wide_(OldBlock_[0]) * OldBlock_[1] * OldBlock_[2];
  }
  /// The axes in memory order: the contiguous one, then the others.
  int inMemoryOrder_(int Rank_) const {
    return Rank_ == 0 ? Contiguous_ : Rank_ - (Rank_ <= Contiguous_);
  }
};

template <class Kernel_, class... Arguments_>
Request_ describe_(Kernel_ *Function_, bool Strided_,
                   const Arguments_ &...Work_) {
  Request_ Launch_;
  Launch_.Kernel_ = reinterpret_cast<const void *>(Function_);
  Launch_.Strided_ = Strided_;
  const int InOrder_[] = {(Launch_.take_(Work_), 0)...};
  (void)InOrder_;
  return Launch_;
}
