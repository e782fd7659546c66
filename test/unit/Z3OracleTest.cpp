// Has Z3 look for a run that contradicts what the analysis says of a launch.
// docs/testing.md states which runs count.

#include "gtest/gtest.h"

#ifndef LAUNCHFIX_HAS_Z3

TEST(Z3Oracle, FindsNoCounterexample) {
  GTEST_SKIP() << "Z3 was not found; install libz3-dev and run CMake again";
}

#else

#include "IR/PrintTree.h"
#include "OracleGenerator.h"
#include "Z3Meaning.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdlib>

namespace launchfix::oracle {
namespace {

/// In Z3's own steps, which unlike time are the same on every run.
constexpr unsigned MaxEffort = 30'000;

struct Tally {
  unsigned Confirmed = 0, Undecided = 0;
  /// Each with its counterexample.
  std::vector<std::string> Refuted;
};
/// By the kind of claim.
using Tallies = std::map<std::string, Tally>;

std::string text(const Node &N) {
  if (N.Is == Op::Constant)
    return llvm::formatv("{0}{1}", N.Number, nameOf(N.Ty));
  if (N.Is == Op::Load)
    return llvm::formatv("p{0}{1}", N[0].Number, nameOf(N.Ty));
  if (N.Is == Op::Geometry)
    return Geometry::fromCode(N.Number).name();
  if (N.Is == Op::Not)
    return "!" + text(N[0]);
  if (N.Is == Op::Convert)
    return llvm::formatv("{0}({1})", nameOf(N.Ty), text(N[0]));
  if (N.Is == Op::Choose)
    return llvm::formatv("({0} ? {1} : {2})", text(N[0]), text(N[1]),
                         text(N[2]));
  return llvm::formatv("({0} {1}{2} {3})", text(N[0]), spellingOf(N.Is), N.Text,
                       text(N[1]));
}

/// Puts the claims about one example to Z3.
class Trial {
public:
  Trial(z3::context &Z3, const Example &Source, Tallies &Results)
      : Source(Source), Results(Results), Z3(Z3) {}

  void checkAll() {
    if (!Launch)
      return;
    checkHost();
    if (!Found.store())
      return;
    checkKernel();
    for (const Range &Items : Found.guards())
      if (Items.Divisors.empty() && covers(*Launch, ItemAxis::global(0), Items))
        checkCoverage();
  }

  /// Claims that the launch has a thread for each index that passes the guard.
  void checkCoverage() {
    Machine Host = start();
    z3::expr Reached = Host.run(Source.Condition.Root, Always).Held != 0;
    Host.Worked.push_back(Reached);
    z3::expr Blocks = sizeOf(Source.Grid.as(Unsigned).Root, Host);
    z3::expr Threads = threadsOf(Host);
    enterKernel(Host, Host.run(Source.Count.Root, Always).Held, Threads);
    z3::expr Passes = Host.run(Source.Guard.Root, Always).Held != 0;
    claim("coverage", Host,
          z3::implies(Passes, Host.Builtins.at(Builtin::BlockIdx) < Blocks),
          {&Source.Condition, &Source.Grid, &Source.Block, &Source.Count,
           &Source.Guard});
  }

private:
  z3::expr input(Machine &On, const std::string &Name, Type Ty) {
    z3::expr Value = Z3.int_const(Name.c_str());
    On.Worked.push_back(fits(Value, Ty));
    return Value;
  }

  Machine start() {
    Machine On(Z3);
    for (auto [Index, Ty] : llvm::enumerate(Source.Parameters))
      On.Variables.push_back(input(On, "p" + std::to_string(Index), Ty));
    return On;
  }

  void enterKernel(Machine &On, const z3::expr &Count,
                   const z3::expr &Threads) {
    z3::expr Thread = input(On, "threadIdx", Unsigned);
    On.Worked.push_back(Thread < Threads && Threads <= int(MaxThreads));
    On.Variables.push_back(Count);
    On.Builtins = {{Builtin::ThreadIdx, Thread},
                   {Builtin::BlockIdx, input(On, "blockIdx", Unsigned)},
                   {Builtin::BlockDim, Threads}};
  }

  /// A field of a dim3, which no conversion on its way there has cut short.
  z3::expr sizeOf(const Node &N, Machine &On) {
    const Node &Whole = N.Is == Op::Convert ? N[0] : N;
    if (N.Ty.isInteger())
      On.Worked.push_back(On.run(Whole, Always).Meant <= largest(Z3, N.Ty));
    if (N.Is == Op::Convert || N.Is == Op::Library)
      for (const Node &Kid : N.Kids)
        sizeOf(Kid, On);
    return On.run(N, Always).Held;
  }

