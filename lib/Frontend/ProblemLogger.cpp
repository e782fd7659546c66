#include "Frontend/ProblemLogger.h"
#include "Frontend/Advice.h"
#include "Frontend/ParserDisk.h"
#include "Project/ParseJob.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchfix {

class ProblemLogger::IncludeWatcher : public PPCallbacks {
public:
  explicit IncludeWatcher(ProblemLogger &Logger) : Logger(Logger) {}

  bool FileNotFound(StringRef) override { return true; }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Logger.logInclude(Hash, Name, File ? File->getName() : "");
  }

private:
  ProblemLogger &Logger;
};

void ProblemLogger::watch(CompilerInstance &Instance) {
  Compiler = &Instance;
  Instance.getPreprocessor().addPPCallbacks(
      std::make_unique<IncludeWatcher>(*this));
}

void ProblemLogger::logInclude(SourceLocation Where, StringRef Name,
                               StringRef Path) {
  // What a library lacks matters only if it leads to an error.
  if (Compiler->getSourceManager().isInSystemHeader(Where))
    return;
  if (Path.empty())
    return logMissing(Where, Name);
  auto Search = Job.Found.find(Name.str());
  if (Search == Job.Found.end())
    return;
  const auto &[Chosen, Rival] = Search->second;
  if (Chosen == Path && !Rival.empty())
    Log.AmbiguousHeaders.push_back(
        {Where, ("'" + Name + "' could be " + Chosen + " or " + Rival).str(),
         "name the right folder with '-- -I<folder>'"});
}

void ProblemLogger::logMissing(SourceLocation Where, StringRef Name) {
  std::string Quoted = ("'" + Name + "'").str();
  std::string Refusal = Disk.Refused.lookup(llvm::sys::path::filename(Name));
  if (!Refusal.empty())
    Log.MissingHeaders.push_back({Where, Quoted + " " + Refusal, ""});
  else
    Log.MissingHeaders.push_back(
        {Where, Quoted + " was not found", adviceForHeader(Name, HasToolkit)});
}

std::string ProblemLogger::adviceFor(unsigned Error, StringRef Message) const {
  if (!llvm::is_contained(std::array<unsigned, 3>{diag::err_undeclared_var_use,
                                                  diag::err_unknown_typename,
                                                  diag::err_no_template},
                          Error))
    return adviceForMessage(Message, HasToolkit);
  if (!Log.MissingHeaders.empty())
    return Log.MissingHeaders.front().Message + "; " +
           Log.MissingHeaders.front().Advice;
  return adviceForName(Message.split('\'').second.split('\'').first,
                       HasToolkit);
}

/// The places in the user's code that led to an error at Where.
static std::vector<SourceLocation> causesOf(SourceLocation Where,
                                            const CompilerInstance &Compiler) {
  const SourceManager &Sources = Compiler.getSourceManager();
  auto IsUsers = [&](SourceLocation Place) {
    return Place.isValid() && !Sources.isInSystemHeader(Place);
  };
  // Clang's notes would not do: it prints a stack of instantiations only once.
  std::vector<SourceLocation> Causes;
  if (Compiler.hasSema())
    for (const auto &Step : Compiler.getSema().CodeSynthesisContexts)
      if (IsUsers(Step.PointOfInstantiation))
        Causes.push_back(Step.PointOfInstantiation);
  if (Causes.empty() && !IsUsers(Where)) {
    while (Where.isValid() && !IsUsers(Where))
      Where = Sources.getIncludeLoc(
          Sources.getFileID(Sources.getExpansionLoc(Where)));
    if (Where.isValid())
      Causes.push_back(Where);
  }
  return Causes;
}

void ProblemLogger::logWarning(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  const StringRef Flag =
      Info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(
          Info.getID());
  Log.Warnings.push_back(
      {Info.getLocation(), (Message + " [-W" + Flag + "]").str(), ""});
}

void ProblemLogger::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                     const Diagnostic &Info) {
  if (Compiler &&
      (Info.getID() == diag::warn_unknown_attribute_ignored ||
       Info.getID() == diag::warn_unknown_attribute_ignored_suggestion)) {
    SmallString<32> Buffer;
    SourceLocation Name =
        Compiler->getSourceManager().getSpellingLoc(Info.getLocation());
    Log.UnknownAttributes.push_back(
        {Info.getLocation(),
         Compiler->getPreprocessor().getSpelling(Name, Buffer).str()});
  }
  if (Level == DiagnosticsEngine::Warning)
    logWarning(Info);
  if (Level < DiagnosticsEngine::Error)
    return;
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  ParseProblem Problem{Info.getLocation(), std::string(Message),
                       adviceFor(Info.getID(), Message)};
  if (Fatal.empty() && (Level == DiagnosticsEngine::Fatal ||
                        Info.getID() == diag::err_pp_include_too_deep))
    Fatal = Problem.Message;
  Log.Errors.push_back(Problem);
  if (Compiler)
    for (SourceLocation Cause : causesOf(Problem.Where, *Compiler))
      Log.Errors.push_back({Cause, Problem.Message, Problem.Advice});
}

} // namespace launchfix
