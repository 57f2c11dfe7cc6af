# A static library saves every start the loading and binding of a shared one.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS program_options)

add_executable(krait command_line.cpp main.cpp plugins.cpp settings.cpp)
target_compile_definitions(krait PRIVATE KRAIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(krait PRIVATE krait::core Boost::program_options)
# Most of what it imports is never called, so each function is bound at its first call.
target_compile_options(krait PRIVATE -fplt)
target_link_options(krait PRIVATE "LINKER:--as-needed" "LINKER:--gc-sections")
# A copy of bin/ and lib/ works wherever it is put. `venv --copies` takes the launcher alone, which
# then finds the core where it was built.
set_target_properties(krait PROPERTIES BUILD_RPATH_USE_ORIGIN ON
                      BUILD_RPATH "$ORIGIN/../lib;${CMAKE_BINARY_DIR}/lib")

# The target `product` is the launcher and all that it loads, without the tests.
add_custom_target(product)

function(krait_add_to_product folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets product)
  foreach(target IN LISTS targets)
    get_target_property(is_skipped ${target} EXCLUDE_FROM_ALL)
    if(NOT is_skipped)
      add_dependencies(product ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    krait_add_to_product("${child}")
  endforeach()
endfunction()

# Plugins and modules come before the frontends and tests after, so no test is among these yet.
krait_add_to_product("${PROJECT_SOURCE_DIR}")
