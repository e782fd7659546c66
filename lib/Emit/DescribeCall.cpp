#include "Emit/DescribeCall.h"
#include "Emit/Hints.h"
#include "Emit/LaunchNames.h"
#include "Runtime/Helper.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {
namespace {

constexpr Type SizeType = Type::integer(8, false);

class Writer {
public:
  Writer(const Resizing &Found, SourceFiles &Sources)
      : Found(Found), Launch(Found.Launch), Site(Launch.site()),
        Sources(Sources), Names(Launch, Found.addedParameters(), Sources) {}

  OrRefusal<HelperCall> run() {
    Call.Arguments = {handle()};
    for (unsigned D = 0; D <= Found.Shape.axes().back().Dimension; ++D) {
      std::optional<std::string> Extent = extent(D);
      if (!Extent)
        return Refusal{"the number of items has no name at the launch",
                       Found.Shape.along(D)->Where ? Found.Shape.along(D)->Where
                                                   : Site.Chevrons};
      Call.Arguments.push_back(*Extent);
    }
    addOptions();
    if (!addTests())
      return Refusal{"the fix needs a check at run time that cannot be written "
                     "with the launch's arguments",
                     Site.Where};
    Call.IsStrided = Found.Shape.strides();
    Call.KeepsBlock = Found.KeepsBlock;
    Call.Variables = Names.hoisted();
    return Call;
  }

private:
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

  void addOptions() {
    auto Add = [&](const char *Option, const std::string &Value) {
      Call.Options.push_back({Option});
      if (!Value.empty())
        Call.Options.back().Arguments = {Value};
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
  bool addTests() {
    if (!Found.Predicates.empty())
      Call.Options.push_back(
          {"instead_of", {text(Site.Grid), text(Site.Block)}});
    for (const Predicate &Each : Found.Predicates) {
      std::vector<std::string> Operands;
      for (Sym Operand : Each.Operands) {
        std::optional<Spelling> Text = Names.spell(Operand);
        if (!Text)
          return false;
        Operands.push_back(Text->Text);
      }
      Call.Options.push_back({"only_if",
                              {std::string("launchfix::") + nameOf(Each.Is) +
                               "(" + llvm::join(Operands, ", ") + ")"}});
    }
    return true;
  }

  const Resizing &Found;
  const Instance &Launch;
  const LaunchSite &Site;
  SourceFiles &Sources;
  LaunchNames Names;
  HelperCall Call;
};

} // namespace

OrRefusal<HelperCall> describeCall(const Resizing &Found,
                                   SourceFiles &Sources) {
  assert(!Found.Flaw && Found.Shape.isResized() && "only a proof is emitted");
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
