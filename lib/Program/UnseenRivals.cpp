#include "Program/UnseenRivals.h"
#include "Lower/Alternatives.h"
#include "Program/Mentions.h"

namespace launchfix {

/// Whether some build could compile File for the device. A port to the CPU or
/// to HIP has the same names, and is never linked with the original.
static bool mayBeCuda(Repository &Files, llvm::StringRef File) {
  llvm::StringRef Text = Files.textOf(File);
  bool HasDeviceCode =
      Text.contains("__global__") || Text.contains("__device__");
  return llvm::any_of(Files.rootsOf(File), [&](llvm::StringRef Root) {
    return isCudaSource(Root) ||
           (HasDeviceCode && kindOf(Root) == FileKind::Source &&
            !Root.ends_with(".hip") && !Text.contains("hip_runtime"));
  });
}

/// Whether Place is an argument of a macro that a build could define otherwise.
static bool followsSetting(Repository &Files, const Unit &In,
                           const Span &Place) {
  llvm::ArrayRef<Token> Tokens = Files.tokensOf(Place.File);
  for (size_t At = 1; At < Tokens.size() && Tokens[At].Offset < Place.Begin;
       ++At)
    if (Tokens[At] == "(" &&
        llvm::is_contained(In.Preprocessed.Settings, Tokens[At - 1].Text))
      if (size_t Close = closingBracket(Tokens, At);
          Close < Tokens.size() && Place.Begin < Tokens[Close].Offset)
        return true;
  return false;
}

/// Whether a build could compile Place, although no parse has.
static bool isUnseen(Program &Code, const Span &Place) {
  Repository &Files = Code.repository();
  bool IsDead = false;
  for (const Unit *In : Code.units())
    for (const SourceDigest &File : In->Files) {
      if (File.Path != Place.File)
        continue;
      auto Branch = llvm::find_if(
          File.Skipped, [&](const Span &Each) { return Each.contains(Place); });
      if (Branch == File.Skipped.end())
        return followsSetting(Files, *In, Place);
      IsDead = isDeadBranch(
          tokenize(Files.textOf(Place.File).slice(Branch->Begin, Branch->End)));
    }
  return !IsDead && mayBeCuda(Files, Place.File);
}

Objection findUnseenRival(Program &Code, PastedNames &Pasted, const Unit &From,
                          const Function &Taken) {
  Repository &Files = Code.repository();
  auto MayLink = [&](llvm::StringRef File) {
    return !areSeparatePrograms(Files, From.MainFile, File.str(), Taken.Name);
  };
  std::vector<Span> Places;
  for (const std::string &File : Files.mentioning(Taken.Name))
    llvm::append_range(Places, Mentions(Files, File, Taken.Name).MayDefine);
  for (const std::string &Root : Pasted.candidatesFor(Taken.Name))
    if (std::vector<Span> Uses = Pasted.usesUnder(Root, Taken.Name);
        !Uses.empty() && isCudaSource(Root) && MayLink(Root)) {
      if (Objection Unread = Code.loadMain(Root))
        return Unread;
      llvm::append_range(Places, Uses);
    }

  // The other builds of these two units are parsed for the proof.
  auto IsInProof = [&](const Span &Place) {
    auto Holds = [&](const SourceDigest &File) {
      return File.Path == Place.File;
    };
    return llvm::any_of(From.Files, Holds) ||
           llvm::any_of(Code.unitOf(Taken).Files, Holds);
  };
  for (const Span &Place : Places)
    if (!IsInProof(Place) && isUnseen(Code, Place) && MayLink(Place.File))
      return Refusal{"another build could define '" + Taken.Name +
                         "' here instead; give the two different names",
                     Place};
  return std::nullopt;
}

} // namespace launchfix
