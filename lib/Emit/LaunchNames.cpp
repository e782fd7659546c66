#include "Emit/LaunchNames.h"
#include "Builds/DeviceNames.h"
#include "Emit/BothSides.h"
#include "Emit/ChooseName.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

std::optional<Spelling> LaunchNames::spell(Sym Value) {
  Copier.uses(Value, [&](Atom A) {
    if (A->Is == Kind::Parameter)
      Inputs.insert(A->Number);
    return false;
  });
  return Copier.spell(Value);
}

std::optional<Spelling> LaunchNames::spell(const AddedParameter &Parameter) {
  unsigned D = Parameter.Dimension;
  Sym Total = 1;
  if (Launch.Grid[D].resolved() != 1)
    Total = geometry(Builtin::GridDim, D);
  if (Launch.Block[D].resolved() != 1)
    Total = Total * geometry(Builtin::BlockDim, D);
  if (Launch.Grid[D].resolved() == 1)
    return spell(Total);
  std::optional<Spelling> Blocks = spell(geometry(Builtin::GridDim, D));
  // A negative number in a dim3 looks large, and made the launch fail.
  if (Blocks && Parameter.Ty.Size > 4 && Blocks->Ty.isUnsigned() &&
      Blocks->Ty.Size == 4 && !known(Launch.Grid[D]) &&
      !Launch.facts().provesAtLeast(Launch.Grid[D], 0))
    Blocks = Blocks->as(Type::integer(4, true));
  if (!Blocks || Total.atom())
    return Blocks;
  std::optional<Spelling> Threads = spell(geometry(Builtin::BlockDim, D));
  if (!Threads)
    return std::nullopt;
  if (Parameter.Ty.Size > Blocks->Ty.Size &&
      Launch.total(D).resolved().constant().value_or(INT64_MAX) > INT32_MAX)
    Blocks = Blocks->as(Parameter.Ty);
  return Spelling{Blocks->operand() + " * " + Threads->operand(),
                  commonType(Blocks->Ty, Threads->Ty), false, "*"};
}

std::optional<Spelling> LaunchNames::written(const Argument &Each) const {
  llvm::StringRef Text = Sources.text(Each.Where);
  if (!Each.Where || Text.starts_with("{"))
    return std::nullopt;
  return Spelling{Text.str(), Each.Ty, Each.IsPrimary};
}

std::optional<Spelling> LaunchNames::component(const Argument &Shape,
                                               unsigned D) {
  if (Shape.HasSideEffects)
    return std::nullopt;
  std::optional<Spelling> Text =
      written(Shape.Components.empty() ? Shape : Shape.Components[D]);
  if (Text && Text->Ty.Is == Type::Void)
    return std::nullopt;
  if (Text && Text->Ty.Is == Type::Record)
    return Spelling{Text->operand() + "." + "xyz"[D], Unsigned};
  return Text && !Text->Ty.isInteger() ? Text->as(Unsigned) : Text;
}

/// Whether a copy of an argument is seen to have its value. One that reads an
/// object of its own, as `area(size)` does its parameter, is not.
static bool agreesWithCopy(const Launch &L, size_t Index) {
  const size_t At = L.Site->Counts.size() + Index;
  const std::vector<Sym> &Aside = L.Values->Counts;
  return At >= Aside.size() || Aside[At].constant() ||
         Aside[At] == L.Values->Arguments[Index];
}

