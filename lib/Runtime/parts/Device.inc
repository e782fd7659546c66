//===--- The device: how much of a kernel fits, asked once ----------------===//

enum : unsigned { WarpThreads_ = 32, LargestBlock_ = 1024 };

inline bool succeeds_(LAUNCHFIX_API(Error_t) Status_) {
  return Status_ == LAUNCHFIX_API(Success);
}

/// Clears an error that our own calls raise. One that was pending stays.
class ErrorScope_ {
  const bool WasClear_;

public:
  ErrorScope_() : WasClear_(succeeds_((LAUNCHFIX_API(PeekAtLastError))())) {}
  bool wasClear_() const { return WasClear_; }
  ~ErrorScope_() {
    if (WasClear_)
      (void)(LAUNCHFIX_API(GetLastError))();
  }
};

struct Key_ {
  const void *Kernel_;
  Size_ SharedBytes_;
  int Device_;
  /// For calibration: the kind and rough size of the launch.
  Wide_ Class_;
};

/// Each thread has its own, so there is nothing to lock.
template <class Value_> class Cache_ {
  enum : unsigned { Slots_ = 256, Probes_ = 16 };
  Key_ Keys_[Slots_];
  Value_ Values_[Slots_];

  /// The slot that holds Wanted, else a free one, else one to overwrite.
  Size_ slot_(const Key_ &Wanted_) const {
    const Wide_ Mixed_ = reinterpret_cast<Size_>(Wanted_.Kernel_) +
                         Wanted_.SharedBytes_ + Wanted_.Class_ +
                         (Wide_(Wanted_.Device_) << 48);
    const Size_ Home_ = Size_(scramble_(Mixed_) >> 40);
    for (Size_ At_ = Home_; At_ < Home_ + Probes_; ++At_)
      if (holds_(At_ % Slots_, Wanted_) || !Keys_[At_ % Slots_].Kernel_)
        return At_ % Slots_;
    return Home_ % Slots_;
  }
  bool holds_(Size_ At_, const Key_ &Wanted_) const {
    const Key_ &Held_ = Keys_[At_];
    return Held_.Kernel_ == Wanted_.Kernel_ &&
           Held_.Device_ == Wanted_.Device_ &&
           Held_.SharedBytes_ == Wanted_.SharedBytes_ &&
           Held_.Class_ == Wanted_.Class_;
  }

public:
  static Cache_ &ofThisThread_() {
    static thread_local Cache_ Instance_;
    return Instance_;
  }
  const Value_ *find_(const Key_ &Wanted_) const {
    const Size_ At_ = slot_(Wanted_);
    return Keys_[At_].Kernel_ && holds_(At_, Wanted_) ? &Values_[At_] : nullptr;
  }
  void keep_(const Key_ &Wanted_, const Value_ &Answer_) {
    const Size_ At_ = slot_(Wanted_);
    Keys_[At_] = Wanted_;
    Values_[At_] = Answer_;
  }
};

struct Fit_ {
  int Device_;
  /// Zero where a query failed.
  unsigned Multiprocessors_;
  unsigned Registers_;
  /// Each thread's arrays and spills, in bytes.
  unsigned Frame_;
  /// The kernel's largest block. Zero where that is unknown.
  unsigned MostThreads_;
  /// The blocks that one multiprocessor holds at once, by their warps less one.
  unsigned char Resident_[LargestBlock_ / WarpThreads_];

  Wide_ resident_(Wide_ Threads_) const {
    return Resident_[(lesser_(greater_(Threads_, 1), LargestBlock_) - 1) /
                     WarpThreads_];
  }
};

inline Fit_ askDevice_(const Key_ &Wanted_) {
  const ErrorScope_ Errors_;
  Fit_ Answer_ = {Wanted_.Device_, 0, 0, 0, 0, {}};
  LAUNCHFIX_API(FuncAttributes) Attributes_ = {};
  if (!succeeds_(
          (LAUNCHFIX_API(FuncGetAttributes))(&Attributes_, Wanted_.Kernel_)))
    return Answer_;
  Answer_.Registers_ = unsigned(Attributes_.numRegs);
  Answer_.Frame_ = unsigned(Attributes_.localSizeBytes);
  Answer_.MostThreads_ = unsigned(
      lesser_(unsigned(Attributes_.maxThreadsPerBlock), LargestBlock_));
  int Count_ = 0;
  for (unsigned At_ = 0; At_ * WarpThreads_ < Answer_.MostThreads_; ++At_) {
    const Wide_ Threads_ =
        lesser_((At_ + 1ULL) * WarpThreads_, Answer_.MostThreads_);
    if (!succeeds_((LAUNCHFIX_API(OccupancyMaxActiveBlocksPerMultiprocessor))(
            &Count_, Wanted_.Kernel_, int(Threads_), Wanted_.SharedBytes_)))
      return Answer_;
    Answer_.Resident_[At_] = static_cast<unsigned char>(Count_);
  }
  // A kernel that does not fit yet may be allowed more shared memory later.
  if (Answer_.Resident_[0] &&
      succeeds_((LAUNCHFIX_API(DeviceGetAttribute))(
          &Count_, LAUNCHFIX_CUH_MULTIPROCESSORS, Wanted_.Device_)))
    Answer_.Multiprocessors_ = unsigned(Count_);
  return Answer_;
}

inline Fit_ fitOf_(const Request_ &Launch_) {
  Key_ Wanted_ = {Launch_.Kernel_, Launch_.SharedBytes_, 0, 0};
  if (!succeeds_((LAUNCHFIX_API(GetDevice))(&Wanted_.Device_))) {
    // This hides nothing: the runtime is broken, and the launch will say so.
    (void)(LAUNCHFIX_API(GetLastError))();
    return {};
  }
  Cache_<Fit_> &Known_ = Cache_<Fit_>::ofThisThread_();
  if (const Fit_ *Cached_ = Known_.find_(Wanted_))
    return *Cached_;
  const Fit_ Answer_ = askDevice_(Wanted_);
  if (Answer_.Multiprocessors_)
    Known_.keep_(Wanted_, Answer_);
  return Answer_;
}
