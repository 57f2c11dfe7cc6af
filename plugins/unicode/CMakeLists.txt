include("${PROJECT_SOURCE_DIR}/cmake/Unicode.cmake")
krait_fetch_unicode_data()

krait_add_own_plugin(unicode)
krait_add_unicode_tables(unicode names)
krait_add_unicode_tables(unicode normalization)

# What `str` asks of every character. It is small and hot, so its users link it statically.
add_library(krait_character_tables STATIC)
add_library(krait::character_tables ALIAS krait_character_tables)
target_include_directories(krait_character_tables PUBLIC include)
krait_add_unicode_tables(krait_character_tables properties)
