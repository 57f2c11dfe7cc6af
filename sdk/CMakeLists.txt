# Headers only: the C ABI in include/krait/abi, and the C++ wrapper beside it.
add_library(krait_sdk INTERFACE)
add_library(krait::sdk ALIAS krait_sdk)
target_include_directories(krait_sdk INTERFACE include)

set(generators "${PROJECT_SOURCE_DIR}/tools/generate")
set(ast_header "${CMAKE_BINARY_DIR}/generated/krait/abi/ast.h")
add_custom_command(
  OUTPUT "${ast_header}"
  COMMAND Python3::Interpreter -B "${generators}/ast_header.py"
          "${CMAKE_CURRENT_SOURCE_DIR}/ast.schema" "${ast_header}"
  DEPENDS ast.schema "${generators}/ast_header.py" "${generators}/ast_schema.py"
  COMMENT "Generating the AST header"
  VERBATIM)
add_custom_target(krait_ast_header DEPENDS "${ast_header}")
add_dependencies(krait_sdk krait_ast_header)
target_include_directories(krait_sdk INTERFACE "${CMAKE_BINARY_DIR}/generated")
