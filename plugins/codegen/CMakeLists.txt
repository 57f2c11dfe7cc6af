krait_add_plugin(codegen)
target_precompile_headers(codegen PRIVATE generator.h flow/passes.h <algorithm>)
