#include "Driver/ShareShapes.h"
#include "Source/Tokens.h"
#include <map>

namespace launchfix {

static const LaunchSite &siteOf(const PlacedCall &Each) {
  return *Each.Written.front()->Site;
}

/// The values with which Later's function comes to the launch at Place; null
/// unless it does so in just one way.
static const LaunchValues *valuesAt(const Span &Place, const Launch &Later) {
  const LaunchValues *Found = nullptr;
  for (const LaunchValues &Each : Later.Host->Launches)
    if (Each.Stack == Later.Values->Stack && Each.Stack.size() == 1 &&
        Later.In->Sites[Each.Site].Chevrons == Place &&
        std::exchange(Found, &Each))
      return nullptr;
  return Found;
}

/// What is read from memory has the moment of the read in it, so only evident
/// values can be equal at two launches.
static bool hasSameValues(const PlacedCall &Earlier, const Launch &Later,
                          const std::set<size_t> &Inputs) {
  if (!Later.Values)
    return false;
  const LaunchValues *Then = valuesAt(siteOf(Earlier).Chevrons, Later),
                     *Now = valuesAt(Later.Site->Chevrons, Later);
  return Then && Now &&
         Later.In->Sites[Then->Site].Callee == Later.Site->Callee &&
         !Later.Site->Callee.empty() &&
         std::tie(Then->Grid, Then->Block, Then->Shared, Then->Stream) ==
             std::tie(Now->Grid, Now->Block, Now->Shared, Now->Stream) &&
         llvm::all_of(Inputs, [&](size_t At) {
           return At >= Now->Arguments.size() ||
                  Then->Arguments[At] == Now->Arguments[At];
         });
}

/// Whether a variable that the shape is made from is assigned after From, or
/// the device changes. A new value that looks like the old one is not trusted
/// to be.
static bool mayBeAssigned(const Span &From, const PlacedCall &Later,
                          SourceFiles &Sources) {
  const LaunchSite &Site = siteOf(Later);
  std::string Text = Sources.text(Site.Chevrons).str();
  for (size_t At : Later.Call.Inputs)
    if (At < Site.Arguments.size())
      Text += " " + Sources.text(Site.Arguments[At].Where).str();
  const Span Between{From.File, From.Begin, Site.Where.Begin};
  const Function &Holder = *Later.Written.front()->Values->Stack.back();
  bool IsAssigned = false;
  forEachNode(Holder.Body, [&](const Node &N) {
    IsAssigned |= N.Is == Op::Store && N[0].Is == Op::Local &&
                  Between.contains(N.Where) &&
                  !Holder.Variables[N[0].Number].Name.empty() &&
                  mentions(Text, Holder.Variables[N[0].Number].Name);
  });
  return IsAssigned || mentions(Sources.text(Between), "cudaSetDevice");
}

/// The builds of the later launch are all that can change a value on the way to
/// it.
static bool canShare(const PlacedCall &Earlier, const PlacedCall &Later,
                     SourceFiles &Sources) {
  const Span &From = siteOf(Earlier).Where, &To = siteOf(Later).Where;
  auto Reaches = [&](const Launch *L) {
    const LaunchStatement &Own = L->Site->Statement;
    return Own.Room == LaunchStatement::InBlock && Own.Scope.contains(To);
  };
  return Earlier.Call == Later.Call && !Later.Call.HasSideEffects &&
         Later.Call.Variables.empty() && !siteOf(Later).Grid.MayThrow &&
         !siteOf(Later).Block.MayThrow &&
         llvm::all_of(Earlier.Written, Reaches) &&
         llvm::none_of(
             tokenize(Sources.text({From.File, From.Begin, To.Begin})),
             std::mem_fn(&Token::InDirective)) &&
         llvm::all_of(Later.Written,
                      [&](const Launch *L) {
                        return hasSameValues(Earlier, *L, Later.Call.Inputs);
                      }) &&
         !mayBeAssigned(From, Later, Sources);
}

std::vector<Removal> shareShapes(llvm::ArrayRef<BuiltFix *> Fixes,
                                 FileStyles &Styles) {
  using Owned = std::pair<const PlacedCall *, size_t>;
  std::map<Span, Owned> InOrder;
  for (auto [Index, Each] : llvm::enumerate(Fixes))
    if (Each)
      for (const PlacedCall &Call : Each->Calls)
        if (!Call.Name.empty())
          InOrder[siteOf(Call).Where] = {&Call, Index};

  std::vector<Removal> Ties;
  std::map<Span, std::vector<Owned>> ByFunction;
  for (const Owned &Later : llvm::make_second_range(InOrder)) {
    Fix &Change = Fixes[Later.second]->Change;
    std::vector<Owned> &Declared =
        ByFunction[siteOf(*Later.first).Statement.Function];
    const auto Earlier = llvm::find_if(Declared, [&](const Owned &Each) {
      return Fixes[Each.second]->Change.Caveat == Change.Caveat &&
             canShare(*Each.first, *Later.first, Styles.sources());
    });
    if (Earlier == Declared.end()) {
      Declared.push_back(Later);
      continue;
    }
    llvm::erase_if(Change.Edits, [&](const Edit &Each) {
      return llvm::is_contained(Later.first->Edits, Each);
    });
    llvm::append_range(Change.Edits,
                       reuseShape(*Later.first, Earlier->first->Name, Styles));
    Ties.push_back({{}, {Earlier->second, Later.second}});
  }
  return Ties;
}

} // namespace launchfix
