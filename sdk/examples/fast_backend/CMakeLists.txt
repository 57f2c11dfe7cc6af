krait_add_backend(eval_cached cached.cpp)
target_compile_options(eval_cached PRIVATE -O2)

add_test(NAME fast_backend COMMAND krait::launcher -m krait.conformance
         $<TARGET_FILE:eval_cached> generators specialization tracing)
