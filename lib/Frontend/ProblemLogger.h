// Fills a ParseLog from Clang's diagnostics and from the preprocessor.

#ifndef LAUNCHFIX_FRONTEND_PROBLEMLOGGER_H
#define LAUNCHFIX_FRONTEND_PROBLEMLOGGER_H

#include "Frontend/Extractor.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace launchfix {

struct ParseJob;
class ParserDisk;

class ProblemLogger : public clang::DiagnosticConsumer {
public:
  ProblemLogger(const ParseJob &Job, const ParserDisk &Disk, bool HasToolkit)
      : Job(Job), Disk(Disk), HasToolkit(HasToolkit) {}

  /// From now on a header that is missing is logged and passed over.
  void watch(clang::CompilerInstance &Compiler);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  ParseLog Log;
  /// The error after which Clang gave up, if any.
  std::string Fatal;

private:
  class IncludeWatcher;
  void logInclude(clang::SourceLocation Where, llvm::StringRef Name,
                  llvm::StringRef Path);
  void logMissing(clang::SourceLocation Where, llvm::StringRef Name);
  void logWarning(const clang::Diagnostic &Info);
  std::string adviceFor(unsigned Error, llvm::StringRef Message) const;

  const ParseJob &Job;
  const ParserDisk &Disk;
  bool HasToolkit;
  clang::CompilerInstance *Compiler = nullptr;
};

} // namespace launchfix

#endif
