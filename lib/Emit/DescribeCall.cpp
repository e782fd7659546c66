#include "Emit/DescribeCall.h"
#include "Emit/Hints.h"
#include "Emit/LaunchNames.h"
#include "Emit/PlaceCall.h"
#include "Emit/RewordCount.h"
#include "Legality/ArrayTest.h"
#include "Legality/Conditions.h"
#include "Legality/Counters.h"
#include "Legality/SizedLaunch.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

/// The launch's present number of threads, for each added parameter.
static OrRefusal<std::vector<Spelling>>
spellBounds(const Instance &Launch, llvm::ArrayRef<AddedParameter> Added,
            SourceFiles &Sources) {
  const LaunchSite &Site = Launch.site();
  LaunchNames Names(Launch, Added, Sources);
  // The grid is computed before the arguments, which could then change it.
  const bool IsStable =
      Launch.Source->Values->ChevronsAreStable ||
      llvm::none_of(Site.Arguments, std::mem_fn(&Argument::HasSideEffects));
  std::vector<Spelling> Bounds;
  for (const AddedParameter &Each : Added) {
    const std::optional<Spelling> Value = Names.spell(Each);
    if (!Value || !IsStable || !Site.NextArgument)
      return Refusal{
          "the kernel needs a bound, which cannot be passed here; "
          "give it the number of items, and test its index against that",
          Site.Where};
    Bounds.push_back(*Value);
  }
  return Bounds;
}

namespace {

class Describer {
public:
  Describer(const Resizing &Found, Coverage Allowed, SourceFiles &Sources)
      : Found(Found), Allowed(Allowed), Launch(Found.Launch),
        Site(Launch.site()), Sources(Sources),
        Names(Launch, Found.addedParameters(), Sources) {}

  OrRefusal<HelperCall> run() {
    if (Found.Shape.regroups())
      return regroup();
    Call.Is = Found.Shape.strides() ? HelperCall::Strided : HelperCall::Each;
    Call.KeepsBlock = Found.KeepsBlock;
    Call.Arguments = {handle()};
    for (unsigned D = 0, Rank = rank(); D < Rank; ++D) {
      std::optional<std::string> Extent = extent(D);
      if (!Extent)
        return refuse(std::string("the number of items along ") + "xyz"[D] +
                          " cannot be written at the launch; pass it to the "
                          "kernel as an argument",
                      Found.Shape.along(D)->Where);
      Call.Arguments.push_back(*Extent);
    }
    addOptions();
    if (Objection Flaw = addTests())
      return *Flaw;
    const OrRefusal<std::vector<Spelling>> Bounds =
        spellBounds(Launch, Found.addedParameters(), Sources);
    if (!Bounds)
      return Bounds.refusal();
    for (const Spelling &Each : *Bounds)
      Call.Bounds.push_back(Each.Text);
    for (const CopiedCount &Each : Counts)
      llvm::append_range(Call.Rewordings,
                         rewordCount(Each, Found, *Bounds, Sources));
    Call.Variables = Names.hoisted();
    Call.Inputs = Names.Inputs;
    return Call;
  }

private:
  HelperCall regroup() {
    Call.Is = HelperCall::Regroup;
    Call.Arguments = {handle(), text(Site.Grid), text(Site.Block)};
    Call.HasSideEffects = Site.Grid.HasSideEffects || Site.Block.HasSideEffects;
    addOptions();
    return Call;
  }

  Refusal refuse(const std::string &Why, const Span &Where) const {
    if (!Names.Obstacle.empty())
      return {Names.Obstacle, Site.Where};
    return {Why, Where ? Where : Site.Chevrons};
  }

  /// A cast that picks the kernel among overloads lists its new parameters too.
  std::string handle() const {
    std::string Handle = Site.Handle;
    if (llvm::StringRef(Handle).starts_with("static_cast<"))
      for (const AddedParameter &Each : Found.addedParameters()) {
        size_t End = Handle.rfind(")>(");
        Handle.insert(End,
                      (Handle[End - 1] == '(' ? "" : ", ") + Each.TypeName);
      }
    return Handle;
  }

  std::string text(const Argument &Each) const {
    return Sources.text(Each.Where).str();
  }

  unsigned rank() const {
    unsigned Rank = 3;
    while (!Found.Shape.along(Rank - 1) &&
           (Found.Shape.keepsBlock() || !findUnsizedGuard(Launch, Rank - 1)))
      --Rank;
    return Rank;
  }

