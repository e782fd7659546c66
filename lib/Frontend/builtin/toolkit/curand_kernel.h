#pragma once
#include <curand.h>

#define __LAUNCHFIX_GENERATOR(_State)                                          \
  typedef struct _State { unsigned __words[12]; } _State##_t;                  \
  __device__ void curand_init(unsigned long long, unsigned long long,          \
                              unsigned long long, _State *);                   \
  __device__ void skipahead(unsigned long long, _State *);                     \
  __device__ unsigned curand(_State *), curand_poisson(_State *, double);      \
  __device__ float curand_uniform(_State *), curand_normal(_State *),          \
      curand_log_normal(_State *, float, float);                               \
  __device__ double curand_uniform_double(_State *),                           \
      curand_normal_double(_State *);                                          \
  __device__ float2 curand_normal2(_State *);                                  \
  __device__ double2 curand_normal2_double(_State *);
__LAUNCHFIX_GENERATOR(curandStateXORWOW)
__LAUNCHFIX_GENERATOR(curandStateMRG32k3a)
__LAUNCHFIX_GENERATOR(curandStatePhilox4_32_10)
__LAUNCHFIX_GENERATOR(curandStateMtgp32)
#undef __LAUNCHFIX_GENERATOR

typedef curandStateXORWOW curandState, curandState_t;
__device__ uint4 curand4(curandStatePhilox4_32_10 *);
__device__ float4 curand_uniform4(curandStatePhilox4_32_10 *),
    curand_normal4(curandStatePhilox4_32_10 *);
