include("${PROJECT_SOURCE_DIR}/cmake/Library.cmake")
krait_find_headers(headers)
if(NOT headers)
  message(STATUS "CPython 3.14's headers were not found, so its extensions will not load")
  return()
endif()
set(KRAIT_CPYTHON_HEADERS "${headers}" CACHE INTERNAL "")

set(generator "${PROJECT_SOURCE_DIR}/tools/generate/cpython_missing.py")
add_custom_command(OUTPUT missing.c COMMAND Python3::Interpreter -B "${generator}" "${headers}" missing.c
                   DEPENDS "${generator}" VERBATIM)
set_source_files_properties(missing.c PROPERTIES COMPILE_OPTIONS "-O0;-fno-lto;-fno-sanitize=all")

# See descriptor.h.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.cpp bridge/*.cpp forms/*.cpp types/*.cpp)
add_library(krait_cpython SHARED plugin.cpp python_module.cpp ${sources} missing.c)
target_include_directories(krait_cpython PRIVATE .)
target_include_directories(krait_cpython SYSTEM PRIVATE "${headers}")
target_link_libraries(krait_cpython PRIVATE krait::kit krait::private krait::character_tables)
target_precompile_headers(krait_cpython PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/bridge/python.h>")
target_compile_definitions(krait_cpython PRIVATE KRAIT_VERSION="${PROJECT_VERSION}")
# A function whose signature differs from CPython's would quietly be an overload, and not exported.
target_compile_options(krait_cpython PRIVATE -fno-semantic-interposition -Wno-deprecated-declarations
                       $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wmissing-declarations>)
# GCC cannot see that a static object is in no arena, and so has no record before it.
target_compile_options(krait_cpython PRIVATE -Wno-array-bounds)
target_link_options(krait_cpython PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                    LINKER:-Bsymbolic LINKER:--as-needed $<$<NOT:$<BOOL:${KRAIT_SANITIZE}>>:LINKER:-z,defs>)
# A crossing passes through many small functions in different files.
set(whole_program $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-flto=auto>)
target_compile_options(krait_cpython PRIVATE ${whole_program})
target_link_options(krait_cpython PRIVATE ${whole_program} -Wno-array-bounds)
set_target_properties(krait_cpython PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/krait")

krait_add_shared_object(cpython_abi cpython_abi . "${KRAIT_PLUGIN_DIR}" descriptor.cpp)
target_link_libraries(cpython_abi PRIVATE krait_cpython)
set_target_properties(cpython_abi PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..")
