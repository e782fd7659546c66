#include "Settings/NoLint.h"
#include "Settings/Mistakes.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <fnmatch.h>

using namespace llvm;

namespace launchfix {
namespace {

struct Marker {
  /// What follows the common prefix: "", "NEXTLINE", "BEGIN" or "END".
  StringRef Kind;
  RuleSet Rules;
  Position Where;
};

/// Names that are not ours are left to the other linters.
RuleSet rulesNamedBy(StringRef Rest) {
  StringRef Globs = "*";
  if (Rest.consume_front("("))
    if (size_t End = Rest.find_first_of(")\n"); Rest.substr(End, 1) == ")")
      Globs = Rest.take_front(End);
  RuleSet Rules;
  for (StringRef Glob : split(Globs, ','))
    for (const RuleInfo &Info : allRules())
      if (!fnmatch(Glob.trim().str().c_str(), Info.Name.str().c_str(), 0))
        Rules.insert(Info.Id);
  return Rules;
}

std::vector<Marker> findMarkers(StringRef File, SourceFiles &Sources) {
  constexpr StringRef Prefix = "NOLINT";
  StringRef Text = Sources.text(File);
  std::vector<Marker> Markers;
  for (size_t At = 0; (At = Text.find(Prefix, At)) != StringRef::npos; ++At) {
    StringRef Rest = Text.substr(At + Prefix.size());
    StringRef Kind = Rest.take_while(isAlpha);
    RuleSet Rules = rulesNamedBy(Rest.substr(Kind.size()));
    if (!Rules.empty())
      Markers.push_back(
          {Kind, std::move(Rules), Sources.position({File, unsigned(At)})});
  }
  return Markers;
}

} // namespace

Suppressions::Lines Suppressions::read(StringRef File) {
  auto Unmatched = [&](const Marker &Lone, StringRef Partner) {
    Mistakes.push_back(formatv(
        "{0}:{1}:{2}: unmatched NOLINT{3}: no NOLINT{4} has the same rules",
        shortPath(File), Lone.Where.Line, Lone.Where.Column, Lone.Kind,
        Partner));
  };
  Lines Silenced;
  std::vector<Marker> Open;
  for (const Marker &Next : findMarkers(File, Sources)) {
    unsigned Line = Next.Where.Line;
    if (Next.Kind.empty() || Next.Kind == "NEXTLINE") {
      set_union(Silenced[Line + !Next.Kind.empty()], Next.Rules);
    } else if (Next.Kind == "BEGIN") {
      Open.push_back(Next);
    } else if (Next.Kind == "END") {
      auto Begin = find_if(reverse(Open), [&](const Marker &Candidate) {
        return Candidate.Rules == Next.Rules;
      });
      if (Begin == Open.rend()) {
        Unmatched(Next, "BEGIN");
        continue;
      }
      for (unsigned Inside : seq_inclusive(Begin->Where.Line, Line))
        set_union(Silenced[Inside], Next.Rules);
      Open.erase(std::prev(Begin.base()));
    }
  }
  for (const Marker &Lone : Open)
    Unmatched(Lone, "END");
  return Silenced;
}

RuleSet Suppressions::at(const Span &Launch) {
  auto [Entry, IsNew] = ByFile.try_emplace(Launch.File);
  if (IsNew)
    Entry->second = read(Launch.File);
  RuleSet Rules;
  for (unsigned Line : seq_inclusive(Sources.position(Launch).Line,
                                     Sources.position(Launch.atEnd()).Line))
    set_union(Rules, Entry->second.lookup(Line));
  return Rules;
}

Error Suppressions::takeError() {
  return errorsFrom(std::exchange(Mistakes, {}));
}

} // namespace launchfix
