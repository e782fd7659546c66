#include "Source/Brackets.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace launchfix {

std::vector<size_t> enclosingBrackets(ArrayRef<Token> Tokens) {
  std::vector<size_t> Around, Open{NoBracket};
  auto InChevrons = [&] {
    return Open.size() > 1 && Tokens[Open.back()].Text.starts_with("<<");
  };
  for (auto [At, T] : enumerate(Tokens)) {
    StringRef Next = At + 1 < Tokens.size() ? Tokens[At + 1].Text : "";
    bool Closes = T == ")" || T == "]" || T == "}";
    while (InChevrons() && (Closes || T == ";"))
      Open.pop_back();
    Around.push_back(Open.back());
    if (T == "(" || T == "[" || T == "{" || T == "<<<" ||
        (T == "<<" && Next == "<"))
      Open.push_back(At);
    else if (InChevrons() ? T == ">>>" || (T == ">>" && Next == ">")
                          : Closes && Open.size() > 1)
      Open.pop_back();
  }
  return Around;
}

} // namespace launchfix
