if(NOT TARGET greenlet OR NOT TARGET own_library)
  return()
endif()

# This stands for the package, whose Python code only names what the native module has.
set(search_path "${CMAKE_CURRENT_BINARY_DIR}")
file(CONFIGURE OUTPUT greenlet/__init__.py
     CONTENT "from ._greenlet import *\nfrom ._greenlet import _C_API\n")
file(TOUCH "${search_path}/greenlet/_greenlet.cpython-314-x86_64-linux-gnu.so")

set(switch_options --eval switch)
set(quicken_options --eval quicken -X warmup=0)
set(counting_options ${quicken_options} -X sites)
set(swapping_options --eval quicken -X warmup=0 -X stress=swap)
set(stressed_options --eval quicken -X stress=specialize,guards,collect)
set(jit_options -X jit=2)

function(add_greenlet_test subject)
  foreach(configuration IN LISTS ARGN)
    add_test(NAME greenlet/${configuration}/${subject}
             COMMAND krait ${${configuration}_options} "${CMAKE_CURRENT_SOURCE_DIR}/${subject}.py")
    set_tests_properties(greenlet/${configuration}/${subject} PROPERTIES ENVIRONMENT
                         "PYTHONPATH=${search_path};PYTHONPYCACHEPREFIX=${CMAKE_BINARY_DIR}/tests/bytecode")
  endforeach()
endfunction()

foreach(subject switching state lifetime)
  add_greenlet_test(${subject} switch quicken swapping stressed jit)
endforeach()
add_greenlet_test(backends counting)
if(NOT KRAIT_SANITIZE) # whose leak check would read every stack
  add_greenlet_test(crowd quicken)
endif()

if(TARGET greenlet_c_api)
  add_library(table_user MODULE table_user.c)
  target_include_directories(table_user SYSTEM PRIVATE "${KRAIT_CPYTHON_HEADERS}")
  set_target_properties(table_user PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_greenlet_test(from_c switch quicken jit)
endif()
