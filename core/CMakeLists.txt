# The core finds, loads, checks and connects plugins. It knows nothing of Python.
find_package(Boost 1.74 REQUIRED)
find_package(spdlog REQUIRED)

# Each shared library costs every start about 0.3 ms, so the frontends have the core compiled in,
# with spdlog and fmt. What it imports is bound at the first call.
add_library(krait_core_objects OBJECT api.cpp descriptor.cpp elf_check.cpp log.cpp plugin_file.cpp
            plugin_path.cpp registry.cpp)
target_compile_definitions(krait_core_objects PRIVATE BOOST_DLL_USE_STD_FS FMT_HEADER_ONLY)
target_compile_options(krait_core_objects PRIVATE -fplt -ffunction-sections -fdata-sections)
target_link_libraries(krait_core_objects PUBLIC krait::sdk
                      PRIVATE Boost::headers spdlog::spdlog_header_only ${CMAKE_DL_LIBS})
# spdlog takes long to optimize, and is seldom called.
set_source_files_properties(log.cpp PROPERTIES COMPILE_OPTIONS -O0)

# libkrait, for programs that embed Krait. It exports only the core's own functions.
add_library(krait_core SHARED)
add_library(krait::core ALIAS krait_core)
target_link_libraries(krait_core PUBLIC krait::sdk PRIVATE krait_core_objects)
target_link_options(krait_core PRIVATE "LINKER:--as-needed" "LINKER:--gc-sections"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(krait_core PROPERTIES OUTPUT_NAME krait EXPORT_NAME core SOVERSION 1
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
