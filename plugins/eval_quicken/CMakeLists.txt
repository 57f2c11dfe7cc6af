# This folder needs only the backend kit, so a copy of it builds against an installed Krait:
#
#   cmake -S COPY -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
  project(Quicken VERSION 0.1.0 LANGUAGES CXX)
  find_package(Krait REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp machine/*.cpp observation/*.cpp operations/*.cpp
     translator/*.cpp)
krait_add_backend(eval_quicken ${sources})
target_include_directories(eval_quicken PRIVATE .)
target_precompile_headers(eval_quicken PRIVATE <layouts/shortcuts.h> <semantics/semantics.h>)

# See machine/state.h. These are the settings with which GCC is known to make every tail call. A
# short loop over a frame's slots is quicker than the `memset` that it would call for it.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release
   AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT KRAIT_SANITIZE)
  target_compile_definitions(eval_quicken PRIVATE KRAIT_PINS_REGISTERS)
  target_compile_options(eval_quicken PRIVATE -O2 -fno-tree-loop-distribute-patterns
                         -fno-tree-vectorize -fcf-protection=none -fno-stack-protector)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(eval_quicken PRIVATE -fno-vectorize -fno-slp-vectorize
                         -fcf-protection=none -fno-stack-protector)
endif()
