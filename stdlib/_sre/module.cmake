target_link_libraries(module__sre PRIVATE krait::character_tables)