std::optional<Spelling> LaunchNames::argument(size_t Index) {
  const Argument &Passed = Launch.site().Arguments[Index];
  const Variable &Parameter = Launch.Kernel->Variables[Index];
  const LaunchValues &Values = *Launch.Source->Values;
  const LaunchSite &Site = Launch.site();
  bool HasEarlierEffect =
      Site.Grid.HasSideEffects || Site.Block.HasSideEffects ||
      Site.Shared.HasSideEffects || Site.Stream.HasSideEffects;
  const bool MayRepeat = !Passed.HasSideEffects && Values.IsStable[Index] &&
                         agreesWithCopy(*Launch.Source, Index);
  if (Passed.FollowsChevrons && (MayRepeat || !HasEarlierEffect)) {
    Obstacle = "'" + Parameter.Name +
               "' would be computed before a value between the chevrons that "
               "may fail; compute that value in a variable first";
    return std::nullopt;
  }
  if (MayRepeat)
    return written(Passed);
  // Arguments run in any order, so this one may go first, unless it would
  // overtake something between the chevrons or a write that is in plain sight.
  bool MayGoFirst = !HasEarlierEffect && !Passed.IsPinned &&
                    (Passed.HasSideEffects ? Values.ChevronsAreStable
                                           : !Values.IsOverwritten[Index]);
  if (!MayGoFirst || !Passed.Where || !Parameter.Ty.isInteger()) {
    Obstacle =
        Launch.site().sideEffect() + " may change '" + Parameter.Name +
        "' or depend on when that is computed; compute it in a variable first";
    return std::nullopt;
  }
  std::string Name = chooseName(*Launch.Source, Parameter.Name, Sources);
  return Bound.try_emplace(Index, Spelling{Name, Parameter.Ty}).first->second;
}

/// Null, if A is no template parameter; a blank, if the launch does not write
/// it.
const Argument *LaunchNames::templateArgument(Atom A) const {
  static const Argument Deduced;
  const std::vector<std::string> &Names = Launch.Kernel->TemplateParameters;
  size_t Index = llvm::find(Names, A->Text) - Names.begin();
  if (Index == Names.size() || A->Is != Kind::Named)
    return nullptr;
  return Index < Launch.site().TemplateArguments.size()
             ? &Launch.site().TemplateArguments[Index]
             : &Deduced;
}

Speller::Trap LaunchNames::trapOf(const Formula &Division) {
  const Sym Divisor = Division.Operands[1].Value;
  const Facts Known = Launch.facts();
  auto IsAtLeast = [&](Sym Value, int Least) {
    return Known.provesAtLeast(Launch.bind(Value), Least);
  };
  if (Divisor.resolved().constant().value_or(0) != 0 || IsAtLeast(Divisor, 1))
    return Speller::Trap::Never;
  if (!Division.Ty.IsSigned || IsAtLeast(Divisor, 0) ||
      IsAtLeast(Division.Operands[0].Value, 0))
    return Speller::Trap::OnZero;
  if (!llvm::is_contained(Divisors, Divisor))
    Divisors.push_back(Divisor);
  return Speller::Trap::OnZeroOrMinusOne;
}

/// Of an operation of the kernel, a parameter or a field of one.
std::optional<Type> LaunchNames::typeOf(Atom A) const {
  if (A->Is == Kind::Written)
    return Launch.Device->Formulas[A->Number].Ty;
  if (A->Is == Kind::Parameter && A->Number < Launch.Kernel->ParameterCount)
    return Launch.Kernel->Variables[A->Number].Ty;
  const Field *Part = Launch.fieldOf(A);
  return Part ? std::optional(Part->Ty) : std::nullopt;
}

/// Whether A is an argument with no text, a private field, or a field of a
/// struct that is built at the launch.
bool LaunchNames::lacksName(Atom A) const {
  const Field *Part = Launch.fieldOf(A);
  Atom Whole = Part ? (*A)[0].atom() : A;
  if (Whole->Is != Kind::Parameter || !typeOf(Whole))
    return false;
  llvm::StringRef Text =
      Sources.text(Launch.site().Arguments[Whole->Number].Where);
  return Text.empty() || (Part && (Part->Path.empty() || Text.ends_with(")") ||
                                   Text.ends_with("}")));
}

