# Extensions of our own, built against CPython's headers. Each program in `programs` must print the
# same on every backend as on CPython, and leave no pair behind.
if(NOT TARGET cpython_abi OR NOT TARGET own_library)
  return()
endif()

set(folder "${CMAKE_BINARY_DIR}/tests/extensions/modules")
file(GLOB sources CONFIGURE_DEPENDS specimens/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_library(specimen_${name} MODULE "${source}")
  target_include_directories(specimen_${name} SYSTEM PRIVATE "${KRAIT_CPYTHON_HEADERS}")
  # CPython must be able to load them, and it has no sanitizer.
  target_compile_options(specimen_${name} PRIVATE -fno-sanitize=all -Wno-unused-parameter)
  target_link_options(specimen_${name} PRIVATE -fno-sanitize=all)
  set_target_properties(specimen_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        SUFFIX .cpython-314-x86_64-linux-gnu.so LIBRARY_OUTPUT_DIRECTORY "${folder}")
endforeach()

set(switch_command $<TARGET_FILE:krait> --eval switch)
set(quicken_command $<TARGET_FILE:krait> --eval quicken -X warmup=0)
set(stressed_command $<TARGET_FILE:krait> -X stress=collect)
set(jit_command $<TARGET_FILE:krait> -X jit=0)
set(configurations switch quicken stressed)
if(TARGET eval_jit AND NOT KRAIT_SANITIZE)
  list(APPEND configurations jit)
endif()
cmake_path(SET cpython_command NORMALIZE "${KRAIT_CPYTHON_HEADERS}/../../bin/python3.14")
if(EXISTS "${cpython_command}" AND NOT KRAIT_SANITIZE)
  list(APPEND configurations cpython)
endif()

file(GLOB outputs CONFIGURE_DEPENDS programs/*.out)
foreach(output IN LISTS outputs)
  cmake_path(GET output STEM name)
  foreach(configuration IN LISTS configurations)
    add_test(NAME extensions/${configuration}/${name}
             COMMAND Python3::Interpreter -E "${PROJECT_SOURCE_DIR}/tools/check_output.py"
                     "${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.py" -- ${${configuration}_command})
    set(cache "${CMAKE_BINARY_DIR}/tests/bytecode/$<$<STREQUAL:${configuration},cpython>:cpython>")
    set_tests_properties(extensions/${configuration}/${name} PROPERTIES
                         ENVIRONMENT "PYTHONPATH=${folder};PYTHONPYCACHEPREFIX=${cache}")
  endforeach()
endforeach()

add_test(NAME extensions/refusals COMMAND Python3::Interpreter -B -m unittest test_refusals
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(extensions/refusals PROPERTIES ENVIRONMENT
                     "BUILD_DIR=${CMAKE_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/launcher")
