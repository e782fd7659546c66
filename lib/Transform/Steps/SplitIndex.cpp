// row = blockIdx.x, column = threadIdx.x  ->  row = i / 3, column = i % 3

#include "Transform/Speller.h"
#include "Transform/Steps/BuiltinUses.h"
#include "Transform/Steps/Steps.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

static constexpr Type Wide = Type::integer(8, true);

namespace {
/// The length of the old block, as the kernel can name it.
struct Width {
  Node Tree;
  std::string Text;
  Sym Value;
};
} // namespace

static std::optional<Width> findWidth(const KernelEdit &Change) {
  const Instance &Launch = Change.Original;
  const Sym Size = geometry(Builtin::BlockDim, 0);
  const Function &Kernel = Change.Edited;
  for (unsigned Index = 0; Index < Kernel.ParameterCount; ++Index) {
    const Variable &Each = Kernel.Variables[Index];
    auto IsNamesake = [&](const Variable &V) { return V.Name == Each.Name; };
    // Two constants may be equal by chance.
    if (Each.IsFixed && Each.Ty.isInteger() && !Each.Name.empty() &&
        Launch.Arguments[Index] == Launch.Block[0] &&
        !Launch.Block[0].constant() &&
        llvm::count_if(Kernel.Variables, IsNamesake) == 1)
      return Width{Node::load(Node::local(Index), Each.Ty), Each.Name,
                   parameter(Index, false)};
  }
  std::optional<Width> Found;
  Atom Name = Launch.Block[0].atom();
  forEachNode(Kernel.Body, [&](const Node &N) {
    if (Name && (N.Is == Op::Named || N.Is == Op::Setting) && N.IsWritten &&
        N.Text == Name->Text && N.Ty.isInteger() &&
        known(Name) == ignoreConversions(N[0]).Number &&
        ignoreConversions(N[0]).Is == Op::Constant &&
        (N.Is == Op::Setting) == (Name->Is == Kind::Setting))
      Found = {N, Change.Sources->text(N.Where).str(), Name};
  });
  std::optional<int64_t> Number = Launch.bind(Size).resolved().constant();
  if (Found || !Number)
    return Found;
  return Width{Node::constant(*Number), std::to_string(*Number), *Number};
}

/// Whether the kernel has rows and columns, and no index of its own making.
static bool isTable(const Instance &Launch) {
  const Atom Column = geometry(Builtin::ThreadIdx, 0);
  return llvm::none_of(
             Launch.Device->Effects,
             [&](const Effect &E) {
               return E.isControl() && E.Operands[0].find([&](Atom A) {
                 return A->Is == Kind::Less && Sym(A).mentions(Column) &&
                        Sym(A).mentions(geometry(Builtin::BlockIdx, 0));
               });
             }) &&
         llvm::none_of(Launch.Device->Loops, [&](const Loop &L) {
           return llvm::any_of(L.Variables, [&](const LoopVariable &V) {
             return V.Start.resolved() == Column &&
                    Launch.provesEqual(V.step(),
                                       geometry(Builtin::BlockDim, 0));
           });
         });
}

/// An unsigned variable may be an `auto`, which takes the type that it gets.
static bool mindsType(const KernelEdit &Change, const Span &Where,
                      const BuiltinUse &Use) {
  // A cast would bind to the dividend alone.
  if (!Change.fit(Where, "", true).empty())
    return true;
  if (Use.User == Op::Offset)
    return Use.As.Size < 4;
  return Use.User != Op::Store || !Use.As.isInteger() ||
         Use.As.code() == Type::integer(4, false).code();
}

bool splitIndex(KernelEdit &Change) {
  const auto Uses = findBuiltinUses(Change, 0);
  std::optional<Width> Row = Uses ? findWidth(Change) : std::nullopt;
  if (!Row || !isTable(Change.Original) ||
      Change.Original.Block[0] != Change.Original.threadsPerBlock())
    return false;
  std::set<Builtin> Read;
  for (const auto &[Where, Use] : *Uses)
    Read.insert(Use.Of.Variable);
  // A kernel that asks for a size numbers its threads in some other way.
  if (Read != std::set{Builtin::ThreadIdx, Builtin::BlockIdx})
    return false;

  Change.Equalities.emplace_back(Row->Value, geometry(Builtin::BlockDim, 0));
  Change.SplitsIndex = true;
  const unsigned Local = Change.declareIndex(0);
  const std::string Index = Change.Edited.Variables[Local].Name;
  auto PartFor = [](Builtin Of) {
    return Of == Builtin::BlockIdx ? Op::Divide : Op::Remainder;
  };
  auto TextFor = [&](Builtin Of) {
    return Index + " " + spellingOf(PartFor(Of)).str() + " " + Row->Text;
  };
  // A part gets a name where it would need a cast within an expression.
  std::map<Builtin, std::string> Names;
  for (const auto &[Where, Use] : *Uses)
    if (const Builtin Of = Use.Of.Variable; !Names.count(Of) &&
                                            Use.User != Op::Store &&
                                            mindsType(Change, Where, Use))
      Names[Of] = Of == Builtin::BlockIdx ? Change.fresh({"row", "group"})
                                          : Change.fresh({"column", "place"});
  std::vector<std::string> Parts;
  for (Builtin Of : {Builtin::BlockIdx, Builtin::ThreadIdx})
    if (Names.count(Of))
      Parts.push_back(Names[Of] + " = " + TextFor(Of));
  if (!Parts.empty())
    Change.Parts.push_back("const unsigned " + llvm::join(Parts, ", ") + ";");

  for (const auto &[Where, Use] : *Uses) {
    const Builtin Of = Use.Of.Variable;
    Spelling Text{TextFor(Of), Wide, false};
    if (Change.Sources->text({Where.File, 0, Where.Begin})
            .rtrim()
            .ends_with(("(" + nameOfInteger(Use.type()) + ")").str()))
      Text.Text = Text.operand(); // It has its cast already.
    else if (mindsType(Change, Where, Use))
      Text = Text.castTo(Use.type());
    Change.replace(Where,
                   Node::binary(PartFor(Of),
                                Node::load(Node::local(Local), Wide),
                                Node::convert(Row->Tree, Wide)),
                   Names.count(Of) ? Names[Of] : Text.Text);
  }
  return true;
}

bool namesRowAndColumn(const KernelEdit &Change) {
  const auto Uses = findBuiltinUses(Change, 0);
  auto IsForHardware = [&](const auto &Entry) {
    const std::string Name =
        llvm::StringRef(Change.Edited.Variables[Entry.first].Name).lower();
    return llvm::is_contained({Sym(geometry(Builtin::BlockIdx, 0)),
                               Sym(geometry(Builtin::ThreadIdx, 0))},
                              Entry.second.resolved()) &&
           (llvm::is_contained({"bx", "tx", "bid", "tid", "bidx", "tidx"},
                               Name) ||
            llvm::StringRef(Name).contains("block") ||
            llvm::StringRef(Name).contains("thread"));
  };
  return Uses &&
         llvm::all_of(
             llvm::make_second_range(*Uses),
             [](const BuiltinUse &Use) { return Use.User == Op::Store; }) &&
         llvm::none_of(Change.Original.Device->FirstValues, IsForHardware);
}

} // namespace launchfix
