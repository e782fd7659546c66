# Each folder is a library, which may include the folders that it is said to use
# here, and those that they use. The build checks that.
launchfix_library(Runtime)
add_subdirectory(Probe)
launchfix_library(Source)
launchfix_library(Limits    USES Source)
launchfix_library(Project   USES Limits)
launchfix_library(Frontend  USES Project)
launchfix_library(IR        USES Source)
launchfix_library(Lower     USES Frontend IR)
launchfix_library(Symbolic  USES IR)
launchfix_library(Program   USES Lower Symbolic Runtime)
launchfix_library(Builds    USES Program)
launchfix_library(Gpu       USES Project Runtime Probe)
launchfix_library(Legality  USES Program)
launchfix_library(Cost      USES Legality)
launchfix_library(Rules     USES Cost Gpu)
launchfix_library(Transform USES Cost)
launchfix_library(Emit      USES Transform Runtime Builds)
launchfix_library(Rewrite   USES Emit)
launchfix_library(Settings  USES Rewrite Rules)
launchfix_library(Driver    USES Settings Builds)
launchfix_library(Report    USES Driver)
launchfix_library(Commands  USES Report)

target_link_libraries(Gpu PUBLIC ${CMAKE_DL_LIBS})
set_source_files_properties(Gpu/Measure/Record.cpp Gpu/QueryOpenCL.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/Probe)

# These have texts built in.
add_subdirectory(Frontend)
add_subdirectory(Report)
add_subdirectory(Runtime)
