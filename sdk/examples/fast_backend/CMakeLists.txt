krait_add_backend(eval_cached cached.cpp)
# GCC would otherwise merge the paths' last jumps, which the processor predicts better apart.
target_compile_options(eval_cached PRIVATE -O2 -fno-strict-aliasing -fcf-protection=none
                       "$<$<CXX_COMPILER_ID:GNU>:-fno-crossjumping;-fno-gcse;-fno-tree-vectorize>")

add_test(NAME fast_backend COMMAND krait::launcher -m krait.conformance
         $<TARGET_FILE:eval_cached> generators specialization tracing)
