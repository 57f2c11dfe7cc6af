cmake_minimum_required(VERSION 3.25)
project(Krait VERSION 0.1.0 LANGUAGES C CXX)

option(KRAIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(KRAIT_BUILD_TESTS "Build the unit tests" ON)
set(KRAIT_DOWNLOAD_DIR "${PROJECT_SOURCE_DIR}/build/downloads" CACHE PATH
    "Where downloads are kept, for all presets")

include(cmake/Toolchain.cmake)
include(cmake/Plugins.cmake)

add_subdirectory(sdk)
krait_add_folders(core plugins/* stdlib stdlib/python frontends/*)

if(KRAIT_BUILD_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
  krait_add_folders(tests/*)
endif()
