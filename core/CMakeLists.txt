# libkrait finds, loads, checks and connects plugins. It knows nothing of Python.
find_package(Boost 1.74 REQUIRED)
find_package(spdlog REQUIRED)

add_library(krait_core SHARED api.cpp elf_check.cpp log.cpp plugin_file.cpp plugin_path.cpp
            registry.cpp)
add_library(krait::core ALIAS krait_core)
set_target_properties(krait_core PROPERTIES OUTPUT_NAME krait)
# Each shared library costs every start about 0.3 ms, so spdlog and fmt are compiled in, and only
# the core's own functions are exported. What it imports is bound at the first call.
target_compile_definitions(krait_core PRIVATE BOOST_DLL_USE_STD_FS FMT_HEADER_ONLY)
target_compile_options(krait_core PRIVATE -fplt -ffunction-sections -fdata-sections)
target_link_options(krait_core PRIVATE "LINKER:--as-needed" "LINKER:--gc-sections"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(krait_core PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(krait_core PUBLIC krait::sdk
                      PRIVATE Boost::headers spdlog::spdlog_header_only ${CMAKE_DL_LIBS})