  /// The helper keeps a counter plus its stride within the type of the end that
  /// it is given, so that type must be no wider than the counter (condition 9).
  std::optional<Spelling> endOfLoop(const ItemAxis &Along, Sym End) {
    std::optional<Spelling> Text = Names.spell(Names.unconverted(End));
    bool IsSmall =
        Launch.bind(End).resolved().constant().value_or(INT64_MAX) < 1 << 30;
    if (Text && !IsSmall && Text->Ty.valueBits() > Along.Counter.valueBits() &&
        enforces(Condition::NothingWraps))
      return Text->as(Along.Counter);
    return Text;
  }

  std::optional<std::string> extent(unsigned D) {
    if (!Found.Shape.along(D))
      return "launchfix::unused()";
    const ItemAxis &Along = *Found.Shape.along(D);
    if (!Along.isResized()) {
      std::optional<Spelling> Blocks =
          Names.spell(geometry(Builtin::GridDim, D));
      return Blocks ? std::optional("launchfix::blocks(" + Blocks->Text + ")")
                    : std::nullopt;
    }
    Range Items = *Along.Items;
    // `i - n < 0` has n items.
    if (!Along.strides() && Items.End.resolved() == 0 &&
        (0 - Items.First).atom())
      Items.End = 0 - std::exchange(Items.First, 0);
    // `i <= last` has no end of its own, and `last + 1` may not fit its type.
    bool IsInclusive = (Items.End - 1).atom() && !unwritten(Items.End).atom();
    Sym Bound = Items.End - int(IsInclusive);
    if (Sym Bare = beforeMadeUnsigned(Bound);
        Items.isPlain() && !IsInclusive && !Along.strides() &&
        (!Found.Predicates.empty() || Launch.provesEqual(Bare, Bound)))
      Bound = Bare;
    std::optional<Spelling> End =
        Along.strides() ? endOfLoop(Along, Bound) : Names.spell(Bound);
    std::optional<Spelling> First = Names.spell(Items.First),
                            Step = Names.spell(Items.Step);
    if (!End || !First || !Step)
      return std::nullopt;
    if (hasUnsureStart(Launch, Along) && !Found.Predicates.empty())
      First = First->as(Type::integer(First->Ty.Size, true));
    const bool IsByBlock = Along.On == ItemAxis::Block;
    CopiedCount Count{Bound, *End, "",
                      Items.Step.resolved() == 1 ? "" : ", " + Step->Text};
    auto Enclose = [&](const std::string &Opening) {
      Count.Before.insert(0, "launchfix::" + Opening);
      Count.After += ")";
    };
    if (IsInclusive ||
        (IsByBlock ? Items.First.resolved() != 0 : !Items.isPlain()))
      Enclose((IsInclusive ? "through(" : "range(") + First->Text + ", ");
    if (IsByBlock)
      Enclose("by_block(");
    else if (Found.Shape.strides() && !Along.strides())
      Enclose("covered(");
    Counts.push_back(Count);
    return Count.Before + End->Text + Count.After;
  }

  void addOptions() {
    auto Repeat = [&](const char *Option, const Argument &Each) {
      if (Each.Where && !Each.HasSideEffects &&
          !llvm::is_contained({"0", "NULL", "nullptr"},
                              Sources.text(Each.Where)))
        Call.Options.push_back({Option, {text(Each)}});
    };
    if (Found.KeepsBlock)
      Call.Options.push_back({"fixed_block", {text(Site.Block)}});
    Repeat("shared", Site.Shared);
    Repeat("on", Site.Stream);
    llvm::append_range(Call.Options, findHints(Found).options());
  }

  static std::string chainOfArrays(llvm::ArrayRef<Spelling> Pairs,
                                   size_t Written) {
    std::string Text = "launchfix::";
    for (size_t At = 0; At < Pairs.size(); At += 2)
      Text += (At < 2 * Written ? "writes(" : "reads(") + Pairs[At].Text +
              ", " + Pairs[At + 1].Text + ").";
    return Text + "apart()";
  }

