# Krait's own Python files go beside CPython's library, and the boot modules are compiled ahead.
include("${PROJECT_SOURCE_DIR}/cmake/Library.cmake")
krait_copy_library()
if(KRAIT_PYTHON_LIB STREQUAL NONE)
  return()
endif()

file(GLOB own_files CONFIGURE_DEPENDS *.py)
add_custom_command(
  OUTPUT "${CMAKE_BINARY_DIR}/lib/krait/boot.bin"
  COMMAND "${CMAKE_COMMAND}" -E rm -f "${CMAKE_BINARY_DIR}/lib/krait/boot.bin"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${own_files} "${KRAIT_LIBRARY_DIR}"
  COMMAND krait --eval switch -I -S "${PROJECT_SOURCE_DIR}/tools/generate/boot_modules.py"
          "${CMAKE_BINARY_DIR}/lib/krait/boot.bin"
  DEPENDS ${own_files} "${PROJECT_SOURCE_DIR}/tools/generate/boot_modules.py"
          "${CMAKE_BINARY_DIR}/library-stamp" parser symtable codegen
  COMMENT "Compiling the boot modules"
  VERBATIM)
add_custom_target(boot_modules ALL DEPENDS "${CMAKE_BINARY_DIR}/lib/krait/boot.bin")
add_dependencies(boot_modules krait runtime objects eval_switch module_posix module__io module_errno)