/// Value without the conversions that a cast to Ty would undo.
static Sym lowBits(Sym Value, Type Ty) {
  Atom Converted = atomOf(Value, Kind::Wrapped);
  return Converted && Type::fromCode(Converted->Number).Size >= Ty.Size
             ? lowBits((*Converted)[0], Ty)
             : Value;
}

/// A part of the old grid that has the value of A, where the arguments give it
/// no good name.
std::optional<Spelling> LaunchNames::inGrid(Atom A, bool IsAlone) const {
  const LaunchValues &Values = *Launch.Source->Values;
  const std::optional<Type> Ty = typeOf(A);
  auto IsUnstable = [&](Atom Used) {
    return Used->Is == Kind::Parameter && typeOf(Used) &&
           !Values.IsStable[Used->Number];
  };
  if (Values.Counts.empty() || !Ty || !Ty->isInteger() ||
      !Copier.uses(A, [&](Atom Used) { return lacksName(Used); }) ||
      Copier.uses(A, IsUnstable))
    return std::nullopt;
  const Sym Wanted = Launch.bind(A).resolved();
  for (auto [Count, Value] : llvm::zip(Launch.site().Counts, Values.Counts)) {
    const bool IsSame = Value.resolved() == Wanted;
    if (lowBits(Value.resolved(), *Ty) != lowBits(Wanted, *Ty))
      continue;
    if (std::optional<Spelling> Text = written(Count))
      return IsSame && IsAlone && Ty->holds(Text->Ty) ? *Text : Text->as(*Ty);
  }
  return std::nullopt;
}

bool LaunchNames::isVisible(Atom A) const {
  return llvm::is_contained(Launch.site().VisibleConstants, A->Text) &&
         !templateArgument(A);
}

bool LaunchNames::differsOnDevice(Atom A) {
  if (!DeviceNames) {
    DeviceNames.emplace();
    const Unit *Units[] = {
        Launch.Source->In,
        &Launch.Code->unitOf(*Launch.Code->kernelOf(*Launch.Source))};
    FileMaps Files;
    // Most files never ask which side they are on, and need not be read again.
    for (const Unit *Each : Units)
      for (const OuterMacro &Tested : Each->Preprocessed.Tested)
        if (Files.empty() && isDeviceOnly(Tested.Name))
          DeviceNames =
              SourceMap(Units, Files, Launch.Code->repository(), Sources)
                  .DeviceNames;
  }
  return llvm::any_of(tokenize(A->Text), [&](const Token &T) {
    return DeviceNames->contains(T.Text);
  });
}

std::nullopt_t LaunchNames::unlikeOnDevice(const llvm::Twine &Name) {
  Obstacle = ("'" + Name +
              "' may have another value on the device than at the launch; "
              "pass it to the kernel as an argument")
                 .str();
  return std::nullopt;
}

/// The template arguments of `kernel<A, B<C>>`; none, for another handle.
static llvm::SmallVector<llvm::StringRef> argumentsIn(llvm::StringRef Handle) {
  llvm::SmallVector<llvm::StringRef> All;
  const llvm::StringRef List = Handle.split('<').second;
  int Depth = 0;
  for (size_t At = 0, Begin = 0; At < List.size() && Depth >= 0; ++At) {
    Depth += llvm::StringRef("<(").contains(List[At]) -
             llvm::StringRef(">)").contains(List[At]);
    if (Depth < 0 && At + 1 < List.size())
      return {};
    if (Depth < 0 || (Depth == 0 && List[At] == ','))
      All.push_back(List.slice(std::exchange(Begin, At + 1), At).trim());
  }
  return Depth < 0 ? All : decltype(All)();
}

/// The position of the T in the kernel's `sizeof(T)` or `T::cells`.
std::optional<size_t> LaunchNames::typeParameterOf(Atom A) const {
  const std::vector<std::string> &Names = Launch.Kernel->TemplateParameters;
  const auto [Owner, Member] = A->Text.split("::");
  const auto Found = llvm::find(
      Names, Member.empty() ? Owner.str() : ("sizeof(" + Owner + ")").str());
  if (A->Is != Kind::Named || Found == Names.end() ||
      !llvm::StringRef(*Found).starts_with("sizeof("))
    return std::nullopt;
  return Found - Names.begin();
}

