#include "Builds/ListBuilds.h"
#include "Builds/Condition.h"
#include "Builds/DeviceNames.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {
namespace {

constexpr size_t MaxRuns = 4000;
constexpr size_t MaxStepsInRun = 200000;

/// What all runs share.
struct Search {
  const Slice &Code;
  const llvm::StringSet<> &Settled;
  /// The macros that have been decided for the next run: those in Changed, and
  /// those that stay as they are.
  llvm::StringSet<> Decided;
  Build Changed;
  /// The results so far of each condition that the values tried may not turn.
  llvm::MapVector<const Directive *, std::set<bool>> Computed;
};

/// The text of a slice that one build of a unit compiles.
struct Selection {
  std::set<const void *> Text;
  /// Where the order counts: the includes that led to each piece of it.
  std::vector<const Directive *> Order;

  bool operator<(const Selection &Other) const {
    return std::tie(Text, Order) < std::tie(Other.Text, Other.Order);
  }
};

/// One pass over the directives of a unit.
class Run {
public:
  Run(Search &All, const Unit &Own) : All(All), Code(All.Code), Own(Own) {
    for (const Inclusion &Forced : Own.Preprocessed.Inclusions)
      if (!Forced.Where)
        enter(Code.Map.file(Forced.Path));
    enter(Code.Map.file(Own.MainFile));
    // A parse that has the assertions stands for the build without them too.
    const OuterMacro *Off = ownValue("NDEBUG");
    if (Off && Off->Value && Code.mentions("assert") && !isDefined("NDEBUG"))
      Selected.Text.insert(Off);
  }

  const OuterMacro *ownValue(llvm::StringRef Name) const {
    for (const OuterMacro &Macro : Own.Preprocessed.Tested)
      if (Macro.Name == Name)
        return &Macro;
    return nullptr;
  }

  Selection Selected;
  /// The run stops at a free macro that is still to be decided, at a condition
  /// that it cannot evaluate, and at `#error`.
  llvm::StringRef Undecided;
  const Directive *Stop = nullptr;

private:
  void select(const void *Text, const FileMap &File) {
    Selected.Text.insert(Text);
    if (Code.isOrdered(File))
      llvm::append_range(Selected.Order, Includes);
  }

  void enter(const FileMap *File) {
    if (!File || Once.contains(File) || llvm::is_contained(Open, File))
      return;
    Open.push_back(File);
    if (Code.isText(*File))
      select(File, *File);
    const Directive *End = File->Directives.data() + File->Directives.size();
    for (const Directive *Line = File->Directives.data();
         Line && Line != End && !Stop;) {
      Line = ++Steps < MaxStepsInRun ? step(*Line) : Stop = Line;
      Line += Line != nullptr;
    }
    Open.pop_back();
  }

  /// Returns the directive after which to go on.
  const Directive *step(const Directive &Line) {
    if (Line.Name == "error")
      Stop = &Line;
    if (Line.Name == "pragma" && Line.Operand == "once")
      Once.insert(Line.File);
    if (Line.isElse() || (Line.opensGroup() && !Code.selects(Line)))
      return Line.last();
    if (!Code.selects(Line) || Line.Name == "endif")
      return &Line;
    const Directive *Taken = &Line;
    if (Line.isInclude())
      include(Line);
    else if (!Line.stackedMacro().empty())
      pushOrPop(Line);
    else if (!Line.opensGroup())
      InSource[Line.Operand] = &Line;
    else
      while (Taken && Taken->Name != "endif" && !holds(*Taken))
        Taken = Taken->Next;
    if (Taken && Code.isText(*Taken))
      select(Taken, *Taken->File);
    return Taken;
  }

  void include(const Directive &Line) {
    Includes.push_back(&Line);
    enter(targetOf(Line));
    Includes.pop_back();
  }

  /// The file that an `#include` reads in this run; it stops if that is
  /// unknown.
  const FileMap *targetOf(const Directive &Include) {
    llvm::SmallVector<const FileMap *> Targets;
    for (auto [Line, Target] : Code.Map.Included)
      if (Line == &Include)
        Targets.push_back(Target);
    if (Targets.size() < 2)
      return Targets.empty() ? nullptr : Targets.front();
    const Directive *Name = InSource.lookup(Include.Operand);
    llvm::erase_if(Targets, [&](const FileMap *Target) {
      if (!Include.isComputedInclude())
        return llvm::none_of(Own.Files, [&](const SourceDigest &File) {
          return File.Path == Target->Path;
        });
      return !Name ||
             !Target->Path.ends_with(
                 ("/" + Name->Operands.back().Text.trim('"').ltrim("./"))
                     .str());
    });
    if (Targets.size() == 1)
      return Targets.front();
    Stop = Stop ? Stop : &Include;
    return nullptr;
  }

  void pushOrPop(const Directive &Line) {
    llvm::StringRef Macro = Line.stackedMacro();
    if (Line.Operands[0] == "push_macro")
      Pushed[Macro].push_back(InSource.lookup(Macro));
    else if (!Pushed[Macro].empty())
      InSource[Macro] = Pushed[Macro].pop_back_val();
  }

