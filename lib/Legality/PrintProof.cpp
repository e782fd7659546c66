#include "Legality/PrintProof.h"
#include "Symbolic/PrintTrace.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

static void printAxis(const ItemAxis &Along, TracePrinter &Print,
                      llvm::raw_ostream &Out) {
  Out << "  " << "xyz"[Along.Dimension] << ": "
      << (Along.On == ItemAxis::Global ? "thread" : "block") << " at "
      << Print.text(Along.Position);
  if (Along.strides())
    Out << ", stepping by " << Print.text(Along.Total);
  if (!Along.Items) {
    Out << ", with no bound\n";
    return;
  }
  const Range &Items = *Along.Items;
  Out << ", for items from " << Print.text(Items.First) << " below "
      << Print.text(Items.End);
  if (Items.Step != 1)
    Out << " by " << Print.text(Items.Step);
  Out << (Along.IsCovered ? ", covered\n" : "\n");
}

void printProof(const Proof &Found, llvm::raw_ostream &Out) {
  TracePrinter Print(*Found.Launch.Kernel, *Found.Launch.Device);
  for (const ItemAxis &Along : Found.Shape.axes())
    printAxis(Along, Print, Out);
  if (Found.Flaw) {
    Out << "  not proved: " << Found.Flaw->Message << '\n';
    return;
  }
  Out << "  proved: "
      << (Found.KeepsBlock ? "the grid" : "the grid and the block")
      << " may change\n";
  for (const Predicate &Each : Found.Predicates) {
    Out << "  if " << nameOf(Each.Is);
    for (Sym Operand : Each.Operands)
      Out << ' ' << Print.text(Operand);
    Out << '\n';
  }
  if (Found.Caveat)
    Out << "  but " << Found.Caveat->Message << '\n';
}

} // namespace launchfix
