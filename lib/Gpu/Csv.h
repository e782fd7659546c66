// Reads a table in CSV, as a program writes it or a spreadsheet saves it again.

#ifndef LAUNCHFIX_GPU_CSV_H
#define LAUNCHFIX_GPU_CSV_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace launchfix {

struct CsvRow {
  /// Where the row begins in the text, from 1.
  unsigned Line = 0;
  /// Trimmed.
  std::vector<std::string> Cells;

  /// Empty for a column that this row, or the table, lacks.
  llvm::StringRef operator[](size_t Column) const {
    return Column < Cells.size() ? llvm::StringRef(Cells[Column]) : "";
  }
};

/// The rows from the first that has a cell Heading, less the empty ones; none
/// if there is no such row. Whatever comes before need not be CSV.
llvm::Expected<std::vector<CsvRow>> readCsv(llvm::StringRef Text,
                                            llvm::StringRef Heading);

/// Reads "1,234.5" or "1 234.5"; with a Mark of ',', "1.234,5".
std::optional<double> parseDecimal(llvm::StringRef Text, char Mark);

} // namespace launchfix

#endif
