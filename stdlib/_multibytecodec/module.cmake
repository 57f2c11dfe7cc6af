# The generated source is a few lines that embed the tables, so it takes no time to compile.
set(generator "${PROJECT_SOURCE_DIR}/tools/generate/multibyte_tables.py")
set(tables "${CMAKE_CURRENT_BINARY_DIR}/generated_multibyte_tables")
add_custom_command(
  OUTPUT "${tables}.cpp" "${tables}.bin"
  COMMAND Python3::Interpreter -B "${generator}" "${tables}.cpp"
  DEPENDS "${generator}"
  COMMENT "Generating the Chinese, Japanese and Korean tables"
  VERBATIM)
target_sources(module__multibytecodec PRIVATE "${tables}.cpp")
set_source_files_properties("${tables}.cpp" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
