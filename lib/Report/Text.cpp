// The report for people, in the style of Clang's diagnostics.

#include "Report/Snippet.h"
#include "Report/Statistics.h"
#include "Rules/MeasuredUnderfill.h"
#include "Source/Printable.h"
#include "Source/RelativePaths.h"

using namespace llvm;

namespace launchfix {
namespace {

struct Label {
  StringRef Text;
  raw_ostream::Colors Colour;
};

constexpr Label ErrorLabel = {"error", raw_ostream::RED},
                WarningLabel = {"warning", raw_ostream::MAGENTA},
                FixedLabel = {"fixed", raw_ostream::GREEN},
                RemarkLabel = {"remark", raw_ostream::BLUE},
                NoteLabel = {"note", raw_ostream::CYAN};

/// Whole lines, and the edits in them.
struct Passage {
  Span Lines;
  std::vector<Edit> Edits;
};

bool declaresShape(StringRef Text) {
  return Text.contains("const auto ") && Text.contains("launchfix::");
}

class TextPrinter {
public:
  TextPrinter(const Report &Run, raw_ostream &Out) : Run(Run), Out(Out) {}

  void print(const Verdict &Launch) {
    if (Launch.State == Status::Reported)
      printReported(Launch);
    else if (Launch.State == Status::Fixed)
      printFixed(Launch);
    else if (Launch.State != Status::NotAnalysed &&
             (Run.IsVerbose || !idlenessOf(Launch).empty()))
      printLeftAlone(Launch);
    else
      return;
    if (const MeasuredLaunch *Ran = Run.measured(Launch))
      printNote(Launch, Launch.Launch, describe(*Ran));
  }

  void printHeading(const Span &Where, Label Kind, const Twine &Message) {
    Cursor Start = Run.Now.begin(Where);
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << printable(shortPath(Where.File)) << ':' << Start.Line << ':'
        << Start.byteColumn() << ": ";
    Out.changeColor(Kind.Colour, /*Bold=*/true) << Kind.Text << ": ";
    Out.resetColor() << printable(oneLine(Message.str())) << '\n';
  }

private:
  void printFinding(const Verdict &Launch, Label Kind, const Finding &Found) {
    printHeading(Launch.Launch, Kind,
                 Found.Message + " [" + info(Found.Id).Name + "]");
  }

  void printReported(const Verdict &Launch) {
    for (const Finding &Each : Launch.Findings)
      printFinding(Launch, info(Each.Id).IsBug ? ErrorLabel : WarningLabel,
                   Each);
    const Fix *Offered = Run.fixFor(Launch);
    printSnippet(Launch.Launch, Launch.Chevrons,
                 Offered ? fixIt(Launch, *Offered) : "", Run.Now, Out);
    if (Launch.Refused &&
        (!Offered || Launch.Refused->Message != Offered->Caveat))
      printNote(Launch, Launch.Refused->Where,
                "no safe fix: " + Launch.Refused->Message);
    if (!Offered)
      return;
    if (std::string Ahead = statementsAhead(Launch, *Offered); !Ahead.empty())
      printNote(Launch, Launch.Launch, "the fix first declares: " + Ahead);
    if (!Offered->isSafe())
      printNote(Launch, Launch.Launch,
                "--unsafe-fixes applies this fix; " + Offered->Caveat);
    for (const Passage &Other : otherPassages(*Offered))
      printNote(Launch, Other.Edits.front().Range,
                Other.Edits.front().Text.empty() ? "the fix also removes this"
                                                 : "the fix also edits this");
  }

  void printFixed(const Verdict &Launch) {
    for (const Finding &Each : Launch.Findings)
      printFinding(Launch, FixedLabel, Each);
    StringRef Before = Run.Sources.text(Launch.Launch);
    const Fix &Offered = *Run.fixFor(Launch);
    if (StringRef After = Run.Now.text(Launch.Launch); After != Before)
      printBeforeAndAfter(Before, statementsAhead(Launch, Offered), After, Out);
    if (!Offered.isSafe())
      printNote(Launch, Launch.Launch, "this fix is unsafe; " + Offered.Caveat);
    for (const auto &[Lines, Edits] : otherPassages(Offered)) {
      StringRef Old = Run.Sources.text(Lines);
      printHeading(Edits.front().Range, NoteLabel, "the fix also changed this");
      printBeforeAndAfter(Old, "", applyEdits(Old, Lines.Begin, Edits), Out);
    }
  }

  void printLeftAlone(const Verdict &Launch) {
    bool IsNamed = Launch.IsJudged || Launch.State == Status::Suppressed;
    printHeading(Launch.Launch, RemarkLabel,
                 "launch of '" + Launch.Kernel + "' is " +
                     (IsNamed ? nameOf(Launch.State) : "not judged") +
                     (Launch.Reason.empty() ? "" : ": ") + Launch.Reason);
    if (std::string Idleness = idlenessOf(Launch); !Idleness.empty())
      printNote(Launch, Launch.Launch, Idleness);
  }

  /// Whoever has measured such a launch will ask why it is left alone.
  std::string idlenessOf(const Verdict &Launch) {
    const MeasuredLaunch *Ran = Run.measured(Launch);
    return Ran && Launch.State == Status::Deliberate
               ? describeIdleness(Ran->Shapes)
               : "";
  }

