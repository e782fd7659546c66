#include "Program/Lookups.h"
#include "Program/Mentions.h"
#include "Project/FileKind.h"
#include "Source/Directives.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchfix {

static Span findString(Repository &Files, StringRef File,
                       function_ref<bool(StringRef)> Fits) {
  ArrayRef<Token> Tokens = Files.tokensOf(File);
  for (auto [At, T] : enumerate(Tokens))
    if (T.Is == Token::String && (At == 0 || Tokens[At - 1] != "include") &&
        Fits(T.Text.substr(T.Text.find_first_of("\"'")).trim("\"'")))
      return Files.placeOf(File, T);
  return {};
}

/// Whether File has a word of some library that loads kernels at run time.
static bool isLoader(Repository &Files, StringRef File) {
  static constexpr StringLiteral Signs[] = {
      "nvrtc",        "jitify",       "cupy",          "pycuda",
      "kernel_tuner", "cuModule",     "cuLibrary",     "cudaLibrary",
      "get_func",     "get_kernel",   "load_function", "RawKernel",
      "RawModule",    "SourceModule", "CuModule",      "CUDAKernel"};
  return sys::path::filename(File) != "launchfix.cuh" &&
         any_of(Signs, [&](StringRef Sign) {
           return Files.textOf(File).contains(Sign);
         });
}

/// The files with a string that names Source, or what it is compiled to.
static std::set<std::string> findNamers(Repository &Files, StringRef Source) {
  std::set<std::string> Namers;
  std::string Stem = sys::path::stem(Source).str();
  for (const std::string &Name :
       {sys::path::filename(Source).str(), Stem + ".ptx", Stem + ".cubin",
        Stem + ".fatbin"})
    for (const std::string &File : Files.mentioning(Name))
      if (findString(Files, File,
                     [&](StringRef Text) { return Text.contains(Name); }))
        Namers.insert(File);
  return Namers;
}

/// Whether Text is no more than an expression such as `&ops::fill<int>`.
static bool isNameExpression(StringRef Text, StringRef Name) {
  StringRef Head = Text.split('<').first.ltrim('&').trim();
  return Head.consume_back(Name) && (Head.empty() || Head.ends_with("::"));
}

/// Whether the argument at Index, of the call that opens at Open, is one string
/// with nothing to be filled in.
static bool isWholeName(ArrayRef<Token> Tokens, size_t Open, size_t Index) {
  const size_t Close = std::min(closingBracket(Tokens, Open), Tokens.size());
  size_t At = Open + 1;
  for (; Index > 0 && At < Close; ++At)
    if (is_contained({"(", "[", "{"}, Tokens[At].Text))
      At = std::min(closingBracket(Tokens, At), Close);
    else
      Index -= Tokens[At] == ",";
  return At < Close && Tokens[At].Is == Token::String &&
         Tokens[At].Text.find_first_of("${") == StringRef::npos &&
         (At + 1 == Close || Tokens[At + 1] == ",");
}

/// Whether File writes out what it loads: the text of a kernel, or the whole
/// name of a source or of a compiled module.
static bool showsItsModule(Repository &Files, StringRef File) {
  return bool(findString(Files, File, [](StringRef Text) {
    const StringRef Name = sys::path::filename(Text);
    return Text.contains("__global__") ||
           (Name.find_first_of("*$%{ ") == Name.npos &&
            !Name.starts_with(".") &&
            is_contained({".cu", ".ptx", ".cubin", ".fatbin"},
                         sys::path::extension(Name)));
  }));
}

/// A call that may fetch any kernel, since it does not write out which, in a
/// file that passes Counts.
static Span findOpenLookup(Repository &Files,
                           function_ref<bool(const std::string &)> Counts) {
  // These take a part of a name, or none.
  constexpr size_t NoName = SIZE_MAX;
  static constexpr std::pair<StringLiteral, size_t> PlacesOfName[] = {
      {"get_function", 0},
      {"get_kernel", 0},
      {"load_function", 0},
      {"kernel", 0},
      {"tune_kernel", 0},
      {"run_kernel", 0},
      {"get_func", 1},
      {"RawKernel", 1},
      {"CuFunction", 1},
      {"cuModuleGetFunction", 2},
      {"cuLibraryGetKernel", 2},
      {"cudaLibraryGetKernel", 2},
      {"CUDAKernel", NoName},
      {"cuModuleEnumerateFunctions", NoName},
      {"cuLibraryEnumerateKernels", NoName},
      {"cudaLibraryEnumerateKernels", NoName}};
  for (auto [Call, Index] : PlacesOfName)
    for (const std::string &File : Files.mentioning(Call)) {
      if (!isLoader(Files, File) || !Counts(File))
        continue;
      const ArrayRef<Token> Tokens = Files.tokensOf(File);
      for (size_t At = 1; At + 1 < Tokens.size(); ++At) {
        // Any variable may have Jitify's word for a name.
        const bool IsCall = Tokens[At] == Call && Tokens[At + 1] == "(" &&
                            (Call != "kernel" ||
                             is_contained({".", "->"}, Tokens[At - 1].Text));
        // Python's bindings return the function that C's store.
        if (IsCall && !isWholeName(Tokens, At + 1, Index) &&
            (Index != 2 || !isWholeName(Tokens, At + 1, 1)))
          return Files.placeOf(File, Tokens[At]);
      }
    }
  return {};
}

