find_library(GMP_LIBRARY gmp REQUIRED)

krait_add_own_plugin(objects)
target_compile_definitions(objects PRIVATE KRAIT_PROVIDES_OBJECTS)
target_precompile_headers(objects PRIVATE model.h)
target_link_libraries(objects PRIVATE krait::kit krait::private krait::character_tables "${GMP_LIBRARY}")
