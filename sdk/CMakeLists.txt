# Headers only: the C ABI in include/krait/abi, and the C++ wrapper beside it.
add_library(krait_sdk INTERFACE)
add_library(krait::sdk ALIAS krait_sdk)
target_include_directories(krait_sdk INTERFACE include)
