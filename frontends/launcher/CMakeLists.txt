# What the commands share: the options, and starting the runtime.

# A static library saves every start the loading and binding of a shared one.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS program_options)

add_library(krait_launcher STATIC command_line.cpp launcher.cpp plugins.cpp settings.cpp)
target_include_directories(krait_launcher INTERFACE .)
target_compile_definitions(krait_launcher PRIVATE KRAIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(krait_launcher PUBLIC krait::sdk
                      PRIVATE krait_core_objects Boost::program_options)
# Most of what it imports is never called, so each function is bound at its first call.
target_compile_options(krait_launcher PRIVATE -fplt)
target_link_options(krait_launcher INTERFACE "LINKER:--as-needed" "LINKER:--gc-sections")
