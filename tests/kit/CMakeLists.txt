# The backend kit, as another backend sees it.
if(NOT TARGET own_library)
  return()
endif()

set(fixtures "${CMAKE_BINARY_DIR}/tests/fixtures")
foreach(name onlooker careless_backend)
  add_library(${name} MODULE ${name}.cpp)
  target_link_libraries(${name} PRIVATE krait::kit)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${KRAIT_EXPORTS}")
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${fixtures}")
endforeach()
set_target_properties(onlooker PROPERTIES SUFFIX .krait-314-x86_64-linux-gnu.so)

# These run on Krait.
set(switch_options --eval switch)
set(quicken_options --eval quicken -X warmup=0)
set(indexed_options --eval quicken -X globals=indexed -X checked)
foreach(subject watchers feedback loans)
  foreach(configuration switch quicken indexed)
    add_test(NAME kit/${configuration}/${subject}
             COMMAND krait ${${configuration}_options} "${CMAKE_CURRENT_SOURCE_DIR}/${subject}.py")
    set_tests_properties(kit/${configuration}/${subject} PROPERTIES ENVIRONMENT
                         "PYTHONPATH=${fixtures};PYTHONPYCACHEPREFIX=${CMAKE_BINARY_DIR}/tests/bytecode")
  endforeach()
endforeach()

set(subjects Checked Fallback)
if(NOT KRAIT_SANITIZE) # where each start of a tool takes seconds
  list(APPEND subjects Tools)
endif()
foreach(subject IN LISTS subjects)
  add_test(NAME kit/${subject}
           COMMAND Python3::Interpreter -B -m unittest test_careless_backends.${subject}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(kit/${subject} PROPERTIES ENVIRONMENT
                       "BUILD_DIR=${CMAKE_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/launcher")
endforeach()
