// Respelling must keep the length, and move nothing but chevrons.

#include "Frontend/Chevrons.h"
#include "Project/IncludeSteps.h"
#include "llvm/ADT/STLExtras.h"

static std::string withoutChevrons(std::string Text) {
  llvm::erase_if(Text, [](char C) { return C == '<' || C == '>'; });
  return Text;
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Before(Data, Size);
  std::string After = launchfix::respellChevrons(Before);
  if (After.size() != Size || withoutChevrons(After) != withoutChevrons(Before))
    std::abort();
  launchfix::includeSteps(Before);
  return 0;
}
