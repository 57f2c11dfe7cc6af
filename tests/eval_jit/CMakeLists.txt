if(NOT TARGET eval_jit OR NOT TARGET own_library)
  return()
endif()

add_test(NAME jit/graphs COMMAND krait -X jit=20 "${CMAKE_CURRENT_SOURCE_DIR}/graphs.py")
set_tests_properties(jit/graphs PROPERTIES ENVIRONMENT
                     "PYTHONPYCACHEPREFIX=${CMAKE_BINARY_DIR}/tests/bytecode")

if(NOT KRAIT_SANITIZE) # the language tests cover it there, and these are slow
  add_test(NAME jit/processes COMMAND Python3::Interpreter -B -m unittest test_processes
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(jit/processes PROPERTIES ENVIRONMENT
                       "BUILD_DIR=${CMAKE_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/launcher")
endif()
