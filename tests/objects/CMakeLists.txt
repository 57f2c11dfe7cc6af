krait_add_unit_test(objects runtime objects compiler parser symtable codegen eval_switch)
target_link_libraries(objects_test PRIVATE krait::kit)