  void printNote(const Verdict &Launch, const Span &Where,
                 const Twine &Message) {
    bool IsElsewhere = Where && !Launch.Launch.contains(Where);
    printHeading(IsElsewhere ? Where : Launch.Launch, NoteLabel, Message);
    if (IsElsewhere)
      printSnippet(Where, Where, "", Run.Now, Out);
  }

  /// The chevrons and what they hold, after the fix; empty if they stay.
  std::string fixIt(const Verdict &Launch, const Fix &Offered) {
    const Span &Range = Launch.Chevrons;
    std::vector<Edit> Inside;
    copy_if(Offered.Edits, std::back_inserter(Inside),
            [&](const Edit &Each) { return Range.contains(Each.Range); });
    sortEdits(Inside);
    return Inside.empty()
               ? ""
               : applyEdits(Run.Sources.text(Range), Range.Begin, Inside);
  }

  /// The declarations that the fix puts before the launch, if any.
  std::string statementsAhead(const Verdict &Launch, const Fix &Offered) {
    const Edit *Last = nullptr;
    for (const Edit &Each : Offered.Edits)
      if (Each.Range.File == Launch.Launch.File &&
          Each.Range.End <= Launch.Launch.Begin &&
          (!Last || !(Each.Range < Last->Range)))
        Last = &Each;
    return Last && declaresShape(Last->Text)
               ? oneLine(StringRef(Last->Text).trim(" \t\r\n{"))
               : "";
  }

  /// Whether an edit only gives a launch its declarations, or moves code about.
  bool isLayout(const Edit &Change) {
    auto Code = [](StringRef Text) { return Text.trim(" \t\r\n\\{}"); };
    return Code(Run.Sources.text(Change.Range)).empty() &&
           (Code(Change.Text).empty() || declaresShape(Change.Text));
  }

  /// What changes outside the launches, the first time that Offered is told of.
  std::vector<Passage> otherPassages(const Fix &Offered) {
    std::vector<Passage> Others;
    if (!Told.insert(&Offered).second)
      return Others;
    ArrayRef<Verdict> All = Run.Result.Verdicts;
    std::vector<Edit> Edits = Offered.Edits;
    sortEdits(Edits);
    for (const Edit &Each : Edits) {
      const Verdict *Next = partition_point(All, [&](const Verdict &V) {
        return !(Each.Range.atBegin() < V.Launch.atBegin());
      });
      if (isLayout(Each) ||
          (Next != All.begin() && Next[-1].Launch.contains(Each.Range)))
        continue;
      if (Others.empty() || !Others.back().Lines.contains(Each.Range.atBegin()))
        Others.push_back({Run.Sources.lineOf(Each.Range)});
      // A removed line ends where the next begins.
      Span Last = Each.Range.atEnd();
      Others.back().Lines.End = Run.Sources.position(Last).Column == 1
                                    ? Last.End
                                    : Run.Sources.lineOf(Last).End;
      Others.back().Edits.push_back(Each);
    }
    return Others;
  }

  const Report &Run;
  raw_ostream &Out;
  std::set<const Fix *> Told;
};

} // namespace

void printText(const Report &Run, raw_ostream &Out) {
  uint64_t Start = Out.tell();
  TextPrinter Printer(Run, Out);
  if (Run.HasStatistics)
    printStatistics(Run, Out);
  else
    for (const Verdict &Launch : Run.launches())
      Printer.print(Launch);
  for (const FileChange &Change : Run.Changes)
    if (Change.IsHelper)
      Out << (Change.Before ? "Upgraded " : "Wrote ")
          << printable(shortPath(Change.File))
          << "; keep it with your sources.\n";
  // A script that is given no findings is given no output.
  if (Out.tell() != Start || Out.is_displayed() || Run.IsVerbose ||
      Run.HasStatistics)
    printSummary(Run, Out);
}

/// The end of a reason, from where it names a header that was not found.
static StringRef missingHeader(StringRef Reason) {
  size_t Name = Reason.find("' was not found");
  return Name == StringRef::npos ? "" : Reason.substr(Reason.rfind('\'', Name));
}

void printNotAnalysed(const Report &Run, raw_ostream &Out) {
  auto Launches = make_filter_range(Run.Result.Verdicts, [](const Verdict &V) {
    return V.State == Status::NotAnalysed;
  });
  StringMap<unsigned> Untold;
  for (const Verdict &Launch : Launches)
    ++Untold[missingHeader(Launch.Reason)];
  for (const Verdict &Launch : Launches) {
    StringRef Header = missingHeader(Launch.Reason);
    unsigned Count = Header.empty() ? 1 : std::exchange(Untold[Header], 0);
    if (Count)
      TextPrinter(Run, Out).printHeading(
          Launch.Launch, WarningLabel,
          (Count == 1 ? whyNotAnalysed(Launch)
                      : (Twine(Count) +
                         " launches not analysed, of which this "
                         "is the first: " +
                         Header)
                            .str()) +
              " [not-analysed]");
  }
}

} // namespace launchfix
