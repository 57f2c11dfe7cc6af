add_executable(shop shop.cpp)
target_link_libraries(shop PRIVATE krait::core)

add_test(NAME embedding COMMAND shop)
set_tests_properties(embedding PROPERTIES PASS_REGULAR_EXPRESSION
                     "^total: 13.5\nPython raised KeyError: 'caviar'\nfrom a thread: 2\n$")
