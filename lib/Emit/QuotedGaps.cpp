#include "Emit/QuotedGaps.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

std::vector<bool> findQuotedGaps(llvm::ArrayRef<Token> Tokens,
                                 llvm::ArrayRef<std::string> Macros) {
  std::vector<bool> Quoted(Tokens.size());
  for (size_t Open = 1; Open < Tokens.size(); ++Open) {
    const Token &Name = Tokens[Open - 1];
    if (Tokens[Open] != "(" || Name.Is != Token::Word)
      continue;
    // A library's macros are not listed, and are taken to be in capitals.
    const bool IsMacro = Name == "assert" ||
                         llvm::none_of(Name.Text, llvm::isLower) ||
                         llvm::binary_search(Macros, Name.Text);
    const size_t Close = IsMacro ? closingBracket(Tokens, Open) : Open;
    if (findChevrons(Tokens.slice(Open, Close - Open)).empty())
      for (size_t At = Open + 2; At < Close; ++At)
        Quoted[At] = true;
  }
  return Quoted;
}

} // namespace launchfix
