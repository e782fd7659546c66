// The first of these forms that serves:
//
//   inline     k<<<launchfix::grid(k, n), launchfix::block(k, n)>>>(x, n);
//   named      const auto shape = launchfix::each(k, n).on(s);
//              k<<<shape.grid(), shape.block(), 0, s>>>(x, n);
//   in a macro the named form, in `do { ... } while (0)` if it needs braces
//   repeated   the inline form at any length, or the whole chain twice

#include "Emit/PlaceCall.h"
#include "Emit/ChooseName.h"
#include "Emit/Draft.h"
#include "Emit/PlaceStatements.h"
#include "Emit/QuotedGaps.h"
#include "Emit/TidyRemovals.h"
#include "Source/Tokens.h"
#include "Transform/Speller.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

/// A copy of an expression on one line. Its comments stay with the original.
static std::string oneLine(StringRef Code, ArrayRef<std::string> Macros) {
  std::string Text;
  unsigned End = 0;
  const std::vector<Token> Tokens = tokenize(Code);
  for (auto [T, IsQuoted] : zip(Tokens, findQuotedGaps(Tokens, Macros))) {
    StringRef Gap = Code.slice(End, T.Offset);
    if (Gap.find_first_not_of(' ') == StringRef::npos)
      Text += Gap;
    else if (IsQuoted ||
             (!Text.empty() && Text.back() != '(' && T != ")" && T != ","))
      Text += ' ';
    Text += T.Text;
    End = T.end();
  }
  return Text;
}

/// Whether the preprocessor would split Code, as the argument of a macro.
static bool hasBareComma(StringRef Code) {
  int Depth = 0;
  return any_of(tokenize(Code), [&](const Token &T) {
    Depth += (T == "(") - (T == ")");
    return Depth == 0 && T == ",";
  });
}

namespace {

class CallPlacer {
public:
  CallPlacer(HelperCall Call, const WrittenLaunch &Written, FileStyles &Styles)
      : Call(std::move(Call)), Written(Written), Site(*Written.front()->Site),
        Styles(Styles), Sources(Styles.sources()),
        Style(Styles.of(Site.Where.File)) {}

  OrRefusal<PlacedCall> run() {
    const bool MayRepeat = !Call.HasSideEffects && Call.Variables.empty();
    if (!MayRepeat && !hasRoom())
      return whyNotRepeated();
    PlacedCall Result{Call, Written};
    reword();

    Result.Edits = repeated();
    if (hasRoom() && !(MayRepeat && readsWellInline(Result.Edits))) {
      Result.Name = nameOfShape();
      Result.Edits = named(Result.Name);
    } else if (!hasInlineForm() && hasRoomInMacro()) {
      Result.Edits = inMacro();
    }
    if (Objection Clash = findClash(Result.Edits))
      return *Clash;
    finish(Result.Edits);
    return Result;
  }

  std::vector<Edit> reuse(const std::string &Name) {
    std::vector<Edit> Edits = sizesFrom(Name);
    finish(Edits);
    return Edits;
  }

private:
  /// An argument of the macro could name a plainer variable, and would then get
  /// this one.
  static constexpr const char *NameInMacro = "launchfix_shape";

  bool hasRoom() const {
    return all_of(Written, [](const Launch *L) {
      return L->Site->Statement.Room != LaunchStatement::Nowhere;
    });
  }

  bool hasRoomInMacro() {
    return Site.IsInMacro &&
           all_of(Written,
                  [](const Launch *L) {
                    return L->Site->Statement.Braced &&
                           !binary_search(L->In->Macros, NameInMacro);
                  }) &&
           !is_contained(macroParameters(), NameInMacro);
  }

  void reword() {
    for (const HelperCall::Rewording &Each : Call.Rewordings) {
      if (Each.Needs && !hasRoom())
        continue;
      std::replace(Call.Arguments.begin() + 1, Call.Arguments.end(), Each.Old,
                   Each.New);
      for (HelperCall::Option &Option : Call.Options)
        if (Option.Name == "instead_of" && Option.Arguments[0] == Each.Old)
          Option.Arguments[0] = Each.New;
      if (Each.Needs && !is_contained(Call.Variables, *Each.Needs))
        Call.Variables.push_back(*Each.Needs);
    }
  }

  void finish(std::vector<Edit> &Edits) {
    append_range(Edits, appendArguments(Site, Call.Bounds));
    if (hasRoom() && !Call.KeepsBlock && Call.Is != HelperCall::Regroup)
      if (Span Stale = findCommentOnSizes(Site.Statement.Where, Sources))
        Edits.push_back({Stale, ""});
  }

  std::string copy(StringRef Code) const {
    return oneLine(Code, Written.front()->In->Macros);
  }

  std::string call(const Twine &Name, ArrayRef<std::string> Arguments) const {
    auto Copy = [&](StringRef Code) { return copy(Code); };
    return (Name + "(" + join(map_range(Arguments, Copy), ", ") + ")").str();
  }

