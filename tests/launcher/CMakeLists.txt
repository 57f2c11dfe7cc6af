set(subjects command_line decimal_limits drop_in.Names environment exit foreign library_setup
    packages.ForAnotherPython packages.Packages plugin_files programs setup
    shared_handles)
if(NOT KRAIT_SANITIZE) # pip is too slow there
  list(APPEND subjects drop_in.Tags packages.Pip)
endif()

foreach(subject IN LISTS subjects)
  add_test(NAME launcher/${subject} COMMAND Python3::Interpreter -B -m unittest test_${subject}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(launcher/${subject} PROPERTIES ENVIRONMENT "BUILD_DIR=${CMAKE_BINARY_DIR}")
endforeach()

# A runtime and a backend that only report what the launcher gave them.
add_library(launch_probe MODULE launch_probe.c)
target_link_libraries(launch_probe PRIVATE krait::sdk)
target_link_options(launch_probe PRIVATE "LINKER:--version-script=${KRAIT_EXPORTS}")
set_target_properties(launch_probe PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests/fixtures")
