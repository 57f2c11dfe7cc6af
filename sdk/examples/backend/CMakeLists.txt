krait_add_plugin(eval_lines lines.cpp)

add_test(NAME backend COMMAND krait::launcher --eval $<TARGET_FILE:eval_lines>
         "${CMAKE_CURRENT_SOURCE_DIR}/try_lines.py")
