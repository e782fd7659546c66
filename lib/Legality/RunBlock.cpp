#include "Legality/RunBlock.h"
#include "IR/KnownFunctions.h"
#include "Legality/Convergence.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSwitch.h"

namespace launchfix {

bool dependsOnState(const ThreadRun &Thread, Sym Value) {
  const Trace &Steps = Thread.Steps;
  return Steps.findSource(Value, [&](Atom A) {
    const Origin *From = Steps.originOf(A);
    if (From && From->Is == Origin::Exchanged)
      return true;
    // A merged value does not show the branches that chose it.
    if (From && From->Is == Origin::Merged)
      return From->Loop == NoLoop || From->EffectsBefore > Thread.Unswayed;
    // What was read before the loop may come from shared memory.
    if (From && From->Is == Origin::Loaded && From->Loop == NoLoop)
      return !Thread.Inputs.count(A);
    return llvm::any_of(Thread.loop().Variables, [&](const LoopVariable &V) {
      return V.Head == A && !V.step().mentions(geometry(Builtin::GridDim, 0));
    });
  });
}

bool isSameInAllBlocks(const ThreadRun &Thread, Sym Value) {
  return !dependsOnState(Thread, Value) &&
         !Thread.Steps.findSource(
             Value, [](Atom A) { return A->Is == Kind::Geometry; });
}

static bool isInput(const Effect &E) {
  return E.Is == Effect::Read && !E.cooperates() && !E.isFetch();
}

static void findInputsAndState(ThreadRun &Thread) {
  for (auto [Index, E] : llvm::enumerate(Thread.Steps.Effects)) {
    if (E.Loop == NoLoop && isInput(E))
      Thread.Inputs.insert(E.Result.atom());
    if (E.Loop != NoLoop && E.isControl() && Thread.Unswayed == SIZE_MAX &&
        dependsOnState(Thread, E.Operands[0]))
      Thread.Unswayed = Index;
  }
}

/// Whether later paths may lack the condition of Branch. A switch drops those
/// that are tested in its cases.
static bool mayBeLost(const Trace &Steps, const Effect &Branch) {
  return isHidden(Steps, Branch) ||
         std::any_of(Steps.Effects.data(), &Branch,
                     [](const Effect &E) { return E.Operation == "switch"; });
}

static int64_t comparisonIn(Type Ty) {
  return (Ty.isUnsigned() ? AsUnsigned : 0) | (Ty.Size > 4 ? As64Bits : 0);
}

/// A number from another thread may have had the other sign there.
static Sym readAs(Type Ty, Sym Value) {
  return Value.constant() ? Ty.wrap(Value.constantTerm()) : Value;
}

/// Whether a shuffle, a __syncwarp or their kin waits for all lanes.
static bool isForWholeWarp(const Effect &E) {
  return E.Operands.empty() || E.Operands[0] == int64_t(UINT32_MAX);
}

/// What an atomic or a warp's reduction does, as commutingClass names it.
static llvm::StringRef classOf(const Effect &E) {
  return llvm::StringSwitch<llvm::StringRef>(E.Operation)
      .Case("__reduce_add_sync", "+")
      .Case("__reduce_min_sync", "min")
      .Case("__reduce_max_sync", "max")
      .Case("__reduce_and_sync", "&")
      .Case("__reduce_or_sync", "|")
      .Default(commutingClass(E.Operation));
}

static bool isExtreme(const Effect &E) {
  return classOf(E) == "min" || classOf(E) == "max";
}

/// What E makes of Held and Value, if it has a class.
static Sym combine(const Effect &E, Sym Held, Sym Value) {
  const llvm::StringRef Class = classOf(E);
  if (Class == "+")
    return E.Operation == "atomicSub" ? Held - Value : Held + Value;
  if (!isExtreme(E))
    return apply(Class, {Held, Value});
  Held = readAs(E.Ty, Held);
  Value = readAs(E.Ty, Value);
  const Sym IsLess = less(Held, Value, comparisonIn(E.Ty));
  return Class == "min" ? select(IsLess, Held, Value)
                        : select(IsLess, Value, Held);
}

/// AnyVote or AllVote; empty if E is no such vote.
static llvm::StringRef voteOf(const Effect &E) {
  return llvm::StringSwitch<llvm::StringRef>(E.Operation)
      .Cases({"__any_sync", "__syncthreads_or"}, AnyVote)
      .Cases({"__all_sync", "__syncthreads_and"}, AllVote)
      .Default("");
}

static bool isBlockBarrier(const Effect &E) {
  return (E.Is == Effect::Barrier || !voteOf(E).empty()) &&
         !isWarpOperation(E.Operation);
}

/// The most that one item adds to the cells of Array, if none takes from them.
static std::optional<int64_t> mostBinned(const BlockRun &Run, Atom Array) {
  int64_t Most = 0;
  for (const std::unique_ptr<ThreadRun> &Thread : Run.Threads) {
    int64_t Sum = 0;
    for (const Effect &E : Thread->Steps.Effects) {
      if (E.Is != Effect::Atomic || E.Loop == NoLoop ||
          E.Address.base() != Array)
        continue;
      const int64_t Added = E.Operands[0].constant().value_or(-1);
      if (E.Loop != 0 || !E.Ty.isInteger() || Added < 0 || Added > MaxStep)
        return std::nullopt;
      Sum += Added;
    }
    Most = std::max(Most, Sum);
  }
  return Most;
}

/// The lane from which a shuffle takes its value, if that is known.
static std::optional<int64_t> sourceLane(const Effect &E, int64_t Own) {
  const int64_t Operand = E.Operands[2].constant().value_or(-1),
                Width = E.Operands.size() > 3
                            ? E.Operands[3].constant().value_or(0)
                            : WarpSize;
  if (Operand < 0 || Operand >= Width || WarpSize % Width != 0)
    return std::nullopt;
  const int64_t Place = Own % Width;
  if (E.Operation.contains("_down"))
    return Place + Operand < Width ? Own + Operand : Own;
  if (E.Operation.contains("_up"))
    return Place >= Operand ? Own - Operand : Own;
  return E.Operation.contains("_xor") ? Own ^ Operand : Own - Place + Operand;
}

namespace {

class Scheduler {
public:
  Scheduler(BlockRun &Run, bool FollowsReals)
      : Run(Run), FollowsReals(FollowsReals), Lanes(Run.Threads.size()) {}