/// The same number, with the type that the launch gives for T.
std::optional<Spelling> LaunchNames::ofType(Atom A, size_t Index) {
  const auto Types = argumentsIn(Launch.site().Handle);
  if (Index >= Types.size() || Copier.uses((*A)[0], [&](Atom Inner) {
        return (Inner->Is == Kind::Named || Inner->Is == Kind::Setting) &&
               differsOnDevice(Inner);
      }))
    return std::nullopt;
  const Type Ty = Type::fromCode(A->Number);
  const llvm::StringRef Member = A->Text.split("::").second;
  llvm::StringRef Given = Types[Index];
  if (Member.empty())
    return Spelling{("sizeof(" + Given + ")").str(), Ty};
  Given.consume_front("typename ");
  if (Given.take_until([](char C) { return C == '<'; }).contains(' '))
    return std::nullopt;
  return Spelling{(Given + "::" + Member).str(), Ty};
}

/// `a < b ? b : a`, without saying either twice.
std::optional<Spelling> LaunchNames::extreme(Atom A) {
  const Atom Test = atomOf((*A)[0], Kind::Less);
  if (!Test || (Test->Number & (LeftMayWrap | RightMayWrap)))
    return std::nullopt;
  const Sym Left = (*Test)[0], Right = (*Test)[1];
  const bool IsLarger = (*A)[1] == Right && (*A)[2] == Left;
  if (!IsLarger && ((*A)[1] != Left || (*A)[2] != Right))
    return std::nullopt;
  const Type Ty = comparedType(Test->Number);
  std::optional<Spelling> One = spell(Left), Other = spell(Right);
  if (!One || !Other || !Ty.holds(One->Ty) || !Ty.holds(Other->Ty))
    return std::nullopt;
  if (commonType(One->Ty, Other->Ty).code() != Ty.code())
    One = One->as(Ty);
  return Spelling{(IsLarger ? "launchfix::larger(" : "launchfix::smaller(") +
                      One->Text + ", " + Other->Text + ")",
                  Ty};
}

std::optional<Spelling> LaunchNames::constant(Atom A) {
  Type Ty = Type::fromCode(A->Number);
  if (hasOtherValueOnHost(Launch, A->Text))
    return unlikeOnDevice(A->Text);
  if (const std::optional<size_t> Index = typeParameterOf(A))
    return ofType(A, *Index);
  if (const Argument *Given = templateArgument(A)) {
    std::optional<Spelling> Text = written(*Given);
    return Text ? std::optional(Text->as(Ty)) : std::nullopt;
  }
  if (differsOnDevice(A))
    return unlikeOnDevice(A->Text);
  // The names in a macro's body mean what they do at the launch.
  bool IsMacro =
      llvm::is_contained(Launch.Source->In->Macros, A->Text.trim("()"));
  bool IsRight = !IsMacro || !Copier.uses((*A)[0], [&](Atom Inner) {
    return (Inner->Is == Kind::Named || Inner->Is == Kind::Setting) &&
           !Inner->Text.contains(' ') && !isVisible(Inner);
  });
  // From another file, a name is trusted only if the launch uses it too.
  if (Launch.Code->unitOf(*Launch.Code->kernelOf(*Launch.Source)).MainFile !=
      Launch.Source->In->MainFile)
    IsRight &= llvm::any_of(Dimensions, [&](unsigned D) {
      return Launch.total(D).find([&](Atom Own) {
        return Own->Is == A->Is && Own->Text == A->Text &&
               Sym(Own).current() == Sym(A).current();
      });
    });

  std::string Name = isVisible(A) ? A->Text.str() : "::" + A->Text.str();
  if (IsRight && llvm::is_contained(Launch.site().VisibleConstants, Name)) {
    llvm::StringRef Bare = llvm::StringRef(Name).trim("()");
    return Spelling{Bare.str(), Ty, Bare == Name};
  }
  if (A->Is == Kind::Setting)
    Obstacle = "another build could change '" + A->Text.str() +
               "', which cannot be named at the launch; pass it to the kernel "
               "as an argument";
  return std::nullopt;
}

