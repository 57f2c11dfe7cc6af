if(NOT TARGET own_library)
  return()
endif()

set(subjects dbm readline.WithoutTerminal remote.Scripts)
# The others are left to the plain build. Tcl, X11 and ncurses keep memory for good, some of which
# counts as leaked. The sanitizers have their own use for the signals of a crash, and refuse a mock
# that is loaded before them. The rest would spend a minute on importing pdb and asyncio.
if(NOT KRAIT_SANITIZE)
  list(APPEND subjects addresses curses faults readline.OnTerminal remote.Tools tkinter)

  add_library(address_mock MODULE address_mock.c)
  set_target_properties(address_mock PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests/fixtures")
endif()

set(helpers "${PROJECT_SOURCE_DIR}/tests/launcher:${PROJECT_SOURCE_DIR}/tests/inspector")
foreach(subject IN LISTS subjects)
  add_test(NAME library/${subject} COMMAND Python3::Interpreter -B -m unittest test_${subject}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(library/${subject} PROPERTIES ENVIRONMENT
                       "BUILD_DIR=${CMAKE_BINARY_DIR};PYTHONPATH=${helpers}")
endforeach()
