set(fixture_dir "${CMAKE_BINARY_DIR}/tests/fixtures")

krait_add_unit_test(core)
target_compile_definitions(core_test PRIVATE KRAIT_FIXTURE_DIR="${fixture_dir}")

# Builds fixtures/fixture.c as `name`.so. The other arguments are its definitions.
function(krait_add_fixture name)
  add_library(fixture_${name} MODULE fixtures/fixture.c)
  target_compile_definitions(fixture_${name} PRIVATE NAME="${name}" ${ARGN})
  target_link_libraries(fixture_${name} PRIVATE krait::sdk)
  target_link_options(fixture_${name} PRIVATE "LINKER:--version-script=${KRAIT_EXPORTS}")
  set_target_properties(fixture_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${fixture_dir}")
  add_dependencies(core_test fixture_${name})
endfunction()

krait_add_fixture(plain)
krait_add_fixture(hen REQUIRES="egg")
krait_add_fixture(egg REQUIRES="hen")
krait_add_fixture(needy REQUIRES="absent")
krait_add_fixture(chooser REQUIRES="plain")
krait_add_fixture(substitute PROVIDES="plain")
krait_add_fixture(wrapper PROVIDES="plain" REQUIRES="plain")
krait_add_fixture(misled REQUIRES="substitute")
krait_add_fixture(other_abi ABI_VERSION=99)
krait_add_fixture(no_descriptor DESCRIPTOR=something_else)
krait_add_fixture(short_descriptor DESCRIPTOR_SIZE=8)
krait_add_fixture(layout_one LAYOUT_ID=1)
krait_add_fixture(layout_one_too LAYOUT_ID=1)
krait_add_fixture(layout_two LAYOUT_ID=2)

# The core's check of a descriptor, compiled as it will be once KrPlugin has grown.
set(header "${PROJECT_SOURCE_DIR}/sdk/include/krait/abi/plugin.h")
set(last_member "void (*connect)(const KrHost* host);")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(READ "${header}" text)
string(REPLACE "${last_member}" "${last_member} uint64_t growth;" text "${text}")
file(CONFIGURE OUTPUT grown/krait/abi/plugin.h CONTENT "${text}" @ONLY)

add_executable(grown_core_test grown/descriptor_test.cpp "${PROJECT_SOURCE_DIR}/core/descriptor.cpp")
target_include_directories(grown_core_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/grown"
                           "${PROJECT_SOURCE_DIR}/core")
target_link_libraries(grown_core_test PRIVATE GTest::gtest_main)
set_target_properties(grown_core_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests")
add_test(NAME unit/grown_core COMMAND grown_core_test)
