// launchfix.cuh, version 2. Written by launchfix, which may upgrade it.
//
// Picks a launch's grid and block from the amount of work, the kernel and the
// GPU. Commit it with your sources; it needs only the CUDA or HIP runtime.
//
//   const auto shape = launchfix::each(scale, n);
//   scale<<<shape.grid(), shape.block()>>>(x, n);
//
// At run time it asks the runtime how many blocks of the kernel fit, once for
// each thread, kernel and device. It is thread-safe, works during stream
// capture, leaves no error behind and exports no symbol.
//
// It also reads ./launchfix.tuning (or $LAUNCHFIX_TUNE_FILE), if there is one.
// Only a run with LAUNCHFIX_TUNE=1 writes that file: it times other shapes on
// the program's own launches, waits for each, and keeps the best.
//
// To turn that off, compile with -DLAUNCHFIX_NO_TUNING. No file and no
// environment variable is then read.
//
// The calls are at the end of this file, under "The calls".

#if !defined(LAUNCHFIX_CUH_VERSION) || LAUNCHFIX_CUH_VERSION < 2
#undef LAUNCHFIX_CUH_VERSION
#define LAUNCHFIX_CUH_VERSION 2
#if (defined(__CUDACC__) || defined(__HIP__)) && !defined(__CUDACC_RTC__) &&   \
    !defined(__HIPCC_RTC__)

#ifdef __HIP__
#include <hip/hip_runtime_api.h>
#define LAUNCHFIX_API(Name) hip##Name
#define LAUNCHFIX_CUH_MULTIPROCESSORS hipDeviceAttributeMultiprocessorCount
#else
#include <cuda_runtime.h>
#define LAUNCHFIX_API(Name) cuda##Name
#define LAUNCHFIX_CUH_MULTIPROCESSORS cudaDevAttrMultiProcessorCount
#endif

// No header can satisfy every warning that a build may make an error.
#if defined(__GNUC__) && !defined(LAUNCHFIX_SHOW_WARNINGS)
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif
#endif

// Calibration needs Linux and CUDA 10.1.
#if !defined(LAUNCHFIX_NO_TUNING) && defined(__gnu_linux__) &&                 \
    !defined(__HIP__) && CUDART_VERSION >= 10010
#define LAUNCHFIX_CUH_CALIBRATES
#define LAUNCHFIX_CUH_VARIANT version2_
struct _IO_FILE;
#else
#define LAUNCHFIX_CUH_VARIANT version2Untuned_
#endif

// Each shared library may have a runtime of its own, so it gets its own copy of
// all code. Two types stay visible, so that your classes can hold them.
#if defined(__GNUC__) && !defined(_WIN32)
#define LAUNCHFIX_HIDDEN __attribute__((__visibility__("hidden")))
#define LAUNCHFIX_VISIBLE __attribute__((__visibility__("default")))
#else
#define LAUNCHFIX_HIDDEN
#define LAUNCHFIX_VISIBLE
#endif

// If a copy of version 1 came first, its calls stay and this one adds the rest.
#ifdef LAUNCHFIX_CUH_NAMESPACE
#define LAUNCHFIX_CUH_AFTER_V1
#endif

#include "parts/HideMacros.inc"

// All files share these types, whatever packing is in force around the include.
#pragma pack(push, 8)

