#include "Lower/PlainMacros.h"
#include "Source/Paths.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchfix {

/// Whether Operand is `<vector>`, `<thrust/scan.h>` or the like.
static bool isWellKnownHeader(llvm::StringRef Operand) {
  return llvm::any_of(std::array{"<thrust/", "<cub/", "<cuda.h>",
                                 "<cuda_runtime", "<cuda_fp", "<cuda_bf",
                                 "<cuda/std/"},
                      [&](llvm::StringRef Prefix) {
                        return Operand.starts_with(Prefix);
                      }) ||
         tooling::stdlib::Header::named(Operand);
}

static bool mayConfigureLibrary(llvm::StringRef Macro) {
  return llvm::any_of(
      std::array{"_", "NDEBUG", "THRUST", "CUB", "CCCL", "CUDA", "LIBCU", "NV"},
      [&](llvm::StringRef Prefix) { return Macro.starts_with(Prefix); });
}

/// Adds the user's headers that an #include in File leads to. False if it may
/// lead to one that is neither seen nor well known.
static bool readHeader(UnitLowering &Outer, llvm::StringRef File,
                       llvm::ArrayRef<Token> Operand,
                       std::set<llvm::StringRef> &Headers) {
  const llvm::StringRef Rest =
      Outer.Places.text({File, Operand[0].Offset, UINT_MAX});
  if (Operand[0] == "<") {
    const llvm::StringRef Name = Rest.take_front(Rest.find('>') + 1);
    return isWellKnownHeader(Name) &&
           llvm::none_of(Outer.Result.Files, [&](const SourceDigest &Each) {
             return llvm::StringRef(Each.Path).ends_with(
                 ("/" + Name.trim("<>")).str());
           });
  }
  // A header beside its includer is found first, whatever the flags.
  const std::string Beside =
      joinPath(llvm::sys::path::parent_path(File), Operand[0].Text.trim('"'));
  const auto Own =
      llvm::find_if(Outer.Result.Files, [&](const SourceDigest &Each) {
        return Each.Path == Beside;
      });
  if (Operand[0].Is != Token::String || Own == Outer.Result.Files.end())
    return false;
  const llvm::StringRef Header = intern(Own->Path);
  if (!Headers.insert(Header).second)
    return true;
  const std::vector<Token> Tokens =
      tokenize(Outer.Places.text({Header, 0, UINT_MAX}));
  for (size_t At = 0; At + 2 < Tokens.size(); ++At)
    if (Tokens[At] == "#" && Tokens[At + 1].Text.starts_with("include") &&
        !readHeader(Outer, Header, llvm::ArrayRef(Tokens).drop_front(At + 2),
                    Headers))
      return false;
  return true;
}

std::vector<PlainDeclaration> findPlainMacros(UnitLowering &Outer,
                                              const HiddenUses &Hidden) {
  const Span Main{intern(Outer.Result.MainFile), 0, UINT_MAX};
  const std::vector<Token> All = tokenize(Outer.Places.text(Main));
  std::vector<PlainDeclaration> Found;
  llvm::ArrayRef<Token> Tokens = All;
  unsigned End = 0;
  bool PrecedesLibrary = false;
  std::set<llvm::StringRef> Later;
  for (size_t At = Tokens.size(); At-- > 0;) {
    End = std::max(End, Tokens[At].end());
    if (!Tokens[At].StartsLine)
      continue;
    Span Line{Main.File, Tokens[At].Offset, std::exchange(End, 0)};
    if (!Tokens[At].InDirective || At + 2 >= Tokens.size())
      continue;
    if (Tokens[At + 1].Text.starts_with("include")) {
      if (!readHeader(Outer, Main.File, Tokens.drop_front(At + 2), Later))
        return Found;
      PrecedesLibrary = true;
    }
    llvm::StringRef Name = Tokens[At + 2].Text;
    if (Tokens[At + 1] == "define" && !Hidden.mayInclude(Name) &&
        !Hidden.mayUseAnything({Main.File, Line.End, Main.End}) &&
        !(PrecedesLibrary && mayConfigureLibrary(Name)) &&
        llvm::none_of(Later, [&](llvm::StringRef Header) {
          return Outer.Places.text({Header, 0, UINT_MAX}).contains(Name);
        }))
      Found.push_back(
          {Line, Main, PlainDeclaration::Global, {{Name.str(), Line}}});
  }
  return Found;
}

} // namespace launchfix
