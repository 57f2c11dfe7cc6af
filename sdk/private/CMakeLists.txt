# Headers that Krait's own plugins share. They are not installed, and promise nothing.
add_library(krait_private INTERFACE)
add_library(krait::private ALIAS krait_private)
target_include_directories(krait_private INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
