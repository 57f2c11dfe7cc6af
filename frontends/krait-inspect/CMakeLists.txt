add_executable(krait-inspect main.cpp)
target_link_libraries(krait-inspect PRIVATE krait_launcher)

# The backend behind `krait-inspect step`. It uses the public SDK alone.
krait_add_shared_object(recorder recorder "${CMAKE_CURRENT_SOURCE_DIR}/recorder" "${KRAIT_PLUGIN_DIR}")

# The profiler behind `krait-inspect report`.
krait_add_shared_object(sampler _krait_sampler "${CMAKE_CURRENT_SOURCE_DIR}/sampler"
                        "${KRAIT_MODULE_DIR}")
target_link_libraries(sampler PRIVATE krait::kit krait::private)
