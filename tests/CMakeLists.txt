set(CMAKE_AUTOMOC ON)

weir_library(test_support support USES Qt6::Test weir_base)
target_compile_definitions(weir_test_support PUBLIC WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    WEIR_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# weir_tests(FOLDER libraries...) links the suites under FOLDER into the program test-FOLDER.
# They compile as one unit, because Qt Test's headers cost more than a suite does.
function(weir_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  add_executable(test-${folder} ${sources})
  set_target_properties(test-${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                                  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(test-${folder} PRIVATE -O0)
  target_link_libraries(test-${folder} PRIVATE weir_test_support ${ARGN})
  add_test(NAME ${folder} COMMAND test-${folder})
endfunction()

weir_tests(value weir_value)
weir_tests(expr weir_expr)
weir_tests(analysis weir_analysis)

file(GLOB recorded_cases LIST_DIRECTORIES true conformance/cases/*)
add_test(NAME conformance COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/conformance/check $<TARGET_FILE:weir> ${recorded_cases})
weir_tests(live weir_live weir_kafka weir_rocks weir_simulator)
add_dependencies(test-live weir)
weir_tests(ui weir_ui)
weir_tests(operators weir_simulator PkgConfig::rdkafka)
weir_tests(cli weir_pipeline)
add_dependencies(test-cli weir)
weir_tests(simulator weir_simulator)

add_subdirectory(chaos)
add_subdirectory(bench)
