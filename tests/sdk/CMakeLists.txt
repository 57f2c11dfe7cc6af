# These use the SDK as an outsider does: from an installed tree, with the system's compiler. A
# sanitized Krait cannot be linked into such a program.
if(KRAIT_SANITIZE OR NOT TARGET own_library)
  return()
endif()

set(settings "BUILD_DIR=${CMAKE_BINARY_DIR}" "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/launcher")

add_test(NAME sdk/install COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/installed.py")
set_tests_properties(sdk/install PROPERTIES FIXTURES_SETUP installed ENVIRONMENT "${settings}")

foreach(subject backend_kit bad_modules binding checked installation manual packaging swapping)
  add_test(NAME sdk/${subject} COMMAND Python3::Interpreter -B -m unittest test_${subject}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(sdk/${subject} PROPERTIES FIXTURES_REQUIRED installed
                       ENVIRONMENT "${settings}")
endforeach()

# Verbose, so that it says why if it cannot run.
add_test(NAME sdk/released COMMAND Python3::Interpreter -B -m unittest -v test_released
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(sdk/released PROPERTIES FIXTURES_REQUIRED installed ENVIRONMENT "${settings}"
                     SKIP_REGULAR_EXPRESSION "the released SDK comes from git")

add_test(NAME sdk/pip COMMAND Python3::Interpreter -B -m unittest -v test_pip
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(sdk/pip PROPERTIES FIXTURES_REQUIRED installed ENVIRONMENT "${settings}"
                     SKIP_REGULAR_EXPRESSION "the build backends come from conda-forge")
