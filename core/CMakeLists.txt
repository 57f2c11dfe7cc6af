# libkrait finds, loads, checks and connects plugins. It knows nothing of Python.
find_package(Boost 1.74 REQUIRED)
find_package(spdlog REQUIRED)

add_library(krait_core SHARED api.cpp elf_check.cpp log.cpp plugin_file.cpp plugin_path.cpp
            registry.cpp)
add_library(krait::core ALIAS krait_core)
set_target_properties(krait_core PROPERTIES OUTPUT_NAME krait)
target_compile_definitions(krait_core PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(krait_core PUBLIC krait::sdk
                      PRIVATE Boost::headers spdlog::spdlog ${CMAKE_DL_LIBS})
