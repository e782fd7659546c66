// A kernel may be edited only if every use of it is known (condition 10). The
// AST cannot show that: a use may be in a skipped branch, or in a file that is
// not CUDA. So each mention of its name has to be accounted for, in every text
// that could be compiled together with a declaration of it.

#include "Program/FlagUses.h"
#include "Program/HostCompiler.h"
#include "Program/Lookups.h"
#include "Program/Mentions.h"
#include "Program/Program.h"
#include "Runtime/Helper.h"
#include "Source/Statements.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

static constexpr llvm::StringLiteral CudaSigns[] = {
    "__global__", "<<<",           "cuda_runtime", "cudaLaunch",
    "cudaFunc",   "cudaOccupancy", "cudaGraph"};

class Program::UseFinder {
public:
  UseFinder(Program &Code, const Function &Kernel)
      : Code(Code), Files(Code.AllFiles), Kernel(Kernel), Name(Kernel.Name),
        Home(Kernel.Where.File.str()) {}

  OrRefusal<Uses> run() {
    for (const std::string &File : Files.mentioning(Name))
      if (!helperVersion(Files.textOf(File)))
        Texts.try_emplace(File, Files, File, Name);
    Texts.try_emplace(Home, Files, Home, Name);
    findSeers();
    for (auto Step :
         {&UseFinder::checkHead, &UseFinder::checkLookups,
          &UseFinder::checkFlags, &UseFinder::checkPasting, &UseFinder::parse,
          &UseFinder::collect, &UseFinder::checkWords})
      if (Objection Unseen = (this->*Step)())
        return *Unseen;
    return Known;
  }

private:
  Refusal unchecked(const Span &Use) const {
    return {"the fix would change '" + Name +
                "', and this use of it cannot be checked; remove the use, or "
                "change the kernel by hand",
            Use};
  }

  static Refusal lookedUp(const Span &Where) {
    return {"the kernel may be looked up by its name here", Where};
  }

  bool isParsable(llvm::StringRef File) {
    return isCudaSource(File) && !Files.isIgnored(File);
  }

  /// Whether the build that starts at Root has some other kernel of this name.
  bool isForeign(const std::string &Root) {
    return areSeparatePrograms(Files, Root, Home, Name);
  }

  void addSeers(llvm::ArrayRef<std::string> Roots) {
    for (const std::string &Root : Roots) {
      Seeing.merge(Files.includedBy(Root));
      Seeing.insert(Root);
    }
  }

  void findSeers() {
    addSeers(Files.rootsOf(Home));
    addSeers(Home);
    for (const auto &[File, Found] : Texts)
      if (Kernel.IsExternal && !Found.Words.empty())
        if (std::vector<std::string> Roots = Files.rootsOf(File);
            llvm::any_of(Roots, [&, &Found = Found](const std::string &Root) {
              return mayImport(Root, Found) && !isForeign(Root);
            }))
          addSeers(Roots);
  }

  /// Whether these words may declare the kernel for the build of Root.
  bool mayImport(const std::string &Root, const Mentions &Found) {
    // The words of a script are not C++, unless they look like it.
    if (kindOf(Root) == FileKind::Other)
      return Found.HasPrototype && Found.MayImport && usesCuda(Root);
    if (Found.MayImport)
      return usesCuda(Root);
    return Found.Uses && !Found.HasOwnKernel && hasKernelMacro(Root);
  }

  bool anyPart(const std::string &Root,
               llvm::function_ref<bool(const std::string &)> Test) {
    return Test(Root) || llvm::any_of(Files.includedBy(Root), Test);
  }

  /// A host function of the same name, as in a port to the CPU, is no kernel.
  bool usesCuda(const std::string &Root) {
    return anyPart(Root, [&](const std::string &File) {
      llvm::StringRef Text = Files.textOf(File);
      return llvm::any_of(CudaSigns, [&](llvm::StringRef Sign) {
        return Text.contains(Sign) &&
               llvm::any_of(Files.tokensOf(File), [&](const Token &T) {
                 // A string of chevrons is likely to be a banner.
                 return Sign == "<<<" ? T == Sign : T.Text.contains(Sign);
               });
      });
    });
  }

