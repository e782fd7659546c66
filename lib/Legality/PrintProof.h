// A mapping and what was proved of it as text, for --dump=mapping.

#ifndef LAUNCHFIX_LEGALITY_PRINTPROOF_H
#define LAUNCHFIX_LEGALITY_PRINTPROOF_H

#include "Legality/Proof.h"
#include "llvm/Support/raw_ostream.h"

namespace launchfix {

void printProof(const Proof &Found, llvm::raw_ostream &Out);

} // namespace launchfix

#endif
