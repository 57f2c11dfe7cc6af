# What each instruction means. Both backends link it, and it uses the public SDK alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(krait_semantics STATIC ${sources})
add_library(krait::semantics ALIAS krait_semantics)
target_include_directories(krait_semantics PUBLIC include)
target_link_libraries(krait_semantics PUBLIC krait::sdk)