  /// Whether `#ifndef X` does no more for the slice than to define X. A build
  /// that defines X itself then differs only in the value.
  bool onlyGivesDefault(const Directive &Test) const {
    if (!Test.Default || Test.isGuard())
      return Test.Default;
    const OuterMacro *Given = ownValue(Test.Default->Operand);
    return !(Given && Given->Value) && !Code.isText(Test) &&
           std::none_of(&Test + 1, Test.Next, [&](const Directive &Inner) {
             return &Inner != Test.Default && Code.selects(Inner);
           });
  }

  bool holds(const Directive &Test) {
    Current = &Test;
    if (Test.Name == "else")
      return true;
    if (onlyGivesDefault(Test))
      return !isDefined(Test.Default->Operand, /*Decides=*/false);
    if (Test.Name.ends_with("def"))
      return isDefined(Test.Operand) != Test.Name.ends_with("ndef");
    Expansion.clear();
    FreeValues.clear();
    Computes = Compares = false;
    expand(Test.Operands, /*Decides=*/true);
    std::optional<int64_t> Value = evaluateCondition(Expansion);
    if (!Value && !Stop)
      Stop = &Test;
    // The values that are tried are sure to turn only a comparison of one macro
    // with numbers.
    if (!Stop && ((Computes && !FreeValues.empty()) ||
                  (Compares && FreeValues.size() > 1)))
      All.Computed[&Test].insert(*Value);
    return Value.value_or(0);
  }

  static bool isArithmetic(llvm::StringRef Text) {
    return llvm::is_contained(
        {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "~"}, Text);
  }

  void decide(llvm::StringRef Name) {
    if (!Stop && Undecided.empty() && !All.Decided.contains(Name) &&
        !All.Settled.contains(Name))
      std::tie(Undecided, Stop) = std::pair(Name, Current);
  }

  /// The value of a macro that the source has not defined.
  const MacroValue &outerValue(llvm::StringRef Name) const {
    static const MacroValue Undefined;
    if (auto It = All.Changed.find(Name.str()); It != All.Changed.end())
      return It->second;
    const OuterMacro *Given = ownValue(Name);
    return Given ? Given->Value : Undefined;
  }

  bool isDefined(llvm::StringRef Name, bool Decides = true) {
    if (const Directive *Line = InSource.lookup(Name))
      return Line->isDefine();
    if (Decides)
      decide(Name);
    return outerValue(Name).has_value();
  }

  void expand(llvm::ArrayRef<Token> Tokens, bool Decides) {
    while (!Tokens.empty()) {
      const Token &T = Tokens.consume_front();
      if (T == "defined" && !Tokens.empty()) {
        bool InParentheses = Tokens.size() > 2 && Tokens[0] == "(";
        Expansion.push_back(isDefined(Tokens[InParentheses].Text) ? "1" : "0");
        Tokens = Tokens.drop_front(InParentheses ? 3 : 1);
      } else if (T == "true" || T == "false") {
        Expansion.push_back(T == "true" ? "1" : "0");
      } else if (T.Is != Token::Word) {
        Computes |= Decides && isArithmetic(T.Text);
        Compares |= isComparison(T.Text);
        Expansion.push_back(T.Text);
      } else if (!Tokens.empty() && Tokens[0] == "(") {
        Expansion.push_back("a call");
      } else {
        expandMacro(T.Text, Decides);
      }
    }
  }

  void expandMacro(llvm::StringRef Name, bool Decides) {
    const Directive *Line = InSource.lookup(Name);
    if (Decides && (!Line || Line->isDefault())) {
      decide(Name);
      if (!isVersion(Name) && !All.Settled.contains(Name) &&
          !Name.starts_with("__CUDACC_VER"))
        FreeValues.insert(Name);
    }
    if (!isDefined(Name, /*Decides=*/false) ||
        llvm::is_contained(Expanding, Name) || ++Steps >= MaxStepsInRun)
      return Expansion.push_back("0");
    Expanding.push_back(Name);
    if (Line)
      expand(Line->macro().Body, Decides);
    else
      expand(tokenize(intern(*outerValue(Name))), /*Decides=*/false);
    Expanding.pop_back();
  }

  Search &All;
  const Slice &Code;
  const Unit &Own;
  /// The latest `#define` or `#undef` of each macro.
  llvm::StringMap<const Directive *> InSource;
  llvm::StringMap<llvm::SmallVector<const Directive *>> Pushed;
  llvm::DenseSet<const FileMap *> Once;
  std::vector<const FileMap *> Open;
  std::vector<const Directive *> Includes;
  size_t Steps = 0;

  const Directive *Current = nullptr;
  std::vector<llvm::StringRef> Expansion, Expanding;
  llvm::StringSet<> FreeValues;
  bool Computes = false, Compares = false;
};

class Lister {
public:
  Lister(const Slice &Code, llvm::ArrayRef<const Unit *> Own,
         const llvm::StringSet<> &Settled, const Span &Launch)
      : All{Code, Settled}, Own(Own) {
    if (const FileMap *File = Code.Map.file(Launch.File)) {
      const Directive *Branch = File->branchAt(Launch.Begin);
      Anchor = Branch ? static_cast<const void *>(Branch) : File;
      if (Branch ? !Code.isText(*Branch) : !Code.isText(*File))
        Anchor = nullptr;
    }
  }

