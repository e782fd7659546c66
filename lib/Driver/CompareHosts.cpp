#include "Driver/CompareHosts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

namespace {

/// A fix moves lines, whose numbers get into names and strings.
std::string withoutDigits(llvm::StringRef Text) {
  std::string Rest = Text.str();
  llvm::erase_if(Rest, llvm::isDigit);
  return Rest;
}

/// For each variable, a name that is the same in both versions.
std::vector<std::string> identify(const Function &Host,
                                  llvm::function_ref<Span(Span)> Original) {
  std::vector<std::string> Names;
  Names.reserve(Host.Variables.size());
  for (const Variable &Each : Host.Variables)
    Names.push_back(Each.isTemporary()
                        ? ""
                        : withoutDigits(Each.Name) + "@" +
                              std::to_string(Original(Each.Where).Begin));
  return Names;
}

/// The variable in which an address lies, if that is plain.
std::optional<size_t> variableAt(const Node &Address) {
  if (Address.Is == Op::Offset)
    return variableAt(Address[0]);
  return Address.Is == Op::Local ? std::optional<size_t>(Address.Number)
                                 : std::nullopt;
}

/// Whether N is seen to write to anything but the variables that pass IsOwn, or
/// to call on the GPU.
bool hasEffect(const Node &N, const Function &In, const FindCallee &Callees,
               llvm::function_ref<bool(size_t)> IsOwn, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (N.Is == Op::Launch || (N.Is == Op::Library && N.Text.starts_with("cuda")))
    return true;
  if (N.Is == Op::Store)
    if (const auto Index = variableAt(N[0]); !Index || !IsOwn(*Index))
      return true;
  if (N.Is == Op::Call && Depth < MaxDepth) {
    const Function &Callee = Callees(In, N.Text);
    if (hasEffect(
            Callee.Body, Callee, Callees, [](size_t) { return true; },
            Depth + 1))
      return true;
  }
  return llvm::any_of(N.Kids, [&](const Node &Kid) {
    return hasEffect(Kid, In, Callees, IsOwn, Depth);
  });
}

/// A function as text. Each variable says how many writes came before it, so
/// two expressions with one text have one value, wherever they stand.
class Transcript {
public:
  using Sizes = std::array<std::string, 2>;
  struct Launched {
    const Node *Source;
    /// Empty where the helper chooses.
    Sizes Written;
    /// What the helper is given to fall back on.
    std::optional<Sizes> Kept;
    /// The shared memory, the stream, any kernel pointer and the arguments.
    std::vector<std::string> Values;
    /// Whether its shape was made from values that have changed since.
    bool IsStale = false;
  };

  Transcript(const Function &Host, std::vector<std::string> Names,
             llvm::ArrayRef<std::string> OtherNames, SourceFiles &Sources)
      : Host(Host), Names(std::move(Names)), Sources(Sources),
        Others(OtherNames.begin(), OtherNames.end()),
        Writes(Host.Variables.size()) {
    Text = write(Host.Body);
  }

  /// Whether the other version has no counterpart of the variable.
  bool isOwn(size_t Index) const {
    return Names[Index].empty() || !Others.count(Names[Index]);
  }

  std::string Text;
  std::vector<Launched> Launches;
  /// The statements that only set variables which the other version lacks.
  std::vector<const Node *> Lone;

private:
  struct Definition {
    const Node *Value;
    std::string Text;
    std::optional<Sizes> Kept;
    size_t LaunchesBefore;
  };

  bool isLone(std::optional<size_t> Index) const {
    return Index && !Names[*Index].empty() && isOwn(*Index);
  }

  /// `blocks++` saves the old value, stores the new, and yields the old.
  bool isLoneIncrement(const Node &Block) const {
    if (Block.Kids.size() != 3 || Block[1].Is != Op::Store ||
        Block[2].Is != Op::Load)
      return false;
    const std::optional<size_t> Saved = variableAt(Block[2][0]);
    return Saved && Names[*Saved].empty() && isLone(variableAt(Block[1][0]));
  }

  /// A lambda's own fields are in the order in which it first uses them.
  bool isClosure(const Node &Address) const {
    return Host.Name == "operator()" && Address.Is == Op::Load &&
           Address[0].Is == Op::Local && Address[0].Number == 0;
  }

