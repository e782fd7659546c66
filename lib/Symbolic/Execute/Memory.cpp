// Loads and stores. Variables are followed byte for byte. Other memory is an
// effect in a kernel, and on the host a value that lasts until a possible
// write.

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

/// The room that each global has in the record of all globals.
static constexpr int64_t GlobalSize = int64_t(1) << 24;

Atom Executor::local(int64_t Index) {
  Frame &Top = Frames.back();
  Atom &Address = Top.Locals[Index];
  if (!Address) {
    const Variable &Declared = Top.Code->Variables[Index];
    Address =
        internAtom({Kind::Local, true, freshUnknown()->Number, Declared.Name});
    Infos[Address] = {&Declared, Frames.size() == 1
                                     ? std::optional<unsigned>(Index)
                                     : std::nullopt};
  }
  return Address;
}

std::optional<Executor::Cell> Executor::cellAt(Sym Address, Type Ty) {
  Atom Base = Address.base();
  if (!Base || Ty.Size == 0)
    return std::nullopt;
  std::optional<int64_t> Offset = (Address - Base).resolved().constant();
  if (Offset && Base->Is == Kind::Local)
    return Cell{Base, *Offset, Ty};
  if (Offset && Base->Is == Kind::Global && Side == Host &&
      Space(Base->Number) == Space::Host && *Offset >= 0 &&
      *Offset + int64_t(Ty.Size) <= GlobalSize)
    return Cell{Globals, Base->Age * GlobalSize + *Offset, Ty};
  return std::nullopt;
}

bool Executor::isWhole(const Cell &At) const {
  auto It = Infos.find(At.Object);
  Type Whole = It == Infos.end() ? Type() : It->second.Declared->Ty;
  // The only field of a struct is still a field.
  return At.Offset == 0 && At.Ty.Size == Whole.Size &&
         (Whole.Is != Type::Record || At.Ty.Is == Type::Record);
}

Sym Executor::content(State &In, Atom Object) {
  auto [It, IsNew] = In.Objects.try_emplace(Object);
  if (IsNew)
    It->second = opaque({}, Infos.at(Object).Declared->Ty);
  return It->second;
}

Sym Executor::read(State &In, const Cell &At) {
  Sym Whole = content(In, At.Object);
  return isWhole(At) ? Whole
                     : part(Whole, At.Offset, At.Ty.Size, At.Ty.isPointer());
}

void Executor::write(State &In, const Cell &At, Sym Value) {
  In.Objects[At.Object] =
      isWhole(At) ? Value
                  : with(content(In, At.Object), At.Offset, At.Ty.Size, Value);
}

/// Whether Value is a field of an argument that has another integer type than
/// Ty. A launch would name it with its own.
static bool isOfOtherType(const Function &Kernel, Sym Value, Type Ty) {
  const Atom Part = atomOf(Value, Kind::Part);
  const Atom Whole = Part ? atomOf((*Part)[0], Kind::Parameter) : nullptr;
  return Whole && Ty.isInteger() &&
         size_t(Whole->Number) < Kernel.ParameterCount &&
         llvm::any_of(
             Kernel.Variables[Whole->Number].Fields,
             [&](const Field &Each) {
               return (*Part)[1] == int64_t(Each.Offset) &&
                      Each.Ty.Size == Ty.Size && !Each.Ty.isReal() &&
                      (!Each.Ty.isInteger() || Each.Ty.IsSigned != Ty.IsSigned);
             });
}

Sym Executor::load(Sym Address, Type Ty, bool IsVolatile) {
  if (Side == Host && IsVolatile)
    return opaque({}, Ty);
  noteTouch(Address, Ty, /*Writes=*/false);
  noteSubscript(Address, Ty);
  if (std::optional<Cell> At = cellAt(Address, Ty)) {
    Sym Value = read(Now, *At);
    // The copy of an object that points into itself may have been elided.
    if (Ty.Is == Type::Record && Value.mentions(At->Object))
      escape(Address);
    bool IsPun =
        (Punned.count(At->Object) && !Ty.isPointer() &&
         !atomOf(Value, Kind::Part)) ||
        (Side == Kernel && isOfOtherType(*Frames.front().Code, Value, Ty));
    return IsPun ? opaque({Value}, Ty) : Value;
  }
  Atom Base = Address.base();
  if (Base && Base->Is == Kind::Local && Side == Host && Ty.isInteger())
    return apply("element", {content(Now, Base), Address - Base, Ty.code()});
  if (Base && Base->Is == Kind::Local)
    return opaque({content(Now, Base), Address - Base}, Ty);
  if (Base && Base->Is == Kind::Select &&
      Sym(Base).find([](Atom A) { return A->Is == Kind::Local; }))
    return select((*Base)[0], load(Address - Base + (*Base)[1], Ty, IsVolatile),
                  load(Address - Base + (*Base)[2], Ty, IsVolatile));

  escape(Address);
  if (Side == Host) {
    if (Base && Base->Is == Kind::Global && Space(Base->Number) != Space::Host)
      return opaque({}, Ty);
    if (Ty.isInteger())
      HostReads.insert(Base);
    return apply("load", {Address, int64_t(Ty.Size), Now.Objects[Heap]},
                 Ty.isPointer());
  }
  Atom Value = opaque({Address}, Ty, Origin::Loaded);
  Result.Origins[Value].Resembles = apply("load", Address, Ty.isPointer());
  Effect &Read = record(Effect::Read);
  Read.Address = Address;
  std::set<Atom> Clear;
  Read.IsShared = Side == OneThread && mayBeShared(Address, Clear);
  // Reads agree until the thread may have written, since no other item writes
  // there. That is needed for `if (x[i] > m) m = x[i]`.
  if (Side == OneThread && !Read.cooperates())
    Value = GlobalReads.try_emplace({Address, Ty.code()}, Value).first->second;
  Read.Ty = Ty;
  Read.Result = Value;
  Read.IsVolatile = IsVolatile;
  return Value;
}

