#include "Program/UnparsedWords.h"
#include "Project/Splices.h"

namespace launchfix {

/// The files that mention Name, and that some build of In may read.
static std::set<std::string> partsWith(Repository &Files, const Unit &In,
                                       llvm::StringRef Name) {
  std::set<std::string> Parts;
  for (const SourceDigest &File : In.Files)
    if (Files.textOf(File.Path).contains(Name))
      Parts.insert(File.Path);
  const std::set<std::string> Included = Files.includedBy(In.MainFile);
  for (const std::string &File : Files.mentioning(Name))
    if (File == In.MainFile || Included.count(File))
      Parts.insert(File);
  return Parts;
}

std::set<std::string> withWrappers(Repository &Files, const Unit &In,
                                   std::set<std::string> Names) {
  std::vector<std::string> Pending(Names.begin(), Names.end());
  while (!Pending.empty()) {
    const std::string Name = std::move(Pending.back());
    Pending.pop_back();
    for (const std::string &File : partsWith(Files, In, Name)) {
      llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
      size_t Line = 0;
      for (auto [At, T] : llvm::enumerate(Tokens))
        if (T.StartsLine)
          Line = At;
        else if (T.InDirective && At > Line + 2 &&
                 Tokens[Line + 1] == "define" && spells(T.Text, Name) &&
                 Names.insert(Tokens[Line + 2].Text.str()).second)
          Pending.push_back(Tokens[Line + 2].Text.str());
    }
  }
  return Names;
}

/// The first unparsed Name that Counts, given the tokens of its file.
static Span
findUnparsed(Repository &Files, const Unit &In, llvm::StringRef Name,
             llvm::function_ref<bool(llvm::StringRef File,
                                     llvm::ArrayRef<Token>, size_t At)>
                 Counts) {
  for (const std::string &File : partsWith(Files, In, Name)) {
    auto Read = llvm::find_if(
        In.Files, [&](const SourceDigest &Each) { return Each.Path == File; });
    llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
    for (auto [At, T] : llvm::enumerate(Tokens)) {
      if (!spells(T.Text, Name) || !Counts(File, Tokens, At))
        continue;
      Span Word = Files.placeOf(File, T);
      if (Read == In.Files.end() ||
          llvm::any_of(Read->Skipped, [&](const Span &Branch) {
            return Branch.contains(Word);
          }))
        return Word;
    }
  }
  return {};
}

Objection findSkippedUse(Repository &Files, const Unit &In,
                         llvm::StringRef Name, llvm::StringRef Home) {
  // A unit that skips all of Home is parsed in its other builds.
  const bool ReadsHome = llvm::any_of(
      In.Files, [&](const SourceDigest &File) { return File.Path == Home; });
  if (Span Use =
          findUnparsed(Files, In, Name,
                       [&](llvm::StringRef File, llvm::ArrayRef<Token>,
                           size_t) { return ReadsHome || File != Home; }))
    return Refusal{"another build could use '" + Name.str() +
                       "' here, which was not analysed",
                   Use};
  return std::nullopt;
}

Objection findUseInArgument(Repository &Files, const Unit &In,
                            llvm::StringRef Name) {
  for (const std::string &File : partsWith(Files, In, Name)) {
    const llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
    size_t ArgumentsEnd = 0;
    for (auto [At, T] : llvm::enumerate(Tokens)) {
      if (At < ArgumentsEnd && T == Name)
        return Refusal{"another macro is given '" + Name.str() +
                           "' here, and does not run it as a launch",
                       Files.placeOf(File, T)};
      if (At > ArgumentsEnd && T == "(" && !T.InDirective &&
          llvm::binary_search(In.Macros, Tokens[At - 1].Text))
        ArgumentsEnd = closingBracket(Tokens, At);
    }
  }
  return std::nullopt;
}

Objection findLostUse(const Unit &In, const std::set<std::string> &Names,
                      const Span &Place) {
  for (const LostUse &Use : In.Lost)
    if (Names.count(Use.Name) || Use.Text.contains(Place))
      return Refusal{"this use of '" + Use.Name +
                         "' does not parse: " + Use.Error.Message,
                     Use.Error.Where};
  return std::nullopt;
}

Objection findHelperNamesake(Repository &Files, const Unit &In) {
  auto MayDeclare = [](llvm::StringRef, llvm::ArrayRef<Token> Tokens,
                       size_t At) {
    if (At == 0 || At + 1 == Tokens.size() || Tokens[At].InDirective)
      return false;
    const Token &Before = Tokens[At - 1], &Next = Tokens[At + 1];
    return Next != "::" && Before != "." && Before != "->" &&
           (Before != "namespace" || Next == "=");
  };
  if (Span Word = findUnparsed(Files, In, "launchfix", MayDeclare))
    return Refusal{"another build could declare 'launchfix' here, which is the "
                   "name of the helper's namespace; rename it",
                   Word};
  return std::nullopt;
}

} // namespace launchfix
