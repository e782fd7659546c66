#include "Frontend/ParseOne.h"
#include "Frontend/HeaderMap.h"
#include "Frontend/LateMacros.h"
#include "Frontend/LongChains.h"
#include "Frontend/NvccView.h"
#include "Frontend/ProblemLogger.h"
#include "Frontend/RunClang.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchfix {
namespace {

struct SkipLibraryBodies : ASTConsumer {
  bool shouldSkipFunctionBody(Decl *Function) override {
    // What launchfix.cuh does is known, too.
    for (const DeclContext *Scope = Function->getDeclContext(); Scope;
         Scope = Scope->getParent())
      if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
          Namespace && Namespace->getName() == "launchfix")
        return true;
    const SourceManager &Sources = Function->getASTContext().getSourceManager();
    return Sources.isInSystemHeader(
        Sources.getExpansionLoc(Function->getLocation()));
  }
};

/// It comes last, so it answers only what no folder does.
void addHeaderMap(Preprocessor &PP, StringRef Path) {
  HeaderSearch &Search = PP.getHeaderSearchInfo();
  FileEntryRef Map = llvm::cantFail(PP.getFileManager().getFileRef(Path));
  Search.AddSystemSearchPath({Search.CreateHeaderMap(Map), SrcMgr::C_User});
}

/// With it, a header of the user's could pass for a library's.
void removeSystemHeaderPragma(Preprocessor &PP) {
  EmptyPragmaHandler OfThatName("system_header");
  for (StringRef Family : {"GCC", "clang"})
    PP.RemovePragmaHandler(Family, &OfThatName);
}

class Attempt : public ASTFrontendAction {
public:
  Attempt(FileSystem &FS, const ParseJob &Job, const Toolchain &Tools,
          StringRef Precompiled, const MakeExtractor &Make,
          const llvm::StringSet<> *TestedAhead = nullptr)
      : Job(Job), TestedAhead(TestedAhead),
        Disk(makeDisk(FS, Tools, Job.Flags)),
        Problems(Job, *Disk, !Tools.ToolkitHeaders.empty()), Reader(Make()) {
    std::vector<std::string> Arguments =
        clangArguments(Tools, Job.Flags, Precompiled);
    // The last four are what nvcc and GCC say without being asked.
    llvm::append_values(Arguments, "-Wall", "-Wextra",
                        "-Wunused-member-function", "-Wconstant-conversion",
                        "-Wdivision-by-zero", "-Winteger-overflow",
                        "-Wtautological-unsigned-zero-compare");
    Arguments.push_back(Job.File);
    runClang(Arguments, *Disk, Problems, *this);
  }

  size_t errors() const { return Problems.Log.Errors.size(); }
  bool hadErrors() const { return !Problems.Log.Errors.empty(); }
  std::string inputs() const { return packInputs(Disk->Seen); }
  /// The header that would declare what an error misses of OpenCL; else empty.
  StringRef missingOpenCl() const {
    StringRef Header;
    for (const auto &Error : Problems.Log.Errors) {
      const StringRef Message = Error.Message;
      if (Message.starts_with("use of undeclared identifier 'cl'"))
        return "CL/opencl.hpp";
      if (Message.starts_with("unknown type name 'cl_") ||
          Message.starts_with("use of undeclared identifier 'cl_"))
        Header = "CL/cl.h";
    }
    return Header;
  }
  bool finished() const { return Extract.has_value(); }
  /// Whether reading the libraries early may have changed what they mean.
  bool readTooEarly() const {
    return HasLateMacro || (Job.Ahead.Reorders && hadErrors());
  }

  Expected<CacheEntry> result(const std::string &PackedInputs) const {
    if (Extract)
      return CacheEntry{{*Extract}, inputs() + PackedInputs};
    return llvm::createStringError("the parser gave up: " + Problems.Fatal);
  }

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    addHeaderMap(PP, Disk->addBuiltin("found.hmap", writeHeaderMap(Job.Found)));
    removeSystemHeaderPragma(PP);
    showNvccToUserFiles(PP);
    // A `__host__ __device__` function may then call device functions.
    Compiler.getLangOpts().CUDAIsDevice = showsDeviceSide(PP);
    watchForLongChains(PP);
    if (TestedAhead)
      watchForLateMacros(PP, Job.Ahead.Headers, *TestedAhead, HasLateMacro);
    Problems.watch(Compiler);
    Reader->watch(PP);
    return std::make_unique<SkipLibraryBodies>();
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (Problems.Fatal.empty())
      Extract = Reader->extract(getCompilerInstance().getASTContext(),
                                getCompilerInstance().getSema(), Problems.Log);
  }

  const ParseJob &Job;
  const llvm::StringSet<> *TestedAhead;
  bool HasLateMacro = false;
  IntrusiveRefCntPtr<ParserDisk> Disk;
  ProblemLogger Problems;
  std::unique_ptr<Extractor> Reader;
  std::optional<std::string> Extract;
};

} // namespace

FileSystem &filesAsWritten(const Preprocessor &PP) {
  return cast<ParserDisk>(PP.getFileManager().getVirtualFileSystem())
      .asWritten();
}

Expected<CacheEntry> parseOne(FileSystem &FS, const ParseJob &Job,
                              const Toolchain &Tools, const Preamble &Start,
                              const MakeExtractor &Make) {
  if (!Start.Libraries.empty()) {
    Attempt Fastest(FS, Job, Tools, Start.Libraries, Make, &Start.Tested);
    if (Fastest.finished() && !Fastest.readTooEarly())
      return Fastest.result(Start.PackedInputs);
  }
  if (!Start.Prelude.empty()) {
    Attempt Fast(FS, Job, Tools, Start.Prelude, Make);
    // If not, another run may have evicted the prelude.
    if (Fast.finished())
      return Fast.result(Start.PackedInputs);
  }
  const Attempt Plain(FS, Job, Tools, "", Make);
  if (Job.Flags.ParsedAs == Language::Cuda || isOpenClC(Job.Flags.ParsedAs) ||
      !Plain.hadErrors())
    return Plain.result("");
  ParseJob Mended = Job;
  // A header that was not found may have been the one to include OpenCL's.
  if (const StringRef Header = Plain.missingOpenCl();
      !Header.empty() && !Job.Missing.empty())
    Mended.Flags.ForcedIncludes.push_back(Header.str());
  // Many a .c file is built with g++, and holds C++.
  else if (Job.Flags.ParsedAs == Language::C)
    Mended.Flags.ParsedAs = Language::Cxx;
  else
    return Plain.result("");
  const Attempt Other(FS, Mended, Tools, "", Make);
  return Other.finished() &&
                 (!Plain.finished() || Other.errors() < Plain.errors())
             ? Other.result(Plain.inputs())
             : Plain.result(Other.inputs());
}

} // namespace launchfix
