#include "Subcommand.h"
#include "clang/Basic/Version.inc"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace launchfix {

StringRef version() { return LAUNCHFIX_VERSION; }

void forgetLLVMOptions() {
  std::vector<cl::Option *> Foreign;
  for (auto &[Name, Option] : cl::getRegisteredOptions())
    if (!is_contained({"help", "h", "version"}, Name))
      Foreign.push_back(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
}

bool parseArguments(int argc, const char **argv, StringRef Overview) {
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "launchfix " << version() << " (Clang " CLANG_VERSION_STRING ")\n";
  });
  for (auto &[Name, Option] : cl::getRegisteredOptions()) {
    Option->Categories = {&cl::getGeneralCategory()};
    if (Name == "help")
      Option->setDescription("Show this help");
    else if (Name == "version")
      Option->setDescription("Show the version");
  }
  return cl::ParseCommandLineOptions(argc, argv, Overview, &errs());
}

int finish(int Exit) {
  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  return Failure ? fail("cannot write the output: " + Failure.message()) : Exit;
}

} // namespace launchfix
