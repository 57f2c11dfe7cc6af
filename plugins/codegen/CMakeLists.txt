krait_add_own_plugin(codegen)
target_precompile_headers(codegen PRIVATE generator.h flow/passes.h <algorithm>)
target_link_libraries(codegen PRIVATE krait::private)
