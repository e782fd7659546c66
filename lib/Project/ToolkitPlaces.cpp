#include "Project/ToolkitPlaces.h"
#include "Source/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <glob.h>

using namespace llvm;

namespace launchfix {

std::vector<std::string> newestFirst(const std::string &Pattern) {
  glob_t Found{};
  glob(Pattern.c_str(), 0, nullptr, &Found);
  std::vector<std::string> Paths(Found.gl_pathv,
                                 Found.gl_pathv + Found.gl_pathc);
  globfree(&Found);
  sort(Paths,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Paths;
}

std::vector<std::string> toolkitPlaces() {
  std::vector<std::string> Places;
  for (StringRef Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (auto Value = sys::Process::GetEnv(Variable); Value && !Value->empty())
      Places.push_back(*Value);
  if (auto Nvcc = sys::findProgramByName("nvcc"))
    for (const std::string &Program : {realPath(*Nvcc), *Nvcc})
      Places.emplace_back(
          sys::path::parent_path(sys::path::parent_path(Program)));
  append_values(Places, "/usr/local/cuda", "/opt/cuda");
  append_range(Places, newestFirst("/usr/local/cuda-*"));
  append_range(Places, newestFirst("/opt/nvidia/hpc_sdk/*/*/cuda"));
  append_values(Places, "/usr/lib/cuda", "/usr");
  return Places;
}

} // namespace launchfix
