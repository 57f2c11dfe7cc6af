krait_add_module(plane plane.cpp)
krait_add_wheel(plane VERSION 1.0 MODULES plane)

add_test(NAME cpp_module COMMAND krait::launcher -X checked -W error
         "${CMAKE_CURRENT_SOURCE_DIR}/try_plane.py")
set_tests_properties(cpp_module PROPERTIES ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}")
