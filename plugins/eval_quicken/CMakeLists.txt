krait_add_own_plugin(eval_quicken)
target_precompile_headers(eval_quicken PRIVATE <layouts/allocation.h> <semantics/semantics.h>)
target_link_libraries(eval_quicken PRIVATE krait::kit)
krait_add_semantics(eval_quicken)

# Dispatch is by tail calls, which only an optimizing GCC is known to make. A short loop over a
# frame's slots is quicker than the `memset` that GCC would call for it.
if(KRAIT_IS_OPTIMIZED_BY_GCC AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_definitions(eval_quicken PRIVATE KRAIT_TAIL_CALLS)
  target_compile_options(eval_quicken PRIVATE -fno-tree-loop-distribute-patterns
                         -fno-tree-vectorize -fcf-protection=none -fno-stack-protector)
endif()