  std::string chain() const {
    std::string Text = call(Call.function(), Call.Arguments);
    for (const HelperCall::Option &Each : Call.Options)
      Text += call("." + Each.Name, Each.Arguments);
    return Text;
  }

  /// The comments in the old text follow the new.
  Edit replace(const Span &Old, std::string Text) {
    StringRef Indent = indentationOf(Sources.text(Sources.lineOf(Old)));
    for (const Token &T : tokenize(Sources.text(Old), 0, Comments::Keep)) {
      if (T.Is != Token::Comment)
        continue;
      Text += " " + T.Text.rtrim('\r').str();
      if (T.Text.starts_with("//"))
        Text += (Style.Break + Indent + Style.Continuation).str();
    }
    return {Old, Text};
  }

  std::vector<Edit> sizes(std::string Grid, std::string Block) {
    std::vector<Edit> Edits{replace(Site.Grid.Where, std::move(Grid))};
    if (!Call.KeepsBlock)
      Edits.push_back(replace(Site.Block.Where, std::move(Block)));
    return Edits;
  }

  /// Whether a macro, or a parameter of the one around the launch, is so named.
  bool isReplaced(StringRef Word) {
    return is_contained(macroParameters(), Word) ||
           any_of(Written, [&](const Launch *L) {
             return is_contained(L->Site->LowerCaseMacros, Word);
           });
  }

  std::string method(const std::string &Name) {
    return "." + Name + (isReplaced(Name) ? "_()" : "()");
  }

  /// Whether launchfix::grid and launchfix::block can say all of it.
  bool hasInlineForm() {
    return Call.Options.empty() && Call.Is != HelperCall::Regroup &&
           (Call.Is == HelperCall::Strided ||
            (!isReplaced("grid") && !isReplaced("block")));
  }

  std::vector<Edit> sizesFrom(const std::string &Name) {
    return sizes(Name + method("grid"), Name + method("block"));
  }

  std::vector<Edit> repeated() {
    if (!hasInlineForm())
      return sizesFrom(chain());
    StringRef Prefix =
        Call.Is == HelperCall::Strided ? "launchfix::stride_" : "launchfix::";
    return sizes(call(Prefix + "grid", Call.Arguments),
                 call(Prefix + "block", Call.Arguments));
  }

  bool readsWellInline(ArrayRef<Edit> Edits) {
    constexpr size_t LongestRepeat = 40;
    Span Lines = Sources.lineOf(Site.Chevrons);
    Lines.End = Sources.lineOf(Site.Chevrons.atEnd()).End;
    std::string After = applyEdits(Sources.text(Lines), Lines.Begin, Edits);
    return hasInlineForm() && Call.Variables.empty() &&
           join(Call.Arguments, ", ").size() <= LongestRepeat &&
           all_of(split(After, '\n'), [&](StringRef Line) {
             return widthOf(Line.rtrim()) <= Style.Width;
           });
  }

  /// `auto` keeps an enum, or `long` as against `long long`, on which the
  /// choice of a kernel may depend. It would not convert the value as the
  /// launch does.
  std::string typeOf(const HelperCall::Hoisted &Variable) const {
    bool IsConverted = any_of(Written, [&](const Launch *L) {
      const Type &Passed = L->Site->Arguments[Variable.Argument].Ty;
      return !Passed.isInteger() || nameOfInteger(Passed) != Variable.TypeName;
    });
    return IsConverted ? Variable.TypeName : "auto";
  }

  std::string initializer(StringRef Code) const {
    const std::string Value = copy(Code);
    return Site.Statement.IsInMacroArgument && hasBareComma(Value)
               ? "(" + Value + ")"
               : Value;
  }

  /// Each instance has its own unit or class, with its own names to avoid.
  std::string nameOfShape() {
    std::string Name;
    for (const Launch *L : Written)
      if (std::string Own = chooseName(*L, "shape", Sources, Style.Width);
          std::pair(Own.size(), Own) > std::pair(Name.size(), Name))
        Name = Own;
    return Name;
  }

  std::vector<Edit> named(const std::string &Name) {
    std::vector<Edit> Edits = sizesFrom(Name);
    std::vector<std::string> Statements;
    for (const HelperCall::Hoisted &Each : Call.Variables) {
      if (Each.Argument >= Site.Arguments.size()) {
        std::string &Bound = Call.Bounds[Each.Argument - Site.Arguments.size()];
        Statements.push_back(
            "const " + Each.TypeName + " " + Each.Name + " = " +
            initializer(std::exchange(Bound, Each.Name)) + ";");
        continue;
      }
      const Span &Old = Site.Arguments[Each.Argument].Where;
      const std::string Specifier =
          Each.TypeName.back() == '&' ? Each.TypeName : typeOf(Each) + " ";
      Statements.push_back("const " + Specifier + Each.Name + " = " +
                           initializer(Sources.text(Old)) + ";");
      Edits.push_back(replace(Old, Each.Name));
    }
    Statements.push_back("const auto " + Name + " = " + chain() + ";");
    append_range(Edits,
                 placeStatements(Statements, Site.Statement, Edits, Styles));
    return Edits;
  }

