# `find_package(Krait)` gives the functions below, and these targets:
#
#   krait::sdk       the headers
#   krait::kit       those of the backend kit too, which tie a plugin to this release
#   krait::core      libkrait, for a program that embeds Krait
#   krait::launcher  the `krait` command
include("${CMAKE_CURRENT_LIST_DIR}/KraitTargets.cmake")

# krait_add_plugin(NAME SOURCE...) builds NAME.so: a backend, a compiler stage or another provider.
function(krait_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE krait::sdk)
  # The build id tells whether a .pyc came from this very compiler stage.
  target_link_options(${name} PRIVATE "LINKER:--build-id"
                      "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(PROJECT_VERSION)
    target_compile_definitions(${name} PRIVATE KRAIT_VERSION="${PROJECT_VERSION}")
  endif()
endfunction()

# krait_add_backend(NAME SOURCE...) builds NAME.so on the backend kit. What each instruction means
# is compiled into it, so that it can be optimized as a whole.
function(krait_add_backend name)
  file(GLOB semantics "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../include/krait-kit/semantics/*.cpp")
  krait_add_plugin(${name} ${ARGN} ${semantics})
  target_link_libraries(${name} PRIVATE krait::kit)
endfunction()

# krait_add_module(NAME SOURCE...) builds a module that `import NAME` finds on sys.path.
function(krait_add_module name)
  krait_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX .krait-314-x86_64-linux-gnu.so)
endfunction()

# krait_add_stub(NAME) writes NAME.pyi beside a module each time that it is built; or a folder NAME,
# if it has submodules. It imports the module to do so.
function(krait_add_stub name)
  add_custom_command(
    TARGET ${name} POST_BUILD
    COMMAND krait::launcher -I -m krait.stubs "--path=$<TARGET_FILE_DIR:${name}>"
            "--folder=$<TARGET_FILE_DIR:${name}>" ${name}
    VERBATIM)
endfunction()

# krait_add_wheel(NAME VERSION V [PACKAGE P] [MODULES TARGET...] [FILES FILE...]) packs modules and
# other files into a wheel in the current build folder. With PACKAGE, they go inside that package.
function(krait_add_wheel name)
  cmake_parse_arguments(PARSE_ARGV 1 wheel "" "VERSION;PACKAGE" "MODULES;FILES")
  if(NOT wheel_VERSION OR wheel_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "krait_add_wheel takes NAME VERSION V [PACKAGE P] [MODULES ...] [FILES ...]")
  endif()
  list(TRANSFORM wheel_MODULES REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE modules)
  add_custom_target(
    ${name}_wheel ALL
    COMMAND krait::launcher -I -m krait.wheel "--package=${wheel_PACKAGE}"
            "--folder=${CMAKE_CURRENT_BINARY_DIR}" ${name} ${wheel_VERSION} ${modules} ${wheel_FILES}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
endfunction()
