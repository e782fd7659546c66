// What the kernel's values are called where it is launched.

#ifndef LAUNCHFIX_EMIT_LAUNCHNAMES_H
#define LAUNCHFIX_EMIT_LAUNCHNAMES_H

#include "Emit/HelperCall.h"
#include "Transform/KernelEdit.h"
#include "Transform/Speller.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

class LaunchNames {
public:
  LaunchNames(const Instance &Launch, llvm::ArrayRef<AddedParameter> Added,
              SourceFiles &Sources)
      : Launch(Launch), Added(Added), Sources(Sources),
        Copier(
            *Launch.Device,
            [this](Atom A, bool IsAlone) { return name(A, IsAlone); },
            [this](const Formula &Division) { return trapOf(Division); }) {}
  LaunchNames(const LaunchNames &) = delete;

  /// Value may hold parameters, constants, gridDim and blockDim.
  std::optional<Spelling> spell(Sym Value);
  Sym unconverted(Sym Value) const { return Copier.unconverted(Value); }
  /// The launch's present number of threads, for an added parameter.
  std::optional<Spelling> spell(const AddedParameter &Bound);

  /// The arguments with side effects among what was spelled.
  std::vector<HelperCall::Hoisted> hoisted() const;

  /// The parameters of the kernel among what was spelled.
  std::set<size_t> Inputs;
  /// The divisors that what was spelled takes to be positive.
  std::vector<Sym> Divisors;
  /// What stood in the way, where something could not be spelled; may be empty.
  std::string Obstacle;

private:
  std::optional<Spelling> name(Atom A, bool IsAlone);
  std::optional<Spelling> argument(size_t Index);
  std::optional<Spelling> component(const Argument &Shape, unsigned Dimension);
  std::optional<Spelling> constant(Atom A);
  std::optional<Spelling> extreme(Atom A);
  std::optional<size_t> typeParameterOf(Atom A) const;
  std::optional<Spelling> ofType(Atom A, size_t Index);
  std::optional<Type> typeOf(Atom A) const;
  bool lacksName(Atom A) const;
  std::optional<Spelling> inGrid(Atom A, bool IsAlone) const;
  Speller::Trap trapOf(const Formula &Division);
  bool differsOnDevice(Atom A);
  std::nullopt_t unlikeOnDevice(const llvm::Twine &Name);
  bool isVisible(Atom A) const;
  const Argument *templateArgument(Atom A) const;
  std::optional<Spelling> written(const Argument &Each) const;

  const Instance &Launch;
  llvm::ArrayRef<AddedParameter> Added;
  SourceFiles &Sources;
  Speller Copier;
  std::optional<llvm::StringSet<>> DeviceNames;
  /// The hoisted variables, by argument.
  std::map<size_t, Spelling> Bound;
};

} // namespace launchfix

#endif