  Refusal whyNotRepeated() const {
    const std::string Why =
        Site.findSideEffect()
            ? Site.sideEffect() + " may have a side effect"
            : "a part of the launch is not seen to repeat its value";
    return {Why + ", and no statement can be added " +
                (Site.IsInMacro ? "in the macro '" + Site.SharedThrough + "'"
                                : "here") +
                "; compute it in a variable first",
            Site.Where};
  }

  /// The #define in whose body the launch is, from the macro's name on.
  std::vector<Token> definition() {
    const std::vector<Token> Tokens = tokenize(Sources.text(Site.Where.File));
    const auto Own = partition_point(
        Tokens, [&](const Token &T) { return T.Offset < Site.Where.Begin; });
    const auto StartsLine = std::mem_fn(&Token::StartsLine);
    const auto Define =
        std::find_if(std::make_reverse_iterator(Own), Tokens.rend(), StartsLine)
            .base();
    return {Define + 1, std::find_if(Own + 1, Tokens.end(), StartsLine)};
  }

  std::vector<StringRef> macroParameters() {
    return Site.IsInMacro ? readMacro(definition()).Parameters
                          : std::vector<StringRef>();
  }

  /// Whether the macro has braces of its own for a declaration, which no other
  /// launch and no label shares.
  bool isInBracesOfMacro() {
    const std::vector<Token> Body = readMacro(definition()).Body;
    const size_t At =
        partition_point(
            Body, [&](const Token &T) { return T.Offset < Site.Where.Begin; }) -
        Body.begin();
    const size_t Open =
        At < Body.size() ? enclosingBrackets(Body)[At] : NoBracket;
    return Open != NoBracket && Body[Open] == "{" &&
           closingBracket(Body, Open) < Body.size() &&
           is_contained({"{", ";", "}"}, Body[At - 1].Text) &&
           findChevrons(Body).size() == 1 && !is_contained(Body, ":");
  }

  std::vector<Edit> inMacro() {
    std::vector<Edit> Edits = sizesFrom(NameInMacro);
    const bool HasBraces = isInBracesOfMacro();
    Edits.push_back({Site.Where.atBegin(),
                     (Twine(HasBraces ? "" : "do { ") + "const auto " +
                      NameInMacro + " = " + chain() + "; ")
                         .str()});
    if (!HasBraces)
      Edits.push_back({Site.Where.atEnd(), "; } while (0)"});
    return Edits;
  }

  /// A macro of the user's that would replace one of the helper's words.
  Objection findClash(ArrayRef<Edit> Edits) {
    StringSet<> Words{"launchfix"};
    for (const Edit &Each : Edits) {
      std::vector<Token> Tokens = tokenize(Each.Text);
      for (size_t At = 2; At + 1 < Tokens.size(); ++At) {
        StringRef Word = Tokens[At].Text;
        bool IsMethod = any_of(Call.Options, [&](const HelperCall::Option &O) {
          return O.Name == Word;
        });
        if (Tokens[At - 2] == "launchfix" ||
            (Word == "of" && Tokens[At - 1] == "::") ||
            (IsMethod && Tokens[At - 1] == "." && Tokens[At + 1] == "("))
          Words.insert(Word);
      }
    }
    auto Clash = [&](const Twine &What) {
      return Refusal{(What +
                      " would replace that word in the call to launchfix.cuh; "
                      "rename it")
                         .str(),
                     Site.Chevrons};
    };
    for (const Launch *L : Written)
      for (const std::string &Macro : L->Site->LowerCaseMacros)
        if (Words.contains(Macro))
          return Clash("the macro '" + Macro + "'");
    for (StringRef Parameter : macroParameters())
      if (Words.contains(Parameter))
        return Clash("the parameter '" + Parameter + "' of the macro '" +
                     Site.SharedThrough + "'");
    return std::nullopt;
  }

  HelperCall Call;
  const WrittenLaunch &Written;
  const LaunchSite &Site;
  FileStyles &Styles;
  SourceFiles &Sources;
  const FileStyle &Style;
};

} // namespace

OrRefusal<PlacedCall> placeCall(const HelperCall &Call,
                                const WrittenLaunch &Written,
                                FileStyles &Styles) {
  return CallPlacer(Call, Written, Styles).run();
}

std::vector<Edit> reuseShape(const PlacedCall &Later, const std::string &Name,
                             FileStyles &Styles) {
  return CallPlacer(Later.Call, Later.Written, Styles).reuse(Name);
}

std::vector<Edit> appendArguments(const LaunchSite &Site,
                                  ArrayRef<std::string> Arguments) {
  if (Arguments.empty())
    return {};
  return {{Site.NextArgument,
           (Site.Arguments.empty() ? "" : ", ") + join(Arguments, ", ")}};
}

} // namespace launchfix
