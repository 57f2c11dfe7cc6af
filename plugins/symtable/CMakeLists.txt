krait_add_plugin(symtable)