  /// Such a macro may declare any word that it is given, even in a body.
  bool hasKernelMacro(const std::string &Root) {
    return anyPart(Root, [&](const std::string &File) {
      if (!Files.textOf(File).contains("__global__"))
        return false;
      llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
      return llvm::any_of(
          llvm::zip(Tokens, llvm::drop_begin(Tokens)), [](auto Pair) {
            auto [T, Next] = Pair;
            return T.InDirective && T == "__global__" && !Next.StartsLine;
          });
    });
  }

  /// Only uses of this one name are sought, so the body may have no other.
  Objection checkHead() {
    const std::vector<Token> Tokens =
        tokenize(Code.Sources.text(Kernel.Where), Kernel.Where.Begin);
    bool IsNamed = false, SharesBody = false;
    int Depth = 0;
    for (auto [T, Next] : llvm::zip(Tokens, llvm::drop_begin(Tokens))) {
      if (T == "#" && T.StartsLine)
        Depth += Next.Text.starts_with("if") - (Next == "endif");
      IsNamed |= T == Name && Depth == 0 && T.Offset < Kernel.Body.Where.Begin;
      SharesBody |= Depth < 0;
    }
    if (IsNamed && !SharesBody)
      return findHostCompiler(Files, Kernel);
    return Refusal{"the fix would change '" + Name +
                       "', whose body may also serve under another name; "
                       "change the kernel by hand",
                   Kernel.Where};
  }

  Objection checkLookups() {
    // Such a name has a second spelling, which is not sought.
    if (!llvm::isASCII(Name))
      for (llvm::StringRef Escape : {"\\u", "\\U"})
        for (const std::string &File : Files.containing(Escape))
          for (const Token &T : Files.tokensOf(File))
            if (isCode(File) && T.Is != Token::String &&
                T.Text.contains(Escape))
              return unchecked(Files.placeOf(File, T));
    if (Span Where = findLookup(Files, Kernel))
      return lookedUp(Where);
    // The name of the call that looks it up may itself be pasted together.
    if (Kernel.IsExternal)
      for (const std::string &Root : Code.Pasted.candidatesFor("dlsym"))
        if (Files.textOf(Root).contains("LaunchKernel"))
          if (const std::vector<Span> Uses =
                  Code.Pasted.usesUnder(Root, "dlsym");
              !Uses.empty())
            return lookedUp(Uses.front());
    return std::nullopt;
  }

  Objection checkFlags() {
    if (Span Where = FlagUses(Files, Code.root()).findKernel(Name))
      return unchecked(Where);
    return std::nullopt;
  }

  std::vector<Span> lostText(const Unit &In) const {
    std::vector<Span> Lost;
    for (const SourceDigest &File : In.Files)
      llvm::append_range(Lost, File.Skipped);
    std::map<llvm::StringRef, Statements> ByFile;
    for (const Refusal &Error : In.Errors) {
      const llvm::StringRef File = Error.Where.File;
      if (!Error.Where)
        continue;
      const llvm::ArrayRef<Token> Tokens =
          ByFile.try_emplace(File, Code.Sources.text(File))
              .first->second.around(Error.Where.Begin);
      if (!Tokens.empty())
        Lost.push_back({File, Tokens.front().Offset, Tokens.back().end()});
    }
    return Lost;
  }

