# conda-forge's Clang, on the system's headers and libraries. It builds the `sanitize` preset in
# about half of GCC's time, and clang-tidy can then use the same precompiled headers.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
set(CMAKE_C_COMPILER "${checkout}/build/linters/bin/clang-22")
set(CMAKE_CXX_COMPILER "${checkout}/build/linters/bin/clang++-22")
set(CMAKE_C_FLAGS_INIT "--no-default-config --target=x86_64-linux-gnu --sysroot=/ --gcc-toolchain=/usr")
# libstdc++ 12's `stable_sort` calls a function that the same library deprecates.
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -Wno-deprecated-declarations")
