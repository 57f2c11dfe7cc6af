# Headers only: the C ABI in include/krait/abi, and the C++ wrapper beside it.
add_library(krait_sdk INTERFACE)
add_library(krait::sdk ALIAS krait_sdk)
set_target_properties(krait_sdk PROPERTIES EXPORT_NAME sdk)
target_compile_features(krait_sdk INTERFACE c_std_11 cxx_std_20)
# Objects are reached through their header and through their layout.
target_compile_options(krait_sdk INTERFACE -fno-strict-aliasing)
target_include_directories(krait_sdk INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                           "$<INSTALL_INTERFACE:include>")

set(generators "${PROJECT_SOURCE_DIR}/tools/generate")
set(ast_header "${CMAKE_BINARY_DIR}/generated/krait/abi/ast.h")
set(ast_layouts "${CMAKE_BINARY_DIR}/generated/krait/compiler/ast_layouts.h")
foreach(name ast_header ast_layouts)
  add_custom_command(
    OUTPUT "${${name}}"
    COMMAND Python3::Interpreter -B "${generators}/${name}.py"
            "${CMAKE_CURRENT_SOURCE_DIR}/ast.schema" "${${name}}"
    DEPENDS ast.schema "${generators}/${name}.py" "${generators}/ast_schema.py"
    VERBATIM)
endforeach()
add_custom_target(krait_ast_header DEPENDS "${ast_header}" "${ast_layouts}")
add_dependencies(krait_sdk krait_ast_header)
target_include_directories(krait_sdk INTERFACE "$<BUILD_INTERFACE:${CMAKE_BINARY_DIR}/generated>")

add_subdirectory(kit)
add_subdirectory(private)
