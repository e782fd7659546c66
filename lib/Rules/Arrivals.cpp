#include "Rules/Arrivals.h"
#include "llvm/Support/Path.h"

namespace launchfix {

/// A wrapper that is called all over a file is judged by its first calls.
static constexpr size_t MaxArrivals = 24;

/// The site of a launch through a pointer, as if it named the kernel.
static std::optional<LaunchSite> withTarget(const Instance &Own, Sym Target) {
  Atom Kernel = atomOf(Target, Kind::Global);
  if (!Kernel || llvm::none_of(Own.Source->In->Functions, [&](const auto &F) {
        return F.IsKernel && F.Key == Kernel->Text;
      }))
    return std::nullopt;
  LaunchSite Site = Own.site();
  Site.Callee = Kernel->Text;
  return Site;
}

Arrival::Arrival(const Instance &Own, const LaunchValues &Values,
                 const Trace &Host, SourceFiles &Sources)
    : Site(withTarget(Own, Values.Target)),
      Source{Own.Source->In, Site ? &*Site : &Own.site(), &Values, &Host},
      Own(Own), Launch((Site ? Instance(*Own.Code, Source)
                             : Instance(*Own.Code, Source, Own))
                           .believed()),
      Values(Values), Host(Host), Sources(Sources), Given(Launch, Sources) {}

std::string Arrival::lineOf(const Span &Place) const {
  std::string Text = "line " + std::to_string(Sources.position(Place).Line);
  if (Place.File != Launch.site().Where.File)
    Text += " of " + llvm::sys::path::filename(Place.File).str();
  return Text;
}

Arrivals::Arrivals(const Instance &Own, SourceFiles &Sources) {
  auto Ways = Own.Source->FromCallers;
  Ways.insert(Ways.begin(), {Own.Source->Values, Own.Source->Host});
  for (auto [Values, Host] : Ways) {
    if (All.size() == MaxArrivals)
      break;
    const Function *Root = Values->Stack.front();
    const bool IsOutermost = !Own.Source->isReachedThrough(Root);
    if (!IsOutermost && (!Root->IsVisible || Root->IsTemplate))
      continue;
    Exposed.push_back(&All.emplace_back(Own, *Values, *Host, Sources));
    if (IsOutermost)
      Outermost.push_back(Exposed.back());
  }
}

} // namespace launchfix