  Objection run() {
    do {
      for (size_t Id = 0; Id < Lanes.size(); ++Id)
        if (Objection Flaw = advance(Id))
          return Flaw;
    } while (releaseWarps() || releaseBlock());
    for (size_t Id = 0; Id < Lanes.size(); ++Id)
      if (const Effect *Stuck = next(Id))
        return Refusal{"not all threads come here together", Stuck->Where};
    return std::nullopt;
  }

private:
  struct Lane {
    size_t Position = 0;
    /// What its reads and shuffles have returned, and comparisons of those.
    std::map<Atom, Sym> Results;
    /// How often it has met its warp, and has read at each place in the text
    /// since then.
    unsigned Meetings = 0;
    std::map<Span, unsigned> Reads;
  };
  /// A use of shared memory since the block's last barrier.
  struct Touch {
    const Effect *Source;
    size_t Id;
    unsigned Meetings, Reads;
  };

  const Effect *next(size_t Id) const {
    const std::vector<Effect> &Effects = Run.Threads[Id]->Steps.Effects;
    return Lanes[Id].Position < Effects.size() ? &Effects[Lanes[Id].Position]
                                               : nullptr;
  }

  Sym valueOf(size_t Id, Sym Value) {
    std::map<Atom, Sym> &Results = Lanes[Id].Results;
    return Value.rewrite([&](Atom A) -> std::optional<Sym> {
      if (auto Known = Results.find(A); Known != Results.end())
        return Known->second;
      if (A->Is != Kind::Less || (A->Number & As64Bits))
        return std::nullopt;
      const Type Ty = Type::integer(4, !(A->Number & AsUnsigned));
      const Sym Left = readAs(Ty, valueOf(Id, (*A)[0])),
                Right = readAs(Ty, valueOf(Id, (*A)[1]));
      return Results.emplace(A, less(Left, Right, A->Number)).first->second;
    });
  }

