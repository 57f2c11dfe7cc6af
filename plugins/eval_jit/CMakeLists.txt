# This folder needs only the backend kit and Xbyak, so a copy of it builds against an installed Krait:
#
#   cmake -S COPY -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
  project(Jit VERSION 0.1.0 LANGUAGES CXX)
  find_package(Krait REQUIRED)
endif()

find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT XBYAK_INCLUDE_DIR)
  message(NOTICE "Skipping the backend jit, which needs x86-64 and the package libxbyak-dev")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp builder/*.cpp instructions/*.cpp ir/*.cpp observation/*.cpp
     passes/*.cpp runtime/*.cpp tiers/*.cpp x64/*.cpp)
krait_add_backend(eval_jit ${sources})
target_include_directories(eval_jit PRIVATE .)
target_include_directories(eval_jit SYSTEM PRIVATE "${XBYAK_INCLUDE_DIR}")
# The layouts derive from each other, which `offsetof` handles with both compilers.
target_compile_options(eval_jit PRIVATE -Wno-invalid-offsetof)
target_precompile_headers(eval_jit PRIVATE <layouts/shortcuts.h> <semantics/semantics.h> <functional>
                          <map> <memory_resource> <set> <span> <unordered_map>)
