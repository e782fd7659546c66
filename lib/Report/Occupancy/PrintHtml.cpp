#include "Report/Occupancy/Document.h"
#include "Source/Printable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {
namespace {

constexpr StringRef Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --rule: #8885; --curve: #3b82d6; --mark: #e8590c }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem }
h2 { font-size: 1.1rem; margin-top: 2rem; padding-top: 1rem; border-top: 1px solid var(--rule) }
h2, dd, p, td:first-child { overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: auto 1fr; gap: .15rem 1.5rem }
dt { font-weight: 600 }
dd { margin: 0 }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--rule); text-align: left }
.number { text-align: right; white-space: nowrap }
.graphs { display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 1rem }
figure { margin: 0 }
figcaption { text-align: center }
svg { font-size: 12px; fill: currentColor; overflow: visible }
.grid { stroke: var(--rule) }
.area { fill: var(--curve); opacity: .15 }
.area:hover { opacity: .45 }
.curve { fill: none; stroke: var(--curve); stroke-width: 2; pointer-events: none }
.current { fill: var(--mark); font-weight: 700; stroke: Canvas; stroke-width: 3; paint-order: stroke }
</style>
)";

// The plot's edges within a picture of 400 by 240.
constexpr double Left = 44, Right = 376, Top = 26, Bottom = 216;

/// The one way in which a Document's text reaches the page.
void element(raw_ostream &Out, StringRef Tag, StringRef Text,
             bool IsNumeric = false) {
  Out << '<' << Tag << (IsNumeric ? " class=\"number\">" : ">");
  printHTMLEscaped(printable(Text), Out);
  Out << "</" << Tag << ">\n";
}

double xOf(const Graph &G, int64_t X) {
  return Left + (Right - Left) * std::min(X, G.end()) / G.end();
}

double yOf(double Fraction) { return Bottom - (Bottom - Top) * Fraction; }

void printAxes(const Graph &G, raw_ostream &Out) {
  for (double Fraction : {0.0, 0.25, 0.5, 0.75, 1.0})
    Out << formatv(
        R"(<path class="grid" d="M{0} {1}H{2}"/>)"
        R"(<text x="{3}" y="{1}" dy="4" text-anchor="end">{4}</text>)",
        Left, yOf(Fraction), Right, Left - 8, percent(Fraction));
  for (int64_t X : G.ticks())
    Out << formatv(R"(<path class="grid" d="M{0} {1}V{2}"/>)"
                   R"(<text x="{0}" y="{3}" text-anchor="middle">{4}</text>)",
                   xOf(G, X), Top, Bottom, Bottom + 18, X);
  Out << '\n';
}

void printSteps(const Graph &G, raw_ostream &Out) {
  std::string Curve = formatv("M{0} {1}", Left, yOf(G.Steps.front().Fraction));
  int64_t From = 0;
  for (const Point &Step : G.Steps) {
    const double X = xOf(G, Step.X), Y = yOf(Step.Fraction);
    Curve += formatv("V{0}H{1}", Y, X);
    Out << formatv(R"(<path class="area" d="M{0} {1}V{2}H{3}V{1}">)"
                   "<title>{4} to {5}: {6}</title></path>\n",
                   xOf(G, From), Bottom, Y, X, From + 1, Step.X,
                   percent(Step.Fraction));
    From = Step.X;
  }
  Out << formatv("<path class=\"curve\" d=\"{0}\"/>\n", Curve);
}

void printGraph(const Graph &G, raw_ostream &Out) {
  Out << formatv("<figure><svg viewBox=\"0 0 400 240\" role=\"img\" "
                 "aria-label=\"Occupancy by {0}\">\n",
                 G.Axis);
  printAxes(G, Out);
  printSteps(G, Out);
  const double X = xOf(G, G.Current.X);
  Out << formatv(R"(<g class="current"><circle cx="{0}" cy="{1}" r="5"/>)"
                 R"(<text x="{0}" y="{1}" dy="-10" text-anchor="{2}">)"
                 "{3}: {4}</text></g></svg>\n",
                 X, yOf(G.Current.Fraction),
                 X < (Left + Right) / 2 ? "start" : "end", G.Current.X,
                 percent(G.Current.Fraction));
  element(Out, "figcaption", "Occupancy by " + G.Axis.str());
  Out << "</figure>\n";
}

void printTable(const Table &T, raw_ostream &Out) {
  Out << "<div class=\"table\"><table><tr>\n";
  for (const Column &C : T.Columns)
    element(Out, "th", C.Heading, C.IsNumeric);
  for (const auto &Row : T.Rows) {
    Out << "</tr><tr>\n";
    for (auto [C, Cell] : zip_equal(T.Columns, Row))
      element(Out, "td", Cell, C.IsNumeric);
  }
  Out << "</tr></table></div>\n";
}

void printSection(const Section &Part, raw_ostream &Out) {
  if (!Part.Heading.empty())
    element(Out, "h2", Part.Heading);
  Out << "<dl>\n";
  for (const Fact &F : Part.Facts) {
    element(Out, "dt", F.Label);
    element(Out, "dd", F.Value);
  }
  Out << "</dl>\n<div class=\"graphs\">\n";
  for (const Graph &G : Part.Graphs)
    printGraph(G, Out);
  Out << "</div>\n";
}

} // namespace

void printHtml(const Document &Doc, raw_ostream &Out) {
  Out << Head;
  element(Out, "title", Doc.Title);
  element(Out, "h1", Doc.Title);
  if (!Doc.Overview.Rows.empty())
    printTable(Doc.Overview, Out);
  for (const std::string &Note : Doc.Notes)
    element(Out, "p", Note);
  for (const Section &Part : Doc.Sections)
    printSection(Part, Out);
  Out << "</html>\n";
}

} // namespace launchfix
