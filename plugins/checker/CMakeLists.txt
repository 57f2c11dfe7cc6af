krait_add_own_plugin(checker)
target_link_libraries(checker PRIVATE krait::kit)
