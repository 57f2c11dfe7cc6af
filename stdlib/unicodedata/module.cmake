include("${PROJECT_SOURCE_DIR}/cmake/Unicode.cmake")
krait_add_unicode_tables(module_unicodedata module)