  std::string write(const Node &N) {
    switch (N.Is) {
    case Op::Block:
      return block(N);
    case Op::Launch:
      return launch(N);
    case Op::Load:
      return load(N);
    case Op::Local:
    case Op::Declare:
    case Op::Doubt:
      return Names[N.Number].empty()
                 ? ";"
                 : Names[N.Number] + "#" + std::to_string(Writes[N.Number]);
    case Op::Store:
      return store(N);
    case Op::Choose:
      return branch(N);
    case Op::Loop:
      return loop(N);
    case Op::Helper:
      return helper(N);
    case Op::Offset:
      return isClosure(N[0]) ? write(N[0]) : plain(N);
    case Op::Unknown:
      // The helper's temporaries have one.
      return N.Text == "a destructor" ? "" : plain(N);
    default:
      return plain(N);
    }
  }

  std::string plain(const Node &N) {
    std::string Result = llvm::formatv(
        "{0} {1} {2}(", int(N.Is),
        N.Ty.Is == Type::Record ? -1 : N.Ty.code() * 8 + N.Ty.Is, label(N));
    for (const Node &Kid : N.Kids)
      Result += write(Kid) + ",";
    return Result + ")";
  }

  /// The Number and the Text, as far as a safe fix keeps them.
  std::string label(const Node &N) {
    if (N.Is == Op::Constant) {
      // One from a macro may be __LINE__. One with no text is a field's offset.
      const llvm::StringRef Written = Sources.text(N.Where);
      const bool IsSteady = N.Where ? !Written.take_while(llvm::isDigit).empty()
                                    : N.Ty.Size == sizeof(int64_t);
      return IsSteady ? std::to_string(N.Number) : "";
    }
    if (N.Is == Op::Global && N.Text.starts_with("a string "))
      return N.Text.rsplit(' ').first.str();
    return withoutDigits(N.Text) +
           (N.Is == Op::Offset ? std::to_string(N.Number) : "");
  }

  std::string block(const Node &N) {
    // A lambda captures what it uses, which a fix changes.
    if (N.Text == Captures)
      return "";
    if (!N.Kids.empty() && N[0].Is == Op::Declare && isLone(N[0].Number))
      return define(N);
    if (isLoneIncrement(N)) {
      Lone.push_back(&N);
      return "";
    }
    std::string Result;
    for (const Node &Kid : N.Kids) {
      const bool IsYielded = &Kid == &N.Kids.back() && N.Ty.Is != Type::Void;
      // As in `(void)blocks;`.
      if (IsYielded || (Kid.Is == Op::Load ? Kid[0] : Kid).Is != Op::Local)
        Result += write(Kid);
    }
    return Result;
  }

  /// What a new variable is given stands in for each read of it.
  std::string define(const Node &Declaration) {
    Lone.push_back(&Declaration);
    const Node *Value = nullptr;
    forEachNode(Declaration, [&](const Node &N) {
      if (!Value && N.assigns(Declaration[0].Number))
        Value = &N[1];
    });
    if (Value) {
      Kept.reset();
      std::string Given = write(*Value);
      Definitions[Declaration[0].Number] = {Value, std::move(Given), Kept,
                                            Launches.size()};
    }
    return "";
  }

  std::string load(const Node &N) {
    const auto Found = Definitions.find(N[0].Number);
    if (N[0].Is != Op::Local || Found == Definitions.end()) {
      ReadsMemory |= isInMemory(N[0]);
      return plain(N);
    }
    const Definition &Given = Found->second;
    if (Given.LaunchesBefore != Launches.size()) {
      ReadsMemory = false;
      IsStale |= write(*Given.Value) != Given.Text || ReadsMemory;
    }
    if (Given.Kept)
      Kept = Given.Kept;
    return Given.Text;
  }

  /// Whether Address is plainly of something whose writes are not counted.
  bool isInMemory(const Node &Address) const {
    if (Address.Is == Op::Offset)
      return isInMemory(Address[0]);
    if (Address.Is != Op::Local)
      return Address.Is == Op::Global || Address.Is == Op::Load;
    const Variable &Own = Host.Variables[Address.Number];
    return !Own.isTemporary() && Own.Escapes && !Own.IsFixed;
  }

  std::string store(const Node &N) {
    const std::optional<size_t> Index = variableAt(N[0]);
    if (isLone(Index)) {
      Lone.push_back(&N);
      return "";
    }
    std::string Result = plain(N);
    if (Index)
      ++Writes[*Index];
    return Result;
  }

