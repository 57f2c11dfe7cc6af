add_executable(krait-inspect main.cpp)
target_link_libraries(krait-inspect PRIVATE krait_launcher)

# The backend behind `krait-inspect step`. It uses the public SDK alone.
krait_add_shared_object(recorder recorder "${CMAKE_CURRENT_SOURCE_DIR}/recorder" "${KRAIT_PLUGIN_DIR}")
