# It is all assertions, so building it is the test.
add_library(abi_layout OBJECT layout.c)
target_link_libraries(abi_layout PRIVATE krait::sdk)