/// Whether File can launch a kernel of which it has only the address.
static bool launchesByAddress(Repository &Files, StringRef File) {
  return sys::path::filename(File) != "launchfix.cuh" &&
         any_of(Files.tokensOf(File), [](const Token &T) {
           // A macro may paste the prefix on.
           return T.Text.contains("cudaLaunchKernel") ||
                  T.Text.starts_with("LaunchKernel") ||
                  is_contained({"cudaLaunchCooperativeKernel", "cudaGetKernel",
                                "cudaGetFuncBySymbol", "cudaKernelNodeParams"},
                               T.Text);
         });
}

/// Whether File has chevrons after a value, rather than a kernel's name.
static bool launchesValue(Repository &Files, StringRef File) {
  const ArrayRef<Token> Tokens = Files.tokensOf(File);
  auto IsVariable = [&](StringRef Name) {
    for (size_t At = 1; At + 1 < Tokens.size(); ++At)
      if (Tokens[At] == Name &&
          (is_contained({".", "->", "*"}, Tokens[At - 1].Text) ||
           is_contained({"=", "{"}, Tokens[At + 1].Text) ||
           (Tokens[At - 1].Is == Token::Word &&
            is_contained({",", ")", ";", ":"}, Tokens[At + 1].Text))))
        return true;
    return false;
  };
  return any_of(findChevrons(Tokens), [&](size_t At) {
    return At > 0 && (is_contained({")", "]"}, Tokens[At - 1].Text) ||
                      (Tokens[At - 1].Is == Token::Word &&
                       IsVariable(Tokens[At - 1].Text)));
  });
}

/// Whether File opens a driver's library, which has no kernel of the project,
/// and searches nothing else.
static bool searchesOnlyDriver(Repository &Files, StringRef File) {
  static const Regex Driver(
      R"re("(.*/)?(lib(cuda|nvidia-ml|nvrtc|E?GL|OpenCL|)re"
      R"re(vulkan)\.so|(nvcuda|opengl32)(\.dll)?"))re");
  const ArrayRef<Token> Tokens = Files.tokensOf(File);
  auto IsDriver = [](const Token &T) {
    return T.Is == Token::String && Driver.match(T.Text);
  };
  // As in `names[] = {"libGL.so.1", "libGL.so"}`.
  auto HoldsDriver = [&](const Token &Name) {
    for (auto [At, T] : enumerate(Tokens))
      if (T == Name.Text &&
          any_of(Tokens.drop_front(At).take_until(
                     [](const Token &End) { return End == ";"; }),
                 IsDriver))
        return true;
    return false;
  };
  bool Opens = false;
  for (size_t At = 0; At + 2 < Tokens.size(); ++At) {
    const StringRef Word = Tokens[At].Text;
    const Token &First = Tokens[At + 2];
    if (Word == "RTLD_DEFAULT" || Word == "RTLD_NEXT" ||
        (Word == "dlsym" && is_contained({"0", "NULL", "nullptr"}, First.Text)))
      return false;
    if (Word != "dlopen" && !Word.starts_with("LoadLibrary") &&
        !Word.starts_with("GetModuleHandle"))
      continue;
    if (First.Is == Token::Word ? !HoldsDriver(First) : !IsDriver(First))
      return false;
    Opens = true;
  }
  return Opens;
}

/// A call that asks the dynamic linker for a symbol whose name it does not
/// write out, where the answer could then be launched.
static Span findOpenSymbol(Repository &Files) {
  auto AnyLaunches = [&] {
    for (StringRef Part :
         {"cudaLaunch", "LaunchKernel", "cudaGet", "cudaKernelNodeParams"})
      for (const std::string &File : Files.containing(Part))
        if (isCode(File) && launchesByAddress(Files, File))
          return true;
    return any_of(Files.containing("<<<"), [&](const std::string &File) {
      return isCode(File) && launchesValue(Files, File);
    });
  };
  // Its handle may be passed to a file that opens only a driver itself.
  auto AnyOpensMore = [&] {
    for (StringRef Word : {"dlopen", "RTLD_DEFAULT", "RTLD_NEXT"})
      for (const std::string &File : Files.mentioning(Word))
        if (isCode(File) && !searchesOnlyDriver(Files, File))
          return true;
    return false;
  };
  auto HasChevrons = [&](const std::string &File) {
    return !findChevrons(Files.tokensOf(File)).empty();
  };
  for (StringRef Call : {"dlsym", "dlvsym", "GetProcAddress", "getattr"})
    for (const std::string &File : Files.mentioning(Call)) {
      const ArrayRef<Token> Tokens = Files.tokensOf(File);
      for (size_t At = 0; At + 1 < Tokens.size(); ++At) {
        if (Tokens[At] != Call ||
            (Tokens[At + 1] == "(" && isWholeName(Tokens, At + 1, 1)))
          continue;
        if (launchesByAddress(Files, File) ||
            (isCode(File) &&
             (HasChevrons(File) ||
              any_of(Files.includersOf(File), HasChevrons) ||
              ((!searchesOnlyDriver(Files, File) || AnyOpensMore()) &&
               AnyLaunches()))))
          return Files.placeOf(File, Tokens[At]);
        break;
      }
    }
  // A library of ctypes is also searched with a subscript.
  for (const std::string &File : Files.mentioning("ctypes"))
    if (!isCode(File) && launchesByAddress(Files, File))
      for (const Token &T : Files.tokensOf(File))
        if (is_contained({"CDLL", "cdll", "WinDLL", "windll"}, T.Text))
          return Files.placeOf(File, T);
  return {};
}

