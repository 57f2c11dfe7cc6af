krait_add_unit_test(unicode unicode)
target_link_libraries(unicode_test PRIVATE krait::character_tables)
