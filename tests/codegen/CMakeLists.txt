krait_add_unit_test(codegen parser symtable codegen)
