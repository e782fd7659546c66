#include "Driver/Trial.h"
#include "Limits/Budget.h"
#include "Project/OpenClNames.h"
#include "Source/Tokens.h"

namespace launchfix {

Trial::Trial(llvm::ArrayRef<FileChange> Changes, const Plan &Result,
             const std::set<size_t> &Chosen, Program &Old, Program &New,
             SourceFiles &Sources, SourceFiles &Patched)
    : Result(Result), Chosen(Chosen), Old(Old), New(New), Sources(Sources),
      Patched(Patched) {
  for (const FileChange &Each : Changes)
    if (!Each.IsHelper)
      Changed[Each.File] = &Each;
  for (const Unit *Each : Old.units())
    if (!Old.NeverCompiled.contains(Each->MainFile) &&
        (Changed.count(Each->MainFile) ||
         llvm::any_of(Each->Files, [&](const SourceDigest &File) {
           return Changed.count(File.Path);
         })))
      Affected.push_back(Each);
  Counterparts = New.loadLike(Affected);
}

Failures Trial::run() {
  checkUnits();
  // An error can make other launches of its file look wrong.
  if (Failed.empty())
    checkLaunches();
  if (Failed.empty())
    checkHosts();
  return Failed;
}

/// The place in the text as it is, for one in the patched text.
Span Trial::original(Span Place) const {
  auto Change = Changed.find(Place.File);
  if (Change == Changed.end())
    return Old.hasRead(Place.File) ? Place : Span();
  for (const Edit &Each : Change->second->Edits) {
    if (Place.Begin < Each.Range.Begin)
      break;
    if (Place.Begin < Each.Range.Begin + Each.Text.size())
      return Each.Range.atBegin();
    Place.Begin += Each.Range.End - Each.Range.Begin - Each.Text.size();
  }
  return Place.atBegin();
}

/// No fix adds or removes a launch, so the nth stays the nth.
Span Trial::patched(const Span &Chevrons) {
  auto [It, IsNew] = Moved.try_emplace(Chevrons.File);
  if (IsNew) {
    std::vector<Token> Before = tokenize(Sources.text(Chevrons.File)),
                       After = tokenize(Patched.text(Chevrons.File));
    for (auto *Find : {findChevrons, findEnqueues})
      for (auto [From, To] : llvm::zip(Find(Before), Find(After)))
        It->second[Before[From].Offset] = After[To].Offset;
  }
  unsigned Offset = It->second.lookup(Chevrons.Begin);
  return {Chevrons.File, Offset, Offset};
}

bool Trial::isEdited(const Function &Kernel) const {
  auto Change = Changed.find(Kernel.Where.File);
  return Change != Changed.end() &&
         llvm::any_of(Change->second->Edits, [&](const Edit &Each) {
           return Kernel.Where.contains(Each.Range.atBegin());
         });
}

/// Applies Check to each instance of a launch, before and after.
Objection Trial::checkLaunch(
    const Span &Place,
    llvm::function_ref<Objection(const Instance &, const Instance &)> Check) {
  const Budget Fixing(Budget::Fixing, Place.File);
  if (!Fixing.failure().empty())
    return Refusal{Fixing.failure(), Place};
  auto InstancesIn = [](const Unit *Home, Program &Code, const Span &At) {
    WrittenLaunch All;
    llvm::copy_if(Code.launchAt(At), std::back_inserter(All),
                  [&](const Launch *L) { return L->In == Home && L->Values; });
    return All;
  };
  Refusal Lost{"its launch could not be analysed afterwards", Place};
  for (auto [Before, After] : llvm::zip(Affected, Counterparts)) {
    WrittenLaunch Olds = InstancesIn(Before, Old, Place),
                  News = InstancesIn(After, New, patched(Place));
    // A build that was parsed for another launch may be broken at this one.
    if (!Old.buildName().empty() && !Olds.empty() &&
        llvm::none_of(Olds,
                      [](const Launch *L) { return L->Site->Problem.empty(); }))
      continue;
    if (Olds.size() != News.size())
      return Lost;
    for (auto [From, To] : llvm::zip(Olds, News)) {
      Instance Was(Old, *From);
      // Such a build was parsed for the sake of another launch.
      if (!Was.Kernel || Was.Device->Obstacle)
        continue;
      Instance Is =
          isEdited(*Was.Kernel) || To->Site->Callee != From->Site->Callee
              ? Instance(New, *To)
              : Instance(New, *To, Was);
      if (!Is.Kernel || !Is.site().Problem.empty())
        return Lost;
      if (Objection Flaw = Check(Was, Is))
        return Flaw;
    }
  }
  return std::nullopt;
}

} // namespace launchfix
