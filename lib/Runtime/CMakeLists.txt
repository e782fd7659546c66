# Users get one file: launchfix.cuh with its parts in place of their includes.
file(READ launchfix.cuh helper)
string(REGEX MATCHALL "parts/[A-Za-z]+\\.inc" parts "${helper}")
foreach(part IN LISTS parts)
  file(READ ${part} text)
  string(REPLACE "#include \"${part}\"\n" "${text}" helper "${helper}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS launchfix.cuh ${parts})

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/launchfix.cuh CONTENT "@helper@" @ONLY)
file(CONFIGURE OUTPUT HelperText.inc CONTENT "R\"helper(@helper@)helper\"" @ONLY)
target_include_directories(Runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
