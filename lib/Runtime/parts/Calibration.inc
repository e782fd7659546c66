//===--- Calibration: the program's own launches are the trials -----------===//

struct Settings_ {
  char Path_[4096];
  bool Tuning_, Active_;

  Settings_() {
    const char *Tune_ = getenv_("LAUNCHFIX_TUNE");
    const char *Named_ = getenv_("LAUNCHFIX_TUNE_FILE");
    snprintf_(Path_, sizeof Path_, "%s",
              Named_ && *Named_ ? Named_ : "launchfix.tuning");
    Active_ = Tuning_ = Tune_ && *Tune_ && __builtin_strcmp(Tune_, "0") != 0;
    if (File_ *Stored_ = fopen_(Path_, "r")) {
      Active_ = true;
      fclose_(Stored_);
    }
  }
};

inline const Settings_ &settings_() {
  // Waiting for another thread to make it may set errno too.
  const KeepErrno_ Kept_;
  static const Settings_ Instance_;
  return Instance_;
}

inline Wide_ hash_(const void *Bytes_, Size_ Count_, Wide_ Seed_) {
  for (Size_ At_ = 0; At_ < Count_; ++At_)
    Seed_ = scramble_(Seed_ + static_cast<const unsigned char *>(Bytes_)[At_]);
  return Seed_;
}

/// Hashes the kernel's place in its executable or library, and that file's
/// first page, where the linker puts a digest of the whole.
inline Wide_ buildOf_(const void *Kernel_) {
  File_ *Maps_ = fopen_("/proc/self/maps", "r");
  if (!Maps_)
    return 0;
  const Wide_ Address_ = reinterpret_cast<Size_>(Kernel_);
  char Line_[4096], Path_[4096];
  Wide_ From_ = 0, To_ = 0, Offset_ = 0, Result_ = 0;
  while (!Result_ && fgets_(Line_, sizeof Line_, Maps_)) {
    if (sscanf_(Line_, "%llx-%llx %*s %llx %*s %*s %4095[^\n]", &From_, &To_,
                &Offset_, Path_) != 4 ||
        Address_ < From_ || Address_ >= To_)
      continue;
    Result_ = Address_ - From_ + Offset_;
    if (File_ *Binary_ = fopen_(Path_, "rb")) {
      Result_ = hash_(Line_, fread_(Line_, 1, sizeof Line_, Binary_), Result_);
      fclose_(Binary_);
    }
  }
  fclose_(Maps_);
  return Result_;
}

inline unsigned bitLength_(Wide_ Value_) {
  return Value_ ? unsigned(64 - __builtin_clzll(Value_)) : 0;
}

/// Launches share a contest if each extent is within the same power of two, and
/// so is the size of any old shape, which may be the winner.
inline Key_ contestKey_(const Request_ &Launch_, const Fit_ &Gpu_) {
  Wide_ Class_ = Wide_(Launch_.Regroups_) << 11 |
                 bitLength_(Launch_.oldBlocks_()) << 4 |
                 bitLength_(Launch_.oldThreads_());
  Class_ = Class_ << 11 | (Launch_.KeepsBlock_ ? Launch_.keptThreads_() : 0);
  Class_ = Class_ << 3 | unsigned(Launch_.Contiguous_) << 1 | Launch_.Strided_;
  for (const Axis_ &Work_ : Launch_.Axes_)
    Class_ = Class_ << 8 | bitLength_(Work_.Items_) << 1 | Work_.Exact_;
  return {Launch_.Kernel_, Launch_.SharedBytes_, Gpu_.Device_, Class_};
}

/// Names the kernel, the kind of launch, the GPU and all that dates a result.
struct Label_ {
  char Text_[2048];

  bool write_(const Request_ &Launch_, const Fit_ &Gpu_) {
    static thread_local cudaDeviceProp Card_;
    static thread_local int CardIs_ = -1;
    if (CardIs_ != Gpu_.Device_)
      CardIs_ =
          (cudaGetDeviceProperties)(&Card_, Gpu_.Device_) ? -1 : Gpu_.Device_;
    const char *Name_ = "kernel";
    int Driver_ = 0;
    if (CardIs_ < 0 || (cudaDriverGetVersion)(&Driver_) != cudaSuccess)
      return false;
#if CUDART_VERSION >= 12030
    if ((cudaFuncGetName)(&Name_, Launch_.Kernel_) != cudaSuccess)
      Name_ = "kernel";
#endif
    int Runtime_ = 0;
    Wide_ From_[3];
    for (int Dim_ = 0; Dim_ < 3; ++Dim_)
      From_[Dim_] = 1ULL << bitLength_(Launch_.Axes_[Dim_].Items_ / 2);
    const Wide_ Facts_[] = {buildOf_(Launch_.Kernel_), Gpu_.Registers_,
                            Gpu_.Multiprocessors_,
                            contestKey_(Launch_, Gpu_).Class_};
    return (cudaRuntimeGetVersion)(&Runtime_) == cudaSuccess &&
           snprintf_(Text_, sizeof Text_,
                     "%.1500s\t%s from=%llux%llux%llu shared=%zu\t%s\t"
                     "driver=%d runtime=%d id=%08llx\t",
                     Name_,
                     Launch_.KeepsBlock_ ? "grid"
                     : Launch_.Strided_  ? "stride"
                                         : "cover",
                     From_[0], From_[1], From_[2], Launch_.SharedBytes_,
                     Card_.name, Driver_, Runtime_,
                     hash_(Facts_, sizeof Facts_, 0) >> 32) > 0;
  }
};

