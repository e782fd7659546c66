# Objects, so that the tests can link them with more.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(Tool OBJECT ${sources})
launchfix_target(Tool Commands)
target_compile_definitions(Tool PRIVATE LAUNCHFIX_VERSION="${PROJECT_VERSION}")

add_executable(launchfix)
launchfix_target(launchfix Tool)
