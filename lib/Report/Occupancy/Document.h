// What an answer says, apart from how it looks, so that the terminal and the
// HTML page cannot disagree. Every string in it is plain text.

#ifndef LAUNCHFIX_REPORT_OCCUPANCY_DOCUMENT_H
#define LAUNCHFIX_REPORT_OCCUPANCY_DOCUMENT_H

#include "Report/Occupancy/Graph.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace launchfix {

struct Fact {
  std::string Label;
  std::string Value;
};

struct Section {
  std::string Heading;
  std::vector<Fact> Facts;
  std::vector<Graph> Graphs;
};

struct Column {
  std::string Heading;
  bool IsNumeric = true;
};

struct Table {
  std::vector<Column> Columns;
  std::vector<std::vector<std::string>> Rows;
};

struct Document {
  std::string Title;
  Table Overview;
  /// Paragraphs under the table.
  std::vector<std::string> Notes;
  std::vector<Section> Sections;
};

/// What `occupancy` or `devices` says, for people and for programs.
struct Answer {
  Document Text;
  llvm::json::Object Fields;
};

void printJson(llvm::json::Object Fields, llvm::raw_ostream &Out);

void printText(const Document &Doc, llvm::raw_ostream &Out);

/// One page, with no script and nothing to fetch.
void printHtml(const Document &Doc, llvm::raw_ostream &Out);

} // namespace launchfix

#endif
