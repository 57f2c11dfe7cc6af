krait_add_unit_test(eval_quicken runtime objects compiler parser symtable codegen eval_switch eval_quicken)
target_link_libraries(eval_quicken_test PRIVATE GTest::gmock)

get_target_property(definitions eval_quicken COMPILE_DEFINITIONS)
if(KRAIT_PINS_REGISTERS IN_LIST definitions)
  add_test(NAME unit/eval_quicken_tail_calls
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_tail_calls.py"
                   "${CMAKE_OBJDUMP}" $<TARGET_FILE:eval_quicken>)
endif()