  Objection checkPasting() {
    for (const std::string &Root : Code.Pasted.candidatesFor(Name)) {
      if (!Seeing.count(Root) && !(Kernel.IsExternal && usesCuda(Root)))
        continue;
      std::vector<Span> Uses = Code.Pasted.usesUnder(Root, Name);
      bool HasOwn = Texts.count(Root) && Texts.at(Root).HasOwnKernel;
      if (Uses.empty() || (!Seeing.count(Root) && (HasOwn || isForeign(Root))))
        continue;
      auto Pastes = [&](const Span &Use) {
        return Refusal{"the fix would change '" + Name +
                           "', whose name this macro may paste together; write "
                           "the name out, or change the kernel by hand",
                       Use};
      };
      if (!isParsable(Root))
        return Pastes(Uses.front());
      // A parse shows what was pasted, but only in the text that it keeps.
      Code.load({Root});
      if (Code.Failures.contains(Root))
        return Pastes(Uses.front());
      for (const Span &Lost : lostText(Code.Units.at(Root).Facts))
        for (const Span &Use : Uses)
          if (Lost.contains(Use))
            return Pastes(Use);
      Pasters.insert(Root);
    }
    return std::nullopt;
  }

  Objection parse() {
    std::vector<std::string> Mains;
    for (const auto &[File, Found] : Texts)
      if (Seeing.count(File) && !Found.Words.empty()) {
        if (Objection Unread = Code.loadIncluders(File))
          return Unread;
        if (isParsable(File) && !Code.Read.contains(File))
          Mains.push_back(File);
      }
    Code.load(Mains);
    return std::nullopt;
  }

  /// Whether a bound for each axis could take the parameters past what some
  /// toolkit allows.
  static bool mayOutgrowParameters(const Function &F) {
    constexpr uint64_t MaxAlignment = 128, Bounds = 3 * sizeof(int64_t);
    uint64_t Least = 0, Most = 0;
    for (const Variable &Each :
         llvm::ArrayRef(F.Variables).take_front(F.ParameterCount)) {
      Least += Each.Ty.Size;
      Most = llvm::alignTo(Most, llvm::MinAlign(Each.Ty.Size, MaxAlignment)) +
             Each.Ty.Size;
    }
    const uint64_t Limit = Least <= 4096 ? 4096 : 32764;
    return llvm::alignTo(Most, sizeof(int64_t)) + Bounds > Limit;
  }

  Objection collect() {
    bool IsFull = false;
    for (auto &[Main, Loaded] : Code.Units) {
      if (!Seeing.count(Main) && !Pasters.count(Main))
        continue;
      for (const KernelAddress &Use : Loaded.Facts.Addresses)
        if (Use.Name == Name)
          return unchecked(Use.Where);
      for (const Function &F : Loaded.Facts.Functions)
        if (F.IsKernel && F.Name == Name) {
          if (Objection Unclear = addDeclarations(Loaded.Facts, F))
            return Unclear;
          IsFull |= mayOutgrowParameters(F);
        }
      for (const Function &F : Loaded.Facts.Functions)
        addNamesakes(F);
      for (const Launch &L : Loaded.Launches)
        if (L.Site->KernelName == Name)
          if (Objection Unseen = addLaunch(L))
            return Unseen;
    }
    // Another program's kernel needs a shared prototype as it is.
    for (Declaration &Each : Known.Declarations)
      if (IsFull || OfOthers.count(Each.Name))
        Each.NextParameter = {};
    return std::nullopt;
  }

  /// Accounts for F's variables of the kernel's name. Past a directive, another
  /// build may lack the variable, and mean the kernel.
  void addNamesakes(const Function &F) {
    auto IsNamesake = [&](const Variable &Each) { return Each.Name == Name; };
    auto HasDirective = [&](const Span &Text) {
      return llvm::any_of(tokenize(Code.Sources.text(Text)),
                          [](const Token &T) {
                            return T.InDirective && T.Text.starts_with("if");
                          });
    };
    auto Add = [&](const Span &Where) {
      if (Where && Code.Sources.text(Where).trim("() ") == Name)
        Explained.push_back(Where);
    };
    if (llvm::none_of(F.Variables, IsNamesake) || HasDirective(F.Where) ||
        llvm::any_of(F.Variables, [&](const Variable &Each) {
          return IsNamesake(Each) && Code.Sources.text(Each.Where) != Name;
        }))
      return;
    for (const Variable &Each : F.Variables)
      Add(Each.Where);
    forEachNode(F.Body, [&](const Node &N) {
      const Node &Object = N.Is == Op::Load ? N[0] : N;
      if (Object.Is == Op::Local && IsNamesake(F.Variables[Object.Number]))
        Add(N.Where);
    });
  }

