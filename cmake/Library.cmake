# Gives one of our targets the include root, LLVM and the warnings.
function(launchfix_target target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${target} PUBLIC launchfix::llvm ${ARGN})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${LAUNCHFIX_WERROR}>:-Werror>
    $<$<BOOL:${LAUNCHFIX_ASSERTIONS}>:-UNDEBUG>)
endfunction()

# Builds the folder of that name into a library, and fails the build if it
# includes a folder that it does not use.
function(launchfix_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  set(allowed ${name})
  foreach(used IN LISTS arg_USES)
    get_target_property(inherited ${used} LAUNCHFIX_FOLDERS)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.h)
  list(FILTER files EXCLUDE REGEX "/${name}/builtin/")
  add_custom_command(OUTPUT ${name}.includes
    COMMAND ${CMAKE_COMMAND} "-DALLOWED=${allowed}" "-DFILES=${files}"
      -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.includes
    DEPENDS ${files} ${CMAKE_CURRENT_LIST_FILE}
    COMMENT "Checking the includes of lib/${name}"
    VERBATIM)

  add_library(${name} STATIC ${files} ${name}.includes)
  set_target_properties(${name} PROPERTIES LAUNCHFIX_FOLDERS "${allowed}")
  launchfix_target(${name} ${arg_USES})
endfunction()