  /// An `if` goes with the variables that are all it sets.
  std::string branch(const Node &N) {
    const std::string Test = write(N[0]);
    const size_t LoneBefore = Lone.size();
    const std::string Then = write(N[1]), Else = write(N[2]);
    if (!Then.empty() || !Else.empty())
      return "if(" + Test + "," + Then + "," + Else + ")";
    if (Lone.size() > LoneBefore)
      Lone.push_back(&N[0]);
    return "";
  }

  std::string loop(const Node &N) {
    // A macro may gain a `do { ... } while (0)`.
    if (const Node &Test = ignoreConversions(N[1]);
        N.Number && Test.Is == Op::Constant && !Test.Number)
      return write(N[2]);
    forEachNode(N, [&](const Node &Part) {
      if (const auto Index =
              Part.Is == Op::Store ? variableAt(Part[0]) : std::nullopt)
        ++Writes[*Index];
    });
    return plain(N);
  }

  std::string helper(const Node &N) {
    if (N.Text != "instead_of" && N.Text != "regroup")
      return plain(N);
    const std::string Shape = write(N[0]);
    const Sizes Given{write(N[1]), write(N[2])};
    // One thread is right for a loop that gave each thread a run of items.
    if (Sources.text(N[1].Where) != "1" || Sources.text(N[2].Where) != "1")
      Kept = Given;
    return Shape + Given[0] + Given[1];
  }

  std::string launch(const Node &N) {
    Launched Own{&N};
    Kept.reset();
    IsStale = false;
    for (auto [Text, Size] : llvm::zip(Own.Written, N.Kids)) {
      bool IsChosen = false;
      forEachNode(Size,
                  [&](const Node &Part) { IsChosen |= Part.Is == Op::Helper; });
      Text = write(Size);
      if (IsChosen)
        Text.clear();
    }
    Own.Kept = Kept;
    Own.IsStale = IsStale;
    llvm::ArrayRef<Node> Values = llvm::ArrayRef(N.Kids).drop_front(2);
    if (!N.Text.empty())
      Own.Values.push_back(write(Values.consume_back()));
    for (const Node &Value : Values)
      if (Value.Is != Op::Aside)
        Own.Values.push_back(write(Value));
    Launches.push_back(std::move(Own));
    return "launch;";
  }

  const Function &Host;
  const std::vector<std::string> Names;
  SourceFiles &Sources;
  const std::set<std::string> Others;
  std::vector<size_t> Writes;
  std::map<size_t, Definition> Definitions;
  /// Of the expression that is being written.
  std::optional<Sizes> Kept;
  bool IsStale = false, ReadsMemory = false;
};

} // namespace

std::string compareHosts(const Function &Before, const Function &After,
                         const FindCallee &Callees,
                         llvm::function_ref<Span(Span)> Original,
                         SourceFiles &OldText, SourceFiles &NewText) {
  const std::vector<std::string> OldNames =
                                     identify(Before, [](Span S) { return S; }),
                                 NewNames = identify(After, Original);
  const Transcript Old(Before, OldNames, NewNames, OldText),
      New(After, NewNames, OldNames, NewText);
  auto IsMissed = [&](const Node *Dropped) {
    return hasEffect(*Dropped, Before, Callees,
                     [&](size_t Index) { return Old.isOwn(Index); });
  };
  if (Old.Text != New.Text || Old.Launches.size() != New.Launches.size())
    return "a statement would change";
  if (llvm::any_of(Old.Lone, IsMissed))
    return "a side effect would be removed with a variable";

  for (auto [Was, Is] : llvm::zip(Old.Launches, New.Launches)) {
    if (Was.Values.size() > Is.Values.size() ||
        !std::equal(Was.Values.begin(), Was.Values.end(), Is.Values.begin()))
      return "a launch would get another argument, stream or size of shared "
             "memory";
    // A shape of the user's own may have been kept for longer on purpose.
    if (Was.Written[0].empty())
      continue;
    if (Is.IsStale)
      return "a launch would share a shape that was made from other values";
    for (size_t At : {0, 1}) {
      const bool IsChosen = Is.Written[At].empty();
      const bool IsKept = Is.Kept && (*Is.Kept)[At] == Was.Written[At];
      if (!IsChosen && Is.Written[At] != Was.Written[At])
        return "a launch would get another shape than the helper's or its own";
      if (Is.Kept && !IsKept)
        return "a launch would fall back on another shape than its old one";
      if (IsChosen && !IsKept && IsMissed(&(*Was.Source)[At]))
        return "a side effect would be removed with a shape";
    }
  }
  return "";
}

} // namespace launchfix
