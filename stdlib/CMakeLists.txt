# Each folder is one native module, written against the public SDK alone.
krait_add_module(math)
krait_add_module(array)
krait_add_module(itertools)
krait_add_module(time)

# No function reads `errno` to find an error, so `sqrt` can be one instruction.
target_compile_options(module_math PRIVATE -fno-math-errno)