  z3::expr threadsOf(Machine &On) {
    z3::expr Threads = sizeOf(Source.Block.as(Unsigned).Root, On);
    // Nor has one turned a negative number into a legal block.
    On.Worked.push_back(
        On.run(ignoreConversions(Source.Block.Root), Always).Held == Threads);
    return Threads;
  }

  void checkHost() {
    Machine Host = start();
    for (auto [Argument, Value] : llvm::zip(Launch->Arguments, Host.Variables))
      Read.define(Argument.atom(), Value);
    z3::expr Reached = Host.run(Source.Condition.Root, Always).Held != 0;
    const std::vector<Sym> &Path = Launch->Source->Values->Path;
    if (!Path.empty())
      claim("condition", Host, Reached == (Read(Path[0]) != 0),
            {&Source.Condition});

    Host.Worked.push_back(Reached);
    Sym Count = Launch->Arguments.back();
    z3::expr Held = Host.run(Source.Count.Root, Always).Held;
    if (!Count.atom() || !Count.atom()->Operands.empty())
      claim("argument", Host, Held == Read(Count), {&Source.Count});

    Facts Known;
    for (Sym Condition : Path)
      Known.assume(Condition);
    auto Order = [&](Sym A, const z3::expr &X, Sym B, const z3::expr &Y) {
      if (!(A - B).constant() && Known.provesAtLeast(A, B))
        claim("inequality", Host, X >= Y, {&Source.Condition, &Source.Count});
    };
    Order(Count, Held, 1, Z3.int_val(1));
    Order(Count, Held, 0, Z3.int_val(0));
    for (auto [Argument, Value] :
         llvm::zip(Launch->Arguments, Host.Variables)) {
      Order(Count, Held, Argument, Value);
      Order(Argument, Value, Count, Held);
    }

    // The polynomial of a grid is negative where the launch has a huge one.
    z3::expr Blocks = sizeOf(Source.Grid.as(Unsigned).Root, Host);
    claim("grid", Host, Read(Launch->Grid[0]) <= Blocks, {&Source.Grid});
    if (Launch->facts().provesAtLeast(Launch->Grid[0], 1)) {
      Host.Worked.push_back(threadsOf(Host) >= 1);
      claim("inequality", Host, Blocks >= 1,
            {&Source.Condition, &Source.Grid, &Source.Block});
    }
  }

  void checkKernel() {
    Machine Device = start();
    // A constant keeps the index linear. This one divides no type's range.
    enterKernel(Device, input(Device, "p3", Source.Count.Root.Ty),
                Z3.int_val(96));
    for (auto [Index, Value] : llvm::enumerate(Device.Variables))
      Read.define(parameter(Index, false), Value);
    for (const auto &[Variable, Value] : Device.Builtins)
      Read.define(geometry(Variable, 0), Value);

    z3::expr Passes = Device.run(Source.Guard.Root, Always).Held != 0;
    const Effect &Store = *Found.store();
    if (!Store.Path.empty())
      claim("guard", Device, Passes == (Read(Store.Path[0]) != 0),
            {&Source.Guard});
    for (const Range &Items : Found.guards()) {
      z3::expr Admitted = Passes;
      for (Sym Divisor : Items.Divisors)
        Admitted = Admitted && Read(Divisor) > 0;
      claim("bound", Device,
            z3::implies(Admitted,
                        Read(Items.at(threadPosition(0))) < Read(Items.End)),
            {&Source.Guard});
    }

    Type Ty = Source.Stored.Root.Ty;
    z3::expr Held = Device.run(Source.Stored.Root, Always).Held,
             Said = Read(Store.Operands[0]);
    claim("value", Device, Held == (Ty.IsSigned ? Said : wrap(Said, Ty)),
          {&Source.Stored});
  }

  void claim(const std::string &Kind, const Machine &On, const z3::expr &Holds,
             llvm::ArrayRef<const Expr *> About) {
    z3::solver Search(Z3, z3::solver::simple());
    z3::params Limits(Z3);
    Limits.set("rlimit", MaxEffort);
    Search.set(Limits);
    Search.add(z3::mk_and(On.Worked) && !Holds);
    z3::check_result Answer = Read.IsWhole ? Search.check() : z3::unknown;
    Tally &Sum = Results[Kind];
    if (Answer != z3::sat) {
      ++(Answer == z3::unsat ? Sum.Confirmed : Sum.Undecided);
      return;
    }
    llvm::raw_string_ostream Out(Sum.Refuted.emplace_back());
    for (const Expr *Part : About)
      Out << "\n  " << text(Part->Root);
    Out << "\n  at";
    z3::model Run = Search.get_model();
    for (unsigned Index : llvm::seq(Run.num_consts())) {
      z3::func_decl Input = Run.get_const_decl(Index);
      Out << ' ' << Input.name().str() << '='
          << Run.get_const_interp(Input).get_decimal_string(0);
    }
  }

