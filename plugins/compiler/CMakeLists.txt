krait_add_own_plugin(compiler)
target_compile_definitions(compiler PRIVATE KRAIT_PROVIDES_COMPILER)
target_precompile_headers(compiler PRIVATE compiler.h)
target_link_libraries(compiler PRIVATE krait::kit krait::private krait::character_tables)
