krait_add_own_plugin(symtable)
target_link_libraries(symtable PRIVATE krait::private)
