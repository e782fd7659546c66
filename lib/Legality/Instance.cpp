#include "Legality/Instance.h"
#include "Legality/Conditions.h"

namespace launchfix {

Sym threadTotal(unsigned Dimension) {
  return Sym(geometry(Builtin::BlockDim, Dimension)) *
         geometry(Builtin::GridDim, Dimension);
}

Sym threadPosition(unsigned Dimension) {
  return Sym(geometry(Builtin::BlockIdx, Dimension)) *
             geometry(Builtin::BlockDim, Dimension) +
         geometry(Builtin::ThreadIdx, Dimension);
}

/// Each error check before a launch adds to its path, and says nothing of it.
static std::vector<Sym> conditionsOn(const LaunchValues &Values) {
  std::set<Atom> Used;
  for (Sym Value :
       llvm::concat<const Sym>(Values.Grid, Values.Block, Values.Arguments))
    Value.forEachAtom([&](Atom A) { Used.insert(A); });
  std::vector<Sym> Relevant;
  llvm::copy_if(Values.Path, std::back_inserter(Relevant), [&](Sym Condition) {
    return Condition.find([&](Atom A) { return Used.count(A); });
  });
  return Relevant;
}

/// A size without the conversions on its way into a dim3. One that was negative
/// made the launch fail, as its polynomial says; one that was cut short is an
/// overflow, and so no run that worked.
static Sym assumeFits(Sym Size) {
  if (Atom Converted = atomOf(Size, Kind::Wrapped))
    return assumeFits((*Converted)[0]);
  if (Atom Choice = atomOf(Size, Kind::Select))
    return select((*Choice)[0], assumeFits((*Choice)[1]),
                  assumeFits((*Choice)[2]));
  return Size;
}

static void takeValues(Instance &Into, const LaunchValues &Values) {
  Into.Arguments = Values.Arguments;
  Into.Conditions = conditionsOn(Values);
  for (unsigned D : Dimensions) {
    Into.Grid[D] = assumeFits(Values.Grid[D]);
    Into.Block[D] = assumeFits(Values.Block[D]);
  }
}

/// OpenCL copies the bytes of an argument, whatever the type of its parameter.
static void fitArguments(Instance &Launch) {
  std::vector<Type> Given = Launch.openCl()->Given;
  Given.resize(Launch.Kernel->ParameterCount);
  Launch.Arguments.resize(Given.size());
  for (auto [Value, From, Parameter] :
       llvm::zip(Launch.Arguments, Given, Launch.Kernel->Variables)) {
    const Type To = Parameter.Ty;
    if (From.Is != To.Is || From.Size != To.Size)
      Value = freshUnknown(To.isPointer());
    else if (From.IsSigned != To.IsSigned)
      Value = wrapped(Value, To, /*Narrows=*/To.IsSigned);
  }
}

Instance::Instance(Program &Code, const Launch &Source)
    : Instance(Code, Source, Code.kernelOf(Source)) {}

Instance::Instance(Program &Code, const Launch &Source,
                   const Function *Enqueued)
    : Code(&Code), Source(&Source), Kernel(Enqueued) {
  assert((!Kernel || Kernel->IsKernel) && "only kernels are launched");
  takeValues(*this, *Source.Values);
  if (Kernel) {
    Device = &Code.traceOf(*Kernel);
    Callees = Code.calleesOf(*Kernel);
    if (openCl())
      fitArguments(*this);
  }
}

Instance::Instance(Program &Code, const Launch &Source, const Instance &Other)
    : Code(&Code), Source(&Source) {
  takeValues(*this, *Source.Values);
  takeKernel(Other);
}

void Instance::takeKernel(const Instance &Other) {
  Kernel = Other.Kernel;
  Device = Other.Device;
  Callees = Other.Callees;
}

Instance Instance::believed() const {
  Instance Likely = *this;
  Likely.IsBelieved = true;
  // A float may round a count above 2^24 down.
  auto Exact = [](Atom A) -> std::optional<Sym> {
    if (!A->applies(FloatCeiling))
      return A->isHelperCall() ? std::optional<Sym>(A) : std::nullopt;
    if (Sym(A).resolved().constant())
      return Sym(A).resolved();
    return divide((*A)[0] + (*A)[1] - 1, (*A)[1], /*Downward=*/true);
  };
  for (Sym &Value : llvm::concat<Sym>(Likely.Grid, Likely.Block,
                                      Likely.Arguments, Likely.Conditions))
    Value = Value.believed();
  for (Sym &Blocks : Likely.Grid)
    Blocks = Blocks.rewrite(Exact);
  return Likely;
}

bool Instance::cooperates() const {
  return Device->findCooperation() && enforces(Condition::NoCooperation);
}

bool Instance::usesHelper() const {
  return Source->Host->findSource(apply("shape", {blocks(), threadsPerBlock()}),
                                  std::mem_fn(&AtomData::isHelperCall));
}

const Field *Instance::fieldOf(Atom A) const {
  Atom Whole = A->Is == Kind::Part ? atomOf((*A)[0], Kind::Parameter) : nullptr;
  if (Whole && Whole->Number < Kernel->ParameterCount)
    for (const Field &Each : Kernel->Variables[Whole->Number].Fields)
      if ((A->IsPointer ? Each.Ty.isPointer()
                        : Each.Ty.isInteger() || Each.Ty.Is == Type::Bool) &&
          (*A)[1] == int64_t(Each.Offset) && (*A)[2] == int64_t(Each.Ty.Size))
        return &Each;
  return nullptr;
}

Sym Instance::bind(Sym Value) const {
  Sym Bound = Value.rewrite([&](Atom A) -> std::optional<Sym> {
    if (A->Is == Kind::Parameter && size_t(A->Number) < Arguments.size())
      return Arguments[A->Number];
    if (A->Is != Kind::Geometry)
      return std::nullopt;
    auto [Variable, Dimension] = Geometry::fromCode(A->Number);
    if (Variable == Builtin::GridDim)
      return Grid[Dimension];
    if (Variable == Builtin::BlockDim)
      return Block[Dimension];
    return std::nullopt;
  });
  return IsBelieved ? Bound.believed() : Bound;
}

Facts Instance::facts() const {
  Facts Known;
  for (Sym Condition : Conditions)
    Known.assume(Condition);
  for (Sym Threads : Block)
    Known.assumeAtLeast(Threads, 1);
  const Trace &Host = *Source->Host;
  launchfix::apply("all", Arguments).forEachAtom([&](Atom A) {
    // A size() that is passed as an int can only have shrunk.
    if (A->Is == Kind::Wrapped && Host.Unsigned.count((*A)[0].atom()))
      Known.assumeAtLeast((*A)[0], 0);
    // A counter that goes up is at least what it started at.
    const Origin *From = Host.originOf(A);
    if (From && From->Is == Origin::LoopHead &&
        size_t(From->Loop) < Host.Loops.size())
      for (const LoopVariable &V : Host.Loops[From->Loop].Variables)
        if (V.Head == A && V.Ty.isInteger() && V.Ty.Size >= 4 &&
            V.step().resolved() == 1)
          Known.assumeAtLeast(A, V.Start);
  });
  return Known;
}

Facts Instance::factsInBlock() const {
  Facts Known = facts();
  for (unsigned D : Dimensions)
    Known.assumeAtLeast(Block[D] - 1, geometry(Builtin::ThreadIdx, D));
  return Known;
}

bool Instance::provesEqual(Sym A, Sym B) const {
  return (bind(A) - bind(B)).resolved() == 0;
}

} // namespace launchfix
