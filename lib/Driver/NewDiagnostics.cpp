#include "Driver/NewDiagnostics.h"
#include "Runtime/Helper.h"
#include "Source/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

/// A message may name a line, which a fix moves.
static std::string keyOf(const Refusal &Error) {
  std::string Key = Error.Message;
  llvm::erase_if(Key, llvm::isDigit);
  return Key;
}

std::vector<Refusal> newErrors(const Unit &Before, const Unit &After) {
  llvm::StringMap<int> Known;
  for (const Refusal &Error : Before.Errors)
    ++Known[keyOf(Error)];
  std::vector<Refusal> Errors;
  for (const Refusal &Error : After.Errors)
    if (--Known[keyOf(Error)] < 0)
      Errors.push_back(Error);
  return Errors;
}

static llvm::StringRef flagOf(const Refusal &Warning) {
  return llvm::StringRef(Warning.Message).rsplit("[-W").second;
}

llvm::StringRef unusedName(const Refusal &Warning) {
  if (!flagOf(Warning).starts_with("unused") &&
      !flagOf(Warning).starts_with("unneeded"))
    return {};
  return llvm::StringRef(Warning.Message).split('\'').second.split('\'').first;
}

std::vector<Refusal> newWarnings(const Unit &Before, const Unit &After,
                                 SourceFiles &Patched) {
  llvm::StringSet<> Kinds;
  llvm::StringMap<int> Unused;
  for (const Refusal &Warning : Before.Warnings) {
    Kinds.insert(flagOf(Warning));
    ++Unused[unusedName(Warning)];
  }
  std::vector<Refusal> Warnings;
  for (const Refusal &Warning : After.Warnings) {
    if (!Warning.Where || helperVersion(Patched.text(Warning.Where.File)))
      continue;
    const llvm::StringRef Name = unusedName(Warning);
    if (Name.empty() ? !Kinds.contains(flagOf(Warning)) : --Unused[Name] < 0)
      Warnings.push_back(Warning);
  }
  return Warnings;
}

} // namespace launchfix
