target_link_libraries(module_array PRIVATE krait::private)