  const Example &Source;
  Tallies &Results;
  z3::context &Z3;
  const z3::expr Always = Z3.bool_val(true);
  Analysis Found{Source};
  const std::optional<Instance> Launch = Found.launch();
  Reader Read{Z3};
};

constexpr unsigned UsualSeeds = 100;

unsigned seedCount() {
  const char *Wanted = std::getenv("LAUNCHFIX_ORACLE_SEEDS");
  unsigned Count = 0;
  EXPECT_FALSE(Wanted && llvm::StringRef(Wanted).getAsInteger(10, Count))
      << "LAUNCHFIX_ORACLE_SEEDS is not a number";
  return std::max(Count, UsualSeeds);
}

TEST(Z3Oracle, FindsNoCounterexample) {
  Tallies Results;
  for (unsigned Seed : llvm::seq(seedCount())) {
    z3::context Z3;
    Example Drawn = Generator(Seed).draw();
    Trial(Z3, Drawn, Results).checkAll();
    for (auto &[Kind, Sum] : Results)
      for (const std::string &Run : std::exchange(Sum.Refuted, {}))
        ADD_FAILURE() << "seed " << Seed << " has a wrong " << Kind << Run;
  }
  for (const char *Kind : {"condition", "argument", "inequality", "grid",
                           "guard", "bound", "value", "coverage"}) {
    const Tally &Sum = Results[Kind];
    llvm::outs() << llvm::formatv("{0,-10} {1,5} confirmed, {2,4} undecided\n",
                                  Kind, Sum.Confirmed, Sum.Undecided);
    EXPECT_GE(Sum.Confirmed, seedCount() / 10) << Kind;
    EXPECT_GE(Sum.Confirmed, 2 * Sum.Undecided) << Kind;
  }
}

/// What Z3 makes of the claim that Grid blocks of 256 cover `i < Count`.
Tally claimCoverage(std::vector<Type> Parameters, Operand Grid, Operand Count) {
  Example Source{std::move(Parameters), Grid, 256, Count};
  Source.Guard = threadIndex() < Source.count();
  z3::context Z3;
  Tallies Results;
  Trial(Z3, Source, Results).checkCoverage();
  return Results["coverage"];
}

TEST(Z3Oracle, RefutesWrongClaims) {
  Expr N = variable(0, Unsigned), Signed = variable(0, Int),
       Wide = variable(0, Long);
  EXPECT_EQ(claimCoverage({Unsigned}, (N + 255) / 256, N).Confirmed, 1U);
  EXPECT_EQ(claimCoverage({Unsigned}, (N + 254) / 256, N).Refuted.size(), 1U);
  // The licence excuses none of these three.
  EXPECT_EQ(
      claimCoverage({Unsigned}, (N - 1 + 255) / 256, N - 1).Refuted.size(), 1U);
  EXPECT_EQ(claimCoverage({Int}, (Signed + 255) / 256, Signed.as(Unsigned))
                .Refuted.size(),
            1U);
  EXPECT_EQ(
      claimCoverage({Long}, (Wide.as(Int) + 255) / 256, Wide).Refuted.size(),
      1U);
}

TEST(Z3Oracle, ComputesAsBitVectorsDo) {
  z3::context Z3;
  unsigned Compared = 0;
  for (unsigned Seed : llvm::seq(seedCount())) {
    Generator Make(Seed);
    Example Drawn = Make.draw();
    for (const Expr *Tree : {&Drawn.Condition, &Drawn.Grid, &Drawn.Count}) {
      Machine Host(Z3);
      z3::expr_vector Bits(Z3);
      for (Type Ty : Drawn.Parameters) {
        Bits.push_back(Z3.bv_val(Make.number(), Ty.Size * 8));
        Host.Variables.push_back(
            z3::bv2int(Bits.back(), Ty.IsSigned).simplify());
      }
      z3::expr Held = Host.run(Tree->Root, Z3.bool_val(true)).Held;
      if (!z3::mk_and(Host.Worked).simplify().is_true())
        continue;
      ++Compared;
      z3::expr Expected =
          z3::bv2int(bitsOf(Tree->Root, Bits), Tree->Root.Ty.IsSigned);
      EXPECT_TRUE((Held == Expected).simplify().is_true())
          << "seed " << Seed << ": " << text(Tree->Root);
    }
  }
  EXPECT_GE(Compared, 2 * seedCount());
}

} // namespace
} // namespace launchfix::oracle

#endif
