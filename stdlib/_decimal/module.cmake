include("${PROJECT_SOURCE_DIR}/cmake/Mpdecimal.cmake")
krait_link_mpdecimal(module__decimal)
target_link_libraries(module__decimal PRIVATE krait::character_tables)
