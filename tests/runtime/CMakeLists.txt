krait_add_unit_test(runtime runtime objects parser symtable codegen eval_switch)
