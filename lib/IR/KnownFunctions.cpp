#include "IR/KnownFunctions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace launchfix {

// Listed without a leading "__" or "__builtin_", a rounding mode, or the "f" of
// a float form.
static constexpr std::pair<KnownFunction, llvm::StringLiteral> Lists[] = {
    {{Role::Pure},
     "abs labs llabs fabs acos acosh asin asinh atan atan2 atanh cbrt copysign "
     "cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 erf erfc erfcinv erfcx erfinv "
     "exp exp10 exp2 expm1 fdim fdivide fma fmod hypot ilogb isfinite isinf "
     "isnan finite j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 "
     "logb lrint lround nearbyint nextafter norm3d norm4d normcdf normcdfinv "
     "pow rcbrt remainder rhypot rint rnorm3d rnorm4d round rsqrt scalbln "
     "scalbn signbit sin sinh sinpi sqrt tan tanh tgamma trunc y0 y1 yn "
     "saturate fadd fsub fmul fdiv frcp frsqrt fsqrt dadd dsub dmul ddiv drcp "
     "dsqrt brev brevll byte_perm clz clzll ffs ffsll popc popcll hadd rhadd "
     "uhadd urhadd mul64hi mulhi umul64hi umulhi sad usad funnelshift_l "
     "funnelshift_r dp4a dp2a_lo dp2a_hi float_as_int int_as_float "
     "float_as_uint uint_as_float double_as_longlong longlong_as_double "
     "hiloint2double huge_val inf clamp gcd lcm lerp popcount popcountl "
     "popcountll ctz ctzl ctzll clzl bswap16 bswap32 bswap64 fns "
     "funnelshift_lc funnelshift_rc fmaf_ieee"},
    {{Role::Pure, Pointers::ToOne}, "frexp modf remquo sincos sincospi"},
    {{Role::Pure, Pointers::ToState},
     "curand curand4 curand_init curand_uniform curand_uniform_double "
     "curand_uniform2_double curand_uniform4 curand_normal "
     "curand_normal_double curand_normal2 curand_normal2_double curand_normal4 "
     "curand_log_normal curand_log_normal_double curand_poisson skipahead "
     "skipahead_sequence"},
    {{Role::Fetch, Pointers::ToOne},
     "tex1D tex2D tex3D tex1Dfetch tex1DLayered tex2DLayered tex1DLod tex2DLod "
     "tex3DLod texCubemap surf1Dread surf2Dread surf3Dread"},
    {{Role::Minimum}, "min fmin umin llmin ullmin"},
    {{Role::Maximum}, "max fmax umax llmax ullmax"},
    {{Role::Ceiling}, "ceil"},
    {{Role::Floor}, "floor"},
    {{Role::Multiply24}, "mul24 umul24"},
    {{Role::Load, Pointers::ToOne}, "ldg ldca ldcg ldcs ldlu"},
    {{Role::Atomic, Pointers::ToOne},
     "atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr "
     "atomicXor atomicInc atomicDec atomicExch atomicCAS"},
    {{Role::Print, Pointers::Any}, "printf assert_fail"},
    {{Role::Barrier}, "syncthreads syncwarp"},
    {{Role::Shuffle}, "shfl_sync shfl_down_sync shfl_xor_sync"},
    {{Role::Allocate, Pointers::Any},
     "malloc calloc cudaMalloc cudaMallocManaged "
     "cudaMallocAsync cudaMallocPitch cudaMallocHost "
     "cudaHostAlloc"},
    {{Role::Harmless, Pointers::Any},
     "fprintf puts fputs fflush perror fwrite free atoi atol atof strcmp "
     "cudaFree cudaFreeHost cudaMemset cudaMemsetAsync "
     "cudaMemcpyToSymbol cudaMemPrefetchAsync cudaEventCreate cudaEventRecord "
     "cudaEventSynchronize cudaEventElapsedTime cudaEventDestroy "
     "cudaStreamCreate cudaStreamSynchronize cudaStreamWaitEvent "
     "cudaStreamDestroy gettimeofday clock_gettime time rand drand48 lrand48"},
    {{Role::Observer, Pointers::Any}, "strlen strnlen"},
};

KnownFunction listed(llvm::StringRef Name) {
  static const llvm::StringMap<KnownFunction> ByName = [] {
    llvm::StringMap<KnownFunction> Map;
    for (auto [Known, Names] : Lists)
      for (llvm::StringRef Listed : llvm::split(Names, ' '))
        Map[Listed] = Known;
    return Map;
  }();
  Name.consume_front("__");
  Name.consume_front("builtin_");
  if (Name.starts_with("atomic"))
    Name.consume_back("_system");
  for (llvm::StringRef Mode : {"_rn", "_rz", "_ru", "_rd"})
    Name.consume_back(Mode);
  for (llvm::StringRef Form : {Name, Name.drop_back(Name.ends_with("f"))})
    if (auto It = ByName.find(Form); It != ByName.end())
      return It->second;

  static const llvm::Regex Collective(
      "^(shfl|syncthreads_|ballot|any(_sync)?$|all(_sync)?$|activemask|match_|"
      "reduce_.*_sync|threadfence|atomic.*_block)");
  // Conversions, and the operations on the bytes or the halves of a word.
  static const llvm::Regex Families(
      "^(make_(u?(char|short|int|long|longlong)|float|double)[1-4]|"
      "(u?(int|ll)|float|double)2(u?(int|ll)|hiint|loint|float|double)|"
      "v(abs|add|avg|cmp|hadd|max|min|neg|sad|set|sub)[a-z]*[24]|"
      "vi(add)?(max|min)3?_[su](32|16x2)(_relu)?)$");
  if (Collective.match(Name))
    return {Role::Collective, Pointers::Any};
  return {Families.match(Name) ? Role::Pure : Role::Unknown};
}

bool isWarpOperation(llvm::StringRef Name) {
  static const llvm::Regex OfOneWarp(
      "^(__)?(syncwarp|(shfl(_up|_down|_xor)?|ballot|any|all|match_(any|all)|"
      "reduce_(add|min|max|and|or|xor))_sync)$");
  return OfOneWarp.match(Name);
}

llvm::StringRef commutingClass(llvm::StringRef Atomic) {
  return llvm::StringSwitch<llvm::StringRef>(Atomic)
      .Cases({"atomicAdd", "atomicSub", "gpuAtomicAdd", "gpuAtomicAddNoReturn"},
             "+")
      .Cases({"atomicMin", "gpuAtomicMin"}, "min")
      .Cases({"atomicMax", "gpuAtomicMax"}, "max")
      .Case("atomicAnd", "&")
      .Case("atomicOr", "|")
      .Case("atomicXor", "^")
      .Default("");
}

} // namespace launchfix
