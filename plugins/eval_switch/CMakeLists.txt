krait_add_plugin(eval_switch)
target_link_libraries(eval_switch PRIVATE krait::semantics)
