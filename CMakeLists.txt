cmake_minimum_required(VERSION 3.21)
project(qc LANGUAGES C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(EXT_DIR "${PROJECT_SOURCE_DIR}/src/qc/_ext")

# Fused multiply-adds round differently, and every back end must rank alike.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_GNU_SOURCE=1 _DARWIN_C_SOURCE=1)
include_directories("${EXT_DIR}/c")

# Each NAME.pyx is one module, built over the plain C in c/NAME and c/common.
file(GLOB common_sources CONFIGURE_DEPENDS "${EXT_DIR}/c/common/*.c")
file(GLOB declarations CONFIGURE_DEPENDS "${EXT_DIR}/*.pxd")
file(GLOB bindings CONFIGURE_DEPENDS "${EXT_DIR}/*.pyx")

foreach(binding IN LISTS bindings)
  get_filename_component(name "${binding}" NAME_WE)
  file(GLOB sources CONFIGURE_DEPENDS "${EXT_DIR}/c/${name}/*.c")
  set(generated "${PROJECT_BINARY_DIR}/${name}_binding.c")
  add_custom_command(
    OUTPUT "${generated}"
    COMMAND Python::Interpreter -m cython -3 -X auto_pickle=False -X binding=False
            -I "${PROJECT_SOURCE_DIR}/src" --module-name "qc._ext.${name}"
            "${binding}" -o "${generated}"
    DEPENDS "${binding}" ${declarations}
    VERBATIM)
  set_source_files_properties(${sources} ${common_sources}
    PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Wshadow")
  python_add_library(${name} MODULE WITH_SOABI "${generated}" ${sources} ${common_sources})
  # Compressed string tables would make every module import zlib as it loads.
  target_compile_definitions(${name} PRIVATE CYTHON_COMPRESS_STRINGS=0)
  target_link_libraries(${name} PRIVATE Threads::Threads m)
  install(TARGETS ${name} DESTINATION qc/_ext)
endforeach()
