// Prints what the front end hands to the analysis, so that it can be tested
// alone: each launch with its constant block size, and each problem.

#include "Frontend/Extractor.h"
#include "Frontend/ParseFiles.h"
#include "Project/FindSources.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"

using namespace clang;
using namespace launchfix;
namespace cl = llvm::cl;

namespace {

cl::list<std::string> Paths(cl::Positional);
cl::list<std::string> Flags("flag");
cl::opt<std::string> BuildPath("p");
cl::opt<std::string> CudaPath("cuda-path");
cl::opt<unsigned> Jobs("j");
cl::opt<bool> NoCache("no-cache");
cl::opt<bool> Trace("trace", cl::desc("Say on standard error what is parsed"));

class Probe : public Extractor, ConstDynamicRecursiveASTVisitor {
public:
  explicit Probe(std::string Root) : Root(std::move(Root)) {}

  void watch(Preprocessor &) override {}

  std::string extract(ASTContext &Parsed, Sema &, const ParseLog &Log) override {
    Context = &Parsed;
    const SourceManager &Sources = Parsed.getSourceManager();
    bool ReadLibrary = false;
    for (const Decl *Top : Parsed.getTranslationUnitDecl()->noload_decls())
      if (!Sources.isInSystemHeader(Top->getLocation()))
        TraverseDecl(Top);
      else
        ReadLibrary |= !Top->isFromASTFile();
    if (Trace)
      llvm::errs() << "parsed "
                   << place(
                          Sources.getLocForStartOfFile(Sources.getMainFileID()))
                   << (ReadLibrary ? "with its libraries\n" : "alone\n");
    print("missing", Log.MissingHeaders);
    print("ambiguous", Log.AmbiguousHeaders);
    print("error", Log.Errors);
    return Text;
  }

private:
  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *Launch) override {
    Text += place(Launch->getBeginLoc()) + "launch";
    const CallExpr *Shape = Launch->getConfig();
    Expr::EvalResult Block;
    if (Shape->getNumArgs() > 1 && !Shape->isInstantiationDependent() &&
        Shape->getArg(1)->EvaluateAsRValue(Block, *Context) &&
        Block.Val.isStruct())
      Text += " of " + std::to_string(
                           Block.Val.getStructField(0).getInt().getExtValue());
    Text += "\n";
    return true;
  }

  std::string place(SourceLocation Where) const {
    PresumedLoc Place = Context->getSourceManager().getPresumedLoc(Where);
    if (Place.isInvalid())
      return "";
    StringRef File = Place.getFilename();
    File.consume_front(Root + "/");
    return (File + ":" + Twine(Place.getLine()) + ": ").str();
  }

  void print(const char *Kind, ArrayRef<ParseProblem> Problems) {
    for (const ParseProblem &Problem : Problems)
      Text += place(Problem.Where) + Kind + ": " + Problem.Message + " [" +
              Problem.Advice + "]\n";
  }

  std::string Root;
  const ASTContext *Context = nullptr;
  std::string Text;
};

} // namespace

int main(int Count, char **Arguments) {
  cl::ParseCommandLineOptions(Count, Arguments);
  llvm::ExitOnError Check("error: ", 2);
  llvm::IntrusiveRefCntPtr<FileSystem> FS = llvm::vfs::getRealFileSystem();
  ParseOptions Options{{BuildPath, [](StringRef) { return *&Flags; }},
                       findRepositoryRoot(*FS, "."),
                       CudaPath,
                       Jobs,
                       !NoCache};
  Check(checkOptions(*FS, Options));
  for (const ParsedFile &File :
       parseFiles(*FS, Check(findSources(*FS, *&Paths)), Options,
                  [&] { return std::make_unique<Probe>(Options.Root); })) {
    StringRef Name = File.Path;
    Name.consume_front(Options.Root + "/");
    llvm::outs() << "file " << Name << "\n" << File.Extract;
    if (!File.Failure.empty())
      llvm::outs() << "failure: " << File.Failure << "\n";
  }
}
