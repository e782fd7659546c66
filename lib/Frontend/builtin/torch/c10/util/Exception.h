#pragma once
#include <c10/macros/Macros.h>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace c10 {
struct Error : std::exception {};
template <class... _Ts> std::string str(const _Ts &...);
template <class... _Ts> [[noreturn]] void __fail(_Ts...);
template <class... _Ts> void __warn(_Ts...);
} // namespace c10

// Like PyTorch's, it needs no semicolon.
#define TORCH_CHECK(__x, ...)                                                  \
  if (!(__x)) {                                                                \
    ::c10::__fail(__VA_ARGS__);                                                \
  }
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT(...) do { TORCH_CHECK(__VA_ARGS__) } while (false)
#define AT_ASSERTM AT_ASSERT
#define AT_ERROR(...) ::c10::__fail(__VA_ARGS__)
#define TORCH_WARN(...) ::c10::__warn(__VA_ARGS__);
#define TORCH_WARN_ONCE TORCH_WARN