  /// Runs a thread until it has to wait for others.
  Objection advance(size_t Id) {
    for (const Effect *E; (E = next(Id)); ++Lanes[Id].Position) {
      bool Waits = isBlockBarrier(*E) || isWarpOperation(E->Operation);
      if (Waits && E->Loop == NoLoop && E->Path.empty())
        break;
      if (Waits || !(E->Loop == NoLoop ? perform(Id, *E) : iterate(Id, *E)))
        return Refusal{"this may depend on the number of blocks", E->Where};
    }
    return std::nullopt;
  }

  bool iterate(size_t Id, const Effect &E) {
    const ThreadRun &Thread = *Run.Threads[Id];
    auto IsOfItem = [&](Sym Value) { return !dependsOnState(Thread, Value); };
    if (!Thread.Steps.isWithin(E.Loop, 0))
      return false;
    if (E.Is == Effect::Repeat && E.Loop == 0)
      return E.Path.empty();
    // A choice between values shows in them. One that ends an inner loop, or
    // that may lead to an atomic or to an undefined step, does not. Nor does
    // one that a later write's path has lost.
    if (E.Is == Effect::Branch)
      return IsOfItem(E.Operands[0]) ||
             (E.Loop == 0 &&
              llvm::none_of(Thread.Steps.Effects, [&](const Effect &Other) {
                return Other.Loop != NoLoop &&
                       (Other.Is == Effect::Atomic ||
                        (&Other > &E && (Other.Is == Effect::Check ||
                                         (Other.Is == Effect::Write &&
                                          mayBeLost(Thread.Steps, E)))));
              }));
    // A read may be out of bounds, unless its item makes it in any thread.
    auto IsSameRead = [&](const Effect &Other) {
      return Other.Is == Effect::Read && Other.Result == E.Result &&
             llvm::all_of(Other.Path, [&](Sym Test) {
               return llvm::is_contained(E.Path, Test) && IsOfItem(Test);
             });
    };
    if (E.Is == Effect::Read)
      return !E.cooperates() && IsOfItem(E.Address) &&
             llvm::any_of(Thread.Steps.Effects, IsSameRead);
    if (!IsOfItem(E.Address) || !llvm::all_of(E.Operands, IsOfItem) ||
        !llvm::all_of(E.Path, IsOfItem))
      return false;
    if (!E.cooperates())
      return E.Is == Effect::Repeat || E.Is == Effect::Check ||
             E.Is == Effect::Write;
    return E.Operation == "atomicAdd" && fillBins(E) && touchBins(Id, E);
  }

  /// Whether Earlier comes before E on a GPU too, or their order is of no
  /// account. The threads are run one after another, which a warp's are not.
  bool isInOrder(const Touch &Earlier, size_t Id, const Effect &E) {
    const Effect &Other = *Earlier.Source;
    if (Earlier.Id == Id ||
        (Other.Is == E.Is && E.Is != Effect::Write &&
         classOf(Other) == classOf(E) &&
         (Other.Ty.IsSigned == E.Ty.IsSigned || !isExtreme(E))))
      return true;
    // As in `s[t] += s[t + 16]`, where all lanes read before any writes.
    return Earlier.Id / WarpSize == Id / WarpSize &&
           (Earlier.Meetings < Lanes[Id].Meetings ||
            (Other.Is == Effect::Read &&
             Earlier.Reads <= Lanes[Id].Reads[Other.Where]));
  }

  bool areInOrder(llvm::ArrayRef<Touch> Earlier, size_t Id, const Effect &E) {
    return llvm::all_of(
        Earlier, [&](const Touch &Each) { return isInOrder(Each, Id, E); });
  }

  bool touchBins(size_t Id, const Effect &E) {
    const Atom Array = E.Address.base();
    BinTouches[Array].push_back({&E, Id, Lanes[Id].Meetings, 0});
    return llvm::all_of(Touches, [&](const auto &Entry) {
      return Entry.first.base() != Array || areInOrder(Entry.second, Id, E);
    });
  }

  /// With IsRepeat, E writes what the cell holds already.
  bool touchCell(size_t Id, const Effect &E, Sym Address, bool IsRepeat) {
    std::vector<Touch> &Earlier = Touches[Address];
    if (!IsRepeat && !areInOrder(Earlier, Id, E))
      return false;
    Lanes[Id].Reads[E.Where] += E.Is == Effect::Read;
    Earlier.push_back({&E, Id, Lanes[Id].Meetings, Lanes[Id].Reads[E.Where]});
    return areInOrder(BinTouches[Address.base()], Id, E);
  }

