// Where a kernel reads the built-in variables, for the steps that replace them.

#ifndef LAUNCHFIX_TRANSFORM_STEPS_BUILTINUSES_H
#define LAUNCHFIX_TRANSFORM_STEPS_BUILTINUSES_H

#include "Transform/KernelEdit.h"

namespace launchfix {

struct BuiltinUse {
  Geometry Of;
  /// Its nearest ancestor that is no conversion, and the type that this takes.
  Op User;
  Type As;

  /// What stands for a built-in has its type. Only a value that is stored at
  /// once may have another, since no overload or template then sees that.
  Type type() const {
    return User == Op::Store && As.isInteger() ? As : Type::integer(4, false);
  }
};

/// The uses along Dimension. Nothing, if one is not the kernel's own text.
std::optional<std::map<Span, BuiltinUse>>
findBuiltinUses(const KernelEdit &Change, unsigned Dimension);

/// A sum or a product, in parentheses where the use needs them.
std::string fit(const KernelEdit &Change, const Span &Where,
                const BuiltinUse &Use, const std::string &Text, bool IsSum);

} // namespace launchfix

#endif
