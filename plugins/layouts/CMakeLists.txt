# The object layouts that `objects`, `runtime` and `eval_quicken` share. Not part of the SDK.
add_library(krait_layouts INTERFACE)
add_library(krait::layouts ALIAS krait_layouts)
target_include_directories(krait_layouts INTERFACE include)
target_link_libraries(krait_layouts INTERFACE krait::sdk)

# The layout id is a digest of the headers, so plugins from different builds refuse to meet.
file(GLOB headers CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/include/layouts/*")
set(id_header "${CMAKE_BINARY_DIR}/generated/layouts/id.h")
add_custom_command(
  OUTPUT "${id_header}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${id_header}" -P "${CMAKE_CURRENT_SOURCE_DIR}/digest.cmake"
  DEPENDS ${headers} digest.cmake)
add_custom_target(krait_layout_id DEPENDS "${id_header}")
add_dependencies(krait_layouts krait_layout_id)
target_include_directories(krait_layouts INTERFACE "${CMAKE_BINARY_DIR}/generated")
