// Numbers with their units, as the reports write them.

#ifndef LAUNCHFIX_REPORT_QUANTITIES_H
#define LAUNCHFIX_REPORT_QUANTITIES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchfix {

/// "2.14 ms"
std::string duration(double Seconds);

/// "4.2 MB"
std::string byteSize(uint64_t Bytes);

/// "1 call", "2 calls". Many is only for an irregular noun.
std::string counted(uint64_t Count, llvm::StringRef One,
                    llvm::StringRef Many = "");

} // namespace launchfix

#endif
