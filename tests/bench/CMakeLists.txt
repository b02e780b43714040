set(CMAKE_AUTOMOC OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(name copy operators simulator)
  add_executable(bench-${name} ${name}.cpp)
  target_link_libraries(bench-${name} PRIVATE weir_allocator weir_simulator PkgConfig::rdkafka)
endforeach()
