# No function reads `errno` to find an error, so `sqrt` can be one instruction.
target_compile_options(module_math PRIVATE -fno-math-errno)
set_target_properties(module_math PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # made without that flag
