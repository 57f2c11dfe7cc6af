krait_add_unit_test(runtime runtime objects compiler parser symtable codegen eval_switch)
