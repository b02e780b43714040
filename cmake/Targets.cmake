# Designated initialisers leave defaulted fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

# weir_library(NAME FOLDER [USES libraries...] [PRIVATE libraries...]) makes weir_NAME from the sources under FOLDER.
function(weir_library name folder)
  cmake_parse_arguments(arg "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  add_library(weir_${name} STATIC ${sources})
  set_target_properties(weir_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(weir_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
