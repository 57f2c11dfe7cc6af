# The backend kit: the object layouts and the meaning of each instruction, for this release alone.
add_library(krait_kit INTERFACE)
add_library(krait::kit ALIAS krait_kit)
set_target_properties(krait_kit PROPERTIES EXPORT_NAME kit)
target_include_directories(krait_kit INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
                           "$<INSTALL_INTERFACE:include/krait-kit>")
target_link_libraries(krait_kit INTERFACE krait::sdk)
# An outside backend is compiled as Krait's own are: see cmake/Toolchain.cmake.
target_compile_options(krait_kit INTERFACE -ffp-contract=off -fno-plt
                       $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
if(KRAIT_SANITIZE)
  target_compile_definitions(krait_kit INTERFACE KRAIT_SANITIZE)
endif()

# The layout id is a digest of all that a backend compiles into itself. That includes the ABI's
# headers, since the layouts extend structs that may grow there.
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS layouts/* semantics/* ../include/krait/abi/*)
set(id_header "${CMAKE_BINARY_DIR}/generated/layouts/id.h")
add_custom_command(
  OUTPUT "${id_header}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${id_header}" "-DINPUTS=${inputs}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/digest.cmake"
  DEPENDS ${inputs} digest.cmake
  VERBATIM)
add_custom_target(krait_layout_id DEPENDS "${id_header}")
add_dependencies(krait_kit krait_layout_id)
