// Compiles a kernel that includes the helper, with the options that it is
// given.

#include <nvrtc.h>

int main(int argc, char **argv) {
  const char *Source = "#include <launchfix.cuh>\n"
                       "__global__ void launchfix() {}\n";
  nvrtcProgram Program;
  return nvrtcCreateProgram(&Program, Source, "jit.cu", 0, nullptr, nullptr) ||
         nvrtcCompileProgram(Program, argc - 1, argv + 1);
}
