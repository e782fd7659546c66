// Each macro has the same cases as PyTorch's, since a fix must hold for all.
#pragma once
#include <c10/core/ScalarType.h>
#include <c10/util/Exception.h>

#define AT_DISPATCH_SWITCH(__type, __name, ...)                                \
  [&] {                                                                        \
    switch (::c10::ScalarType(__type)) {                                       \
      __VA_ARGS__                                                              \
    default:                                                                   \
      ::c10::__fail(__name);                                                   \
    }                                                                          \
  }()
#define __LAUNCHFIX_CASE(__type, __alias, ...)                                 \
  case __type: {                                                               \
    using __alias = typename ::c10::__scalar<__type>::__value;                 \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE(__type, ...) __LAUNCHFIX_CASE(__type, scalar_t, __VA_ARGS__)

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                          \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                           \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__) \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__) \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                    \
  AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                       \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                            \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// A family of cases, and as many more types as the name says.
#define __LAUNCHFIX_AND0(__family, __type, __name, ...)                        \
  AT_DISPATCH_SWITCH(__type, __name, AT_DISPATCH_CASE_##__family(__VA_ARGS__))
#define __LAUNCHFIX_AND1(__family, __a, __type, __name, ...)                   \
  AT_DISPATCH_SWITCH(__type, __name, AT_DISPATCH_CASE_##__family(__VA_ARGS__)  \
                     AT_DISPATCH_CASE(__a, __VA_ARGS__))
#define __LAUNCHFIX_AND2(__family, __a, __b, __type, __name, ...)              \
  AT_DISPATCH_SWITCH(__type, __name, AT_DISPATCH_CASE_##__family(__VA_ARGS__)  \
                     AT_DISPATCH_CASE(__a, __VA_ARGS__) AT_DISPATCH_CASE(__b, __VA_ARGS__))
#define __LAUNCHFIX_AND3(__family, __a, __b, __c, __type, __name, ...)         \
  AT_DISPATCH_SWITCH(__type, __name, AT_DISPATCH_CASE_##__family(__VA_ARGS__)  \
                     AT_DISPATCH_CASE(__a, __VA_ARGS__) AT_DISPATCH_CASE(__b, __VA_ARGS__) \
                     AT_DISPATCH_CASE(__c, __VA_ARGS__))

#define AT_DISPATCH_ALL_TYPES(...) __LAUNCHFIX_AND0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __LAUNCHFIX_AND1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __LAUNCHFIX_AND2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __LAUNCHFIX_AND3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) __LAUNCHFIX_AND0(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) __LAUNCHFIX_AND1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) __LAUNCHFIX_AND2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) __LAUNCHFIX_AND3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __LAUNCHFIX_AND0(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) __LAUNCHFIX_AND0(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) __LAUNCHFIX_AND1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) __LAUNCHFIX_AND2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...) __LAUNCHFIX_AND3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...) __LAUNCHFIX_AND0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __LAUNCHFIX_AND1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __LAUNCHFIX_AND2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __LAUNCHFIX_AND3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __LAUNCHFIX_AND0(FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __LAUNCHFIX_AND0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __LAUNCHFIX_AND1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __LAUNCHFIX_AND0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(__type, __name, ...)                           \
  AT_DISPATCH_SWITCH(__type, __name, __LAUNCHFIX_CASE(::c10::kInt, index_t, __VA_ARGS__) \
                     __LAUNCHFIX_CASE(::c10::kLong, index_t, __VA_ARGS__))
