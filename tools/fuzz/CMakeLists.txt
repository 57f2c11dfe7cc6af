# One libFuzzer program, which embeds Krait and runs whichever of targets.py it is told to.
add_executable(krait_fuzzer harness.cpp)
target_link_libraries(krait_fuzzer PRIVATE krait::core)
target_compile_definitions(krait_fuzzer PRIVATE KRAIT_FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(krait_fuzzer PRIVATE -fsanitize=fuzzer)
target_link_options(krait_fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(krait_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests")

# Without KRAIT_FUZZ nothing guides the mutations, but the seeds and a few variants still run.
foreach(target codecs csv format json marshal pickle source sre struct)
  add_test(NAME fuzz/${target}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py"
                   "${CMAKE_BINARY_DIR}" ${target} -- -seed=1 -runs=600)
endforeach()
