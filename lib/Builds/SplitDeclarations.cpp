// Cuts a file's tokens into declarations, and finds the names of each.

#include "Builds/FileMap.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {
namespace {

bool isOneOf(const Token &T, std::initializer_list<llvm::StringRef> Spellings) {
  return llvm::is_contained(Spellings, T.Text);
}

class Splitter {
public:
  explicit Splitter(FileMap &File) : File(File) {}

  void run() {
    File.IsInBody.resize(File.Tokens.size());
    for (auto [At, T] : llvm::enumerate(File.Tokens)) {
      if (!T.InDirective)
        code(At);
      else if (At > 0 && File.Tokens[At - 1].StartsLine && !T.StartsLine)
        directive(T.Text);
    }
    finish(File.Tokens.size());
  }

private:
  /// Each branch of a conditional starts from the same nesting.
  void directive(llvm::StringRef Name) {
    if (Name.starts_with("if"))
      AtConditionals.push_back(Now);
    else if (!AtConditionals.empty() && Name.starts_with("el"))
      Now = AtConditionals.back();
    else if (!AtConditionals.empty() && Name == "endif")
      AtConditionals.pop_back();
  }

  void code(size_t At) {
    const Token &T = File.Tokens[At];
    if (!Begin)
      Begin = At;
    if (Now.InBody) {
      Now.InBody += (T == "{") - (T == "}");
      File.IsInBody[At] = true;
      if (!Now.InBody)
        endMember(At);
      return;
    }
    if (T == "{")
      return open(At);
    if (T == "}" && !Now.Braces)
      return finish(At);
    Now.Braces -= T == "}";
    Now.Parentheses += isOneOf(T, {"(", "["}) - isOneOf(T, {")", "]"});
    if (T == ";" && Now.Parentheses <= 0)
      return endMember(At);
    Head.push_back(&T);
    if (Now.Braces == 0 || (Now.Braces == 1 && IsEnum))
      Outer.push_back(&T);
    IsEnum |= !Now.Braces && T == "enum";
  }

  bool headHas(llvm::StringRef Word) const {
    return llvm::any_of(Head, [&](const Token *T) { return *T == Word; });
  }

  bool opensNamespace() const {
    return !Now.Braces && !Head.empty() &&
           (headHas("namespace") ||
            (Head.back()->Is == Token::String && headHas("extern")));
  }

  bool opensBody() const {
    if (Now.Parentheses || Head.empty() ||
        isOneOf(*Head.front(), {"struct", "class", "union", "typedef"}))
      return false;
    bool IsLambda = llvm::any_of(
        llvm::zip(Head, llvm::drop_begin(Head)), [](const auto &Pair) {
          return *std::get<0>(Pair) == "=" && *std::get<1>(Pair) == "[";
        });
    return !IsLambda && headHas(")") &&
           isOneOf(*Head.back(), {")", "}", "const", "noexcept", "override"});
  }

  void open(size_t At) {
    if (opensNamespace()) {
      Outer.clear();
      return finish(At + 1);
    }
    if (opensBody()) {
      Now.InBody = 1;
      File.IsInBody[At] = true;
      return;
    }
    if (!Now.Braces++)
      Outer.push_back(&File.Tokens[At]);
    if (!headHas(")"))
      Head.clear();
  }

  void endMember(size_t At) {
    Head.clear();
    if (Now.Braces)
      return;
    Outer.push_back(&File.Tokens[At]);
    finish(At + 1);
  }

  /// The words that stand where a declared name does.
  std::vector<llvm::StringRef> names() const {
    std::vector<llvm::StringRef> Names;
    int Depth = 0;
    const Token *HeadEnd = File.Tokens.data();
    bool InValue = false, IsOperator = false, IsTemplate = false,
         IsUnclear = false, IsClass = false, InBases = false;
    for (size_t At = 0; At + 1 < Outer.size(); ++At) {
      const Token &T = *Outer[At], &Next = *Outer[At + 1];
      if (T == "template" && Next == "<") {
        HeadEnd = &File.Tokens[endOfTemplateHead(File.Tokens,
                                                 &T - File.Tokens.data())];
        IsTemplate = true;
        IsUnclear |= HeadEnd == &T;
      }
      if (IsTemplate && &T <= HeadEnd)
        continue;
      Depth += isOneOf(T, {"(", "["}) - isOneOf(T, {")", "]"});
      IsOperator |= T == "operator";
      // A class does not declare its bases.
      IsClass |= isOneOf(T, {"class", "struct"});
      if (!Depth && isOneOf(T, {":", "{"}))
        InBases = T == ":" && IsClass;
      if (InBases)
        continue;
      if (!Depth && isOneOf(T, {"=", ",", "}"}))
        InValue = T == "=" && !IsOperator;
      bool IsAttribute = T == "__declspec" ||
                         (T.Text.starts_with("__") && T.Text.ends_with("__"));
      if (T.Is != Token::Word || IsAttribute ||
          isOneOf(T, {"operator", "const", "noexcept", "decltype", "alignas",
                      "static_assert", "template", "struct", "enum", "void"}))
        continue;
      // A macro may hold the `*` of `(*name)(...)`.
      bool IsPointer =
          Next == ")" && At > 1 &&
          ((*Outer[At - 2] == "(" && isOneOf(*Outer[At - 1], {"*", "&"})) ||
           (Depth == 1 && At + 2 < Outer.size() && *Outer[At + 2] == "("));
      bool IsDeclarator =
          !Depth && (!InValue || IsUnclear) &&
          (isOneOf(Next, {"(", "=", ";", ",", "[", "{", "}", ":", "final"}) ||
           Next.Text.starts_with("__") || (IsTemplate && Next == "<"));
      // An operator is used without a name, wherever its types are.
      if (IsPointer || IsDeclarator || IsOperator)
        Names.push_back(T.Text);
    }
    return Names;
  }

  void finish(size_t End) {
    if (Begin && *Begin < End)
      File.Declarations.push_back({&File, *Begin, End, names()});
    Begin.reset();
    Head.clear();
    Outer.clear();
    IsEnum = false;
    Now = {};
  }

  struct Nesting {
    int Braces = 0, Parentheses = 0;
    /// The braces that are open in a function's body.
    int InBody = 0;
  };

  FileMap &File;
  Nesting Now;
  std::vector<Nesting> AtConditionals;
  std::optional<size_t> Begin;
  /// The tokens so far of the current member, and those outside all braces.
  std::vector<const Token *> Head, Outer;
  bool IsEnum = false;
};

} // namespace

void splitDeclarations(FileMap &File) { Splitter(File).run(); }

} // namespace launchfix
