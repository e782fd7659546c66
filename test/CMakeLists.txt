find_package(GTest)
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
if(NOT GTest_FOUND OR NOT LIT)
  add_custom_target(check
    COMMAND ${CMAKE_COMMAND} -E echo "The tests need GoogleTest and lit; run tool/bootstrap test"
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_sources})
launchfix_target(unit-tests Report GTest::gtest_main)
target_compile_definitions(unit-tests PRIVATE LAUNCHFIX_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  set_source_files_properties(unit/OccupancyOracleTest.cpp PROPERTIES
    COMPILE_DEFINITIONS LAUNCHFIX_HAS_TOOLKIT)
  target_include_directories(unit-tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

find_path(Z3_HEADERS z3++.h)
find_library(Z3_LIBRARY z3)
if(Z3_HEADERS AND Z3_LIBRARY)
  set_source_files_properties(unit/Z3OracleTest.cpp PROPERTIES
    COMPILE_DEFINITIONS LAUNCHFIX_HAS_Z3)
  target_include_directories(unit-tests SYSTEM PRIVATE ${Z3_HEADERS})
  target_link_libraries(unit-tests PRIVATE ${Z3_LIBRARY})
endif()

add_executable(launchfix-unsound EXCLUDE_FROM_ALL soundness/SkipCondition.cpp)
launchfix_target(launchfix-unsound Tool)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)
add_subdirectory(frontend)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()
add_subdirectory(gpu)
add_subdirectory(benchmark/kernels)

# lit runs the unit tests too, so that one summary counts everything.
add_custom_target(check
  COMMAND ${LIT} -sv --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/unit
  DEPENDS launchfix launchfix-unsound unit-tests parse-probe
  USES_TERMINAL)