  std::optional<std::string> condition(const Predicate &Test) {
    std::vector<Spelling> Operands;
    const bool IsChain = Test.Is == Predicate::Separate;
    for (Sym Operand : llvm::drop_begin(Test.Operands, IsChain)) {
      std::optional<Spelling> Text = Names.spell(Operand);
      if (!Text)
        return std::nullopt;
      if (const auto Array = arrayArgument(Launch, Operand.atom());
          Array && Array->IsUntyped)
        Text->Text = "(const char *)" + Text->operand();
      Operands.push_back(*Text);
    }
    if (IsChain)
      return chainOfArrays(Operands, Test.Operands[0].constantTerm());
    if (Test.Is == Predicate::Apart)
      return "launchfix::apart(" +
             llvm::join(llvm::map_range(Operands, std::mem_fn(&Spelling::Text)),
                        ", ") +
             ")";
    if (Test.Is == Predicate::Equals)
      return Operands[0].operand() + " == " + Operands[1].Text;
    auto Side = [](const Spelling &Value) {
      return llvm::is_contained({"+", "-", "*", "/"}, Value.Operator)
                 ? Value.Text
                 : Value.operand();
    };
    if (Test.Operands[0].constant())
      return Side(Operands[1]) + " <= " + Operands[0].Text;
    if (Test.Operands[1] == 1)
      return Side(Operands[0]) + " > 0";
    // A start below 0 may have been converted to an unsigned type on its way.
    return Operands[0].as(Type::integer(Operands[0].Ty.Size, true)).operand() +
           " >= " + Operands[1].Text;
  }

  bool spellTests(std::vector<std::string> &Tests) {
    auto Add = [&](const Predicate &Test) {
      std::optional<std::string> Text = condition(Test);
      if (Text && !llvm::is_contained(Tests, *Text))
        Tests.push_back(*Text);
      return Text.has_value();
    };
    for (const Predicate &Each : Found.Predicates)
      if (!Each.Operands.empty() && !Add(Each))
        return false;
    // A quotient that is copied is not the kernel's if its divisor is negative.
    // The old shape of a launch with a bug is nothing to fall back on.
    // Spelling one may add more.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (size_t At = 0; At < Names.Divisors.size(); ++At)
      if (Allowed == Coverage::Same &&
          !Add({Predicate::AtLeast, {Names.Divisors[At], 1}}))
        return false;
    return true;
  }

  Objection addTests() {
    // The old values are handed over also to keep their side effects.
    Call.HasSideEffects =
        (Site.Grid.HasSideEffects || Site.Block.HasSideEffects) &&
        !Instance(*Launch.Code, *Launch.Source).usesHelper() &&
        enforces(Condition::LocalEdit);
    if (Found.KeepsBlock && Site.Block.HasSideEffects)
      return Refusal{"its block has a side effect, and would be computed "
                     "twice; compute it in a variable first",
                     Site.Block.Where};
    std::vector<std::string> Tests;
    if (!spellTests(Tests))
      return refuse("the fix needs a check at run time that cannot be written "
                    "with the launch's arguments; pass the kernel each count "
                    "and pointer as an argument of its own",
                    Site.Where);
    if (Found.FallsBackOnOneThread) {
      for (const Argument *Size : {&Site.Grid, &Site.Block})
        if (Size->MustRun && !Size->Effect.empty())
          return Refusal{"'" + Size->Effect +
                             "' would no longer run; compute it in a variable "
                             "first",
                         Size->Where};
      Call.Options.push_back({"instead_of", {"1", "1"}});
    } else if (Call.HasSideEffects || !Found.Predicates.empty() ||
               !Tests.empty()) {
      Call.Options.push_back(
          {"instead_of", {text(Site.Grid), text(Site.Block)}});
      if (unsigned Count = Found.Shape.flattened(); Count > 1)
        Call.Options.push_back({"flattened", {std::to_string(Count)}});
    }
    if (llvm::is_contained(Found.Predicates, Predicate{Predicate::ManyBlocks}))
      Call.Options.push_back({"unless_one_block"});
    if (!Tests.empty())
      Call.Options.push_back({"only_if", {llvm::join(Tests, " && ")}});
    return std::nullopt;
  }

  const Resizing &Found;
  const Coverage Allowed;
  const Instance &Launch;
  const LaunchSite &Site;
  SourceFiles &Sources;
  LaunchNames Names;
  HelperCall Call;
  std::vector<CopiedCount> Counts;
};

} // namespace

