#include "Emit/SizeWithHelper.h"
#include "Emit/Hints.h"
#include "Emit/LaunchNames.h"
#include "Runtime/Helper.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {
namespace {

constexpr size_t MaxWidth = 100;
constexpr Type SizeType = Type::integer(8, false);

class Writer {
public:
  Writer(const Resizing &Found, SourceFiles &Sources)
      : Found(Found), Launch(Found.Launch), Site(Launch.site()),
        Sources(Sources), Names(Launch, Found.addedParameters(), Sources) {}

  OrRefusal<std::vector<Edit>> run() {
    std::vector<std::string> Arguments{handle()};
    for (unsigned D = 0; D <= Found.Shape.axes().back().Dimension; ++D) {
      std::optional<std::string> Extent = extent(D);
      if (!Extent)
        return Refusal{"the number of items has no name at the launch",
                       Found.Shape.along(D)->Where ? Found.Shape.along(D)->Where
                                                   : Site.Chevrons};
      Arguments.push_back(*Extent);
    }
    addOptions(Arguments);
    std::optional<std::string> Test = runTimeTest();
    if (!Test)
      return Refusal{"the fix needs a check at run time that cannot be written "
                     "with the launch's arguments",
                     Site.Where};

    std::string Prefix =
        Found.Shape.strides() ? "launchfix::stride_" : "launchfix::";
    std::vector<Edit> Edits = Names.bindings();
    auto Replace = [&](const Argument &Old, const char *Name) {
      std::string Call =
          Prefix + Name + "(" + llvm::join(Arguments, ", ") + ")";
      Edits.push_back(
          {Old.Where,
           Test->empty() ? Call : *Test + " ? " + Call + " : " + asDim3(Old)});
    };
    Replace(Site.Grid, "grid");
    if (!Found.KeepsBlock)
      Replace(Site.Block, "block");
    if (!Found.KeepsBlock)
      breakLongLine(Edits);
    return Edits;
  }

private:
  /// Puts the block, which is the last edit, on a line of its own.
  void breakLongLine(std::vector<Edit> &Edits) const {
    Span Line = Sources.lineOf(Site.Grid.Where);
    Span Between{Line.File, Site.Grid.Where.End, Site.Block.Where.Begin};
    size_t Width = Line.End - Line.Begin;
    for (const Edit &Each : Edits)
      Width += Each.Text.size() - (Each.Range.End - Each.Range.Begin);
    if (Width <= MaxWidth || !Line.contains(Site.Block.Where) ||
        Sources.text(Between).trim() != "," || Site.IsInMacro)
      return;
    llvm::StringRef Before =
        Sources.text({Line.File, Line.Begin, Site.Grid.Where.Begin});
    llvm::StringRef Indent = Before.take_while(llvm::isSpace);
    bool CanAlign = Before.size() < MaxWidth / 2 && Edits.size() == 2;
    Edit &Block = Edits.back();
    Block.Range.Begin = Between.Begin;
    Block.Text =
        ("," + Sources.lineBreak(Line.File) + Indent).str() +
        std::string(CanAlign ? Before.size() - Indent.size() : 4, ' ') +
        Block.Text;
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

  std::string asDim3(const Argument &Old) const {
    if (Old.Ty.Is != Type::Record)
      return "dim3(" + text(Old) + ")";
    return Spelling{text(Old), {}, Old.IsPrimary}.operand();
  }

  /// The helper keeps every index within the type of the count that it is
  /// given, so that type must be no wider than the kernel's (condition 9).
  std::optional<Spelling> end(const ItemAxis &Along) {
    const Range &Items = *Along.Items;
    bool IsWide = Items.Comparison & As64Bits;
    bool IsUnsigned = Items.Comparison & AsUnsigned;
    std::optional<Spelling> End = Names.spell(Items.End, Items.narrowest());
    if (!End)
      return std::nullopt;
    bool IsSmall = Launch.bind(Items.End).resolved().constant().value_or(
                       INT64_MAX) < 1 << 30;

    if (Along.strides())
      return !IsSmall && End->Ty.valueBits() > Along.Counter.valueBits()
                 ? End->as(Along.Counter)
                 : End;
    // An unsigned guard admits every thread when the count is negative. The old
    // launch then failed, and so does one for a count of nearly 2^64.
    bool IsNatural = End->Ty.isUnsigned() && Items.End.atom();
    if (IsUnsigned && !IsNatural &&
        !Launch.hostFacts().provesAtLeast(Launch.bind(Items.End), 0) &&
        known(Launch.bind(Items.End)).value_or(-1) < 0) {
      End = Names.spell(Items.End, SizeType);
      return End->as(SizeType);
    }
    Type Compared = Type::integer(IsWide ? 8 : 4, !IsUnsigned);
    return !Items.isPlain() && !IsSmall &&
                   End->Ty.valueBits() > Compared.valueBits()
               ? End->as(Compared)
               : End;
  }

  std::optional<std::string> extent(unsigned D) {
    if (!Found.Shape.along(D))
      return "1";
    const ItemAxis &Along = *Found.Shape.along(D);
    if (!Along.isResized()) {
      std::optional<Spelling> Blocks =
          Names.spell(geometry(Builtin::GridDim, D));
      return Blocks ? std::optional("launchfix::blocks(" + Blocks->Text + ")")
                    : std::nullopt;
    }
    std::optional<Spelling> End = end(Along);
    std::optional<Spelling> First = Names.spell(Along.Items->First);
    std::optional<Spelling> Step = Names.spell(Along.Items->Step);
    if (!End || !First || !Step)
      return std::nullopt;
    if (Along.Items->isPlain())
      return End->Text;
    return "launchfix::range(" + First->Text + ", " + End->Text +
           (Along.Items->Step.resolved() == 1 ? "" : ", " + Step->Text) + ")";
  }

  void addOptions(std::vector<std::string> &Arguments) const {
    auto Add = [&](const char *Option, const std::string &Value) {
      Arguments.push_back(std::string("launchfix::") + Option + "(" + Value +
                          ")");
    };
    auto IsRepeatable = [&](const Argument &Each) {
      return Each.Where && !Each.HasSideEffects && text(Each) != "0";
    };
    if (Found.KeepsBlock)
      Add("fixed_block", text(Site.Block));
    if (IsRepeatable(Site.Shared))
      Add("shared", text(Site.Shared));
    if (IsRepeatable(Site.Stream))
      Add("on", text(Site.Stream));
    Hints Known = findHints(Found);
    if (Known.IsUneven)
      Add("uneven", "");
    if (unsigned D = Known.Contiguous)
      Add(D == 1 ? "along_y" : "along_z", "");
  }

  /// When the new shape applies, if not always; otherwise the old one does.
  std::optional<std::string> runTimeTest() {
    std::vector<std::string> Tests;
    for (const Predicate &Each : Found.Predicates) {
      std::vector<std::string> Operands;
      for (Sym Operand : Each.Operands) {
        std::optional<Spelling> Text = Names.spell(Operand);
        if (!Text)
          return std::nullopt;
        Operands.push_back(Text->Text);
      }
      Tests.push_back(std::string("launchfix::") + nameOf(Each.Is) + "(" +
                      llvm::join(Operands, ", ") + ")");
    }
    Tests.erase(llvm::unique(Tests), Tests.end());
    return llvm::join(Tests, " && ");
  }

  const Resizing &Found;
  const Instance &Launch;
  const LaunchSite &Site;
  SourceFiles &Sources;
  LaunchNames Names;
};

/// A macro of the user's that would garble the helper or a call to it.
Objection findClash(const Launch &L) {
  static const llvm::StringSet<> Words = [] {
    llvm::StringSet<> All;
    for (const Token &T : tokenize(helperText()))
      if (T.Is == Token::Word && !T.InDirective && !T.Text.starts_with("_") &&
          !T.Text.starts_with("LAUNCHFIX") && !T.Text.starts_with("cuda"))
        All.insert(T.Text);
    return All;
  }();
  for (const std::string &Macro : L.In->Macros)
    if (Words.contains(Macro))
      return Refusal{"the macro '" + Macro +
                         "' has a name that launchfix.cuh uses",
                     L.Site->Chevrons};
  return std::nullopt;
}

} // namespace

OrRefusal<std::vector<Edit>> sizeWithHelper(const Resizing &Found,
                                            SourceFiles &Sources) {
  assert(!Found.Flaw && Found.Shape.isResized() && "only a proof is emitted");
  const LaunchSite &Site = Found.Launch.site();
  if (Objection Clash = findClash(*Found.Launch.Source))
    return *Clash;
  for (const Argument *Old : {&Site.Grid, &Site.Block})
    for (const Token &T : tokenize(Sources.text(Old->Where), 0, Comments::Keep))
      if (T.Is == Token::Comment)
        return Refusal{"a comment would be lost", Old->Where};
  return Writer(Found, Sources).run();
}

OrRefusal<std::vector<Edit>> passBounds(const Instance &Launch,
                                        llvm::ArrayRef<AddedParameter> Added,
                                        SourceFiles &Sources) {
  if (Added.empty())
    return std::vector<Edit>();
  const LaunchSite &Site = Launch.site();
  LaunchNames Names(Launch, Added, Sources);
  Edit Appended{Site.NextArgument, ""};
  // The grid is computed before the arguments, which could then change it.
  bool IsPossible =
      Site.NextArgument &&
      llvm::none_of(Site.Arguments, std::mem_fn(&Argument::HasSideEffects));
  for (const AddedParameter &Each : Added) {
    std::optional<Spelling> Value = Names.spell(Each);
    IsPossible &= Value.has_value();
    Appended.Text += ", " + (Value ? Value->Text : "");
  }
  if (!IsPossible)
    return Refusal{"the kernel needs a bound, which cannot be passed here",
                   Site.Where};
  if (Site.Arguments.empty())
    Appended.Text.erase(0, 2);
  return std::vector{Appended};
}

} // namespace launchfix
