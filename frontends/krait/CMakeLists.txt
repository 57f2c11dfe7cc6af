add_executable(krait main.cpp)
target_link_libraries(krait PRIVATE krait_launcher)
set_target_properties(krait PROPERTIES EXPORT_NAME launcher)
