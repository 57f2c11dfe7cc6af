krait_add_own_plugin(syntax)
target_precompile_headers(syntax PRIVATE syntax.h)
target_link_libraries(syntax PRIVATE krait::kit krait::private)
