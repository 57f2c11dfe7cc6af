krait_add_own_plugin(parser)
target_precompile_headers(parser PRIVATE syntax/parser.h <algorithm>)
target_link_libraries(parser PRIVATE krait::private)
