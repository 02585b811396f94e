cmake_minimum_required(VERSION 3.21)
project(qc LANGUAGES C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(EXT_DIR "${PROJECT_SOURCE_DIR}/src/qc/_ext")
set(warnings -Wall -Wextra -Wshadow)

# Fused multiply-adds round differently, and every back end must rank alike.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_GNU_SOURCE=1 _DARWIN_C_SOURCE=1)
include_directories("${EXT_DIR}/c")

# Each NAME.pyx is one module, built over the plain C in c/NAME and c/common.
file(GLOB common_sources CONFIGURE_DEPENDS "${EXT_DIR}/c/common/*.c")
add_library(common STATIC ${common_sources})
target_compile_options(common PRIVATE ${warnings})
file(GLOB declarations CONFIGURE_DEPENDS "${EXT_DIR}/*.pxd")
file(GLOB bindings CONFIGURE_DEPENDS "${EXT_DIR}/*.pyx")

foreach(binding IN LISTS bindings)
  get_filename_component(name "${binding}" NAME_WE)
  file(GLOB sources CONFIGURE_DEPENDS "${EXT_DIR}/c/${name}/*.c")
  set(generated "${PROJECT_BINARY_DIR}/${name}_binding.c")
  # No module keeps state. The objects that do change are used under their owner's lock, since
  # they already release the GIL.
  add_custom_command(
    OUTPUT "${generated}"
    COMMAND Python::Interpreter -m cython -3 -X auto_pickle=False -X binding=False
            -X freethreading_compatible=True
            -I "${PROJECT_SOURCE_DIR}/src" --module-name "qc._ext.${name}"
            "${binding}" -o "${generated}"
    DEPENDS "${binding}" ${declarations}
    VERBATIM)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${warnings}")
  # A binding is long and has no hot loop, so optimising it fully would only slow the build.
  set_source_files_properties("${generated}" PROPERTIES COMPILE_OPTIONS -O1)
  python_add_library(${name} MODULE WITH_SOABI "${generated}" ${sources})
  # Compressed string tables would make every module import zlib as it loads.
  target_compile_definitions(${name} PRIVATE CYTHON_COMPRESS_STRINGS=0)
  target_link_libraries(${name} PRIVATE common Threads::Threads m)
  install(TARGETS ${name} DESTINATION qc/_ext)
endforeach()

# The `qc` program itself, which needs no Python until it runs the `qc-python` script beside it.
file(GLOB client_sources CONFIGURE_DEPENDS "${EXT_DIR}/c/client/*.c")
add_executable(qc ${client_sources})
target_compile_options(qc PRIVATE ${warnings})
install(TARGETS qc DESTINATION "${SKBUILD_SCRIPTS_DIR}")
