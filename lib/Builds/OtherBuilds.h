// The builds other than the user's own in which a launch could mean something
// else, parsed:
//   the code that it runs (here) -> the text that bears on that (Slice)
//   -> the macros that select the text (ListBuilds) -> a Program for each.
// Another build may run other code, so this repeats until nothing is new.

#ifndef LAUNCHFIX_BUILDS_OTHERBUILDS_H
#define LAUNCHFIX_BUILDS_OTHERBUILDS_H

#include "Builds/ListBuilds.h"
#include "Builds/Reach.h"

namespace launchfix {

/// Whether the host code that leads to a launch is seen in every build.
enum class HostCode { Seen, Distrusted };

class OtherBuilds {
public:
  OtherBuilds(Program &Own, SourceFiles &Sources)
      : Own(Own), Sources(Sources) {}

  /// The programs in all of which a fix for the launch at Place has to be
  /// right. The first has the user's own macros. Where the host code before the
  /// launch cannot be seen in every build, they trust none of it.
  OrRefusal<std::vector<Program *>> of(const Span &Place);

  /// Parses in parallel what `of` would parse one file at a time. IsNeeded is
  /// asked only about the launches that have other builds.
  void parseAhead(llvm::ArrayRef<Span> Places,
                  llvm::function_ref<bool(const Span &)> IsNeeded);

private:
  OrRefusal<std::vector<Program *>> find(const Span &Place, HostCode Trust);
  OrRefusal<std::vector<Build>> findFor(const Span &Place, const Unit &Main,
                                        HostCode Trust);
  OrRefusal<std::vector<Build>> list(const Reach &Code, const Span &Place);
  void complete(Build &Macros, const Unit &Main, const SourceMap &Map);
  void dropImpossible(std::vector<Build> &Builds, const Span &Place,
                      const Unit &Main, const SourceMap &Map);
  std::vector<const Unit *> unitsThatSkip(const Span &Place);
  const SourceMap &mapOf(const Reach &Code);
  Program &program(const Build &Macros, HostCode Trust);
  Program &parsed(const Build &Macros);

  Program &Own;
  SourceFiles &Sources;
  FileMaps Files;
  std::map<std::vector<const Unit *>, SourceMap> Maps;
};

/// Says in which build a refusal arose, and how to rule that build out.
Refusal inBuild(Refusal Why, const Program &Code);

} // namespace launchfix

#endif