  OrRefusal<std::vector<Build>> run() {
    if (Objection Flaw = explore())
      return *Flaw;
    for (const auto &[Test, Results] : All.Computed)
      if (Results.size() < 2)
        return unknownTest(*Test);
    return Found;
  }

private:
  static Refusal unknownTest(const Directive &Test) {
    std::string Macro;
    for (const Token &T : llvm::reverse(Test.Operands))
      if (T.Is == Token::Word && T != "defined")
        Macro = T.Text;
    return {"this test of '" + Macro +
                "' bears on the launch, and no build could be made that "
                "turns it the other way",
            Test.Where};
  }

  Refusal tooMany() const {
    std::set<std::string> Macros;
    for (const Build &Each : Found)
      llvm::set_union(Macros, llvm::make_first_range(Each));
    if (Macros.empty())
      llvm::set_union(Macros, llvm::make_first_range(All.Changed));
    Macros.erase(Architecture.str());
    constexpr size_t MaxNamed = 12;
    std::vector<std::string> Named(Macros.begin(), Macros.end());
    if (Named.size() > MaxNamed) {
      Named.resize(MaxNamed);
      Named.back() =
          "and " + std::to_string(Macros.size() - MaxNamed + 1) + " more";
    }
    return {"too many builds bear on this launch to parse them all; -D or -U "
            "settles each of " +
                llvm::join(Named, ", "),
            FirstTest};
  }

  Objection explore() {
    if (++Runs > MaxRuns)
      return tooMany();
    bool IsForDevice =
        llvm::any_of(llvm::make_first_range(All.Changed), isDeviceOnly);
    std::vector<Selection> Selected;
    for (const Unit *Each : Own) {
      Run Pass(All, *Each);
      if (!Pass.Undecided.empty())
        return decide(Pass);
      if (Pass.Stop && Pass.Stop->Name != "error")
        return unknownTest(*Pass.Stop);
      // The launch is compiled for the host, whatever the device's side sees.
      bool HasLaunch = !Selected.empty() || !Anchor ||
                       Pass.Selected.Text.count(Anchor) || IsForDevice;
      if (Pass.Stop || !HasLaunch)
        return std::nullopt;
      Selected.push_back(std::move(Pass.Selected));
    }
    // A launch rests on what its two sides select together.
    std::vector<Selection> OnHost = Selected;
    if (IsForDevice) {
      Search Host = hostSide();
      for (auto [Each, Text] : llvm::zip(Own, OnHost)) {
        Run Pass(Host, *Each);
        if (!Pass.Undecided.empty())
          return decide(Pass);
        Text = std::move(Pass.Selected);
      }
    }
    if (Seen.emplace(std::move(OnHost), std::move(Selected)).second &&
        !All.Changed.empty())
      Found.push_back(All.Changed);
    return Found.size() > MaxBuilds ? Objection(tooMany()) : std::nullopt;
  }

  /// The build that is being tried, without the device's macros.
  Search hostSide() const {
    Search Host{All.Code, All.Settled, All.Decided};
    for (const auto &Macro : All.Changed)
      if (!isDeviceOnly(Macro.first))
        Host.Changed.insert(Macro);
    return Host;
  }

  /// Tries each value of the macro at which a run stopped.
  Objection decide(const Run &Stopped) {
    const llvm::StringRef Macro = Stopped.Undecided;
    const OuterMacro *Given = Stopped.ownValue(Macro);
    const Directive *Test = Stopped.Stop;
    auto [Values, IsNew] = Others.try_emplace({Macro, Given});
    if (IsNew)
      Values->second = otherValuesOf(Macro, Given, All.Code);
    if (Test && !FirstTest && !Values->second.empty())
      FirstTest = Test->Where;

    All.Decided.insert(Macro);
    Objection Flaw = Given ? explore() : std::nullopt;
    for (const MacroValue &Value : Values->second)
      if (!Flaw) {
        All.Changed[Macro.str()] = Value;
        Flaw = explore();
      }
    All.Changed.erase(Macro.str());
    All.Decided.erase(Macro);
    return Flaw;
  }

  Search All;
  llvm::ArrayRef<const Unit *> Own;
  /// The branch or file that holds the launch.
  const void *Anchor = nullptr;
  Span FirstTest;
  std::map<std::pair<llvm::StringRef, const OuterMacro *>,
           std::vector<MacroValue>>
      Others;
  /// On the host, and on the device.
  std::set<std::pair<std::vector<Selection>, std::vector<Selection>>> Seen;
  std::vector<Build> Found;
  size_t Runs = 0;
};

} // namespace

OrRefusal<std::vector<Build>> listBuilds(const Slice &Code,
                                         llvm::ArrayRef<const Unit *> Own,
                                         const llvm::StringSet<> &Settled,
                                         const Span &Launch) {
  return Lister(Code, Own, Settled, Launch).run();
}

} // namespace launchfix