extern "C++" {
namespace launchfix {
inline namespace LAUNCHFIX_CUH_VARIANT LAUNCHFIX_HIDDEN {
namespace detail_ {

using StreamHandle_ = LAUNCHFIX_API(Stream_t);

#include "parts/Work.inc"

#include "parts/Arrays.inc"

#include "parts/Device.inc"

#include "parts/Policy.inc"

#include "parts/Shape.inc"

#include "parts/Regroup.inc"

#include "parts/OldShape.inc"

#ifdef LAUNCHFIX_CUH_CALIBRATES

#include "parts/CLibrary.inc"

#include "parts/Contest.inc"

#include "parts/TuningFile.inc"

#include "parts/Calibration.inc"

#else

struct Trial_ {
  static void operator delete(void *) {}
  void start_() {}
};
inline Choice_ choose_(const Request_ &, const Fit_ &, Trial_ *&) {
  return byDefault_();
}

#endif

#include "parts/Pair.inc"

} // namespace detail_

//===--- The calls: (kernel, extents...), then options --------------------===//

/// What a launch has to cover. Each option returns a changed copy. Nothing is
/// decided before grid() and block(), which belong between the chevrons.
class LAUNCHFIX_VISIBLE Shape_ {
  detail_::Request_ Launch_;

  template <class Option_>
  LAUNCHFIX_HIDDEN Shape_ with_(const Option_ &Given_) const {
    Shape_ Result_ = *this;
    Result_.Launch_.take_(Given_);
    return Result_;
  }

public:
  template <class Kernel_, class... Extents_>
  LAUNCHFIX_HIDDEN Shape_(Kernel_ *Function_, bool Strided_,
                          const Extents_ &...Work_)
      : Launch_(detail_::describe_(Function_, Strided_, Work_...)) {
    static_assert(sizeof...(Work_) <= 3, "one extent each for x, y and z");
  }

  /// The launch's stream.
  LAUNCHFIX_HIDDEN Shape_ on(detail_::StreamHandle_ Stream_) const {
    return with_(detail_::On_{Stream_});
  }
  /// The launch's dynamic shared memory.
  LAUNCHFIX_HIDDEN Shape_ shared(detail_::Size_ Bytes_) const {
    return with_(detail_::Shared_{Bytes_});
  }
  /// An item only writes, and waits for no memory.
  LAUNCHFIX_HIDDEN Shape_ light() const { return with_(detail_::Light_); }
  /// An item takes hundreds of steps.
  LAUNCHFIX_HIDDEN Shape_ heavy() const { return with_(detail_::Heavy_); }
  /// Heavy, and some items take much longer than others.
  LAUNCHFIX_HIDDEN Shape_ uneven() const { return with_(detail_::Uneven_); }
  /// Heavy, and each item walks through memory far from its neighbours.
  LAUNCHFIX_HIDDEN Shape_ scattered() const {
    return with_(detail_::Scattered_);
  }
  /// Scattered, and an item does little but copy its data.
  LAUNCHFIX_HIDDEN Shape_ copying() const { return with_(detail_::Copying_); }
  /// Neighbours in y (or z), rather than in x, are neighbours in memory.
  LAUNCHFIX_HIDDEN Shape_ along_y() const { return with_(detail_::Along_{1}); }
  LAUNCHFIX_HIDDEN Shape_ along_z() const { return with_(detail_::Along_{2}); }
  /// Neighbours in both x and y share memory, so keep a block this narrow in x.
  LAUNCHFIX_HIDDEN Shape_ tile_width(unsigned Threads_) const {
    return with_(detail_::TileWidth_{Threads_});
  }
  /// The launch keeps a block of its own.
  LAUNCHFIX_HIDDEN Shape_ fixed_block(dim3 Block_) const {
    return with_(detail_::FixedBlock_{Block_});
  }

  /// Keeps this old shape, unless a new one is sure to run the same items.
  LAUNCHFIX_HIDDEN Shape_ instead_of(dim3 Grid_, dim3 Block_) const {
    return with_(detail_::InsteadOf_{Grid_, Block_});
  }
  /// The kernel numbers the threads of the old shape through this many
  /// dimensions, as one.
  LAUNCHFIX_HIDDEN Shape_ flattened(int Dimensions_) const {
    return with_(detail_::Flattened_{Dimensions_});
  }
  /// Keeps the old shape also where Holds is false.
  LAUNCHFIX_HIDDEN Shape_ only_if(bool Holds_) const {
    return with_(detail_::OnlyIf_{Holds_});
  }
  /// Keeps the old shape also where it has a single block.
  LAUNCHFIX_HIDDEN Shape_ unless_one_block() const {
    return with_(detail_::UnlessOneBlock_{});
  }

  LAUNCHFIX_HIDDEN detail_::Half_ grid() const {
    return {detail_::GridHalf_, Launch_};
  }
  LAUNCHFIX_HIDDEN detail_::Half_ block() const {
    return {detail_::BlockHalf_, Launch_};
  }
  /// The same, for code that has a macro named grid or block.
  LAUNCHFIX_HIDDEN detail_::Half_ grid_() const { return grid(); }
  LAUNCHFIX_HIDDEN detail_::Half_ block_() const { return block(); }
};

/// One thread for each item. Where no legal grid is that large it is zero, so
/// that the launch fails rather than do a part of the work.
template <class Kernel_, class... Extents_>
Shape_ each(Kernel_ *Function_, Extents_... Work_) {
  return {Function_, false, Work_...};
}

/// For a grid-stride loop: enough blocks to keep the GPU full.
template <class Kernel_, class... Extents_>
Shape_ strided(Kernel_ *Function_, Extents_... Work_) {
  return {Function_, true, Work_...};
}

/// The very warps of this grid and block, in blocks that suit the GPU. For a
/// kernel that reads only its global index, its lane and the number of threads.
template <class Kernel_>
Shape_ regroup(Kernel_ *Function_, dim3 Grid_, dim3 Block_) {
  return {Function_, false, detail_::Warps_{Grid_, Block_}};
}

/// Picks one of several kernels with the same name, by the types of its first
/// parameters: overload<int, float>::of(kernel).
template <class... First_> struct overload {
  template <class... Rest_>
  static auto of(void (*Function_)(First_..., Rest_...))
      -> decltype(Function_) {
    return Function_;
  }
};

//===--- Extents: one each for x, y and z. An integer n is range(0, n) ----===//

/// Thread t handles the value First + Step * t, if that is at most Last.
inline detail_::Range_ through(detail_::Integer_ First_,
                               detail_::Integer_ Last_,
                               detail_::Integer_ Step_ = 1) {
  return {First_, Last_, Step_, true};
}

/// One of two counts, in the type in which C++ would compare them.
template <class Lhs_, class Rhs_, class Both_ = decltype(Lhs_() + Rhs_())>
Both_ larger(Lhs_ One_, Rhs_ Other_) {
  return Both_(One_) < Both_(Other_) ? Both_(Other_) : Both_(One_);
}
template <class Lhs_, class Rhs_, class Both_ = decltype(Lhs_() + Rhs_())>
Both_ smaller(Lhs_ One_, Rhs_ Other_) {
  return Both_(One_) < Both_(Other_) ? Both_(One_) : Both_(Other_);
}

/// One thread, along an axis that the kernel does not read.
inline detail_::Unused_ unused() { return {}; }

#ifndef LAUNCHFIX_CUH_AFTER_V1

/// Thread t handles the value First + Step * t, if that is below End.
inline detail_::Range_ range(detail_::Integer_ First_, detail_::Integer_ End_,
                             detail_::Integer_ Step_ = 1) {
  return {First_, End_, Step_, false};
}

/// In strided(): an axis with no loop, so that each item needs a thread.
inline detail_::Covered_ covered(detail_::Range_ Items_) { return {Items_}; }
inline detail_::Covered_ covered(detail_::Integer_ Count_) {
  return {{0, Count_, 1, false}};
}

/// In strided(), with fixed_block(): a loop that steps by gridDim, and gives a
/// whole block one item, or AtOnce of them.
inline detail_::ByBlock_ by_block(detail_::Range_ Items_) { return {Items_}; }
inline detail_::ByBlock_ by_block(detail_::Integer_ Count_,
                                  detail_::Integer_ AtOnce_ = 1) {
  return {{0, Count_, AtOnce_, false}};
}

/// Exactly this many blocks, for a kernel that reads blockIdx. Unless the block
/// is fixed, it is one thread long here.
inline detail_::Blocks_ blocks(detail_::Integer_ Count_) {
  return {unsigned(Count_.Bits_)};
}

//===--- Conditions, for only_if ------------------------------------------===//

/// Whether the first Count elements of Written overlap those of no other
/// array, except element for element.
template <class Element_> bool apart(detail_::Integer_, Element_ *) {
  return true;
}

template <class Element_, class Other_, class... Others_>
bool apart(detail_::Integer_ Count_, Element_ *Written_, Other_ *Next_,
           Others_ *...Rest_) {
  const detail_::Size_ From_ = reinterpret_cast<detail_::Size_>(Written_);
  const detail_::Size_ To_ = reinterpret_cast<detail_::Size_>(Next_);
  const detail_::Size_ Gap_ = From_ < To_ ? (To_ - From_) / sizeof(Element_)
                                          : (From_ - To_) / sizeof(Other_);
  const bool InPlace_ = From_ == To_ && sizeof(Element_) == sizeof(Other_);
  return (InPlace_ || Count_.Negative_ || Count_.Bits_ <= Gap_) &&
         launchfix::apart(Count_, Written_, Rest_...);
}

/// For arrays of different lengths, by their numbers of elements:
/// writes(out, n).reads(in, 3 * n).apart().
template <class Element_>
detail_::Arrays_ writes(Element_ *First_, detail_::Integer_ Count_) {
  return {nullptr, First_, Count_, true};
}

/// Whether a float holds Count exactly, so that ceil(float(Count) / b) is
/// right.
inline bool fits_float(detail_::Integer_ Count_) {
  return Count_.Negative_ || Count_.Bits_ <= 1 << 24;
}

//===--- The inline form: k<<<grid(k, n), block(k, n)>>> ------------------===//

// Both calls take the same kernel, extents and options, in that order.
template <class Kernel_, class... Arguments_>
detail_::Half_ grid(Kernel_ *Function_, Arguments_... Work_) {
  return {detail_::GridHalf_, detail_::describe_(Function_, false, Work_...)};
}

template <class Kernel_, class... Arguments_>
detail_::Half_ block(Kernel_ *Function_, Arguments_... Work_) {
  return {detail_::BlockHalf_, detail_::describe_(Function_, false, Work_...)};
}

template <class Kernel_, class... Arguments_>
detail_::Half_ stride_grid(Kernel_ *Function_, Arguments_... Work_) {
  return {detail_::GridHalf_, detail_::describe_(Function_, true, Work_...)};
}

template <class Kernel_, class... Arguments_>
detail_::Half_ stride_block(Kernel_ *Function_, Arguments_... Work_) {
  return {detail_::BlockHalf_, detail_::describe_(Function_, true, Work_...)};
}

inline detail_::On_ on(detail_::StreamHandle_ Stream_) { return {Stream_}; }
inline detail_::Shared_ shared(detail_::Size_ Bytes_) { return {Bytes_}; }
inline detail_::Weight_ uneven() { return detail_::Uneven_; }
inline detail_::Along_ along_y() { return {1}; }
inline detail_::Along_ along_z() { return {2}; }
inline detail_::FixedBlock_ fixed_block(dim3 Block_) { return {Block_}; }

#endif // LAUNCHFIX_CUH_AFTER_V1

} // namespace LAUNCHFIX_CUH_VARIANT LAUNCHFIX_HIDDEN
} // namespace launchfix
} // extern "C++"

#pragma pack(pop)

#include "parts/RestoreMacros.inc"

#endif // CUDA or HIP
#endif // LAUNCHFIX_CUH_VERSION
