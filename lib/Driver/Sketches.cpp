#include "Driver/Sketches.h"

namespace launchfix {

bool comesFromError(const Instance &Launch, Sym Value) {
  const Trace &Host = *Launch.Source->Host;
  return Host.findSource(Value, [&](Atom A) {
    return Host.originOf(A) && Host.originOf(A)->Is == Origin::Broken;
  });
}

bool isKnownInPart(const Instance &Launch) {
  return Launch.Kernel && !Launch.Device->IsBroken && !Launch.usesHelper() &&
         !comesFromError(Launch, Launch.threadsPerBlock());
}

bool restsOnGuess(const Instance &Launch, Rule Id) {
  if (!Launch.site().isSketch())
    return false;
  if (Id == Rule::InvalidLaunch)
    return Launch.Kernel->IsTemplate && Launch.Kernel->MaxThreads;
  return !llvm::is_contained({Rule::SingleThreadBlock, Rule::PartialWarp,
                              Rule::SmallBlock, Rule::SingleBlock,
                              Rule::FixedGrid, Rule::TruncatedGrid,
                              Rule::SwappedArguments},
                             Id);
}

llvm::StringRef findUnknownMacro(const Instance &Launch) {
  // The text of a setting may be "N", "(N)" or "a part of N".
  auto NameOf = [](Atom A) {
    return A->Text.substr(A->Text.rfind(' ') + 1).trim("()");
  };
  std::vector<Sym> Values = Launch.Arguments;
  Values.insert(Values.end(), {Launch.blocks(), Launch.threadsPerBlock()});
  Atom Unknown = launchfix::apply("all", Values).find([&](Atom A) {
    return A->Is == Kind::Setting &&
           Launch.Code->isUnknownMacro(*Launch.Source->In, NameOf(A));
  });
  return Unknown ? NameOf(Unknown) : "";
}

} // namespace launchfix
