krait_add_unit_test(parser parser)