/// One timed launch: from start() until the object is destroyed.
class Trial_ {
  const Request_ Launch_;
  const Fit_ Gpu_;
  const Label_ Title_;
  const Choice_ Tried_;
  cudaEvent_t Start_ = nullptr, Stop_ = nullptr;
  cudaStreamCaptureMode Mode_ = cudaStreamCaptureModeRelaxed;
  bool Started_ = false, Timing_ = false;

  /// Holds the stream until the launch and both events are queued, so that the
  /// time is the GPU's alone.
  static void holdStream_(void *) { usleep_(100); }

  void save_(double Nanoseconds_) const {
    const KeepErrno_ Kept_;
    const auto Enter_ = [&](Contest_ &State_, bool IsNew_) {
      if (IsNew_)
        State_.open_(Launch_, Gpu_);
      if (!State_.Settled_)
        State_.record_(Tried_, Wide_(Nanoseconds_ * double(State_.Items_) /
                                     double(Launch_.allItems_())));
    };
    if (update_(settings_().Path_, Title_.Text_, Enter_))
      return;
    Cache_<Choice_>::ofThisThread_().keep_(contestKey_(Launch_, Gpu_),
                                           byDefault_());
    static const int Once_ =
        dprintf_(StandardError_,
                 "launchfix: not tuning: %s cannot be written, or is not a "
                 "tuning file of this version\n",
                 settings_().Path_);
    (void)Once_;
  }

public:
  /// A program in C may be linked without the library of C++.
  static void *operator new(Size_ Bytes_) noexcept { return malloc_(Bytes_); }
  static void operator delete(void *Memory_) { free_(Memory_); }

  Trial_(const Request_ &Of_, const Fit_ &Where_, const Label_ &Named_,
         Choice_ Wish_)
      : Launch_(Of_), Gpu_(Where_), Title_(Named_), Tried_(Wish_) {}

  void start_() {
    const ErrorScope_ Errors_;
    // In the default mode, waiting would break another thread's capture.
    Started_ = (cudaThreadExchangeStreamCaptureMode)(&Mode_) == cudaSuccess;
    Timing_ = Started_ && !(cudaEventCreate)(&Start_) &&
              !(cudaEventCreate)(&Stop_) &&
              !(cudaLaunchHostFunc)(Launch_.Stream_, holdStream_, nullptr) &&
              !(cudaEventRecord)(Start_, Launch_.Stream_);
  }

  ~Trial_() {
    if (!Started_)
      return;
    const ErrorScope_ Errors_;
    auto Milliseconds_ = 0.0F;
    if (Timing_ && Errors_.wasClear_() &&
        !(cudaEventRecord)(Stop_, Launch_.Stream_) &&
        !(cudaEventSynchronize)(Stop_) &&
        !(cudaEventElapsedTime)(&Milliseconds_, Start_, Stop_))
      save_(double(Milliseconds_) * 1e6);
    if (Start_)
      (void)(cudaEventDestroy)(Start_);
    if (Stop_)
      (void)(cudaEventDestroy)(Stop_);
    (void)(cudaThreadExchangeStreamCaptureMode)(&Mode_);
  }
};

/// Asks the file. If the launch is to be timed, sets Timed to a new Trial.
inline Choice_ lookUp_(const Request_ &Launch_, const Fit_ &Gpu_,
                       Trial_ *&Timed_) {
  const KeepErrno_ Kept_;
  const ErrorScope_ Errors_;
  Label_ Title_;
  Contest_ State_;
  if (!Title_.write_(Launch_, Gpu_))
    return byDefault_();
  const bool Known_ = load_(settings_().Path_, Title_.Text_, State_) == Found_;
  if (!settings_().Tuning_ || (Known_ && State_.Settled_)) {
    const Choice_ Final_ = Known_ ? State_.Winner_ : byDefault_();
    Cache_<Choice_>::ofThisThread_().keep_(contestKey_(Launch_, Gpu_), Final_);
    return Final_;
  }
  cudaStreamCaptureStatus Capture_ = cudaStreamCaptureStatusNone;
  if (!Errors_.wasClear_() ||
      (cudaStreamIsCapturing)(Launch_.Stream_, &Capture_) ||
      Capture_ != cudaStreamCaptureStatusNone)
    return byDefault_();
  // A contest opens only once the two calls were seen as a pair, so calls that
  // were moved out of the chevrons never get shapes that disagree.
  const Choice_ Wish_ = Known_ ? State_.next_()->Is_ : byDefault_();
  Timed_ = new Trial_(Launch_, Gpu_, Title_, Wish_);
  return Wish_;
}

inline Choice_ choose_(const Request_ &Launch_, const Fit_ &Gpu_,
                       Trial_ *&Timed_) {
  if (!settings_().Active_ || !Gpu_.Multiprocessors_ ||
      Launch_.allItems_() <= 1)
    return byDefault_();
  const Choice_ *Final_ =
      Cache_<Choice_>::ofThisThread_().find_(contestKey_(Launch_, Gpu_));
  return Final_ ? *Final_ : lookUp_(Launch_, Gpu_, Timed_);
}
