if(NOT TARGET own_library)
  return()
endif()

# With sanitizers, each start of the inspector takes seconds. These try its two native parts.
set(subjects step.Recording times.Sampler)
if(NOT KRAIT_SANITIZE)
  list(APPEND subjects compare compiled prompt reasons report stages step.Endings step.Lines times.Shares)
endif()

foreach(subject IN LISTS subjects)
  add_test(NAME inspector/${subject} COMMAND Python3::Interpreter -B -m unittest test_${subject}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(inspector/${subject} PROPERTIES ENVIRONMENT
                       "BUILD_DIR=${CMAKE_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/launcher")
endforeach()
if(NOT KRAIT_SANITIZE) # a thread that must share its core misses the ticks at which it is sampled
  set_tests_properties(inspector/times.Shares PROPERTIES RUN_SERIAL ON)
endif()
