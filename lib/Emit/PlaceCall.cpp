// The first of these forms that serves:
//
//   inline     k<<<launchfix::grid(k, n), launchfix::block(k, n)>>>(x, n);
//   named      const auto shape = launchfix::each(k, n).on(s);
//              k<<<shape.grid(), shape.block(), 0, s>>>(x, n);
//   repeated   the inline form at any length, or the whole chain twice

#include "Emit/PlaceCall.h"
#include "Emit/ChooseName.h"
#include "Emit/PlaceStatements.h"
#include "Emit/TidyRemovals.h"
#include "Source/Tokens.h"
#include "Transform/Speller.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

/// A copy of an expression on one line. Its comments stay with the original.
static std::string oneLine(StringRef Code) {
  std::string Text;
  unsigned End = 0;
  for (const Token &T : tokenize(Code)) {
    StringRef Gap = Code.slice(End, T.Offset);
    if (Gap.find_first_not_of(' ') == StringRef::npos)
      Text += Gap;
    else if (!Text.empty() && Text.back() != '(' && T != ")" && T != ",")
      Text += ' ';
    Text += T.Text;
    End = T.end();
  }
  return Text;
}

static std::string call(const Twine &Name, ArrayRef<std::string> Arguments) {
  return (Name + "(" + join(map_range(Arguments, oneLine), ", ") + ")").str();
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
  CallPlacer(const HelperCall &Call, const WrittenLaunch &Written,
             FileStyles &Styles)
      : Call(Call), Written(Written), Site(*Written.front()->Site),
        Styles(Styles), Sources(Styles.sources()),
        Style(Styles.of(Site.Where.File)) {}

  OrRefusal<std::vector<Edit>> run() {
    bool MayRepeat = !Call.HasSideEffects && Call.Variables.empty();
    bool HasRoom = all_of(Written, [&](const Launch *L) {
      return L->Site->Statement.Room != LaunchStatement::Nowhere;
    });
    if (!MayRepeat && !HasRoom)
      return whyNotRepeated();
    std::vector<Edit> Edits = repeated();
    if (HasRoom && !(MayRepeat && readsWellInline(Edits)))
      Edits = named();
    if (Objection Clash = findClash(Edits))
      return *Clash;
    if (HasRoom && !Call.KeepsBlock)
      if (Span Stale = findCommentOnSizes(Site.Statement.Where, Sources))
        Edits.push_back({Stale, ""});
    return Edits;
  }

private:
  std::string chain() const {
    std::string Text =
        call(Call.IsStrided ? "launchfix::strided" : "launchfix::each",
             Call.Arguments);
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

  std::vector<Edit> repeated() {
    if (!Call.Options.empty())
      return sizes(chain() + ".grid()", chain() + ".block()");
    StringRef Prefix = Call.IsStrided ? "launchfix::stride_" : "launchfix::";
    return sizes(call(Prefix + "grid", Call.Arguments),
                 call(Prefix + "block", Call.Arguments));
  }

  bool readsWellInline(ArrayRef<Edit> Edits) {
    constexpr size_t LongestRepeat = 40;
    Span Lines = Sources.lineOf(Site.Chevrons);
    Lines.End = Sources.lineOf(Site.Chevrons.atEnd()).End;
    std::string After = applyEdits(Sources.text(Lines), Lines.Begin, Edits);
    return Call.Options.empty() &&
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

  std::vector<Edit> named() {
    // Each instance has its own unit or class, with its own names to avoid.
    std::string Name;
    for (const Launch *L : Written)
      if (std::string Own = chooseName(*L, "shape", Sources);
          std::pair(Own.size(), Own) > std::pair(Name.size(), Name))
        Name = Own;
    std::vector<Edit> Edits = sizes(Name + ".grid()", Name + ".block()");
    std::vector<std::string> Statements;
    for (const HelperCall::Hoisted &Each : Call.Variables) {
      const Span &Old = Site.Arguments[Each.Argument].Where;
      std::string Value = oneLine(Sources.text(Old));
      if (Site.Statement.IsInMacroArgument && hasBareComma(Value))
        Value = ("(" + Twine(Value) + ")").str();
      Statements.push_back("const " + typeOf(Each) + " " + Each.Name + " = " +
                           Value + ";");
      Edits.push_back(replace(Old, Each.Name));
    }
    Statements.push_back("const auto " + Name + " = " + chain() + ";");
    append_range(Edits,
                 placeStatements(Statements, Site.Statement, Edits, Styles));
    return Edits;
  }

  Refusal whyNotRepeated() const {
    return {Site.sideEffect() +
                " may have a side effect, and no statement can be added " +
                (Site.IsInMacro ? "in the macro '" + Site.SharedThrough + "'"
                                : "here") +
                "; compute it in a variable first",
            Site.Where};
  }

  /// The parameters of the macro in whose body the launch is.
  std::vector<StringRef> macroParameters() {
    if (!Site.IsInMacro)
      return {};
    std::vector<Token> Tokens =
        tokenize(Sources.text({Site.Where.File, 0, Site.Where.Begin}));
    auto Hash =
        find_if(reverse(Tokens), [](const Token &T) { return T.StartsLine; });
    // `define` and the name come between `#` and the parenthesis.
    size_t Open = Hash.base() - Tokens.begin() + 2;
    std::vector<StringRef> Names;
    if (Open < Tokens.size() && Tokens[Open] == "(" &&
        Tokens[Open].Offset == Tokens[Open - 1].end())
      for (size_t At = Open, End = closingBracket(Tokens, Open); At < End; ++At)
        Names.push_back(Tokens[At].Text);
    return Names;
  }

  /// A macro of the user's that would replace one of the helper's words.
  Objection findClash(ArrayRef<Edit> Edits) {
    StringSet<> Words{"launchfix"};
    for (const Edit &Each : Edits) {
      std::vector<Token> Tokens = tokenize(Each.Text);
      for (size_t At = 2; At + 1 < Tokens.size(); ++At) {
        StringRef Word = Tokens[At].Text;
        bool IsMethod = Word == "grid" || Word == "block" ||
                        any_of(Call.Options, [&](const HelperCall::Option &O) {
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

  const HelperCall &Call;
  const WrittenLaunch &Written;
  const LaunchSite &Site;
  FileStyles &Styles;
  SourceFiles &Sources;
  const FileStyle &Style;
};

} // namespace

OrRefusal<std::vector<Edit>> placeCall(const HelperCall &Call,
                                       const WrittenLaunch &Written,
                                       FileStyles &Styles) {
  return CallPlacer(Call, Written, Styles).run();
}

} // namespace launchfix
