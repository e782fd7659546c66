// The report for scripts: every launch, once.

#include "llvm/Support/JSON.h"
#include "Report/Statistics.h"
#include "Source/Printable.h"
#include "Source/RelativePaths.h"

using namespace llvm;

namespace launchfix {

static void writePlace(const Span &Where, const Report &Run,
                       json::OStream &Json) {
  Cursor Start = Run.Now.begin(Where);
  Json.attribute("file", validUTF8(shortPath(Where.File)));
  Json.attribute("line", Start.Line);
  Json.attribute("column", Start.byteColumn());
}

static void writeFinding(const Finding &Found, const Verdict &Launch,
                         const Report &Run, json::OStream &Json) {
  const Fix *Offered = Run.fixFor(Launch);
  Json.attribute("rule", info(Found.Id).Name);
  Json.attribute("severity", severityOf(Found.Id));
  Json.attribute("message", validUTF8(Found.Message));
  Json.attribute("fix", !Offered            ? "none"
                        : Offered->isSafe() ? "safe"
                                            : "unsafe");
  Json.attribute("reason", validUTF8(whyNoSafeFix(Launch, Offered)));
  if (Launch.Refused && Launch.Refused->Where)
    Json.attributeObject("obstacle",
                         [&] { writePlace(Launch.Refused->Where, Run, Json); });
  if (Offered && !Offered->isSafe())
    Json.attribute("caveat", validUTF8(Offered->Caveat));
}

static void writeLaunch(const Verdict &Launch, const Report &Run,
                        json::OStream &Json) {
  writePlace(Launch.Launch, Run, Json);
  Json.attribute("kernel", validUTF8(Launch.Kernel));
  Json.attribute("status", nameOf(Launch.State));
  Json.attribute("judged", Launch.IsJudged);
  Json.attribute("reason", validUTF8(Launch.Reason));
  if (const MeasuredLaunch *Ran = Run.measured(Launch))
    Json.attribute("measured", json::Object{{"calls", Ran->Calls},
                                            {"seconds", Ran->Seconds},
                                            {"share", Ran->Share},
                                            {"ambiguous", Ran->IsAmbiguous}});
  Json.attributeArray("findings", [&] {
    for (const Finding &Each : findingsOf(Launch))
      Json.object([&] { writeFinding(Each, Launch, Run, Json); });
  });
}

void printJson(const Report &Run, raw_ostream &Out) {
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attributeArray("launches", [&] {
      for (const Verdict &Launch : Run.launches())
        Json.object([&] { writeLaunch(Launch, Run, Json); });
    });
    Json.attributeArray("written", [&] {
      for (const FileChange &Change : Run.Changes)
        Json.value(validUTF8(shortPath(Change.File)));
    });
    if (Run.HasStatistics)
      Json.attributeObject("statistics", [&] {
        for (const RuleCount &Count : countByRule(Run))
          Json.attribute(info(Count.Id).Name, Count.Findings);
      });
  });
  Out << '\n';
}

} // namespace launchfix