/// A struct may pass through shared memory and be read as another, where an
/// integer would take the bits of 1.0f for 1.
Sym Executor::asField(Sym Value, Type Ty) {
  return Side == OneThread && !FollowsReals && Ty.isReal() ? opaque({Value}, Ty)
                                                           : Value;
}

void Executor::store(Sym Address, Sym Value, Type Ty, bool IsVolatile) {
  Atom Base = Address.base();
  noteTouch(Address, Ty, /*Writes=*/true);
  noteSubscript(Address, Ty);
  std::optional<Cell> At = cellAt(Address, Ty);
  if (At)
    write(Now, *At, isWhole(*At) ? Value : asField(Value, Ty));
  else if (Base && Base->Is == Kind::Local)
    forget(Base, {Address - Base, Value});

  if (Base && Base->Is == Kind::Local) {
    if (std::optional<unsigned> Index = Infos.at(Base).IndexInRoot)
      if (At && isWhole(*At))
        Result.FirstValues.try_emplace(*Index, Value);
    if (!Escaped.count(Base))
      return;
  }
  escape(Value);
  if (Side != Host) {
    escape(Address);
    GlobalReads.clear();
    Effect &Write = record(Effect::Write, {Value});
    Write.Address = Address;
    Write.Ty = Ty;
    Write.IsVolatile = IsVolatile;
  } else if (Ty.isReal()) {
    // A real cannot be the count or the pointer that something else reads.
  } else if (At || isAllocation(Base) || (Base && Base->Is == Kind::Local)) {
    Now.Objects[Heap] = freshUnknown();
  } else {
    escape(Address);
    clobber();
  }
}

/// Whether Value may be made from an address in shared memory.
bool Executor::mayBeShared(Sym Value, std::set<Atom> &Clear) const {
  std::vector<Sym> Pending{Value};
  std::set<Atom> Seen;
  while (!Pending.empty()) {
    Sym Next = Pending.back();
    Pending.pop_back();
    if (Next.find([&](Atom A) {
          const Origin *From = Result.originOf(A);
          if (From && From->Is != Origin::Loaded && !Clear.count(A) &&
              Seen.insert(A).second)
            llvm::append_range(Pending, From->Inputs);
          return A->Is == Kind::Global && Space(A->Number) == Space::Shared;
        }))
      return true;
  }
  Clear.merge(Seen);
  return false;
}

/// Only now is it known what each loop makes of its pointers. One that is put
/// into memory could come back from any read, which is then shared no less.
void Executor::findSharedEffects() {
  std::set<Atom> Clear;
  for (Effect &E : Result.Effects) {
    E.IsShared = E.accessesMemory() && mayBeShared(E.Address, Clear);
    // With no bytes, it would seem to overlap nothing.
    if (E.accessesMemory() && !E.isFetch() && E.Ty.Size == 0) {
      Here = E.Where;
      obstruct("the size of what is accessed here is not known");
    }
    if (E.writes() && llvm::any_of(E.Operands, [&](Sym Value) {
          return mayBeShared(Value, Clear);
        })) {
      Here = E.Where;
      obstruct("an address in shared memory goes where it cannot be followed");
    }
  }
}

Sym Executor::reinterpret(Sym Address) {
  if (Side != Host)
    Address.forEachAtom([&](Atom A) {
      if (A->Is == Kind::Local)
        Punned.insert(A);
    });
  return Address;
}

bool Executor::isAllocation(Atom Base) const {
  const Origin *From = Result.originOf(Base);
  return From && From->Is == Origin::Allocated;
}

/// Gives Object an unknown content, made from its old one and Inputs.
void Executor::forget(Atom Object, std::vector<Sym> Inputs) {
  Sym Old = content(Now, Object);
  Inputs.push_back(Old);
  Atom New = opaque(std::move(Inputs),
                    Object == Globals ? Type() : Infos.at(Object).Declared->Ty);
  Result.Origins[New].Resembles = Old;
  Now.Objects[Object] = New;
}

/// Notes that the addresses in Value are no longer followed.
void Executor::escape(Sym Value) {
  // A likely value names the variable that it was read from, and does not hand
  // it on. No proof trusts such a variable, so this bears on findings alone.
  auto IsOnlyRead = [&](Atom A) {
    return Side == Host && !Infos.at(A).Declared->isTemporary() &&
           !isEvident(A) && !Value.believed().mentions(A);
  };
  Value.forEachAtom([&](Atom A) {
    if (A->Is != Kind::Local || Escaped.count(A) || IsOnlyRead(A))
      return;
    Escaped.insert(A);
    obstruct("the address of " +
             (A->Text.empty() ? "a temporary" : "'" + A->Text.str() + "'") +
             " goes where it cannot be followed");
    if (auto It = Now.Objects.find(A); It != Now.Objects.end())
      escape(It->second);
  });
}

/// Does what code that is not followed could do.
void Executor::clobber() {
  if (Side != Host)
    return;
  passTime();
  Now.Objects[Heap] = freshUnknown();
  forget(Globals);
  if (SetArguments && Now.Objects.count(SetArguments))
    Now.Objects[SetArguments] = freshUnknown();
  for (Atom Object : std::vector(Escaped.begin(), Escaped.end()))
    if (Now.Objects.count(Object) && !Infos.at(Object).Declared->IsFixed)
      forget(Object);
}

} // namespace launchfix
