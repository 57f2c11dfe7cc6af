# Compiler settings that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT KRAIT_SANITIZE)
  set(KRAIT_IS_OPTIMIZED_BY_GCC ON)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER "${CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

# Runs the generators in tools/generate. Krait itself never runs or links it.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Objects are reached through their header, their layout and raw slots, so types alias freely.
# Python's floats round after every operation, which a fused multiply-add would skip.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-strict-aliasing
                    -ffp-contract=off -fno-plt)

# Joining neighbouring words into one wide load stalls the processor if they were just written.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

# Each start maps a dozen files, and these give each fewer mappings and fewer pages to read.
add_link_options(LINKER:-z,noseparate-code LINKER:-z,pack-relative-relocs)

if(KRAIT_SANITIZE)
  add_compile_definitions(KRAIT_SANITIZE)
  # A null pointer faults by itself, and checking each use of one makes the build a third slower.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,alignment,vptr
                      -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  # As with GCC. Clang's separate stack for locals makes unoptimized code three times as slow.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fsanitize-address-use-after-return=never>)
endif()

if(KRAIT_FUZZ)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link)
endif()
