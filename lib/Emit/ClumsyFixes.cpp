#include "Emit/ClumsyFixes.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// More than these do not fit on a line.
static constexpr size_t MaxTypes = 6;

/// A cast may also be for a template, or for a name that a library might have.
static bool hasNamesake(const Instance &Launch) {
  return !Launch.Kernel->IsTemplate &&
         llvm::count_if(
             Launch.Source->In->Functions, [&](const Function &Each) {
               return Each.IsKernel && Each.Name == Launch.Kernel->Name;
             }) > 1;
}

Objection findClumsiness(const Instance &Launch) {
  const LaunchSite &Site = Launch.site();
  const llvm::StringRef Handle = Site.Handle;
  const size_t Types = Handle.count(',') + 1;
  if (Types > MaxTypes &&
      (Handle.starts_with("launchfix::overload<") ||
       (Handle.starts_with("static_cast<") && hasNamesake(Launch))))
    return Refusal{llvm::formatv("a fix would have to list the types of the "
                                 "parameters of '{0}' to tell it "
                                 "from its namesakes, which is too clumsy for "
                                 "a hard-coded block alone; "
                                 "give the kernel a name of its own",
                                 Site.KernelName),
                   Site.Where};
  return std::nullopt;
}

} // namespace launchfix
