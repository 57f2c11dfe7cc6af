krait_add_module(digits digits.c)

add_test(NAME c_module COMMAND krait::launcher -X checked -W error
         "${CMAKE_CURRENT_SOURCE_DIR}/try_digits.py")
set_tests_properties(c_module PROPERTIES ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}")
