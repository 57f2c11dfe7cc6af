krait_add_unit_test(eval_switch runtime objects parser symtable codegen eval_switch)
