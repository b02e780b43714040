cmake_minimum_required(VERSION 3.28)
project(weir VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(simulator)
add_subdirectory(app/cli)
add_subdirectory(ui)
add_subdirectory(app/studio)

enable_testing()
add_subdirectory(tests)
