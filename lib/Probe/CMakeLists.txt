# The library that the driver loads into a measured program. It has no use for
# LLVM, and is kept inside launchfix so that every kind of package has it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ProbeModule MODULE ${sources})
set_target_properties(ProbeModule PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(ProbeModule PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(ProbeModule PRIVATE
  -O2 -Wall -Wextra $<$<BOOL:${LAUNCHFIX_WERROR}>:-Werror>)
target_link_libraries(ProbeModule PRIVATE ${CMAKE_DL_LIBS} -pthread)
target_link_options(ProbeModule PRIVATE
  -s -Wl,--gc-sections,--exclude-libs,ALL,-Bsymbolic,-z,nodelete,-z,defs
  $<$<BOOL:${LAUNCHFIX_STATIC}>:-static-libstdc++>)

set(bytes ${CMAKE_CURRENT_BINARY_DIR}/ProbeBytes.inc)
add_custom_command(OUTPUT ${bytes}
  COMMAND ${CMAKE_COMMAND} -DFROM=$<TARGET_FILE:ProbeModule> -DTO=${bytes}
    -P ${PROJECT_SOURCE_DIR}/cmake/ListBytes.cmake
  DEPENDS ProbeModule
  VERBATIM)

# What launchfix itself uses: those bytes, and Protocol.h.
add_library(Probe INTERFACE ${bytes})
set_target_properties(Probe PROPERTIES LAUNCHFIX_FOLDERS Probe)
