# Krait's own Python files go beside CPython's library, and the boot modules are compiled ahead.
include("${PROJECT_SOURCE_DIR}/cmake/Library.cmake")
krait_copy_library()
if(KRAIT_PYTHON_LIB STREQUAL NONE)
  return()
endif()

set(copied "${CMAKE_CURRENT_BINARY_DIR}/copied")
set(boot_file "${CMAKE_BINARY_DIR}/lib/krait/boot.bin")
set(boot_compiler "${PROJECT_SOURCE_DIR}/tools/generate/boot_modules.py")

file(GLOB own_files CONFIGURE_DEPENDS *.py)
file(GLOB_RECURSE package_files CONFIGURE_DEPENDS krait/*)
list(FILTER package_files EXCLUDE REGEX __pycache__)
add_custom_command(
  OUTPUT "${copied}"
  COMMAND "${CMAKE_COMMAND}" -E rm -f "${boot_file}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${own_files} "${KRAIT_LIBRARY_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${KRAIT_LIBRARY_DIR}/krait"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/krait"
          "${KRAIT_LIBRARY_DIR}/krait"
  COMMAND "${CMAKE_COMMAND}" -E touch "${copied}"
  DEPENDS ${own_files} ${package_files} "${CMAKE_BINARY_DIR}/library-stamp"
  VERBATIM)
add_custom_target(own_library DEPENDS "${copied}")

add_custom_command(
  OUTPUT "${boot_file}"
  COMMAND krait --eval switch -I -S "${boot_compiler}" "${boot_file}"
  DEPENDS "${copied}" "${boot_compiler}" compiler parser symtable codegen
  COMMENT "Compiling the boot modules"
  VERBATIM)
add_custom_target(boot_modules ALL DEPENDS "${boot_file}")
add_dependencies(boot_modules own_library krait runtime objects eval_switch module_posix module__io
                 module_errno)