  /// Whether E is on one whole cell, as the array's first use cut them. Another
  /// type would see other values, and structs may overlap in part.
  bool isOnCell(const Effect &E, Sym Address) {
    if (!E.isInSharedArray() || E.Ty.Size == 0 ||
        (E.Is == Effect::Atomic && !E.Ty.isInteger() && !FollowsReals))
      return false;
    const auto [Ty, First] =
        Cells.try_emplace(Address.base(), E.Ty, Address).first->second;
    return Ty.Is == E.Ty.Is && Ty.Size == E.Ty.Size &&
           (Ty.Is != Type::Record ||
            (Address - First).dividedBy(int64_t(Ty.Size)));
  }

  /// The loop adds to any cell of an array, whose cells must all start at zero.
  /// A bin stands for what all threads add, so none may add once it is used.
  bool fillBins(const Effect &E) {
    Atom Array = E.Address.base();
    if (!isOnCell(E, E.Address))
      return false;
    if (auto [It, IsNew] = AreBinsUsed.try_emplace(Array, false); !IsNew)
      return !It->second;
    for (auto &[Address, Bin] : Shared) {
      if (Address.base() != Array)
        continue;
      if (Bin != 0)
        return false;
      Bin = Run.Bins.emplace(freshUnknown(), Array).first->first;
    }
    Run.MostBinned[Array] = mostBinned(Run, Array);
    return true;
  }

  bool perform(size_t Id, const Effect &E) {
    if (E.Is == Effect::Branch)
      return true;
    if (E.Is == Effect::Check)
      return E.Path.empty() &&
             isSameInAllBlocks(*Run.Threads[Id], E.Operands[0]);
    if (!E.accessesMemory() || E.IsVolatile)
      return false;
    if (isInput(E))
      return E.Path.empty() && isSameInAllBlocks(*Run.Threads[Id], E.Address);
    const Sym Address = valueOf(Id, E.Address),
              Value = E.Operands.empty() ? 0 : valueOf(Id, E.Operands[0]);
    std::vector<Sym> Conditions;
    for (Sym Test : E.Path)
      if (Test = valueOf(Id, Test); Test != 1 && E.writes())
        Conditions.push_back(Test);
    if (llvm::is_contained(Conditions, Sym(0)))
      return true;
    if (!E.cooperates()) {
      Run.Results.push_back({&E, Address, Value, Conditions});
      return E.writes();
    }

    if (!isOnCell(E, Address) || !(Address - Address.base()).constant() ||
        (E.Is == Effect::Atomic ? classOf(E).empty() : !Conditions.empty()))
      return false;
    if (auto It = AreBinsUsed.find(Address.base()); It != AreBinsUsed.end())
      It->second |= E.Operation != "atomicAdd";
    Sym &Held = Shared.try_emplace(Address, freshUnknown()).first->second;
    if (!touchCell(Id, E, Address,
                   E.Is == Effect::Write && Held == Value &&
                       llvm::all_of(Touches[Address], [](const Touch &Each) {
                         return Each.Source->Is == Effect::Write;
                       })))
      return false;
    if (!Conditions.empty())
      Run.Skipped.push_back({&E, Address, Value, Conditions, Held});
    if (E.Is == Effect::Read)
      Lanes[Id].Results[E.Result.atom()] = Held;
    else
      Held = E.Is == Effect::Write ? Value : combine(E, Held, Value);
    return true;
  }

  /// Gives Count threads the result of their vote, if they are all at one.
  void vote(size_t First, size_t Count) {
    const llvm::StringRef Name = voteOf(*next(First));
    std::vector<Sym> Votes;
    for (size_t Id : llvm::seq(First, First + Count)) {
      if (Name.empty() || voteOf(*next(Id)) != Name ||
          next(Id)->Operands.empty())
        return;
      Votes.push_back(valueOf(Id, next(Id)->Operands.back()));
    }
    const Sym Outcome = launchfix::apply(Name, Votes);
    for (size_t Id : llvm::seq(First, First + Count))
      Lanes[Id].Results[next(Id)->Result.atom()] = Outcome;
  }

