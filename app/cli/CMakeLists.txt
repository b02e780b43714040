file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(weir ${sources})
target_compile_definitions(weir PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir PRIVATE weir_simulator weir_live CLI11::CLI11 mimalloc)
# It runs once, and optimising CLI11 takes longer than any other file.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
