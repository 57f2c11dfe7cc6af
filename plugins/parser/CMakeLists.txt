krait_add_plugin(parser)
