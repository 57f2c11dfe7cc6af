# How plugins are built, and where they land.

set(KRAIT_PLUGIN_DIR "${CMAKE_BINARY_DIR}/lib/krait/plugins")
set(KRAIT_MODULE_DIR "${CMAKE_BINARY_DIR}/lib/krait/modules")
set(KRAIT_EXPORTS "${PROJECT_SOURCE_DIR}/sdk/cmake/plugin.map")

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(krait_add_folders)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS "${pattern}/CMakeLists.txt")
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory("${folder}")
    endforeach()
  endforeach()
endfunction()

# Builds the other arguments, or else the sources under `folder`, into `destination`/`name`.so, which
# exports one symbol.
function(krait_add_shared_object target name folder destination)
  set(sources ${ARGN})
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  endif()
  add_library(${target} MODULE ${sources})
  set_property(GLOBAL APPEND PROPERTY KRAIT_PLUGINS ${target})
  target_include_directories(${target} PRIVATE "${folder}")
  target_link_libraries(${target} PRIVATE krait::sdk)
  target_compile_definitions(${target} PRIVATE KRAIT_VERSION="${PROJECT_VERSION}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${KRAIT_EXPORTS}"
                      "LINKER:--as-needed" "LINKER:--build-id")
  if(NOT KRAIT_SANITIZE) # whose functions may be in the launcher
    target_link_options(${target} PRIVATE "LINKER:-z,defs")
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${destination}" LINK_DEPENDS "${KRAIT_EXPORTS}")
endfunction()

# A stage of the pipeline, from the current folder.
function(krait_add_own_plugin name)
  krait_add_shared_object(${name} ${name} "${CMAKE_CURRENT_SOURCE_DIR}" "${KRAIT_PLUGIN_DIR}")
endfunction()

# Compiles what each instruction means into a backend, which can then be optimized as a whole.
function(krait_add_semantics target)
  set(folder "${PROJECT_SOURCE_DIR}/sdk/kit/semantics")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/sdk/kit")
endfunction()

# As in sdk/cmake/KraitConfig.cmake, but for a backend of Krait's own.
function(krait_add_backend name)
  krait_add_shared_object(${name} ${name} "${CMAKE_CURRENT_SOURCE_DIR}" "${KRAIT_PLUGIN_DIR}" ${ARGN})
  target_link_libraries(${name} PRIVATE krait::kit)
  krait_add_semantics(${name})
endfunction()

# A native Python module, from the folder of its name.
function(krait_add_own_module name)
  krait_add_shared_object(module_${name} ${name} "${CMAKE_CURRENT_SOURCE_DIR}/${name}"
                          "${KRAIT_MODULE_DIR}")
  set_target_properties(module_${name} PROPERTIES DEFINE_SYMBOL "")
endfunction()
