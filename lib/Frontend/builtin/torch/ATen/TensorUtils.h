#pragma once
#include <ATen/ATen.h>

namespace at {
using CheckedFrom = const char *;
struct TensorArg {
  TensorArg(const Tensor &, const char *, int);
  const Tensor *operator->() const, &operator*() const;
};
void checkAllContiguous(CheckedFrom, __operand), checkAllSameGPU(CheckedFrom, __operand),
    checkAllSameType(CheckedFrom, __operand), checkContiguous(CheckedFrom, __operand),
    checkDim(CheckedFrom, __operand, int64_t), checkScalarType(CheckedFrom, __operand, ScalarType);
} // namespace at
