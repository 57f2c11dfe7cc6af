krait_add_plugin(caret_parser caret_parser.cpp)

# With -B, since bytecode that one parser has cached is stale for another.
add_test(NAME parser COMMAND krait::launcher -B --provider parser=$<TARGET_FILE:caret_parser>
         "${CMAKE_CURRENT_SOURCE_DIR}/try_caret.py")
