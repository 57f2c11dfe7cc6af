# The backend kit: the object layouts and the meaning of each instruction, for this release alone.
add_library(krait_kit INTERFACE)
add_library(krait::kit ALIAS krait_kit)
target_include_directories(krait_kit INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(krait_kit INTERFACE krait::sdk)

# The layout id is a digest of the headers, so plugins from different builds refuse to meet.
file(GLOB headers CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/layouts/*")
set(id_header "${CMAKE_BINARY_DIR}/generated/layouts/id.h")
add_custom_command(
  OUTPUT "${id_header}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${id_header}" -P "${CMAKE_CURRENT_SOURCE_DIR}/digest.cmake"
  DEPENDS ${headers} digest.cmake)
add_custom_target(krait_layout_id DEPENDS "${id_header}")
add_dependencies(krait_kit krait_layout_id)
