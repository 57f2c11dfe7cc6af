# Each NAME.py with a NAME.out beside it is a test, in every configuration. Other files are modules
# that the tests import.
file(GLOB_RECURSE outputs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.out)

# Most test code runs once, so `quicken` must translate at once to see any of it. `tiered` has frames
# change hands, and takes the other strategy for globals. `swapping` changes the backend every few
# hundred instructions. `jit` compiles at once, with no feedback; `guessing` compiles from a little,
# and leaves compiled code at random. Sanitized runs are too slow for them all.
set(switch_options --eval switch)
set(quicken_options --eval quicken -X warmup=0)
set(tiered_options --eval quicken -X globals=indexed)
set(swapping_options --eval quicken -X warmup=0 -X stress=swap)
set(stressed_options --eval quicken -X stress=specialize,guards,collect)
set(jit_options --eval jit -X jit=0)
set(guessing_options --eval jit -X jit=2 -X stress=guards)
set(hot_options --eval jit -X jit=40)

foreach(output IN LISTS outputs)
  cmake_path(REMOVE_EXTENSION output LAST_ONLY OUTPUT_VARIABLE name)
  set(configurations switch quicken)
  if(NOT KRAIT_SANITIZE OR name MATCHES "^specialization/")
    list(APPEND configurations tiered swapping stressed jit guessing)
  endif()
  if(name MATCHES "^specialization/")
    list(APPEND configurations hot)
  endif()
  if(NOT TARGET eval_jit)
    list(REMOVE_ITEM configurations jit guessing hot)
  endif()
  foreach(configuration IN LISTS configurations)
    # The cache folder is for Krait, so the checker ignores the environment.
    add_test(NAME language/${configuration}/${name}
             COMMAND Python3::Interpreter -E "${PROJECT_SOURCE_DIR}/tools/check_output.py"
                     "${CMAKE_CURRENT_SOURCE_DIR}/${name}.py"
                     -- $<TARGET_FILE:krait> ${${configuration}_options})
    set_tests_properties(language/${configuration}/${name} PROPERTIES
                         ENVIRONMENT "PYTHONPYCACHEPREFIX=${CMAKE_BINARY_DIR}/tests/bytecode")
  endforeach()
endforeach()
