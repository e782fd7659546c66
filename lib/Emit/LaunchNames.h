// What the kernel's values are called where it is launched.

#ifndef LAUNCHFIX_EMIT_LAUNCHNAMES_H
#define LAUNCHFIX_EMIT_LAUNCHNAMES_H

#include "Emit/HelperCall.h"
#include "Transform/KernelEdit.h"
#include "Transform/Speller.h"

namespace launchfix {

class LaunchNames {
public:
  LaunchNames(const Instance &Launch, llvm::ArrayRef<AddedParameter> Added,
              SourceFiles &Sources)
      : Launch(Launch), Added(Added), Sources(Sources) {}

  /// Value may hold parameters, constants, gridDim and blockDim.
  std::optional<Spelling> spell(Sym Value,
                                std::optional<Type> AtLeast = std::nullopt);
  /// The launch's present number of threads, for an added parameter.
  std::optional<Spelling> spell(const AddedParameter &Bound);

  /// The arguments with side effects among what was spelled.
  std::vector<HelperCall::Hoisted> hoisted() const;

private:
  std::optional<Spelling> name(Atom A, bool IsAlone);
  std::optional<Spelling> argument(size_t Index);
  std::optional<Spelling> component(const Argument &Shape, unsigned Dimension);
  std::optional<Spelling> constant(Atom A) const;
  std::optional<Spelling> written(const Argument &Each) const;

  const Instance &Launch;
  llvm::ArrayRef<AddedParameter> Added;
  SourceFiles &Sources;
  /// The lambda's parameters, by argument.
  std::map<size_t, Spelling> Bound;
};

} // namespace launchfix

#endif
