// What nvcc knows and Clang's own headers leave out.

// Clang ignores the attribute, which would leave a host variable.
#undef __managed__
#define __managed__ __device__

// These have to reach the AST, whichever toolkit and target there is.
#undef __block_size__
#undef __cluster_dims__
#define __block_size__(...) __attribute__((annotate("launchfix:block_size")))
#define __cluster_dims__(...) __attribute__((annotate("launchfix:cluster_dims")))

// As templates, these give way to std::min and to the user's own.
template <class _A, class _B>
using __launchfix_number = typename __clang_cuda_enable_if<
    !__is_class(_A) && !__is_class(_B), decltype(_A() * _B())>::type;
template <class _A, class _B> __launchfix_number<_A, _B> min(_A, _B);
template <class _A, class _B> __launchfix_number<_A, _B> max(_A, _B);
template <class = void> unsigned umin(unsigned, unsigned);
template <class = void> unsigned umax(unsigned, unsigned);
template <class = void> long long llmin(long long, long long);
template <class = void> long long llmax(long long, long long);

// Clang's own gives a float, as C++98 did. The attribute lets this one win.
__device__ double pow(float, int) __attribute__((__enable_if__(true, "")));
namespace std {
using ::pow;
}

// Loads and stores with a hint for the cache.
template <class _T> __device__ _T __ldca(const _T *);
template <class _T> __device__ _T __ldcg(const _T *);
template <class _T> __device__ _T __ldcs(const _T *);
template <class _T> __device__ _T __ldcv(const _T *);
template <class _T> __device__ _T __ldlu(const _T *);
template <class _T> __device__ void __stcg(_T *, __remove_cv(_T));
template <class _T> __device__ void __stcs(_T *, __remove_cv(_T));
template <class _T> __device__ void __stwb(_T *, __remove_cv(_T));
template <class _T> __device__ void __stwt(_T *, __remove_cv(_T));

template <class = void> __device__ float2 atomicAdd(float2 *, float2);
template <class = void> __device__ float4 atomicAdd(float4 *, float4);
