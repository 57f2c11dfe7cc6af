# Unit tests load the built plugins through the core, as any frontend does.

find_package(GTest REQUIRED)

# One GoogleTest program, `name`_test, from the current folder. The other arguments are the plugins
# that it loads.
function(krait_add_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_test PRIVATE krait::sdk krait::core GTest::gtest_main)
  target_compile_definitions(${name}_test PRIVATE KRAIT_PLUGIN_DIR="${KRAIT_PLUGIN_DIR}"
                             KRAIT_MODULE_DIR="${KRAIT_MODULE_DIR}")
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests")
  if(ARGN)
    add_dependencies(${name}_test ${ARGN})
  endif()
  add_test(NAME unit/${name} COMMAND ${name}_test)
endfunction()