OrRefusal<HelperCall> describeCall(const Resizing &Found, Coverage Allowed,
                                   SourceFiles &Sources) {
  assert(!Found.Flaw && Found.Shape.isResized() && "only a proof is emitted");
  return Describer(Found, Allowed, Sources).run();
}

/// The parameter types by which a handle picks its kernel, each with a comma.
static std::string typesIn(llvm::StringRef Handle) {
  if (Handle.consume_front("launchfix::overload<"))
    return Handle.rsplit(">::of(").first.str() + ",";
  if (Handle.consume_front("static_cast<void (*)("))
    return Handle.rsplit(")>(").first.str() + ",";
  return "";
}

/// A build with more overloads needs more types, which serve the others too.
static bool isMoreExact(llvm::StringRef Handle, llvm::StringRef Other) {
  return Other.starts_with("launchfix::overload<") &&
         llvm::StringRef(typesIn(Handle)).starts_with(typesIn(Other));
}

void equateCounts(const HelperCall &Kept, HelperCall &Other,
                  const LaunchSite &Site, SourceFiles &Sources) {
  auto IsWord = [](llvm::StringRef Text) { return tokenize(Text).size() == 1; };
  std::vector<std::string> Tests;
  for (auto [Own, Theirs] :
       llvm::drop_begin(llvm::zip(Kept.Arguments, Other.Arguments)))
    // A test of two numbers would never pass.
    if (Own != Theirs && IsWord(Own) && IsWord(Theirs) &&
        (!llvm::isDigit(Own.front()) || !llvm::isDigit(Theirs.front())))
      Tests.push_back(Own + " == " + std::exchange(Theirs, Own));
  if (Tests.empty())
    return;
  Other.Options.push_back({"instead_of",
                           {Sources.text(Site.Grid.Where).str(),
                            Sources.text(Site.Block.Where).str()}});
  Other.Options.push_back({"only_if", {llvm::join(Tests, " && ")}});
}

bool mergeCalls(HelperCall &Into, const HelperCall &Other) {
  auto IsOneOf = [](const HelperCall::Option &Each,
                    llvm::ArrayRef<llvm::StringRef> Names) {
    return llvm::is_contained(Names, Each.Name);
  };
  // This one loosens a test.
  auto Flattens = [&](const HelperCall &Call) {
    const auto It = llvm::find_if(Call.Options, [&](const auto &Each) {
      return Each.Name == "flattened";
    });
    return It == Call.Options.end() ? "1" : It->Arguments.front();
  };
  if (Flattens(Into) != Flattens(Other))
    return false;
  // A further test is right for every instance, and so is any hint. A value
  // that one instance does not repeat may have a side effect there.
  llvm::erase_if(Into.Options, [&](const HelperCall::Option &Each) {
    return IsOneOf(Each, {"on", "shared"}) &&
           !llvm::is_contained(Other.Options, Each);
  });
  for (const HelperCall::Option &Each : Other.Options)
    if (IsOneOf(Each, {"instead_of", "only_if", "unless_one_block"}) &&
        !llvm::is_contained(Into.Options, Each))
      Into.Options.push_back(Each);
  Into.HasSideEffects |= Other.HasSideEffects;
  Into.Inputs.insert(Other.Inputs.begin(), Other.Inputs.end());
  llvm::erase_if(Into.Rewordings, [&](const HelperCall::Rewording &Each) {
    return !llvm::is_contained(Other.Rewordings, Each);
  });
  HelperCall Alike = Other;
  Alike.Options = Into.Options;
  Alike.HasSideEffects = Into.HasSideEffects;
  std::string &Own = Into.Arguments.front(), &Theirs = Alike.Arguments.front();
  if (isMoreExact(Theirs, Own))
    Own = Theirs;
  else if (isMoreExact(Own, Theirs))
    Theirs = Own;
  return Alike == Into;
}

OrRefusal<std::vector<Edit>> passBounds(const Instance &Launch,
                                        llvm::ArrayRef<AddedParameter> Added,
                                        SourceFiles &Sources) {
  const OrRefusal<std::vector<Spelling>> Bounds =
      spellBounds(Launch, Added, Sources);
  if (!Bounds)
    return Bounds.refusal();
  std::vector<std::string> Texts;
  for (const Spelling &Each : *Bounds)
    Texts.push_back(Each.Text);
  return appendArguments(Launch.site(), Texts);
}

} // namespace launchfix
