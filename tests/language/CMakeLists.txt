# Each NAME.py with a NAME.out beside it is a test, on every backend. Other files are modules that
# the tests import.
file(GLOB_RECURSE outputs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.out)

foreach(output IN LISTS outputs)
  cmake_path(REMOVE_EXTENSION output LAST_ONLY OUTPUT_VARIABLE name)
  foreach(backend switch quicken)
    add_test(NAME language/${backend}/${name}
             COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/check_output.py"
                     "${CMAKE_CURRENT_SOURCE_DIR}/${name}.py"
                     -- $<TARGET_FILE:krait> --eval ${backend})
    set_tests_properties(language/${backend}/${name} PROPERTIES
                         ENVIRONMENT "PYTHONPYCACHEPREFIX=${CMAKE_BINARY_DIR}/tests/bytecode")
  endforeach()
endforeach()
