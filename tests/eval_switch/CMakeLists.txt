krait_add_unit_test(eval_switch runtime objects compiler parser symtable codegen eval_switch)
