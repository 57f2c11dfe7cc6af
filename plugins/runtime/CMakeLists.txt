krait_add_own_plugin(runtime)
target_compile_definitions(runtime PRIVATE KRAIT_PROVIDES_RUNTIME)
target_precompile_headers(runtime PRIVATE runtime.h)
target_link_libraries(runtime PRIVATE krait::kit krait::private)
