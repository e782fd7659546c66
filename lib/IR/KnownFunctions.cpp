#include "IR/KnownFunctions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace launchfix {

// Listed without a leading "__", a rounding mode, or the "f" of a float form.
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
     "hiloint2double hsub hmul hdiv hfma hneg habs hmax hmin heq hne hlt hle "
     "hgt hge hisnan hisinf hadd2 hsub2 hmul2 h2div hfma2 hneg2 hexp hlog "
     "hsqrt hrsqrt hrcp hsin hcos cuCreal cuCimag cuConj cuCadd cuCsub cuCmul "
     "cuCdiv cuCabs cuCfma builtin_huge_val builtin_inf"},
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
    {{Role::Load, Pointers::ToOne}, "ldg ldca ldcg ldcs"},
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
     "strlen cudaFree cudaFreeHost cudaMemset cudaMemsetAsync "
     "cudaMemcpyToSymbol cudaMemPrefetchAsync cudaEventCreate cudaEventRecord "
     "cudaEventSynchronize cudaEventElapsedTime cudaEventDestroy "
     "cudaStreamCreate cudaStreamSynchronize cudaStreamWaitEvent "
     "cudaStreamDestroy gettimeofday clock_gettime time"},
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
  for (llvm::StringRef Mode : {"_rn", "_rz", "_ru", "_rd"})
    Name.consume_back(Mode);
  for (llvm::StringRef Form : {Name, Name.drop_back(Name.ends_with("f"))})
    if (auto It = ByName.find(Form); It != ByName.end())
      return It->second;

  static const llvm::Regex Collective(
      "^(shfl|syncthreads_|ballot|any(_sync)?$|all(_sync)?$|activemask|match_|"
      "reduce_.*_sync|threadfence|atomic.*_block)");
  static const llvm::Regex Conversion(
      "^(make_(u?(char|short|int|long|longlong)|float|double|half)[1-4]|"
      "make_cu(Float|Double)?Complex|"
      "(u?(short|int|ll)|floats?|double|half|halves|bfloat16|low|high)2+"
      "(u?(short|int|ll)|hiint|loint|float|double|half|bfloat16)2?)$");
  if (Collective.match(Name))
    return {Role::Collective, Pointers::Any};
  return {Conversion.match(Name) ? Role::Pure : Role::Unknown};
}

llvm::StringRef commutingClass(llvm::StringRef Atomic) {
  return llvm::StringSwitch<llvm::StringRef>(Atomic)
      .Cases({"atomicAdd", "atomicSub"}, "+")
      .Case("atomicMin", "min")
      .Case("atomicMax", "max")
      .Case("atomicAnd", "&")
      .Case("atomicOr", "|")
      .Case("atomicXor", "^")
      .Default("");
}

} // namespace launchfix
