# Headers that Krait's own compiler stages share. Not part of the SDK.
add_library(krait_compiler_support INTERFACE)
add_library(krait::compiler_support ALIAS krait_compiler_support)
target_include_directories(krait_compiler_support INTERFACE include)