  /// Gives each lane of the warp from First on what its operation returns.
  void exchange(size_t First) {
    vote(First, WarpSize);
    const Effect &Leader = *next(First);
    auto Given = [&](size_t Lane) {
      return valueOf(First + Lane, next(First + Lane)->Operands[1]);
    };
    std::optional<Sym> Total;
    if (!classOf(Leader).empty())
      for (int64_t Lane = 0; Lane < WarpSize; ++Lane)
        Total = Total ? combine(Leader, *Total, Given(Lane)) : Given(Lane);
    for (int64_t Lane = 0; Lane < WarpSize; ++Lane) {
      const Effect &Own = *next(First + Lane);
      std::optional<Sym> Value = Total;
      if (Own.Operation.contains("shfl"))
        if (std::optional<int64_t> From = sourceLane(Own, Lane))
          Value = Given(*From);
      if (Value)
        Lanes[First + Lane].Results[Own.Result.atom()] = *Value;
    }
  }

  bool releaseWarps() {
    bool Released = false;
    for (size_t First = 0; First + WarpSize <= Lanes.size();
         First += WarpSize) {
      auto Warp = llvm::seq(First, First + WarpSize);
      const Effect *Leader = next(First);
      if (!Leader || !isWarpOperation(Leader->Operation) ||
          llvm::any_of(Warp, [&](size_t Id) {
            return !next(Id) || next(Id)->Operation != Leader->Operation;
          }))
        continue;
      const bool Meets = llvm::all_of(Warp, [&](size_t Id) {
        return isForWholeWarp(*next(Id)) &&
               next(Id)->Ty.code() == Leader->Ty.code();
      });
      if (Meets)
        exchange(First);
      for (size_t Id : Warp) {
        ++Lanes[Id].Position;
        if (Meets) {
          ++Lanes[Id].Meetings;
          Lanes[Id].Reads.clear();
        }
      }
      Released = true;
    }
    return Released;
  }

  bool releaseBlock() {
    auto All = llvm::seq(Lanes.size());
    if (!llvm::all_of(All, [&](size_t Id) {
          return next(Id) && isBlockBarrier(*next(Id));
        }))
      return false;
    vote(0, Lanes.size());
    for (Lane &Each : Lanes) {
      ++Each.Position;
      Each.Reads.clear();
    }
    Touches.clear();
    BinTouches.clear();
    return true;
  }

  BlockRun &Run;
  const bool FollowsReals;
  std::vector<Lane> Lanes;
  std::map<Sym, Sym> Shared;
  /// The type and the address of each array's first use.
  std::map<Atom, std::pair<Type, Sym>> Cells;
  /// For each array that the loop adds to.
  std::map<Atom, bool> AreBinsUsed;
  /// By the cell, and by the array where the loop may add to any of its cells.
  std::map<Sym, std::vector<Touch>> Touches;
  std::map<Atom, std::vector<Touch>> BinTouches;
};

} // namespace

OrRefusal<BlockRun> runBlock(const Instance &Launch, int64_t Threads,
                             bool FollowsReals) {
  BlockRun Run;
  const FindCallee &Find = Launch.Callees;
  for (int64_t Id = 0; Id < Threads; ++Id) {
    ThreadRun &Thread =
        *Run.Threads.emplace_back(std::make_unique<ThreadRun>(ThreadRun{
            traceThread(*Launch.Kernel, Find, Id, Threads, FollowsReals)}));
    if (Thread.Steps.Obstacle)
      return *Thread.Steps.Obstacle;
    if (Thread.Steps.Loops.empty() ||
        llvm::count_if(Thread.loop().Variables, [](const LoopVariable &V) {
          return V.step().mentions(geometry(Builtin::GridDim, 0));
        }) != 1)
      return Refusal{"not every thread runs the stride loop just once",
                     Launch.Kernel->Where};
    findInputsAndState(Thread);
    for (auto [Index, Variable] : llvm::enumerate(Thread.loop().Variables))
      Run.Partials[Variable.Head] = {&Thread, &Variable, Index};
  }
  if (Objection Flaw = Scheduler(Run, FollowsReals).run())
    return *Flaw;
  return Run;
}

} // namespace launchfix
