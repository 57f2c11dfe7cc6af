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
# which importing it shows. `library` is a name for pkg-config; or, if `HEADER file` follows, a list of
# names for the linker. That is for a library with no such description, or with one that defines
# feature macros, which would spoil the precompiled header.
function(krait_link_optional name library package)
  cmake_parse_arguments(PARSE_ARGV 3 given "" HEADER "")
  if(given_HEADER)
    find_path(${name}_headers "${given_HEADER}")
    set(found "${${name}_headers}")
    foreach(each IN LISTS library)
      find_library(${each}_file ${each})
      list(APPEND links "${${each}_file}")
      if(NOT ${each}_file)
        set(found NO)
      endif()
    endforeach()
  else()
    pkg_check_modules(${name}_library QUIET IMPORTED_TARGET ${library})
    set(found "${${name}_library_FOUND}")
    set(links PkgConfig::${name}_library)
  endif()

  set(note "${KRAIT_MODULE_DIR}/${name}.missing")
  if(found)
    target_include_directories(module_${name} SYSTEM PRIVATE ${${name}_headers})
    target_link_libraries(module_${name} PRIVATE ${links})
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