std::optional<Spelling> LaunchNames::name(Atom A, bool IsAlone) {
  if (A->Is == Kind::Named || A->Is == Kind::Setting)
    return constant(A);
  if (A->Is == Kind::Select)
    return extreme(A);
  if (A->Is == Kind::Geometry) {
    auto [Variable, D] = Geometry::fromCode(A->Number);
    if (!Geometry{Variable, D}.isSize())
      return std::nullopt;
    const LaunchSite &Site = Launch.site();
    // An argument of the same value lets the old shape's variable go.
    Sym Size = Launch.bind(A);
    for (auto [Passed, Value, IsStable] : llvm::zip(
             Site.Arguments, Launch.Arguments, Launch.Source->Values->IsStable))
      if (Value == Size && !Size.constant() && IsStable &&
          !Passed.HasSideEffects && !Passed.FollowsChevrons && Passed.Where &&
          Passed.Ty.isInteger() && Passed.Ty.Size <= 4)
        return written(Passed);
    return component(Variable == Builtin::GridDim ? Site.Grid : Site.Block, D);
  }

  if (std::optional<Spelling> Text = inGrid(A, IsAlone))
    return Text;
  Atom Whole = A->Is == Kind::Part ? atomOf((*A)[0], Kind::Parameter) : A;
  if (!Whole || Whole->Is != Kind::Parameter)
    return std::nullopt;
  size_t Index = Whole->Number, Own = Launch.Kernel->ParameterCount;
  std::optional<Spelling> Text =
      Index < Own ? argument(Index) : spell(Added[Index - Own]);
  Type Ty =
      Index < Own ? Launch.Kernel->Variables[Index].Ty : Added[Index - Own].Ty;
  if (!Text)
    return std::nullopt;
  if (A != Whole) {
    // An argument that is converted to the struct has no such field.
    const Field *Part = Launch.fieldOf(A);
    if (!Part || Part->Path.empty() || Text->Ty.Is != Type::Record)
      return std::nullopt;
    if (hasOtherLayoutOnHost(Launch, Index, Part))
      return unlikeOnDevice(Text->operand() + Part->Path);
    return Spelling{Text->operand() + Part->Path, Part->Ty};
  }
  if (Ty.isPointer() && hasOtherLayoutOnHost(Launch, Index, nullptr))
    return unlikeOnDevice("sizeof *" + Text->operand());
  if (Ty.isPointer())
    return Text->Ty.isPointer() ? Text : std::nullopt;
  if (Ty.Is == Type::Bool)
    return Text->Ty.Is == Type::Bool ? *Text
                                     : Spelling{"bool(" + Text->Text + ")", Ty};
  if (!Ty.isInteger())
    return std::nullopt;
  // A count that turns negative in the kernel must not be large in the launch.
  std::optional<int64_t> Known = Launch.bind(A).resolved().constant();
  bool KeepsValue =
      Text->Ty.isInteger() &&
      (Ty.holds(Text->Ty) || (Known >= 0 && Ty.Size >= Text->Ty.Size));
  return IsAlone && KeepsValue ? *Text : Text->as(Ty);
}

std::vector<HelperCall::Hoisted> LaunchNames::hoisted() const {
  std::vector<HelperCall::Hoisted> All;
  All.reserve(Bound.size());
  for (const auto &[Index, Name] : Bound)
    All.push_back({Index, nameOfInteger(Name.Ty).str(), Name.Text});
  return All;
}

} // namespace launchfix
