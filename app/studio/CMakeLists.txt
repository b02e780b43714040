add_executable(weir-studio main.cpp)
target_link_libraries(weir-studio PRIVATE weir_ui)
