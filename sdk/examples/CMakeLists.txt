# Examples of the SDK. They need only an installed Krait:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(KraitExamples VERSION 1.0 LANGUAGES C CXX)

find_package(Krait REQUIRED)
enable_testing()

add_subdirectory(c_module)
add_subdirectory(cpp_module)
add_subdirectory(backend)
add_subdirectory(fast_backend)
add_subdirectory(parser)
add_subdirectory(embedding)
