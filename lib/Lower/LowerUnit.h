// The analysis's side of a parse.

#ifndef LAUNCHFIX_LOWER_LOWERUNIT_H
#define LAUNCHFIX_LOWER_LOWERUNIT_H

#include <memory>

namespace launchfix {

class Extractor;

/// Its extract is a serialized Unit.
std::unique_ptr<Extractor> makeUnitExtractor();

} // namespace launchfix

#endif
