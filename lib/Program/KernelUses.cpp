// A kernel may be edited only if every use of it is known (condition 10). The
// AST cannot show that: a use may be in a skipped branch, or in a file that is
// not CUDA. So each mention of its name has to be accounted for.

#include "Program/Program.h"
#include "Source/Tokens.h"

namespace launchfix {

/// Whether the token at Name may begin the declarator of a kernel's prototype.
static bool isPrototype(llvm::ArrayRef<Token> Tokens, size_t Name) {
  if (Name == 0 || Name + 1 >= Tokens.size() || Tokens[Name + 1] != "(")
    return false;
  const Token &Before = Tokens[Name - 1];
  size_t After = closingBracket(Tokens, Name + 1) + 1;
  return (Before == "void" || Before == ")" || Before == "__global__") &&
         After < Tokens.size() && Tokens[After] == ";";
}

namespace {
/// How a file speaks of a name.
struct Mentions {
  std::vector<Span> Words, Strings;
  bool Declares = false;

  Mentions(llvm::StringRef File, llvm::ArrayRef<Token> Tokens,
           llvm::StringRef Name) {
    File = intern(File);
    for (auto [At, T] : llvm::enumerate(Tokens)) {
      Span Where{File, T.Offset, T.end()};
      if (T.Is == Token::String && T.Text.trim("\"'") == Name)
        Strings.push_back(Where);
      if (T != Name || (At > 0 && Tokens[At - 1] == "."))
        continue;
      Words.push_back(Where);
      Declares |= isPrototype(Tokens, At);
    }
  }
};
} // namespace

OrRefusal<Program::Uses> Program::usesOf(const Function &Kernel) {
  const std::string &Name = Kernel.Name;
  std::map<std::string, Mentions> Texts;
  for (const std::string &File : Files.mentioning(Name))
    Texts.try_emplace(File, File, Files.tokensOf(File), Name);
  Texts.try_emplace(Kernel.Where.File.str(), Kernel.Where.File,
                    Files.tokensOf(Kernel.Where.File), Name);

  // The files that may see the kernel: through its definition or a prototype.
  std::set<std::string> Seeing;
  auto AddSeers = [&](const std::string &File) {
    std::set<std::string> Mains = Files.includersOf(File);
    Mains.insert(File);
    for (const std::string &Main : Mains) {
      std::set<std::string> Parts = Files.includedBy(Main);
      Parts.insert(Main);
      Seeing.merge(Parts);
    }
  };
  AddSeers(Kernel.Where.File.str());
  for (const auto &[File, Found] : Texts)
    if (Found.Declares && Kernel.IsExternal)
      AddSeers(File);

  std::vector<std::string> Mains;
  for (const std::string &File : Seeing)
    if (Texts.count(File) && !Texts.at(File).Words.empty()) {
      if (Objection Unread = loadIncluders(File))
        return *Unread;
      if (isCudaSource(File) && !Read.contains(File))
        Mains.push_back(File);
    }
  load(Mains);

  // An overload or a namesake is accounted for like the kernel, and left alone.
  auto Unchecked = [&](const Span &Use) {
    return Refusal{"the fix would change '" + Name +
                       "', and this use of it cannot be checked",
                   Use};
  };
  Uses Known;
  std::vector<Span> Explained;
  std::set<Span> Declared;
  for (auto &[Main, Loaded] : Units) {
    if (!Seeing.count(Main))
      continue;
    for (const KernelAddress &Use : Loaded.Facts.Addresses)
      if (Use.Name == Name)
        return Unchecked(Use.Where);
    for (const Function &F : Loaded.Facts.Functions) {
      if (!F.IsKernel || F.Name != Name)
        continue;
      const Function &Defined = resolve(Loaded.Facts, F.Key);
      if (!Defined.HasBody)
        return Refusal{"it is not clear which '" + Name + "' this declares",
                       F.Where};
      Known.IsOverloaded |= Defined.Where != Kernel.Where;
      for (const Declaration &D : F.Declarations) {
        Explained.push_back(D.Name);
        if (Defined.Where == Kernel.Where && Declared.insert(D.Name).second)
          Known.Declarations.push_back(D);
      }
    }
    for (const Launch &L : Loaded.Launches) {
      if (L.Site->KernelName != Name || !kernelOf(L))
        continue;
      Span Place = L.Site->Chevrons.atBegin();
      Explained.push_back({Place.File, L.Site->Where.Begin, Place.End});
      if (kernelOf(L)->Where == Kernel.Where &&
          !llvm::is_contained(Known.Launches, Place))
        Known.Launches.push_back(Place);
    }
  }

  for (const auto &[File, Found] : Texts) {
    // The driver API finds a kernel with C linkage by a string.
    if (Kernel.Key == Name && !Found.Strings.empty())
      return Refusal{"the kernel may be looked up by its name here",
                     Found.Strings.front()};
    if (Seeing.count(File))
      for (const Span &Word : Found.Words)
        if (llvm::none_of(Explained,
                          [&](const Span &Use) { return Use.contains(Word); }))
          return Unchecked(Word);
  }
  return Known;
}

Objection Program::findUnseenInstance(const Span &Place) {
  for (const Launch *L : launchAt(Place)) {
    const std::string &Name = L->Site->SharedThrough;
    if (Name.empty())
      continue;
    for (const SourceDigest &File : L->In->Files)
      for (const Span &Skipped : File.Skipped)
        if (mentions(Sources.text(Skipped), Name))
          return Refusal{"another build could use '" + Name +
                             "' in this branch, "
                             "which was not analysed",
                         Skipped};
  }
  return std::nullopt;
}

} // namespace launchfix
