cmake_minimum_required(VERSION 3.25)
project(Krait VERSION 0.1.0 LANGUAGES C CXX)

option(KRAIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(KRAIT_FUZZ "With KRAIT_SANITIZE and Clang, let libFuzzer see what each input covers" OFF)
option(KRAIT_PROFILE_GUIDED "In a release build with GCC, optimize by a training run" ON)
option(KRAIT_BUILD_TESTS "Build the unit tests" ON)
set(KRAIT_DOWNLOAD_DIR "${PROJECT_SOURCE_DIR}/build/downloads" CACHE PATH
    "Where downloads are kept, for all presets")

include(cmake/Toolchain.cmake)
include(cmake/Plugins.cmake)

add_subdirectory(sdk)
krait_add_folders(core plugins/* stdlib stdlib/python frontends/*)

include(cmake/Product.cmake)
include(cmake/Install.cmake)

if(KRAIT_PROFILE_GUIDED AND KRAIT_IS_OPTIMIZED_BY_GCC AND TARGET own_library)
  add_subdirectory(tools/training)
endif()

if(KRAIT_BUILD_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
  krait_add_folders(tests/*)
  if(KRAIT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang AND TARGET own_library)
    add_subdirectory(tools/fuzz)
  endif()
endif()
