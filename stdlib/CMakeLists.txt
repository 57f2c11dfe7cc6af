# Each folder of C++ sources is one native module, written against the public SDK alone. A module
# that needs a library or a flag says so in a `module.cmake` of its own.

# All modules share one precompiled header.
set(empty_source "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
file(CONFIGURE OUTPUT "${empty_source}" CONTENT "")
add_library(krait_module_header OBJECT "${empty_source}")
target_link_libraries(krait_module_header PRIVATE krait::sdk)
target_compile_definitions(krait_module_header PRIVATE KRAIT_VERSION="${PROJECT_VERSION}")
target_precompile_headers(krait_module_header PRIVATE <krait/module.h> <algorithm> <string> <vector>)

find_package(PkgConfig REQUIRED)

# Links a module to a library. Without that, the module is not built, and a note takes its place,
# which importing it shows.
function(krait_link_optional name library package)
  pkg_check_modules(${name}_library QUIET IMPORTED_TARGET ${library})
  set(note "${KRAIT_MODULE_DIR}/${name}.missing")
  if(${name}_library_FOUND)
    target_link_libraries(module_${name} PRIVATE PkgConfig::${name}_library)
    file(REMOVE "${note}")
  else()
    message(NOTICE "Skipping the module ${name}, which needs the package ${package}")
    set_target_properties(module_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    file(WRITE "${note}" "install the package ${package}, and build Krait again")
  endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)
foreach(name IN LISTS names)
  krait_add_own_module(${name})
  target_precompile_headers(module_${name} REUSE_FROM krait_module_header)
  include("${name}/module.cmake" OPTIONAL)
endforeach()
