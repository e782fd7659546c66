#include "Symbolic/PrintTrace.h"
#include "IR/PrintTree.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

std::string TracePrinter::list(llvm::ArrayRef<Sym> Values,
                               llvm::StringRef Between) {
  std::vector<std::string> Texts;
  for (Sym Value : Values)
    Texts.push_back(text(Value));
  return llvm::join(Texts, Between);
}

std::string TracePrinter::unknown(Atom A) {
  for (const Loop &L : Steps.Loops)
    for (const LoopVariable &V : L.Variables)
      if (V.Head == A && !V.Name.empty())
        return V.Name.str();
  if (!llvm::is_contained(Unknowns, A))
    Unknowns.push_back(A);
  return "%" + std::to_string(llvm::find(Unknowns, A) - Unknowns.begin() + 1);
}

std::string TracePrinter::text(Atom A) {
  auto Call = [&](llvm::StringRef Name) {
    return Name.str() + "(" + list(A->Operands) + ")";
  };
  auto Infix = [&](llvm::StringRef Sign) {
    return "(" + list(A->Operands, Sign) + ")";
  };
  switch (A->Is) {
  case Kind::Geometry:
    return Geometry::fromCode(A->Number).name();
  case Kind::Index:
    return std::string("index.") + "xyz"[A->Number];
  case Kind::Parameter:
    return A->Number < Kernel.ParameterCount ? Kernel.Variables[A->Number].Name
                                             : "bound";
  case Kind::Unknown:
    return unknown(A);
  case Kind::Local:
  case Kind::Global:
    return "&" + A->Text.str();
  case Kind::Named:
    return A->Text.str();
  case Kind::Written:
  case Kind::Wrapped:
    return nameOf(Type::fromCode(A->Number)) + "(" + text((*A)[0]) + ")";
  case Kind::Setting:
    return A->Text.str();
  case Kind::Likely:
    return "likely(" + text((*A)[0]) + ")";
  case Kind::Quotient:
  case Kind::Divide:
    return Call(A->Number ? "floor_div" : "div");
  case Kind::Less:
    return Infix(A->Number & AsUnsigned ? " <u " : " < ");
  case Kind::Equal:
    return Infix(" == ");
  case Kind::Not:
    return "!" + text((*A)[0]);
  case Kind::And:
    return Infix(" && ");
  case Kind::Select:
    return Call("select");
  case Kind::Part:
    if (Atom Whole = atomOf((*A)[0], Kind::Parameter))
      for (const Field &Each : Kernel.Variables[Whole->Number].Fields)
        if ((*A)[1] == int64_t(Each.Offset) &&
            (*A)[2] == int64_t(Each.Ty.Size) && Each.Ty.Is != Type::Record)
          return text(Whole) + Each.Path;
    return Call("part");
  case Kind::With:
    return Call("with");
  case Kind::Apply:
    return Call(A->Text);
  }
  llvm_unreachable("not a kind of atom");
}

std::string TracePrinter::text(Sym Value) {
  Value = unwritten(Value);
  // Sorted by their text, since the order of terms follows the whole run.
  std::vector<std::tuple<int, bool, std::string>> Terms;
  for (const Term &T : Value.terms()) {
    std::vector<std::string> Factors;
    for (Atom Factor : T.Factors)
      Factors.push_back(text(Factor));
    llvm::sort(Factors);
    if (Factors.empty() || llvm::AbsoluteValue(T.Coefficient) != 1)
      Factors.insert(Factors.begin(),
                     std::to_string(llvm::AbsoluteValue(T.Coefficient)));
    int Place = T.Factors.empty() ? 2 : !T.Factors[0]->IsPointer;
    Terms.emplace_back(Place, T.Coefficient < 0, llvm::join(Factors, "*"));
  }
  llvm::sort(Terms);
  std::string Text;
  for (const auto &[Place, IsNegative, Product] : Terms)
    Text += (Text.empty() ? (IsNegative ? "-" : "")
                          : (IsNegative ? " - " : " + ")) +
            Product;
  return Text.empty() ? "0" : Text;
}

std::string TracePrinter::text(const Effect &E) {
  std::string Operands = list(E.Operands);
  auto Place = [&] { return nameOf(E.Ty) + " at " + text(E.Address); };
  switch (E.Is) {
  case Effect::Read: {
    std::string Result = text(E.Result);
    return Result + " = read " + Place();
  }
  case Effect::Write:
    return "write " + Operands + " as " + Place();
  case Effect::Atomic:
    return E.Operation.str() + " " + Operands + " on " + Place();
  case Effect::Branch:
    return "branch on " + Operands;
  case Effect::Repeat:
    return "repeat while " + Operands;
  default:
    return E.Operation.str() + "(" + Operands + ")";
  }
}

static const char *nameOf(Origin::Kind Is) {
  switch (Is) {
  case Origin::Computed:
    return "computed";
  case Origin::Loaded:
    return "loaded";
  case Origin::Exchanged:
    return "given by another thread";
  case Origin::Merged:
    return "chosen";
  case Origin::LoopHead:
    return "changed by a loop";
  case Origin::Allocated:
    return "allocated";
  case Origin::Broken:
    return "not parsed";
  }
  llvm_unreachable("not a kind of origin");
}

void TracePrinter::print(llvm::raw_ostream &Out) {
  for (auto [Id, L] : llvm::enumerate(Steps.Loops))
    for (const LoopVariable &V : L.Variables)
      Out << "  loop " << Id << ": " << text(V.Head) << " starts at "
          << text(V.Start) << ", then is " << text(V.Next) << '\n';
  for (const Effect &E : Steps.Effects) {
    Out << "  " << text(E);
    if (E.Loop != NoLoop)
      Out << ", in loop " << E.Loop;
    if (!E.Path.empty())
      Out << ", if " << list(E.Path, " && ");
    Out << '\n';
  }
  // Printing one may name more.
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t Next = 0; Next < Unknowns.size(); ++Next) {
    const Origin *From = Steps.originOf(Unknowns[Next]);
    if (!From || From->Is == Origin::Loaded)
      continue;
    Out << "  " << text(Unknowns[Next]) << " is " << nameOf(From->Is);
    Out << (From->Inputs.empty() ? "" : " from ") << list(From->Inputs) << '\n';
  }
  if (Steps.Obstacle)
    Out << "  obstacle: " << Steps.Obstacle->Message << '\n';
}

} // namespace launchfix