/// Another language may spell a symbol as a member, as in `module.fill`.
static Span findMember(Repository &Files, StringRef Name) {
  for (const std::string &File : Files.mentioning(Name)) {
    if (isCode(File))
      continue;
    const ArrayRef<Token> Tokens = Files.tokensOf(File);
    for (size_t At = 1; At + 1 < Tokens.size(); ++At)
      if (Tokens[At] == Name && Tokens[At - 1] == "." &&
          (Tokens[At + 1] == "<<<" || launchesByAddress(Files, File)))
        return Files.placeOf(File, Tokens[At]);
  }
  return {};
}

/// A mangled name that a file which has Name puts together, as in
/// `"_Z4" #name "Pf"`.
static Span findPiecedSymbol(Repository &Files, StringRef Name) {
  for (const std::string &File : Files.containing("\"_Z")) {
    if (!isCode(File) || !Files.textOf(File).contains(Name))
      continue;
    const ArrayRef<Token> Tokens = Files.tokensOf(File);
    for (auto [T, Next] : zip(Tokens, drop_begin(Tokens)))
      if (T.Text.starts_with("\"_Z") &&
          (Next.Is == Token::String || Next.Is == Token::Word || Next == "#") &&
          !(T.InDirective && Next.StartsLine))
        return Files.placeOf(File, T);
  }
  return {};
}

Span findLookup(Repository &Files, const Function &Kernel) {
  const std::string &Name = Kernel.Name;
  // Any instance of a template counts, as an edit changes them all.
  const std::string Mangled = std::to_string(Name.size()) + Name;
  for (const std::string &File : Files.containing(Mangled))
    if (Span Where = findString(Files, File, [&](StringRef Text) {
          return Text.contains("_Z") && Text.contains(Mangled);
        }))
      return Where;

  if (Span Where = findPiecedSymbol(Files, Name))
    return Where;

  // A linker's flag or script needs no quotes.
  for (const std::string &File : Files.containing(Mangled))
    if (kindOf(File) == FileKind::Other)
      for (const Token &T : Files.tokensOf(File))
        if (T.Text.starts_with("_Z") && T.Text.contains(Mangled))
          return Files.placeOf(File, T);

  // Fortran ignores the case of a name.
  if (Kernel.Key == Name)
    for (const std::string &File : Files.containing("<<<"))
      if (kindOf(File) == FileKind::Other)
        for (const Token &T : Files.tokensOf(File))
          if (T != Name && T.Text.equals_insensitive(Name))
            return Files.placeOf(File, T);

  std::set<std::string> Namers = findNamers(Files, Kernel.Where.File);
  for (const std::string &Root : Files.rootsOf(Kernel.Where.File))
    Namers.merge(findNamers(Files, Root));
  // The source may be loaded in one file, and the kernel named in another.
  const bool HasLoader = any_of(
      Namers, [&](const std::string &File) { return isLoader(Files, File); });
  const bool IsLoaded = Kernel.Key == Name || HasLoader;
  for (const std::string &File : Files.mentioning(Name)) {
    const bool MayLoad = Namers.count(File) || isLoader(Files, File);
    if (Span Where = findString(Files, File, [&](StringRef Text) {
          // The name of a file, such as fill.cu, is not that of its kernel.
          return MayLoad ? is_contained(identifiersIn(Text), Name) &&
                               !Text.ends_with(
                                   sys::path::filename(Kernel.Where.File))
                         : IsLoaded && isNameExpression(Text, Name);
        }))
      return Where;
  }
  if (Kernel.IsExternal)
    if (Span Where = findOpenSymbol(Files))
      return Where;
  if (Kernel.Key == Name)
    if (Span Where = findMember(Files, Name))
      return Where;
  if (!IsLoaded)
    return {};
  // A module that is embedded, or whose path is computed, may be any.
  return findOpenLookup(Files, [&](const std::string &File) {
    return HasLoader ||
           (!showsItsModule(Files, File) &&
            !areSeparatePrograms(Files, File, Kernel.Where.File.str(), Name));
  });
}

} // namespace launchfix
