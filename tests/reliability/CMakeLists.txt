# A quick, seeded slice of each check in docs/reliability.md.
if(NOT TARGET own_library)
  return()
endif()

set(here "${CMAKE_CURRENT_SOURCE_DIR}")

function(krait_add_reliability_test name)
  add_test(NAME reliability/${name} COMMAND ${ARGN} WORKING_DIRECTORY "${here}")
  set_tests_properties(reliability/${name} PROPERTIES ENVIRONMENT
                       "BUILD_DIR=${CMAKE_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/launcher")
endfunction()

if(KRAIT_SANITIZE)
  krait_add_reliability_test(hostile_calls krait hostile_calls.py 0 500)
  krait_add_reliability_test(damaged_bytecode krait -X warmup=1 damaged_bytecode.py 0 200)
  foreach(backend switch quicken)
    krait_add_reliability_test(failing_allocations/${backend}
                               krait --eval ${backend} -X warmup=0 failing_allocations.py)
  endforeach()
  return() # the sanitizers need more address space than the rest allow, and are too slow for them
endif()

krait_add_reliability_test(hostile_calls krait hostile_calls.py 0 3000)
krait_add_reliability_test(damaged_bytecode krait -X warmup=1 damaged_bytecode.py 0 5000)
krait_add_reliability_test(verify_library krait verify_library.py)
krait_add_reliability_test(verify_tangled krait verify_library.py 5000)
krait_add_reliability_test(leaks krait repeat_for_leaks.py ../language/specialization)
krait_add_reliability_test(server krait serve_many.py 5000)
krait_add_reliability_test(differential Python3::Interpreter -B
                           "${PROJECT_SOURCE_DIR}/tools/differential/differential.py" $<TARGET_FILE:krait>
                           --count 500)
krait_add_reliability_test(damaged_compiled_bytecode krait -X jit=1 damaged_bytecode.py 0 2000)
krait_add_reliability_test(compiled_leaks krait -X jit=2 repeat_for_leaks.py ../language/specialization)
foreach(subject internals interrupts limits mappings memory outside_faults)
  krait_add_reliability_test(${subject} Python3::Interpreter -B -m unittest test_${subject})
endforeach()
