cmake_minimum_required(VERSION 3.25)
project(Plane LANGUAGES CXX)
find_package(Krait REQUIRED HINTS ${Python_ROOT_DIR})

krait_add_module(plane plane.cpp)
krait_add_stub(plane)
install(TARGETS plane DESTINATION .)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/plane.pyi" DESTINATION .)

# A wheel with CMake alone.
krait_add_wheel(plane VERSION 1.0 MODULES plane)

add_test(NAME cpp_module COMMAND krait::launcher -X checked -W error
         "${CMAKE_CURRENT_SOURCE_DIR}/try_plane.py")
set_tests_properties(cpp_module PROPERTIES ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}")
