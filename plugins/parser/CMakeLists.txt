krait_add_plugin(parser)
target_precompile_headers(parser PRIVATE syntax/parser.h <algorithm>)
