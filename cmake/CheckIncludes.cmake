# Fails if one of FILES includes a folder of lib/ that is not among ALLOWED, whose
# first is their own, or includes Clang's AST where it has ended.
cmake_minimum_required(VERSION 3.20)
list(GET ALLOWED 0 own)

foreach(file IN LISTS FILES)
  file(STRINGS ${file} lines REGEX "^#include \"")
  foreach(line IN LISTS lines)
    if(line MATCHES "\"([A-Z][A-Za-z]*)/" AND NOT CMAKE_MATCH_1 IN_LIST ALLOWED)
      message(SEND_ERROR "${file}: lib/${own} may not use lib/${CMAKE_MATCH_1}")
    elseif(line MATCHES "\"clang/AST" AND NOT own MATCHES "^(Frontend|Lower)$")
      message(SEND_ERROR "${file}: lib/${own} may not use Clang's AST")
    endif()
  endforeach()
endforeach()
