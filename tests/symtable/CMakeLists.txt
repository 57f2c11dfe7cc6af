krait_add_unit_test(symtable parser symtable)