  /// Accounts for a prototype's parameter of the kernel's name.
  void addNamesakes(const Declaration &D) {
    if (!D.NextParameter)
      return;
    const std::vector<Token> Tokens =
        tokenize(Code.Sources.text(D.parameters()), D.Name.End);
    int Depth = 0;
    for (auto [Before, T] : llvm::zip(Tokens, llvm::drop_begin(Tokens))) {
      Depth +=
          (Before == "(") + (Before == "<") - (Before == ")") - (Before == ">");
      if (T == Name && Depth == 1 &&
          (Before.Is == Token::Word || Before == "*"))
        Explained.push_back({D.Name.File, T.Offset, T.end()});
    }
  }

  /// An overload or a namesake is accounted for like the kernel, and left
  /// alone.
  Objection addDeclarations(const Unit &In, const Function &F) {
    const Function &Defined = Code.resolve(In, F.Key);
    bool IsOurs = Defined.Where == Kernel.Where;
    if (!Defined.HasBody || (!IsOurs && !F.HasBody && F.Key == Kernel.Key &&
                             !isForeign(In.MainFile)))
      return Refusal{"it is not clear which '" + Name +
                         "' this declares; give the kernels different names",
                     F.Where};
    Known.IsOverloaded |= !IsOurs;
    for (const Declaration &D : F.Declarations) {
      Explained.push_back(D.Name);
      addNamesakes(D);
      if (!IsOurs)
        OfOthers.insert(D.Name);
      else if (Declared.insert(D.Name).second)
        Known.Declarations.push_back(D);
    }
    return std::nullopt;
  }

  Objection addLaunch(const Launch &L) {
    const Function *Launched = Code.kernelOf(L);
    if (!Launched)
      return std::nullopt;
    Span Place = L.Site->Chevrons.atBegin();
    Explained.push_back({Place.File, L.Site->Where.Begin, Place.End});
    if (Launched->Where != Kernel.Where ||
        llvm::is_contained(Known.Launches, Place))
      return std::nullopt;
    // An ignored file is likely to be made anew, without the edit.
    if (Files.isIgnored(Place.File))
      return unchecked(L.Site->Where);
    Known.Launches.push_back(Place);
    return std::nullopt;
  }

  /// Whether a build that reads File also reads a declaration of the name.
  bool isDeclaredFor(const std::string &File) {
    for (const std::string &Root : Files.rootsOf(File)) {
      std::set<std::string> Parts = Files.includedBy(Root);
      Parts.insert(Root);
      for (const auto &[Other, Found] : Texts)
        if (Parts.count(Other) && (Found.HasPrototype || Found.HasDefinition))
          return true;
    }
    return false;
  }

  Objection checkWords() {
    for (const auto &[File, Found] : Texts) {
      // It gets the kernel in a way that was not followed, as `#include MACRO`.
      if (!Seeing.count(File) && Found.Launch && !isDeclaredFor(File) &&
          !isForeign(File))
        return unchecked(Found.Launch);
      if (Seeing.count(File))
        for (const Span &Word : Found.Words)
          if (llvm::none_of(Explained, [&](const Span &Use) {
                return Use.contains(Word);
              }))
            return unchecked(Word);
    }
    return std::nullopt;
  }

  Program &Code;
  Repository &Files;
  const Function &Kernel;
  const std::string &Name;
  const std::string Home;

  std::map<std::string, Mentions> Texts;
  /// The files that may see the kernel, through its definition or a prototype;
  /// and the parsed ones that may paste its name.
  std::set<std::string> Seeing, Pasters;
  Uses Known;
  std::vector<Span> Explained;
  std::set<Span> Declared, OfOthers;
};

OrRefusal<Program::Uses> Program::usesOf(const Function &Kernel) {
  return UseFinder(*this, Kernel).run();
}

} // namespace launchfix
