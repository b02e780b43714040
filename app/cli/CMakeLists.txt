file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/allocator.cpp$")
add_library(weir_allocator OBJECT allocator.cpp)
target_link_libraries(weir_allocator PUBLIC mimalloc)

add_executable(weir ${sources})
target_compile_definitions(weir PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir PRIVATE weir_simulator weir_live weir_allocator CLI11::CLI11)
