<abi-corpus version='2.1' architecture='elf-amd-x86_64' tracking-non-reachable-types='yes'>
  <elf-variable-symbols>
    <elf-symbol name='krait_plugin' size='72' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='&lt;stdin&gt;' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='f009af9a' size-in-bits='infinite' id='f781ae81'>
      <subrange length='infinite' type-id='f0981eeb' id='031f2035'/>
    </array-type-def>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='KrAstBoolOperator' id='8587a92b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_AND' value='1'/>
      <enumerator name='KR_AST_OR' value='2'/>
    </enum-decl>
    <enum-decl name='KrAstCompareOperator' id='979a975e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_EQ' value='1'/>
      <enumerator name='KR_AST_NOT_EQ' value='2'/>
      <enumerator name='KR_AST_LT' value='3'/>
      <enumerator name='KR_AST_LTE' value='4'/>
      <enumerator name='KR_AST_GT' value='5'/>
      <enumerator name='KR_AST_GTE' value='6'/>
      <enumerator name='KR_AST_IS' value='7'/>
      <enumerator name='KR_AST_IS_NOT' value='8'/>
      <enumerator name='KR_AST_IN' value='9'/>
      <enumerator name='KR_AST_NOT_IN' value='10'/>
    </enum-decl>
    <enum-decl name='KrAstExprContext' id='f06a179f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_LOAD' value='1'/>
      <enumerator name='KR_AST_STORE' value='2'/>
      <enumerator name='KR_AST_DEL' value='3'/>
    </enum-decl>
    <enum-decl name='KrAstExprKind' id='0cce7a1e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_BOOL_OP' value='1'/>
      <enumerator name='KR_AST_NAMED_EXPR' value='2'/>
      <enumerator name='KR_AST_BIN_OP' value='3'/>
      <enumerator name='KR_AST_UNARY_OP' value='4'/>
      <enumerator name='KR_AST_LAMBDA' value='5'/>
      <enumerator name='KR_AST_IF_EXP' value='6'/>
      <enumerator name='KR_AST_DICT' value='7'/>
      <enumerator name='KR_AST_SET' value='8'/>
      <enumerator name='KR_AST_LIST_COMP' value='9'/>
      <enumerator name='KR_AST_SET_COMP' value='10'/>
      <enumerator name='KR_AST_DICT_COMP' value='11'/>
      <enumerator name='KR_AST_GENERATOR_EXP' value='12'/>
      <enumerator name='KR_AST_AWAIT' value='13'/>
      <enumerator name='KR_AST_YIELD' value='14'/>
      <enumerator name='KR_AST_YIELD_FROM' value='15'/>
      <enumerator name='KR_AST_COMPARE' value='16'/>
      <enumerator name='KR_AST_CALL' value='17'/>
      <enumerator name='KR_AST_FORMATTED_VALUE' value='18'/>
      <enumerator name='KR_AST_INTERPOLATION' value='19'/>
      <enumerator name='KR_AST_JOINED_STR' value='20'/>
      <enumerator name='KR_AST_TEMPLATE_STR' value='21'/>
      <enumerator name='KR_AST_CONSTANT' value='22'/>
      <enumerator name='KR_AST_ATTRIBUTE' value='23'/>
      <enumerator name='KR_AST_SUBSCRIPT' value='24'/>
      <enumerator name='KR_AST_STARRED' value='25'/>
      <enumerator name='KR_AST_NAME' value='26'/>
      <enumerator name='KR_AST_LIST' value='27'/>
      <enumerator name='KR_AST_TUPLE' value='28'/>
      <enumerator name='KR_AST_SLICE' value='29'/>
    </enum-decl>
    <enum-decl name='KrAstHandlerKind' id='2e191d77'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_EXCEPT_HANDLER' value='1'/>
    </enum-decl>
    <enum-decl name='KrAstModKind' id='8c08c48b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_MODULE' value='1'/>
      <enumerator name='KR_AST_INTERACTIVE' value='2'/>
      <enumerator name='KR_AST_EXPRESSION' value='3'/>
      <enumerator name='KR_AST_FUNCTION_TYPE' value='4'/>
    </enum-decl>
    <enum-decl name='KrAstOperator' id='2e1086ef'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_ADD' value='1'/>
      <enumerator name='KR_AST_SUB' value='2'/>
      <enumerator name='KR_AST_MULT' value='3'/>
      <enumerator name='KR_AST_MAT_MULT' value='4'/>
      <enumerator name='KR_AST_DIV' value='5'/>
      <enumerator name='KR_AST_MOD' value='6'/>
      <enumerator name='KR_AST_POW' value='7'/>
      <enumerator name='KR_AST_LSHIFT' value='8'/>
      <enumerator name='KR_AST_RSHIFT' value='9'/>
      <enumerator name='KR_AST_BIT_OR' value='10'/>
      <enumerator name='KR_AST_BIT_XOR' value='11'/>
      <enumerator name='KR_AST_BIT_AND' value='12'/>
      <enumerator name='KR_AST_FLOOR_DIV' value='13'/>
    </enum-decl>
    <enum-decl name='KrAstPatternKind' id='992eca65'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_MATCH_VALUE' value='1'/>
      <enumerator name='KR_AST_MATCH_SINGLETON' value='2'/>
      <enumerator name='KR_AST_MATCH_SEQUENCE' value='3'/>
      <enumerator name='KR_AST_MATCH_MAPPING' value='4'/>
      <enumerator name='KR_AST_MATCH_CLASS' value='5'/>
      <enumerator name='KR_AST_MATCH_STAR' value='6'/>
      <enumerator name='KR_AST_MATCH_AS' value='7'/>
      <enumerator name='KR_AST_MATCH_OR' value='8'/>
    </enum-decl>
    <enum-decl name='KrAstStmtKind' id='c25f0427'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_FUNCTION_DEF' value='1'/>
      <enumerator name='KR_AST_ASYNC_FUNCTION_DEF' value='2'/>
      <enumerator name='KR_AST_CLASS_DEF' value='3'/>
      <enumerator name='KR_AST_RETURN' value='4'/>
      <enumerator name='KR_AST_DELETE' value='5'/>
      <enumerator name='KR_AST_ASSIGN' value='6'/>
      <enumerator name='KR_AST_TYPE_ALIAS' value='7'/>
      <enumerator name='KR_AST_AUG_ASSIGN' value='8'/>
      <enumerator name='KR_AST_ANN_ASSIGN' value='9'/>
      <enumerator name='KR_AST_FOR' value='10'/>
      <enumerator name='KR_AST_ASYNC_FOR' value='11'/>
      <enumerator name='KR_AST_WHILE' value='12'/>
      <enumerator name='KR_AST_IF' value='13'/>
      <enumerator name='KR_AST_WITH' value='14'/>
      <enumerator name='KR_AST_ASYNC_WITH' value='15'/>
      <enumerator name='KR_AST_MATCH' value='16'/>
      <enumerator name='KR_AST_RAISE' value='17'/>
      <enumerator name='KR_AST_TRY' value='18'/>
      <enumerator name='KR_AST_TRY_STAR' value='19'/>
      <enumerator name='KR_AST_ASSERT' value='20'/>
      <enumerator name='KR_AST_IMPORT' value='21'/>
      <enumerator name='KR_AST_IMPORT_FROM' value='22'/>
      <enumerator name='KR_AST_GLOBAL' value='23'/>
      <enumerator name='KR_AST_NONLOCAL' value='24'/>
      <enumerator name='KR_AST_EXPR' value='25'/>
      <enumerator name='KR_AST_PASS' value='26'/>
      <enumerator name='KR_AST_BREAK' value='27'/>
      <enumerator name='KR_AST_CONTINUE' value='28'/>
    </enum-decl>
    <enum-decl name='KrAstTypeIgnoreKind' id='59bf061b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_TYPE_IGNORE' value='1'/>
    </enum-decl>
    <enum-decl name='KrAstTypeParamKind' id='56911cb6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_TYPE_VAR' value='1'/>
      <enumerator name='KR_AST_PARAM_SPEC' value='2'/>
      <enumerator name='KR_AST_TYPE_VAR_TUPLE' value='3'/>
    </enum-decl>
    <enum-decl name='KrAstUnaryOperator' id='625bae8e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_AST_INVERT' value='1'/>
      <enumerator name='KR_AST_NOT' value='2'/>
      <enumerator name='KR_AST_UADD' value='3'/>
      <enumerator name='KR_AST_USUB' value='4'/>
    </enum-decl>
    <enum-decl name='KrBinaryOperator' is-non-reachable='yes' id='7bcadfa8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_ADD' value='0'/>
      <enumerator name='KR_AND' value='1'/>
      <enumerator name='KR_FLOOR_DIVIDE' value='2'/>
      <enumerator name='KR_LEFT_SHIFT' value='3'/>
      <enumerator name='KR_MATRIX_MULTIPLY' value='4'/>
      <enumerator name='KR_MULTIPLY' value='5'/>
      <enumerator name='KR_REMAINDER' value='6'/>
      <enumerator name='KR_OR' value='7'/>
      <enumerator name='KR_POWER' value='8'/>
      <enumerator name='KR_RIGHT_SHIFT' value='9'/>
      <enumerator name='KR_SUBTRACT' value='10'/>
      <enumerator name='KR_TRUE_DIVIDE' value='11'/>
      <enumerator name='KR_XOR' value='12'/>
      <enumerator name='KR_IN_PLACE' value='13'/>
      <enumerator name='KR_SUBSCRIPT' value='26'/>
    </enum-decl>
    <enum-decl name='KrBinding' id='cb0bb98e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_BINDING_UNKNOWN' value='0'/>
      <enumerator name='KR_BINDING_LOCAL' value='1'/>
      <enumerator name='KR_BINDING_GLOBAL_EXPLICIT' value='2'/>
      <enumerator name='KR_BINDING_GLOBAL_IMPLICIT' value='3'/>
      <enumerator name='KR_BINDING_FREE' value='4'/>
      <enumerator name='KR_BINDING_CELL' value='5'/>
    </enum-decl>
    <enum-decl name='KrBuiltinException' is-non-reachable='yes' id='6d8a1ead'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_BaseException' value='0'/>
      <enumerator name='KR_BaseExceptionGroup' value='1'/>
      <enumerator name='KR_GeneratorExit' value='2'/>
      <enumerator name='KR_KeyboardInterrupt' value='3'/>
      <enumerator name='KR_SystemExit' value='4'/>
      <enumerator name='KR_Exception' value='5'/>
      <enumerator name='KR_ArithmeticError' value='6'/>
      <enumerator name='KR_FloatingPointError' value='7'/>
      <enumerator name='KR_OverflowError' value='8'/>
      <enumerator name='KR_ZeroDivisionError' value='9'/>
      <enumerator name='KR_AssertionError' value='10'/>
      <enumerator name='KR_AttributeError' value='11'/>
      <enumerator name='KR_BufferError' value='12'/>
      <enumerator name='KR_EOFError' value='13'/>
      <enumerator name='KR_ExceptionGroup' value='14'/>
      <enumerator name='KR_ImportError' value='15'/>
      <enumerator name='KR_ModuleNotFoundError' value='16'/>
      <enumerator name='KR_LookupError' value='17'/>
      <enumerator name='KR_IndexError' value='18'/>
      <enumerator name='KR_KeyError' value='19'/>
      <enumerator name='KR_MemoryError' value='20'/>
      <enumerator name='KR_NameError' value='21'/>
      <enumerator name='KR_UnboundLocalError' value='22'/>
      <enumerator name='KR_OSError' value='23'/>
      <enumerator name='KR_BlockingIOError' value='24'/>
      <enumerator name='KR_ChildProcessError' value='25'/>
      <enumerator name='KR_ConnectionError' value='26'/>
      <enumerator name='KR_BrokenPipeError' value='27'/>
      <enumerator name='KR_ConnectionAbortedError' value='28'/>
      <enumerator name='KR_ConnectionRefusedError' value='29'/>
      <enumerator name='KR_ConnectionResetError' value='30'/>
      <enumerator name='KR_FileExistsError' value='31'/>
      <enumerator name='KR_FileNotFoundError' value='32'/>
      <enumerator name='KR_InterruptedError' value='33'/>
      <enumerator name='KR_IsADirectoryError' value='34'/>
      <enumerator name='KR_NotADirectoryError' value='35'/>
      <enumerator name='KR_PermissionError' value='36'/>
      <enumerator name='KR_ProcessLookupError' value='37'/>
      <enumerator name='KR_TimeoutError' value='38'/>
      <enumerator name='KR_ReferenceError' value='39'/>
      <enumerator name='KR_RuntimeError' value='40'/>
      <enumerator name='KR_NotImplementedError' value='41'/>
      <enumerator name='KR_PythonFinalizationError' value='42'/>
      <enumerator name='KR_RecursionError' value='43'/>
      <enumerator name='KR_StopAsyncIteration' value='44'/>
      <enumerator name='KR_StopIteration' value='45'/>
      <enumerator name='KR_SyntaxError' value='46'/>
      <enumerator name='KR_IndentationError' value='47'/>
      <enumerator name='KR_TabError' value='48'/>
      <enumerator name='KR__IncompleteInputError' value='49'/>
      <enumerator name='KR_SystemError' value='50'/>
      <enumerator name='KR_TypeError' value='51'/>
      <enumerator name='KR_ValueError' value='52'/>
      <enumerator name='KR_UnicodeError' value='53'/>
      <enumerator name='KR_UnicodeDecodeError' value='54'/>
      <enumerator name='KR_UnicodeEncodeError' value='55'/>
      <enumerator name='KR_UnicodeTranslateError' value='56'/>
      <enumerator name='KR_Warning' value='57'/>
      <enumerator name='KR_BytesWarning' value='58'/>
      <enumerator name='KR_DeprecationWarning' value='59'/>
      <enumerator name='KR_EncodingWarning' value='60'/>
      <enumerator name='KR_FutureWarning' value='61'/>
      <enumerator name='KR_ImportWarning' value='62'/>
      <enumerator name='KR_PendingDeprecationWarning' value='63'/>
      <enumerator name='KR_ResourceWarning' value='64'/>
      <enumerator name='KR_RuntimeWarning' value='65'/>
      <enumerator name='KR_SyntaxWarning' value='66'/>
      <enumerator name='KR_UnicodeWarning' value='67'/>
      <enumerator name='KR_UserWarning' value='68'/>
    </enum-decl>
    <enum-decl name='KrCodeFlag' is-non-reachable='yes' id='dfd25742'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_CODE_OPTIMIZED' value='1'/>
      <enumerator name='KR_CODE_NEW_LOCALS' value='2'/>
      <enumerator name='KR_CODE_VARARGS' value='4'/>
      <enumerator name='KR_CODE_VARKEYWORDS' value='8'/>
      <enumerator name='KR_CODE_NESTED' value='16'/>
      <enumerator name='KR_CODE_GENERATOR' value='32'/>
      <enumerator name='KR_CODE_COROUTINE' value='128'/>
      <enumerator name='KR_CODE_ITERABLE_COROUTINE' value='256'/>
      <enumerator name='KR_CODE_ASYNC_GENERATOR' value='512'/>
      <enumerator name='KR_CODE_FUTURE_BARRY_AS_BDFL' value='4194304'/>
      <enumerator name='KR_CODE_FUTURE_ANNOTATIONS' value='16777216'/>
      <enumerator name='KR_CODE_HAS_DOCSTRING' value='67108864'/>
      <enumerator name='KR_CODE_METHOD' value='134217728'/>
    </enum-decl>
    <enum-decl name='KrComparison' is-non-reachable='yes' id='3d133258'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_LESS' value='0'/>
      <enumerator name='KR_LESS_EQUAL' value='1'/>
      <enumerator name='KR_EQUAL' value='2'/>
      <enumerator name='KR_NOT_EQUAL' value='3'/>
      <enumerator name='KR_GREATER' value='4'/>
      <enumerator name='KR_GREATER_EQUAL' value='5'/>
    </enum-decl>
    <enum-decl name='KrCompileFlag' is-non-reachable='yes' id='84b4f924'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_DONT_IMPLY_DEDENT' value='512'/>
      <enumerator name='KR_ONLY_TREE' value='1024'/>
      <enumerator name='KR_KEEP_TYPE_COMMENTS' value='4096'/>
      <enumerator name='KR_ALLOW_TOP_LEVEL_AWAIT' value='8192'/>
      <enumerator name='KR_ALLOW_INCOMPLETE_INPUT' value='16384'/>
      <enumerator name='KR_OPTIMIZE_TREE' value='32768'/>
    </enum-decl>
    <enum-decl name='KrCompileMode' is-non-reachable='yes' id='38419f01'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_MODE_EXEC' value='0'/>
      <enumerator name='KR_MODE_EVAL' value='1'/>
      <enumerator name='KR_MODE_SINGLE' value='2'/>
      <enumerator name='KR_MODE_FUNCTION_TYPE' value='3'/>
    </enum-decl>
    <enum-decl name='KrConstantKind' is-non-reachable='yes' id='e962ae5f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_CONSTANT_NONE' value='0'/>
      <enumerator name='KR_CONSTANT_TRUE' value='1'/>
      <enumerator name='KR_CONSTANT_FALSE' value='2'/>
      <enumerator name='KR_CONSTANT_ELLIPSIS' value='3'/>
      <enumerator name='KR_CONSTANT_INT' value='4'/>
      <enumerator name='KR_CONSTANT_FLOAT' value='5'/>
      <enumerator name='KR_CONSTANT_COMPLEX' value='6'/>
      <enumerator name='KR_CONSTANT_STR' value='7'/>
      <enumerator name='KR_CONSTANT_BYTES' value='8'/>
      <enumerator name='KR_CONSTANT_TUPLE' value='9'/>
      <enumerator name='KR_CONSTANT_FROZENSET' value='10'/>
      <enumerator name='KR_CONSTANT_SLICE' value='11'/>
      <enumerator name='KR_CONSTANT_CODE' value='12'/>
    </enum-decl>
    <enum-decl name='KrDiagnostic' is-non-reachable='yes' id='8cb8a2ca'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_SYNTAX_ERROR' value='0'/>
      <enumerator name='KR_INDENTATION_ERROR' value='1'/>
      <enumerator name='KR_TAB_ERROR' value='2'/>
      <enumerator name='KR_INCOMPLETE_INPUT' value='3'/>
      <enumerator name='KR_TOO_DEEP' value='4'/>
      <enumerator name='KR_OUT_OF_MEMORY' value='5'/>
      <enumerator name='KR_INVALID_TREE' value='6'/>
    </enum-decl>
    <enum-decl name='KrEventKind' id='e3ffe879'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_EVENT_START' value='0'/>
      <enumerator name='KR_EVENT_RETURNED' value='1'/>
      <enumerator name='KR_EVENT_YIELDED' value='2'/>
      <enumerator name='KR_EVENT_RAISED' value='3'/>
    </enum-decl>
    <enum-decl name='KrFunctionRole' is-non-reachable='yes' id='0ca25a91'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_ROLE_FUNCTION' value='0'/>
      <enumerator name='KR_ROLE_METHOD' value='1'/>
      <enumerator name='KR_ROLE_CLASS_METHOD' value='2'/>
      <enumerator name='KR_ROLE_GETTER' value='3'/>
      <enumerator name='KR_ROLE_SETTER' value='4'/>
      <enumerator name='KR_ROLE_SEQUENCE_OPERATOR' value='5'/>
    </enum-decl>
    <enum-decl name='KrInstructionTrait' is-non-reachable='yes' id='af2757c9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_HAS_ARGUMENT' value='1'/>
      <enumerator name='KR_USES_CONSTANT' value='2'/>
      <enumerator name='KR_USES_NAME' value='4'/>
      <enumerator name='KR_USES_LOCAL' value='8'/>
      <enumerator name='KR_USES_CELL' value='16'/>
      <enumerator name='KR_JUMPS_FORWARD' value='32'/>
      <enumerator name='KR_JUMPS_BACKWARD' value='64'/>
      <enumerator name='KR_ENDS_BLOCK' value='128'/>
    </enum-decl>
    <enum-decl name='KrIntrinsic' is-non-reachable='yes' id='3a99a844'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_INTRINSIC_PRINT' value='1'/>
      <enumerator name='KR_INTRINSIC_IMPORT_STAR' value='2'/>
      <enumerator name='KR_INTRINSIC_STOP_ITERATION_ERROR' value='3'/>
      <enumerator name='KR_INTRINSIC_WRAP_ASYNC_YIELD' value='4'/>
      <enumerator name='KR_INTRINSIC_UNARY_POSITIVE' value='5'/>
      <enumerator name='KR_INTRINSIC_LIST_TO_TUPLE' value='6'/>
      <enumerator name='KR_INTRINSIC_TYPE_VARIABLE' value='7'/>
      <enumerator name='KR_INTRINSIC_PARAMETER_SPECIFICATION' value='8'/>
      <enumerator name='KR_INTRINSIC_TYPE_VARIABLE_TUPLE' value='9'/>
      <enumerator name='KR_INTRINSIC_SUBSCRIPT_GENERIC' value='10'/>
      <enumerator name='KR_INTRINSIC_TYPE_ALIAS' value='11'/>
      <enumerator name='KR_BINARY_INTRINSICS' value='32'/>
      <enumerator name='KR_INTRINSIC_PREPARE_RERAISE_STAR' value='33'/>
      <enumerator name='KR_INTRINSIC_TYPE_VARIABLE_WITH_BOUND' value='34'/>
      <enumerator name='KR_INTRINSIC_TYPE_VARIABLE_WITH_CONSTRAINTS' value='35'/>
      <enumerator name='KR_INTRINSIC_SET_FUNCTION_TYPE_PARAMETERS' value='36'/>
      <enumerator name='KR_INTRINSIC_SET_TYPE_PARAMETER_DEFAULT' value='37'/>
    </enum-decl>
    <enum-decl name='KrKind' is-non-reachable='yes' id='28f51107'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_KIND_OTHER' value='0'/>
      <enumerator name='KR_KIND_INT' value='1'/>
      <enumerator name='KR_KIND_FLOAT' value='2'/>
      <enumerator name='KR_KIND_COMPLEX' value='3'/>
      <enumerator name='KR_KIND_STR' value='4'/>
      <enumerator name='KR_KIND_BYTES' value='5'/>
      <enumerator name='KR_KIND_BYTEARRAY' value='6'/>
      <enumerator name='KR_KIND_TUPLE' value='7'/>
      <enumerator name='KR_KIND_LIST' value='8'/>
      <enumerator name='KR_KIND_DICT' value='9'/>
      <enumerator name='KR_KIND_SET' value='10'/>
      <enumerator name='KR_KIND_FROZENSET' value='11'/>
      <enumerator name='KR_KIND_RANGE' value='12'/>
      <enumerator name='KR_KIND_SLICE' value='13'/>
      <enumerator name='KR_KIND_TYPE' value='14'/>
      <enumerator name='KR_KIND_MODULE' value='15'/>
      <enumerator name='KR_KIND_EXCEPTION' value='16'/>
      <enumerator name='KR_KIND_FUNCTION' value='17'/>
      <enumerator name='KR_KIND_METHOD' value='18'/>
      <enumerator name='KR_KIND_CODE' value='19'/>
      <enumerator name='KR_KIND_CELL' value='20'/>
      <enumerator name='KR_KIND_GENERATOR' value='21'/>
      <enumerator name='KR_KIND_COROUTINE' value='22'/>
      <enumerator name='KR_KIND_ASYNC_GENERATOR' value='23'/>
      <enumerator name='KR_FIRST_PRIVATE_KIND' value='64'/>
      <enumerator name='KR_KIND_SUBCLASS' value='128'/>
    </enum-decl>
    <enum-decl name='KrLogLevel' is-non-reachable='yes' id='a628519d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_LOG_TRACE' value='0'/>
      <enumerator name='KR_LOG_DEBUG' value='1'/>
      <enumerator name='KR_LOG_INFO' value='2'/>
      <enumerator name='KR_LOG_WARNING' value='3'/>
      <enumerator name='KR_LOG_ERROR' value='4'/>
      <enumerator name='KR_LOG_OFF' value='5'/>
    </enum-decl>
    <enum-decl name='KrNormalForm' is-non-reachable='yes' id='13852e10'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_NFC' value='0'/>
      <enumerator name='KR_NFD' value='1'/>
      <enumerator name='KR_NFKC' value='2'/>
      <enumerator name='KR_NFKD' value='3'/>
    </enum-decl>
    <enum-decl name='KrOpcode' is-non-reachable='yes' id='7a5f23cb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_CACHE' value='0'/>
      <enumerator name='KR_BINARY_SLICE' value='1'/>
      <enumerator name='KR_BUILD_TEMPLATE' value='2'/>
      <enumerator name='KR_CALL_FUNCTION_EX' value='4'/>
      <enumerator name='KR_CHECK_EG_MATCH' value='5'/>
      <enumerator name='KR_CHECK_EXC_MATCH' value='6'/>
      <enumerator name='KR_CLEANUP_THROW' value='7'/>
      <enumerator name='KR_DELETE_SUBSCR' value='8'/>
      <enumerator name='KR_END_FOR' value='9'/>
      <enumerator name='KR_END_SEND' value='10'/>
      <enumerator name='KR_FORMAT_SIMPLE' value='12'/>
      <enumerator name='KR_FORMAT_WITH_SPEC' value='13'/>
      <enumerator name='KR_GET_AITER' value='14'/>
      <enumerator name='KR_GET_ANEXT' value='15'/>
      <enumerator name='KR_GET_ITER' value='16'/>
      <enumerator name='KR_GET_LEN' value='18'/>
      <enumerator name='KR_GET_YIELD_FROM_ITER' value='19'/>
      <enumerator name='KR_LOAD_BUILD_CLASS' value='21'/>
      <enumerator name='KR_LOAD_LOCALS' value='22'/>
      <enumerator name='KR_MAKE_FUNCTION' value='23'/>
      <enumerator name='KR_MATCH_KEYS' value='24'/>
      <enumerator name='KR_MATCH_MAPPING' value='25'/>
      <enumerator name='KR_MATCH_SEQUENCE' value='26'/>
      <enumerator name='KR_NOP' value='27'/>
      <enumerator name='KR_NOT_TAKEN' value='28'/>
      <enumerator name='KR_POP_EXCEPT' value='29'/>
      <enumerator name='KR_POP_ITER' value='30'/>
      <enumerator name='KR_POP_TOP' value='31'/>
      <enumerator name='KR_PUSH_EXC_INFO' value='32'/>
      <enumerator name='KR_PUSH_NULL' value='33'/>
      <enumerator name='KR_RETURN_GENERATOR' value='34'/>
      <enumerator name='KR_RETURN_VALUE' value='35'/>
      <enumerator name='KR_SETUP_ANNOTATIONS' value='36'/>
      <enumerator name='KR_STORE_SLICE' value='37'/>
      <enumerator name='KR_STORE_SUBSCR' value='38'/>
      <enumerator name='KR_TO_BOOL' value='39'/>
      <enumerator name='KR_UNARY_INVERT' value='40'/>
      <enumerator name='KR_UNARY_NEGATIVE' value='41'/>
      <enumerator name='KR_UNARY_NOT' value='42'/>
      <enumerator name='KR_WITH_EXCEPT_START' value='43'/>
      <enumerator name='KR_BINARY_OP' value='44'/>
      <enumerator name='KR_BUILD_INTERPOLATION' value='45'/>
      <enumerator name='KR_BUILD_LIST' value='46'/>
      <enumerator name='KR_BUILD_MAP' value='47'/>
      <enumerator name='KR_BUILD_SET' value='48'/>
      <enumerator name='KR_BUILD_SLICE' value='49'/>
      <enumerator name='KR_BUILD_STRING' value='50'/>
      <enumerator name='KR_BUILD_TUPLE' value='51'/>
      <enumerator name='KR_CALL' value='52'/>
      <enumerator name='KR_CALL_INTRINSIC_1' value='53'/>
      <enumerator name='KR_CALL_INTRINSIC_2' value='54'/>
      <enumerator name='KR_CALL_KW' value='55'/>
      <enumerator name='KR_COMPARE_OP' value='56'/>
      <enumerator name='KR_CONTAINS_OP' value='57'/>
      <enumerator name='KR_CONVERT_VALUE' value='58'/>
      <enumerator name='KR_COPY' value='59'/>
      <enumerator name='KR_COPY_FREE_VARS' value='60'/>
      <enumerator name='KR_DELETE_ATTR' value='61'/>
      <enumerator name='KR_DELETE_DEREF' value='62'/>
      <enumerator name='KR_DELETE_FAST' value='63'/>
      <enumerator name='KR_DELETE_GLOBAL' value='64'/>
      <enumerator name='KR_DELETE_NAME' value='65'/>
      <enumerator name='KR_DICT_MERGE' value='66'/>
      <enumerator name='KR_DICT_UPDATE' value='67'/>
      <enumerator name='KR_END_ASYNC_FOR' value='68'/>
      <enumerator name='KR_EXTENDED_ARG' value='69'/>
      <enumerator name='KR_FOR_ITER' value='70'/>
      <enumerator name='KR_GET_AWAITABLE' value='71'/>
      <enumerator name='KR_IMPORT_FROM' value='72'/>
      <enumerator name='KR_IMPORT_NAME' value='73'/>
      <enumerator name='KR_IS_OP' value='74'/>
      <enumerator name='KR_JUMP_BACKWARD' value='75'/>
      <enumerator name='KR_JUMP_BACKWARD_NO_INTERRUPT' value='76'/>
      <enumerator name='KR_JUMP_FORWARD' value='77'/>
      <enumerator name='KR_LIST_APPEND' value='78'/>
      <enumerator name='KR_LIST_EXTEND' value='79'/>
      <enumerator name='KR_LOAD_ATTR' value='80'/>
      <enumerator name='KR_LOAD_COMMON_CONSTANT' value='81'/>
      <enumerator name='KR_LOAD_CONST' value='82'/>
      <enumerator name='KR_LOAD_DEREF' value='83'/>
      <enumerator name='KR_LOAD_FAST' value='84'/>
      <enumerator name='KR_LOAD_FAST_AND_CLEAR' value='85'/>
      <enumerator name='KR_LOAD_FAST_BORROW' value='86'/>
      <enumerator name='KR_LOAD_FAST_BORROW_LOAD_FAST_BORROW' value='87'/>
      <enumerator name='KR_LOAD_FAST_CHECK' value='88'/>
      <enumerator name='KR_LOAD_FAST_LOAD_FAST' value='89'/>
      <enumerator name='KR_LOAD_FROM_DICT_OR_DEREF' value='90'/>
      <enumerator name='KR_LOAD_FROM_DICT_OR_GLOBALS' value='91'/>
      <enumerator name='KR_LOAD_GLOBAL' value='92'/>
      <enumerator name='KR_LOAD_NAME' value='93'/>
      <enumerator name='KR_LOAD_SMALL_INT' value='94'/>
      <enumerator name='KR_LOAD_SPECIAL' value='95'/>
      <enumerator name='KR_LOAD_SUPER_ATTR' value='96'/>
      <enumerator name='KR_MAKE_CELL' value='97'/>
      <enumerator name='KR_MAP_ADD' value='98'/>
      <enumerator name='KR_MATCH_CLASS' value='99'/>
      <enumerator name='KR_POP_JUMP_IF_FALSE' value='100'/>
      <enumerator name='KR_POP_JUMP_IF_NONE' value='101'/>
      <enumerator name='KR_POP_JUMP_IF_NOT_NONE' value='102'/>
      <enumerator name='KR_POP_JUMP_IF_TRUE' value='103'/>
      <enumerator name='KR_RAISE_VARARGS' value='104'/>
      <enumerator name='KR_RERAISE' value='105'/>
      <enumerator name='KR_SEND' value='106'/>
      <enumerator name='KR_SET_ADD' value='107'/>
      <enumerator name='KR_SET_FUNCTION_ATTRIBUTE' value='108'/>
      <enumerator name='KR_SET_UPDATE' value='109'/>
      <enumerator name='KR_STORE_ATTR' value='110'/>
      <enumerator name='KR_STORE_DEREF' value='111'/>
      <enumerator name='KR_STORE_FAST' value='112'/>
      <enumerator name='KR_STORE_FAST_LOAD_FAST' value='113'/>
      <enumerator name='KR_STORE_FAST_STORE_FAST' value='114'/>
      <enumerator name='KR_STORE_GLOBAL' value='115'/>
      <enumerator name='KR_STORE_NAME' value='116'/>
      <enumerator name='KR_SWAP' value='117'/>
      <enumerator name='KR_UNPACK_EX' value='118'/>
      <enumerator name='KR_UNPACK_SEQUENCE' value='119'/>
      <enumerator name='KR_YIELD_VALUE' value='120'/>
      <enumerator name='KR_RESUME' value='128'/>
    </enum-decl>
    <enum-decl name='KrProgramKind' is-non-reachable='yes' id='4110f725'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_PROGRAM_SCRIPT' value='0'/>
      <enumerator name='KR_PROGRAM_COMMAND' value='1'/>
      <enumerator name='KR_PROGRAM_MODULE' value='2'/>
      <enumerator name='KR_PROGRAM_STDIN' value='3'/>
    </enum-decl>
    <enum-decl name='KrScopeKind' id='157dd02d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_SCOPE_FUNCTION' value='0'/>
      <enumerator name='KR_SCOPE_CLASS' value='1'/>
      <enumerator name='KR_SCOPE_MODULE' value='2'/>
      <enumerator name='KR_SCOPE_ANNOTATIONS' value='3'/>
      <enumerator name='KR_SCOPE_TYPE_ALIAS' value='4'/>
      <enumerator name='KR_SCOPE_TYPE_PARAMETERS' value='5'/>
      <enumerator name='KR_SCOPE_TYPE_VARIABLE' value='6'/>
    </enum-decl>
    <enum-decl name='KrScopeTrait' is-non-reachable='yes' id='252cc9cd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_SCOPE_IS_NESTED' value='1'/>
      <enumerator name='KR_SCOPE_IS_GENERATOR' value='2'/>
      <enumerator name='KR_SCOPE_IS_COROUTINE' value='4'/>
      <enumerator name='KR_SCOPE_IS_METHOD' value='8'/>
      <enumerator name='KR_SCOPE_IS_COMPREHENSION' value='16'/>
      <enumerator name='KR_SCOPE_IS_INLINED' value='32'/>
      <enumerator name='KR_SCOPE_HAS_VARARGS' value='64'/>
      <enumerator name='KR_SCOPE_HAS_VARKEYWORDS' value='128'/>
      <enumerator name='KR_SCOPE_HAS_ANNOTATIONS' value='256'/>
      <enumerator name='KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS' value='512'/>
      <enumerator name='KR_SCOPE_NEEDS_CLASS_CELL' value='1024'/>
      <enumerator name='KR_SCOPE_NEEDS_CLASS_DICT' value='2048'/>
      <enumerator name='KR_SCOPE_SEES_CLASS' value='4096'/>
    </enum-decl>
    <enum-decl name='KrSymbolFlag' is-non-reachable='yes' id='95656f2f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_DEF_GLOBAL' value='1'/>
      <enumerator name='KR_DEF_LOCAL' value='2'/>
      <enumerator name='KR_DEF_PARAM' value='4'/>
      <enumerator name='KR_DEF_NONLOCAL' value='8'/>
      <enumerator name='KR_USE' value='16'/>
      <enumerator name='KR_DEF_FREE_CLASS' value='64'/>
      <enumerator name='KR_DEF_IMPORT' value='128'/>
      <enumerator name='KR_DEF_ANNOT' value='256'/>
      <enumerator name='KR_DEF_COMP_ITER' value='512'/>
      <enumerator name='KR_DEF_TYPE_PARAM' value='1024'/>
      <enumerator name='KR_DEF_COMP_CELL' value='2048'/>
      <enumerator name='KR_DEF_BOUND' value='134'/>
    </enum-decl>
    <enum-decl name='KrTokenKind' is-non-reachable='yes' id='7cff5460'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_TOKEN_END' value='0'/>
      <enumerator name='KR_TOKEN_NAME' value='1'/>
      <enumerator name='KR_TOKEN_NUMBER' value='2'/>
      <enumerator name='KR_TOKEN_STRING' value='3'/>
      <enumerator name='KR_TOKEN_NEWLINE' value='4'/>
      <enumerator name='KR_TOKEN_INDENT' value='5'/>
      <enumerator name='KR_TOKEN_DEDENT' value='6'/>
      <enumerator name='KR_TOKEN_OPERATOR' value='55'/>
      <enumerator name='KR_TOKEN_FORMAT_START' value='59'/>
      <enumerator name='KR_TOKEN_FORMAT_TEXT' value='60'/>
      <enumerator name='KR_TOKEN_FORMAT_END' value='61'/>
      <enumerator name='KR_TOKEN_TEMPLATE_START' value='62'/>
      <enumerator name='KR_TOKEN_TEMPLATE_TEXT' value='63'/>
      <enumerator name='KR_TOKEN_TEMPLATE_END' value='64'/>
      <enumerator name='KR_TOKEN_COMMENT' value='65'/>
      <enumerator name='KR_TOKEN_LINE_BREAK' value='66'/>
    </enum-decl>
    <enum-decl name='KrTraceEvent' is-non-reachable='yes' id='4d695eb6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_TRACE_START' value='0'/>
      <enumerator name='KR_TRACE_RESUME' value='1'/>
      <enumerator name='KR_TRACE_RETURN' value='2'/>
      <enumerator name='KR_TRACE_YIELD' value='3'/>
      <enumerator name='KR_TRACE_CALL' value='4'/>
      <enumerator name='KR_TRACE_LINE' value='5'/>
      <enumerator name='KR_TRACE_INSTRUCTION' value='6'/>
      <enumerator name='KR_TRACE_JUMP' value='7'/>
      <enumerator name='KR_TRACE_BRANCH_LEFT' value='8'/>
      <enumerator name='KR_TRACE_BRANCH_RIGHT' value='9'/>
      <enumerator name='KR_TRACE_STOP_ITERATION' value='10'/>
      <enumerator name='KR_TRACE_RAISE' value='11'/>
      <enumerator name='KR_TRACE_HANDLE' value='12'/>
      <enumerator name='KR_TRACE_UNWIND' value='13'/>
      <enumerator name='KR_TRACE_THROW' value='14'/>
      <enumerator name='KR_TRACE_RERAISE' value='15'/>
      <enumerator name='KR_TRACE_NATIVE_RETURN' value='16'/>
      <enumerator name='KR_TRACE_NATIVE_RAISE' value='17'/>
    </enum-decl>
    <enum-decl name='KrTypeTrait' is-non-reachable='yes' id='22206a5f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_TYPE_SUBCLASSABLE' value='1'/>
      <enumerator name='KR_TYPE_WEAKLY_REFERABLE' value='2'/>
      <enumerator name='KR_TYPE_SEQUENCE' value='4'/>
      <enumerator name='KR_TYPE_MAPPING' value='8'/>
      <enumerator name='KR_TYPE_MATCHES_SELF' value='16'/>
      <enumerator name='KR_TYPE_HAS_DICT' value='32'/>
      <enumerator name='KR_TYPE_ONLY_INDEXED' value='64'/>
    </enum-decl>
    <enum-decl name='KrUnaryOperator' is-non-reachable='yes' id='7080c46c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_NEGATIVE' value='0'/>
      <enumerator name='KR_POSITIVE' value='1'/>
      <enumerator name='KR_INVERT' value='2'/>
    </enum-decl>
    <enum-decl name='KrVariableKind' is-non-reachable='yes' id='cc26ee5f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_VARIABLE_POSITIONAL' value='2'/>
      <enumerator name='KR_VARIABLE_KEYWORD' value='4'/>
      <enumerator name='KR_VARIABLE_VARIADIC' value='8'/>
      <enumerator name='KR_VARIABLE_HIDDEN' value='16'/>
      <enumerator name='KR_VARIABLE_LOCAL' value='32'/>
      <enumerator name='KR_VARIABLE_CELL' value='64'/>
      <enumerator name='KR_VARIABLE_FREE' value='128'/>
    </enum-decl>
    <enum-decl name='KrViewRequest' is-non-reachable='yes' id='294458bd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_VIEW_BYTES' value='0'/>
      <enumerator name='KR_VIEW_WRITABLE' value='1'/>
      <enumerator name='KR_VIEW_FORMAT' value='4'/>
      <enumerator name='KR_VIEW_SHAPE' value='8'/>
      <enumerator name='KR_VIEW_STRIDES' value='24'/>
      <enumerator name='KR_VIEW_BY_ROWS' value='56'/>
      <enumerator name='KR_VIEW_BY_COLUMNS' value='88'/>
      <enumerator name='KR_VIEW_CONTIGUOUS' value='152'/>
      <enumerator name='KR_VIEW_INDIRECT' value='280'/>
      <enumerator name='KR_VIEW_ANY' value='284'/>
      <enumerator name='KR_VIEW_GUARDED' value='1073741824'/>
    </enum-decl>
    <enum-decl name='__anonymous_enum__' is-anonymous='yes' is-non-reachable='yes' id='08f5ca17'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_NULL_BITS' value='0'/>
      <enumerator name='KR_NONE_BITS' value='4'/>
      <enumerator name='KR_FALSE_BITS' value='12'/>
      <enumerator name='KR_TRUE_BITS' value='20'/>
      <enumerator name='KR_ABSENT_BITS' value='28'/>
      <enumerator name='KR_NOT_IMPLEMENTED_BITS' value='36'/>
      <enumerator name='KR_ELLIPSIS_BITS' value='44'/>
    </enum-decl>
    <enum-decl name='__anonymous_enum__1' is-anonymous='yes' is-non-reachable='yes' id='08f5ca18'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='KR_PIECE_TEXT' value='0'/>
      <enumerator name='KR_PIECE_INTEGER' value='1'/>
      <enumerator name='KR_PIECE_VALUE' value='2'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='64' id='e4266c7e'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <type-decl name='long double' size-in-bits='128' id='a0eb0f09'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <type-decl name='long long int' size-in-bits='64' id='95e97e60'/>
    <type-decl name='short int' size-in-bits='16' id='95e97e61'/>
    <type-decl name='signed char' size-in-bits='8' id='28577a57'/>
    <class-decl name='KrArguments' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='1960c714'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='values' type-id='afd80000' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='keywords' type-id='f009af9a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAlias' size-in-bits='384' is-struct='yes' visibility='default' id='f007aaa8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='asname' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAliasList' size-in-bits='128' is-struct='yes' visibility='default' id='7d6fcf90'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='117c9fcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAnnAssign' size-in-bits='256' is-struct='yes' visibility='default' id='2534c136'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='target' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='annotation' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='simple' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstArg' size-in-bits='448' is-struct='yes' visibility='default' id='27697018'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arg' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='annotation' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='type_comment' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstArgList' size-in-bits='128' is-struct='yes' visibility='default' id='fd6cd780'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='a99b847c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstArguments' size-in-bits='768' is-struct='yes' visibility='default' id='12e544d8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='posonlyargs' type-id='1ae9bb25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='args' type-id='1ae9bb25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='vararg' type-id='67ea273e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kwonlyargs' type-id='1ae9bb25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='kw_defaults' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='kwarg' type-id='67ea273e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='defaults' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAssert' size-in-bits='128' is-struct='yes' visibility='default' id='b50c134e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='test' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='msg' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAssign' size-in-bits='320' is-struct='yes' visibility='default' id='e8a462bd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='targets' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='type_comment' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAttribute' size-in-bits='256' is-struct='yes' visibility='default' id='137c4b3c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='attr' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='ctx' type-id='6b8031f3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAugAssign' size-in-bits='192' is-struct='yes' visibility='default' id='7ae7992a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='target' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='op' type-id='d83870eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstAwait' size-in-bits='64' is-struct='yes' visibility='default' id='425cc57e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstBinOp' size-in-bits='192' is-struct='yes' visibility='default' id='0e7d202a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='left' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='op' type-id='d83870eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='right' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstBoolOp' size-in-bits='192' is-struct='yes' visibility='default' id='6b625fb3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='op' type-id='476beb6f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='values' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstCall' size-in-bits='320' is-struct='yes' visibility='default' id='583e731c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='func' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='args' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='keywords' type-id='eddf39b2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstClassDef' size-in-bits='768' is-struct='yes' visibility='default' id='2d57b05b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bases' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='keywords' type-id='eddf39b2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='decorator_list' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='type_params' type-id='865d5f78' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstCompare' size-in-bits='320' is-struct='yes' visibility='default' id='847d382b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='left' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ops' type-id='d9d9a3e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='comparators' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstCompareOperatorList' size-in-bits='128' is-struct='yes' visibility='default' id='6650d2b3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='d848e1fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstComprehension' size-in-bits='320' is-struct='yes' visibility='default' id='c3a9c5a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='target' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='iter' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ifs' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_async' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstComprehensionList' size-in-bits='128' is-struct='yes' visibility='default' id='716f982c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='6865a1d8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstConstant' size-in-bits='192' is-struct='yes' visibility='default' id='dd7184f8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='dd4823b5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstDelete' size-in-bits='128' is-struct='yes' visibility='default' id='e8c10757'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='targets' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstDict' size-in-bits='256' is-struct='yes' visibility='default' id='9d6a25ac'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='keys' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstDictComp' size-in-bits='256' is-struct='yes' visibility='default' id='205da203'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='key' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='generators' type-id='7ce24721' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstExceptHandler' size-in-bits='320' is-struct='yes' visibility='default' id='95644593'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstExpr' size-in-bits='512' is-struct='yes' visibility='default' id='2b856f5b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='c86566a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='' type-id='ac5ab595' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstExprFields' size-in-bits='64' is-struct='yes' visibility='default' id='d1d6d2a2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstExprList' size-in-bits='128' is-struct='yes' visibility='default' id='94dc5143'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='6eac1bd3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstExpression' size-in-bits='64' is-struct='yes' visibility='default' id='4558716e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='body' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstFor' size-in-bits='512' is-struct='yes' visibility='default' id='deb059d3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='target' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='iter' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='orelse' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='type_comment' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstFormattedValue' size-in-bits='192' is-struct='yes' visibility='default' id='17a584e9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='conversion' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='format_spec' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstFunctionDef' size-in-bits='768' is-struct='yes' visibility='default' id='e9826afb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='args' type-id='d19b095e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='decorator_list' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='returns' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='type_comment' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='type_params' type-id='865d5f78' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstFunctionType' size-in-bits='192' is-struct='yes' visibility='default' id='50cbdc0c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='argtypes' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='returns' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstGlobal' size-in-bits='128' is-struct='yes' visibility='default' id='143180d3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='names' type-id='90893a48' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstHandler' size-in-bits='512' is-struct='yes' visibility='default' id='3a4c6620'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='f9e99b4b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='' type-id='ac5ab596' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstHandlerList' size-in-bits='128' is-struct='yes' visibility='default' id='ee353848'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='5e9da214' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstIdentifierList' size-in-bits='128' is-struct='yes' visibility='default' id='32551397'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='24f5873f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstIfExp' size-in-bits='192' is-struct='yes' visibility='default' id='7d3a0d52'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='test' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='body' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='orelse' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstImport' size-in-bits='128' is-struct='yes' visibility='default' id='432f2ff1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='names' type-id='db581f11' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstImportFrom' size-in-bits='320' is-struct='yes' visibility='default' id='af94aae9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='module' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='names' type-id='db581f11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='level' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstInteractive' size-in-bits='128' is-struct='yes' visibility='default' id='63837340'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstInterpolation' size-in-bits='256' is-struct='yes' visibility='default' id='96ef6a1a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='str' type-id='dd4823b5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='conversion' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='format_spec' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstJoinedStr' size-in-bits='128' is-struct='yes' visibility='default' id='c47c3e28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='values' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstKeyword' size-in-bits='320' is-struct='yes' visibility='default' id='1e19af97'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arg' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstKeywordList' size-in-bits='128' is-struct='yes' visibility='default' id='7c09ac3f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='944ba56f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstLambda' size-in-bits='128' is-struct='yes' visibility='default' id='7aad252f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='args' type-id='d19b095e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='body' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstList' size-in-bits='192' is-struct='yes' visibility='default' id='e359f3c4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='elts' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ctx' type-id='6b8031f3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstListComp' size-in-bits='192' is-struct='yes' visibility='default' id='a5b578bb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='elt' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='generators' type-id='7ce24721' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatch' size-in-bits='192' is-struct='yes' visibility='default' id='1dc01d45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='subject' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cases' type-id='f2d5d928' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchAs' size-in-bits='192' is-struct='yes' visibility='default' id='86a7ba2d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='pattern' type-id='d60e9a04' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchCase' size-in-bits='256' is-struct='yes' visibility='default' id='a88d7c51'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='pattern' type-id='d60e9a04' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='guard' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchCaseList' size-in-bits='128' is-struct='yes' visibility='default' id='8ae7afdd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='863cb319' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchClass' size-in-bits='448' is-struct='yes' visibility='default' id='26601c1f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cls' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='patterns' type-id='735cc8fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kwd_attrs' type-id='90893a48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kwd_patterns' type-id='735cc8fb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchMapping' size-in-bits='384' is-struct='yes' visibility='default' id='5846c7a5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='keys' type-id='1fc687e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='patterns' type-id='735cc8fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rest' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchSequence' size-in-bits='128' is-struct='yes' visibility='default' id='11b2b108'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='patterns' type-id='735cc8fb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchSingleton' size-in-bits='64' is-struct='yes' visibility='default' id='5cc3bc22'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='dd4823b5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchStar' size-in-bits='128' is-struct='yes' visibility='default' id='dea37311'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMatchValue' size-in-bits='64' is-struct='yes' visibility='default' id='a6ae97ea'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstMod' size-in-bits='320' is-struct='yes' visibility='default' id='f8ee0f00'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='eb598587' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='' type-id='ac5ab597' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstModule' size-in-bits='256' is-struct='yes' visibility='default' id='36dc5414'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type_ignores' type-id='c06a7e65' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstName' size-in-bits='192' is-struct='yes' visibility='default' id='a8076e17'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ctx' type-id='6b8031f3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstNamedExpr' size-in-bits='128' is-struct='yes' visibility='default' id='5be51b7a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='target' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstParamSpec' size-in-bits='192' is-struct='yes' visibility='default' id='6beca156'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='default_value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstPattern' size-in-bits='640' is-struct='yes' visibility='default' id='3456d4ce'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='18a075f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='' type-id='ac5ab598' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstPatternList' size-in-bits='128' is-struct='yes' visibility='default' id='cae5e0ba'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='26fcb66a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstRaise' size-in-bits='128' is-struct='yes' visibility='default' id='40c3d66c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='exc' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cause' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstReturn' size-in-bits='64' is-struct='yes' visibility='default' id='9bb21aa2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstSet' size-in-bits='128' is-struct='yes' visibility='default' id='403c7f34'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='elts' type-id='1fc687e8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstSlice' size-in-bits='192' is-struct='yes' visibility='default' id='f598e7c6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='lower' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='upper' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='step' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstStarred' size-in-bits='128' is-struct='yes' visibility='default' id='36a386b3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ctx' type-id='6b8031f3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstStmt' size-in-bits='960' is-struct='yes' visibility='default' id='ff9d5072'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='1909608b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='' type-id='ac5ab599' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstStmtList' size-in-bits='128' is-struct='yes' visibility='default' id='ec269d8e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='d97df84e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstSubscript' size-in-bits='192' is-struct='yes' visibility='default' id='aba549bd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='slice' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ctx' type-id='6b8031f3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTry' size-in-bits='512' is-struct='yes' visibility='default' id='46d5d885'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='handlers' type-id='4744d5f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='orelse' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='finalbody' type-id='66649b39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeAlias' size-in-bits='256' is-struct='yes' visibility='default' id='95315250'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type_params' type-id='865d5f78' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeIgnore' size-in-bits='256' is-struct='yes' visibility='default' id='b9dbd2d6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='e2385847' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='' type-id='ac5ab59a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeIgnoreFields' size-in-bits='192' is-struct='yes' visibility='default' id='2a36b6b3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='lineno' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tag' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeIgnoreList' size-in-bits='128' is-struct='yes' visibility='default' id='2f2ab482'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='ad80b972' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeParam' size-in-bits='448' is-struct='yes' visibility='default' id='cd7543d5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='d6dce8f2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='' type-id='ac5ab59b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeParamList' size-in-bits='128' is-struct='yes' visibility='default' id='61eb10f1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='67d91e0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstTypeVar' size-in-bits='256' is-struct='yes' visibility='default' id='3afa98b5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bound' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='default_value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstUnaryOp' size-in-bits='128' is-struct='yes' visibility='default' id='a5ad528c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='op' type-id='cb372712' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='operand' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstWhile' size-in-bits='320' is-struct='yes' visibility='default' id='a736f011'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='test' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='orelse' type-id='66649b39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstWith' size-in-bits='384' is-struct='yes' visibility='default' id='38c44594'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='808ac81c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='body' type-id='66649b39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='type_comment' type-id='4751ee4e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstWithItem' size-in-bits='128' is-struct='yes' visibility='default' id='569c2aab'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='context_expr' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='optional_vars' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstWithItemList' size-in-bits='128' is-struct='yes' visibility='default' id='7244af13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='07d226d3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrAstYield' size-in-bits='64' is-struct='yes' visibility='default' id='9d0787bd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='5d2ce4eb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrBackend' size-in-bits='576' is-struct='yes' visibility='default' id='a884bf48'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='start' type-id='39ac872d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='run' type-id='7efc6a2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reconsider' type-id='3deef70f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='statistics' type-id='acd1edf1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='describe' type-id='94c71257' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='before_variable_write' type-id='54f40abb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrBoolResult' size-in-bits='16' is-struct='yes' is-non-reachable='yes' visibility='default' id='74aed619'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8'>
        <var-decl name='ok' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrBuffer' size-in-bits='384' is-struct='yes' is-non-reachable='yes' visibility='default' id='cf7a561a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='owner' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='item_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='writable' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCell' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='ee292f8c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='ca538d0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='f009af9a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCharacters' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='d0c3a4a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='width' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrClosure' size-in-bits='64' is-struct='yes' is-non-reachable='yes' visibility='default' id='d195bfd5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrClosureSpec' size-in-bits='512' is-struct='yes' is-non-reachable='yes' visibility='default' id='fa74896e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='role' type-id='0f252005' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='signature' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='doc' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='body' type-id='605cb496' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='traverse' type-id='7ce9912b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='list_overloads' type-id='3263666d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCode' size-in-bits='832' is-struct='yes' visibility='default' id='7d21a635'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='ca538d0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='extras' type-id='81c6d3c1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytecode' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='exception_table' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='constants' type-id='afd80000' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='names' type-id='afd80000' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='variable_names' type-id='afd80000' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='variable_kinds' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='unit_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='exception_table_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='argument_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='positional_only_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='keyword_only_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='variable_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='stack_size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCodeDescription' size-in-bits='1472' is-struct='yes' is-non-reachable='yes' visibility='default' id='1115a259'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='argument_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='positional_only_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='keyword_only_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='stack_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first_line' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='qualified_name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='filename' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='bytecode' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='location_table' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='exception_table' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='constants' type-id='029f39fd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='constant_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='names' type-id='9af615dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='name_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='variable_names' type-id='9af615dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='variable_kinds' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='variable_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCodeExtra' size-in-bits='192' is-struct='yes' visibility='default' id='54dc40f9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='81c6d3c1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='owner' type-id='dcc7835f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='destroy' type-id='dfb240cc' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCodegenService' size-in-bits='256' is-struct='yes' is-non-reachable='yes' visibility='default' id='8cfc27a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='generate' type-id='04694804' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='optimize' type-id='1072e442' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCompileHost' size-in-bits='1984' is-struct='yes' visibility='default' id='2049c0af'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='allocate' type-id='f066c7c0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stack_limit' type-id='e475ab95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fail' type-id='c6737fb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='warn' type-id='276a121b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='decode' type-id='168bd622' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='is_identifier_character' type-id='5c311b06' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='is_printable' type-id='337925ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='normalize_nfkc' type-id='2916f6f4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='character_named' type-id='07c83249' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='make_singleton' type-id='c859c138' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='make_int' type-id='4192d1ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='make_big_int' type-id='aef26e0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='make_float' type-id='abc94e9b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='make_imaginary' type-id='abc94e9b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='make_str' type-id='b9287c10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='make_bytes' type-id='b9287c10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='make_collection' type-id='051f03ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='make_code' type-id='79e1a35f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='fold_binary' type-id='ff66e445' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='fold_unary' type-id='924db0a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='kind_of' type-id='80623dd0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='is_true' type-id='337925cb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='int_value' type-id='0e115ad4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='text_of' type-id='c4f60eb8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='items_of' type-id='05ac633c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='repr' type-id='c4f60eb8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='canonical' type-id='baed29a4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='equal' type-id='5f7b10d0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='last_block' type-id='106ef431' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrCompileOptions' size-in-bits='320' is-struct='yes' is-non-reachable='yes' visibility='default' id='f3553fe5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='mode' type-id='13f32435' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='optimize' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='filename' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='feature_version' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrEvent' size-in-bits='128' is-struct='yes' visibility='default' id='79312368'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='838d0c45' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrExecutionService' size-in-bits='1728' is-struct='yes' is-non-reachable='yes' visibility='default' id='e240e8ed'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='push_frame' type-id='cd9779dd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='leave_frame' type-id='056490d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='backend_for' type-id='74cae401' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='frame_builtins' type-id='20136af3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='frame_closure' type-id='20136af3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='add_traceback' type-id='69673413' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='read_lines' type-id='9b757138' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='make_function' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='set_function_attribute' type-id='b89e5ca2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='make_cell' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='load_method' type-id='660b0d73' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='load_special_method' type-id='660b0d73' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='make_generator' type-id='09da1721' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='send_value' type-id='660b0d73' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='get_awaitable' type-id='662167d1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='get_async_iterator' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='get_async_next' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='get_yield_from_iterator' type-id='0b512047' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='common_constant' type-id='496f05b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='raise_statement' type-id='52f6f5c7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='split_exception_group' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='call_intrinsic' type-id='8d6ad2c8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='make_interpolation' type-id='d4904aa9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='make_template' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='add_strs' type-id='95f5f87a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrFallbackService' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='b8e9fdfd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='dcc7835f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrFloatResult' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='d4ed9523'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ok' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrFrame' size-in-bits='640' is-struct='yes' visibility='default' id='36d5244d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='caller' type-id='0b35706d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='dcc7835f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend_state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='function' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='code' type-id='b42276e5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='globals' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='locals' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='object' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='position' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='stack_depth' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='backend_word' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='slots' type-id='f781ae81' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrFunctionSpec' size-in-bits='256' is-struct='yes' is-non-reachable='yes' visibility='default' id='66a4d6a3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='signature' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='doc' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='body' type-id='0ca71dbe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='role' type-id='0f252005' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrGuard' size-in-bits='64' is-struct='yes' visibility='default' id='715dd425'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='access' type-id='dd4dcaec' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrHandledException' size-in-bits='128' is-struct='yes' visibility='default' id='0d8cefef'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='exception' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='outer' type-id='6018a4d7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrHost' size-in-bits='512' is-struct='yes' visibility='default' id='22e8e952'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='log' type-id='5969198a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='load' type-id='a272510e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='find_service' type-id='f933664c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='last_error' type-id='e5f872ed' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='provider_of' type-id='58d5662f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='list_files' type-id='8e31a415' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='list_loaded' type-id='11ebb657' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrIntResult' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='9a58c2c0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ok' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrInterpreterService' size-in-bits='320' is-struct='yes' is-non-reachable='yes' visibility='default' id='51d136dd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='start' type-id='39ac872d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='run' type-id='a84aa7ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='reconsider' type-id='a6ff43a9' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrItems' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='c1f16c74'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='values' type-id='afd80000' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrLaunch' size-in-bits='1088' is-struct='yes' is-non-reachable='yes' visibility='default' id='6ec80b73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='554aa671' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='program' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arguments' type-id='babc91b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='original_arguments' type-id='babc91b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='executable' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='module_folders' type-id='babc91b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='x_options' type-id='babc91b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='stats' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='prefix' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='flags' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='warn_options' type-id='babc91b0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrLaunchService' size-in-bits='320' is-struct='yes' is-non-reachable='yes' visibility='default' id='a10c9b56'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='run' type-id='46b00852' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='start' type-id='472f9d4a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='finish' type-id='8a341f48' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrLimbs' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='c2d51235'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='713a56f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='negative' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrLineReader' size-in-bits='64' is-struct='yes' visibility='default' id='687ce1b5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='read_line' type-id='d2b57fd4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrMethod' size-in-bits='256' is-struct='yes' is-non-reachable='yes' visibility='default' id='4fbd9321'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='ca538d0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='function' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='self' type-id='f009af9a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrModuleService' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='9c08583b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='initialize' type-id='f9dbc207' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrObject' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='c22977f7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='reference_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='b96825af' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='40'>
        <var-decl name='flags' type-id='b96825af' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='48'>
        <var-decl name='size_class' type-id='b96825af' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='56'>
        <var-decl name='inline_capacity' type-id='b96825af' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='f62949be' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrObjectsService' size-in-bits='6592' is-struct='yes' is-non-reachable='yes' visibility='default' id='604438bf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='builtin_exception' type-id='0999382e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='raise_exception' type-id='38f1126d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='raise_pieces' type-id='aa3a4d58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='raise_with_argument' type-id='52f6f5c7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='raise_no_memory' type-id='3deef70f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='raise_from_errno' type-id='eb0b9de6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='exception_matches' type-id='1b6fcc6e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='type_of' type-id='942e6042' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='builtin_type' type-id='af225194' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='type_name' type-id='f8ca27d3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='type_traits' type-id='2489f134' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='is_subtype' type-id='1b6fcc6e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='is_instance' type-id='ba8387f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='is_subclass' type-id='ba8387f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='get_attribute' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='find_attribute' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='set_attribute' type-id='30c5cfdf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='find_special_method' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='is_callable' type-id='a6ce393e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='call' type-id='ad171b79' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='call_method' type-id='ad171b79' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='is_true' type-id='3ea7ee4b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='hash_of' type-id='241c946a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='compare' type-id='cf5e30b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='equals' type-id='ba8387f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='binary_operation' type-id='ca2f5388' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='unary_operation' type-id='1676b934' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='get_item' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='set_item' type-id='30c5cfdf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='contains' type-id='ba8387f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='length_of' type-id='241c946a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='length_hint' type-id='be6f0051' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='get_iterator' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='next_item' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='repr_of' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='str_of' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='ascii_of' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='format_value' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='enter_repr' type-id='3ea7ee4b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='leave_repr' type-id='38f1126d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='box_int' type-id='e35a55f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='box_float' type-id='25b7122c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='int_from_double' type-id='25b7122c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='int_from_limbs' type-id='e8d4b843' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='int_limbs' type-id='7dac8a5d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='to_index' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='to_int64' type-id='241c946a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='to_double' type-id='03a2dd69' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3200'>
        <var-decl name='make_str' type-id='1e917717' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='str_from_characters' type-id='42c929ac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='intern' type-id='1e917717' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='format_pieces' type-id='0f66d0e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='concatenate_strs' type-id='c9168d4a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='str_characters' type-id='beaa5089' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='str_text' type-id='163412e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='make_bytes' type-id='1e917717' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='bytes_data' type-id='0dcdddd0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='acquire_buffer' type-id='ff083a10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='release_buffer' type-id='5ab4d239' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3904'>
        <var-decl name='make_tuple' type-id='c9168d4a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3968'>
        <var-decl name='to_tuple' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4032'>
        <var-decl name='tuple_items' type-id='50c29ad9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4096'>
        <var-decl name='make_list' type-id='c9168d4a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4160'>
        <var-decl name='list_items' type-id='50c29ad9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='list_append' type-id='db22bc75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4288'>
        <var-decl name='list_extend' type-id='db22bc75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4352'>
        <var-decl name='make_dict' type-id='acd1edf1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='dict_size' type-id='2489f135' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='dict_get' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4544'>
        <var-decl name='dict_set' type-id='30c5cfdf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4608'>
        <var-decl name='dict_pop' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4672'>
        <var-decl name='dict_next' type-id='08bd4b68' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4736'>
        <var-decl name='dict_update' type-id='db22bc75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4800'>
        <var-decl name='make_set' type-id='acd1edf1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4864'>
        <var-decl name='set_add' type-id='db22bc75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4928'>
        <var-decl name='set_update' type-id='db22bc75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4992'>
        <var-decl name='make_slice' type-id='e8b12c7b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5056'>
        <var-decl name='unpack_slice' type-id='4dbb8715' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5120'>
        <var-decl name='make_type' type-id='1ba9aeaa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5184'>
        <var-decl name='define_function' type-id='2c04df98' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5248'>
        <var-decl name='define_attribute' type-id='fc63621e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5312'>
        <var-decl name='allocate_instance' type-id='540d9a23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5376'>
        <var-decl name='instance_data' type-id='bfd03164' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5440'>
        <var-decl name='raise_wrong_argument' type-id='0178df81' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5504'>
        <var-decl name='make_struct_sequence_type' type-id='a511dbfe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5568'>
        <var-decl name='make_struct_sequence' type-id='fb3e4bd8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5632'>
        <var-decl name='make_generic_alias' type-id='de4ea2f9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5696'>
        <var-decl name='acquire_view' type-id='dbd7ed7f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5760'>
        <var-decl name='release_view' type-id='a368eaa4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5824'>
        <var-decl name='resize_bytes' type-id='c12be1af' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5888'>
        <var-decl name='grow_str_builder' type-id='58cd9c7f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5952'>
        <var-decl name='str_builder_append_text' type-id='bdf41953' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6016'>
        <var-decl name='str_builder_append_characters' type-id='897d3b60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6080'>
        <var-decl name='finish_str_builder' type-id='7cd69335' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6144'>
        <var-decl name='free_str_builder' type-id='a752d315' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6208'>
        <var-decl name='note_reference_memory' type-id='eecade95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6272'>
        <var-decl name='define_closure' type-id='f7dc820b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6336'>
        <var-decl name='make_closure' type-id='ffd6e36f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6400'>
        <var-decl name='closure_spec' type-id='76026efe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6464'>
        <var-decl name='make_heap_type' type-id='1ba9aeaa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6528'>
        <var-decl name='visit_kept_value' type-id='427471df' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrParserService' size-in-bits='384' is-struct='yes' is-non-reachable='yes' visibility='default' id='c05af48a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parse' type-id='144ca4e0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='open_tokens' type-id='c6972458' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='next_token' type-id='b754e2c0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='close_tokens' type-id='ed39e028' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrPiece' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='3739f6fa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='08f5ca18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='' type-id='ac5ab59c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrPlugin' size-in-bits='576' is-struct='yes' visibility='default' id='5d13c733'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='abi_version' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='version' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='layout_id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='provided' type-id='4cf1e90d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='provided_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='required' type-id='84fd5106' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='required_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='connect' type-id='bd22e3c6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrRequirement' size-in-bits='256' is-struct='yes' is-non-reachable='yes' visibility='default' id='8f2cb49b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='default_provider' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='table' type-id='63e171df' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrRuntimeService' size-in-bits='1792' is-struct='yes' is-non-reachable='yes' visibility='default' id='e6ac9047'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='run_frame' type-id='7efc6a2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='handle_interrupts' type-id='39ac872d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release_gil' type-id='3deef70f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='acquire_gil' type-id='3deef70f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='import_module' type-id='1e917717' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='sys_attribute' type-id='1e917717' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='warn' type-id='db22bc75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='report_unraisable' type-id='38f1126d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='trace' type-id='3f0a2149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='load_backend' type-id='8c049fa1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='use_backend' type-id='ea70a10e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='current_thread' type-id='13298b7d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='adopt_thread' type-id='13298b7d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='disown_thread' type-id='3deef70f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='post_error' type-id='2d99b677' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='is_audited' type-id='32246342' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='raise_audit_event' type-id='df7580cc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='is_finalizing' type-id='32246342' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='touch_mapped_memory' type-id='299dc5e1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='find_x_option' type-id='72824fc7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='option_level' type-id='b13e9c2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='import_hint' type-id='e8b12c7b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='gil_turn' type-id='0838a534' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='keep_value' type-id='ad314648' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='drop_value' type-id='ad314648' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='fallback_backend' type-id='e4d44a0f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrScope' size-in-bits='832' is-struct='yes' visibility='default' id='92fe0004'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='df68dd31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='traits' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='node' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parent' type-id='4be735b3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='symbols' type-id='fa513e01' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='symbol_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='parameters' type-id='9af615dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='parameter_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='mangled_names' type-id='9af615dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='mangled_name_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrScopeTable' size-in-bits='192' is-struct='yes' visibility='default' id='c4e0d0f8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scopes' type-id='822ab246' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scope_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrService' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='32c39b73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='revision' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrSliceBounds' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='84e68893'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stop' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='step' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrSpan' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='a73dbd60'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='line' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='column' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='end_line' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='end_column' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrStrBuilder' size-in-bits='256' is-struct='yes' is-non-reachable='yes' visibility='default' id='1f234ad6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='width' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='has_grown' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='232'>
        <var-decl name='has_failed' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrStringList' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='ccea0f15'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrSymbol' size-in-bits='192' is-struct='yes' visibility='default' id='5b9be334'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='binding' type-id='34519472' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrSymtableService' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='09735d48'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='analyze' type-id='4c0ac93a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrText' size-in-bits='128' is-struct='yes' is-non-reachable='yes' visibility='default' id='64127b17'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrTextResult' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='40e51aae'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ok' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrThread' size-in-bits='448' is-struct='yes' visibility='default' id='93704010'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='exception' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='frame' type-id='0b35706d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='handled' type-id='6018a4d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stack_limit' type-id='e475ab95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='interrupts' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='is_traced' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='trace_epoch' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='unfinished_writes' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrToken' size-in-bits='160' is-struct='yes' is-non-reachable='yes' visibility='default' id='a62a7935'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='d9ced094' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='span' type-id='106ef431' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrType' size-in-bits='192' is-struct='yes' is-non-reachable='yes' visibility='default' id='f11f2948'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='ca538d0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='destroy' type-id='d80b6a66' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrTypeSpec' size-in-bits='896' is-struct='yes' is-non-reachable='yes' visibility='default' id='83dabfc3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='traits' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='doc' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='base' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='data_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='traverse' type-id='61ee6aab' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='destroy' type-id='d80b6a66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='lend_buffer' type-id='26bda54b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='return_buffer' type-id='d80b6a66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='lend_view' type-id='aaf76139' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='return_view' type-id='efbef768' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='bases' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='metaclass' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='clear' type-id='d80b6a66' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrUnicodeService' size-in-bits='320' is-struct='yes' is-non-reachable='yes' visibility='default' id='9ecf1596'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='service' type-id='f90ef0d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='character_named' type-id='d736266a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name_of' type-id='163ebaae' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='normalize' type-id='98aef9c8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrValue' size-in-bits='64' is-struct='yes' is-non-reachable='yes' visibility='default' id='7bc99a71'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bits' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrView' size-in-bits='704' is-struct='yes' is-non-reachable='yes' visibility='default' id='69151bf1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='dimension_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='owner' type-id='f009af9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='byte_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='item_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='shape' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='strides' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='guard' type-id='5f6d6055' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='receipt' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='writable' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='KrVisitor' size-in-bits='64' is-struct='yes' visibility='default' id='c28fefda'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='visit' type-id='83a307ed' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__fsid_t' size-in-bits='64' is-struct='yes' is-non-reachable='yes' naming-typedef-id='0f35d263' visibility='default' id='ea35c84a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__val' type-id='e4266c7e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='max_align_t' size-in-bits='256' is-struct='yes' is-non-reachable='yes' naming-typedef-id='a63e493f' visibility='default' id='8e086428'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__max_align_ll' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='__max_align_ld' type-id='a0eb0f09' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='KrArguments' type-id='1960c714' id='b6d6646f'/>
    <typedef-decl name='KrAstAlias' type-id='f007aaa8' id='614de535'/>
    <typedef-decl name='KrAstAliasList' type-id='7d6fcf90' id='db581f11'/>
    <typedef-decl name='KrAstAnnAssign' type-id='2534c136' id='8bae0163'/>
    <typedef-decl name='KrAstArg' type-id='27697018' id='825912f9'/>
    <typedef-decl name='KrAstArgList' type-id='fd6cd780' id='1ae9bb25'/>
    <typedef-decl name='KrAstArguments' type-id='12e544d8' id='2fc95d21'/>
    <typedef-decl name='KrAstAssert' type-id='b50c134e' id='b74028dd'/>
    <typedef-decl name='KrAstAssign' type-id='e8a462bd' id='e6d261d2'/>
    <typedef-decl name='KrAstAttribute' type-id='137c4b3c' id='99668631'/>
    <typedef-decl name='KrAstAugAssign' type-id='7ae7992a' id='3f227b2b'/>
    <typedef-decl name='KrAstAwait' type-id='425cc57e' id='e3e44d13'/>
    <typedef-decl name='KrAstBinOp' type-id='0e7d202a' id='c46245df'/>
    <typedef-decl name='KrAstBoolOp' type-id='6b625fb3' id='85651830'/>
    <typedef-decl name='KrAstBoolOperator' type-id='8587a92b' id='476beb6f'/>
    <typedef-decl name='KrAstCall' type-id='583e731c' id='a068161b'/>
    <typedef-decl name='KrAstClassDef' type-id='2d57b05b' id='82d22614'/>
    <typedef-decl name='KrAstCompare' type-id='847d382b' id='da3ed1fa'/>
    <typedef-decl name='KrAstCompareOperator' type-id='979a975e' id='9f8d4f8a'/>
    <typedef-decl name='KrAstCompareOperatorList' type-id='6650d2b3' id='d9d9a3e6'/>
    <typedef-decl name='KrAstComprehension' type-id='c3a9c5a4' id='b01bb545'/>
    <typedef-decl name='KrAstComprehensionList' type-id='716f982c' id='7ce24721'/>
    <typedef-decl name='KrAstConstant' type-id='dd7184f8' id='d0d3a3ff'/>
    <typedef-decl name='KrAstDelete' type-id='e8c10757' id='34012718'/>
    <typedef-decl name='KrAstDict' type-id='9d6a25ac' id='7087395b'/>
    <typedef-decl name='KrAstDictComp' type-id='205da203' id='75849bb8'/>
    <typedef-decl name='KrAstExceptHandler' type-id='95644593' id='b11c7462'/>
    <typedef-decl name='KrAstExpr' type-id='2b856f5b' id='dba1ce80'/>
    <typedef-decl name='KrAstExprContext' type-id='f06a179f' id='6b8031f3'/>
    <typedef-decl name='KrAstExprFields' type-id='d1d6d2a2' id='7f29708d'/>
    <typedef-decl name='KrAstExprKind' type-id='0cce7a1e' id='c86566a2'/>
    <typedef-decl name='KrAstExprList' type-id='94dc5143' id='1fc687e8'/>
    <typedef-decl name='KrAstExpression' type-id='4558716e' id='8f7cd61d'/>
    <typedef-decl name='KrAstFor' type-id='deb059d3' id='e2fec74e'/>
    <typedef-decl name='KrAstFormattedValue' type-id='17a584e9' id='954a5eee'/>
    <typedef-decl name='KrAstFunctionDef' type-id='e9826afb' id='6ed51a4a'/>
    <typedef-decl name='KrAstFunctionType' type-id='50cbdc0c' id='c5cf0833'/>
    <typedef-decl name='KrAstGlobal' type-id='143180d3' id='a46d95d0'/>
    <typedef-decl name='KrAstHandler' type-id='3a4c6620' id='934dbdbd'/>
    <typedef-decl name='KrAstHandlerKind' type-id='2e191d77' id='f9e99b4b'/>
    <typedef-decl name='KrAstHandlerList' type-id='ee353848' id='4744d5f9'/>
    <typedef-decl name='KrAstIdentifierList' type-id='32551397' id='90893a48'/>
    <typedef-decl name='KrAstIfExp' type-id='7d3a0d52' id='d4b7db8f'/>
    <typedef-decl name='KrAstImport' type-id='432f2ff1' id='b362e1d2'/>
    <typedef-decl name='KrAstImportFrom' type-id='af94aae9' id='53443456'/>
    <typedef-decl name='KrAstInteractive' type-id='63837340' id='123a599d'/>
    <typedef-decl name='KrAstInterpolation' type-id='96ef6a1a' id='5f7dd81b'/>
    <typedef-decl name='KrAstJoinedStr' type-id='c47c3e28' id='30822ffd'/>
    <typedef-decl name='KrAstKeyword' type-id='1e19af97' id='c289c986'/>
    <typedef-decl name='KrAstKeywordList' type-id='7c09ac3f' id='eddf39b2'/>
    <typedef-decl name='KrAstLambda' type-id='7aad252f' id='cef6e4ec'/>
    <typedef-decl name='KrAstList' type-id='e359f3c4' id='5db84e73'/>
    <typedef-decl name='KrAstListComp' type-id='a5b578bb' id='8bb55050'/>
    <typedef-decl name='KrAstMatch' type-id='1dc01d45' id='23ecf0ec'/>
    <typedef-decl name='KrAstMatchAs' type-id='86a7ba2d' id='033ad8ac'/>
    <typedef-decl name='KrAstMatchCase' type-id='a88d7c51' id='586ef7c0'/>
    <typedef-decl name='KrAstMatchCaseList' type-id='8ae7afdd' id='f2d5d928'/>
    <typedef-decl name='KrAstMatchClass' type-id='26601c1f' id='aa1080d4'/>
    <typedef-decl name='KrAstMatchMapping' type-id='5846c7a5' id='4ad8d5ca'/>
    <typedef-decl name='KrAstMatchSequence' type-id='11b2b108' id='8ddb26d1'/>
    <typedef-decl name='KrAstMatchSingleton' type-id='5cc3bc22' id='0bb6bead'/>
    <typedef-decl name='KrAstMatchStar' type-id='dea37311' id='1b61e8b4'/>
    <typedef-decl name='KrAstMatchValue' type-id='a6ae97ea' id='31c614a5'/>
    <typedef-decl name='KrAstMod' type-id='f8ee0f00' id='d0c8ea79'/>
    <typedef-decl name='KrAstModKind' type-id='8c08c48b' id='eb598587'/>
    <typedef-decl name='KrAstModule' type-id='36dc5414' id='916796c7'/>
    <typedef-decl name='KrAstName' type-id='a8076e17' id='1d9a2310'/>
    <typedef-decl name='KrAstNamedExpr' type-id='5be51b7a' id='3de15afb'/>
    <typedef-decl name='KrAstOperator' type-id='2e1086ef' id='d83870eb'/>
    <typedef-decl name='KrAstParamSpec' type-id='6beca156' id='3dc85463'/>
    <typedef-decl name='KrAstPattern' type-id='3456d4ce' id='49c7d053'/>
    <typedef-decl name='KrAstPatternKind' type-id='992eca65' id='18a075f9'/>
    <typedef-decl name='KrAstPatternList' type-id='cae5e0ba' id='735cc8fb'/>
    <typedef-decl name='KrAstRaise' type-id='40c3d66c' id='a85a7fc5'/>
    <typedef-decl name='KrAstReturn' type-id='9bb21aa2' id='df092cb9'/>
    <typedef-decl name='KrAstSet' type-id='403c7f34' id='8990c399'/>
    <typedef-decl name='KrAstSlice' type-id='f598e7c6' id='ac857f83'/>
    <typedef-decl name='KrAstStarred' type-id='36a386b3' id='3fcc7cae'/>
    <typedef-decl name='KrAstStmt' type-id='ff9d5072' id='e1077ffd'/>
    <typedef-decl name='KrAstStmtKind' type-id='c25f0427' id='1909608b'/>
    <typedef-decl name='KrAstStmtList' type-id='ec269d8e' id='66649b39'/>
    <typedef-decl name='KrAstSubscript' type-id='aba549bd' id='8bcc4728'/>
    <typedef-decl name='KrAstTry' type-id='46d5d885' id='8b00713c'/>
    <typedef-decl name='KrAstTypeAlias' type-id='95315250' id='c49e218d'/>
    <typedef-decl name='KrAstTypeIgnore' type-id='b9dbd2d6' id='b68a1939'/>
    <typedef-decl name='KrAstTypeIgnoreFields' type-id='2a36b6b3' id='e59bc960'/>
    <typedef-decl name='KrAstTypeIgnoreKind' type-id='59bf061b' id='e2385847'/>
    <typedef-decl name='KrAstTypeIgnoreList' type-id='2f2ab482' id='c06a7e65'/>
    <typedef-decl name='KrAstTypeParam' type-id='cd7543d5' id='b797dfd0'/>
    <typedef-decl name='KrAstTypeParamKind' type-id='56911cb6' id='d6dce8f2'/>
    <typedef-decl name='KrAstTypeParamList' type-id='61eb10f1' id='865d5f78'/>
    <typedef-decl name='KrAstTypeVar' type-id='3afa98b5' id='ba9f1d18'/>
    <typedef-decl name='KrAstUnaryOp' type-id='a5ad528c' id='7084e405'/>
    <typedef-decl name='KrAstUnaryOperator' type-id='625bae8e' id='cb372712'/>
    <typedef-decl name='KrAstWhile' type-id='a736f011' id='dbf57f5c'/>
    <typedef-decl name='KrAstWith' type-id='38c44594' id='6fd866f3'/>
    <typedef-decl name='KrAstWithItem' type-id='569c2aab' id='85421dd4'/>
    <typedef-decl name='KrAstWithItemList' type-id='7244af13' id='808ac81c'/>
    <typedef-decl name='KrAstYield' type-id='9d0787bd' id='2c665628'/>
    <typedef-decl name='KrBackend' type-id='a884bf48' id='3ee91f5f'/>
    <typedef-decl name='KrBinaryOperator' type-id='7bcadfa8' id='2608a03c'/>
    <typedef-decl name='KrBinding' type-id='cb0bb98e' id='34519472'/>
    <typedef-decl name='KrBoolResult' type-id='74aed619' id='0e0f70fc'/>
    <typedef-decl name='KrBuffer' type-id='cf7a561a' id='e63477eb'/>
    <typedef-decl name='KrBuiltinException' type-id='6d8a1ead' id='c69f7ca1'/>
    <typedef-decl name='KrCell' type-id='ee292f8c' id='16e2cea5'/>
    <typedef-decl name='KrCharacters' type-id='d0c3a4a4' id='fd4b18c9'/>
    <typedef-decl name='KrClosure' type-id='d195bfd5' id='9c9c3ff2'/>
    <typedef-decl name='KrClosureBody' type-id='2bce4433' id='605cb496'/>
    <typedef-decl name='KrClosureSpec' type-id='fa74896e' id='aa1cf695'/>
    <typedef-decl name='KrCode' type-id='7d21a635' id='a7d56fa4'/>
    <typedef-decl name='KrCodeDescription' type-id='1115a259' id='499a5c8e'/>
    <typedef-decl name='KrCodeExtra' type-id='54dc40f9' id='65204222'/>
    <typedef-decl name='KrCodeFlag' type-id='dfd25742' id='a94135be'/>
    <typedef-decl name='KrCodegenService' type-id='8cfc27a4' id='38c4a185'/>
    <typedef-decl name='KrComparison' type-id='3d133258' id='f6a25b54'/>
    <typedef-decl name='KrCompileFlag' type-id='84b4f924' id='636b3060'/>
    <typedef-decl name='KrCompileHost' type-id='2049c0af' id='c0102e58'/>
    <typedef-decl name='KrCompileMode' type-id='38419f01' id='13f32435'/>
    <typedef-decl name='KrCompileOptions' type-id='f3553fe5' id='d49414e0'/>
    <typedef-decl name='KrConstant' type-id='9c313c2d' id='dd4823b5'/>
    <typedef-decl name='KrConstantKind' type-id='e962ae5f' id='fcd3b613'/>
    <typedef-decl name='KrDiagnostic' type-id='8cb8a2ca' id='8ed10dee'/>
    <typedef-decl name='KrEvent' type-id='79312368' id='b859232f'/>
    <typedef-decl name='KrEventKind' type-id='e3ffe879' id='838d0c45'/>
    <typedef-decl name='KrExecutionService' type-id='e240e8ed' id='39252844'/>
    <typedef-decl name='KrFallbackService' type-id='b8e9fdfd' id='7b718fee'/>
    <typedef-decl name='KrFloatResult' type-id='d4ed9523' id='9372ab74'/>
    <typedef-decl name='KrFrame' type-id='36d5244d' id='2d98f816'/>
    <typedef-decl name='KrFunctionRole' type-id='0ca25a91' id='0f252005'/>
    <typedef-decl name='KrFunctionSpec' type-id='66a4d6a3' id='695da55a'/>
    <typedef-decl name='KrGuard' type-id='715dd425' id='996abebe'/>
    <typedef-decl name='KrHandledException' type-id='0d8cefef' id='b262adf6'/>
    <typedef-decl name='KrHost' type-id='22e8e952' id='7e53289f'/>
    <typedef-decl name='KrInstructionHook' type-id='2a15586d' id='d511e498'/>
    <typedef-decl name='KrInstructionTrait' type-id='af2757c9' id='45d49c95'/>
    <typedef-decl name='KrIntResult' type-id='9a58c2c0' id='4fd7e687'/>
    <typedef-decl name='KrInterpreterService' type-id='51d136dd' id='d5e61a5c'/>
    <typedef-decl name='KrIntrinsic' type-id='3a99a844' id='8d7e42f0'/>
    <typedef-decl name='KrItems' type-id='c1f16c74' id='bc311e5f'/>
    <typedef-decl name='KrKind' type-id='28f51107' id='c20351f3'/>
    <typedef-decl name='KrLaunch' type-id='6ec80b73' id='87c029b6'/>
    <typedef-decl name='KrLaunchService' type-id='a10c9b56' id='36d6768d'/>
    <typedef-decl name='KrLimbs' type-id='c2d51235' id='3eeb9d5e'/>
    <typedef-decl name='KrLineReader' type-id='687ce1b5' id='b2a48c78'/>
    <typedef-decl name='KrLogLevel' type-id='a628519d' id='3da7bb29'/>
    <typedef-decl name='KrMethod' type-id='4fbd9321' id='150c7500'/>
    <typedef-decl name='KrModuleService' type-id='9c08583b' id='1bd0684c'/>
    <typedef-decl name='KrNativeBody' type-id='1331d37e' id='0ca71dbe'/>
    <typedef-decl name='KrNormalForm' type-id='13852e10' id='5a080a74'/>
    <typedef-decl name='KrObject' type-id='c22977f7' id='ca538d0a'/>
    <typedef-decl name='KrObjectsService' type-id='604438bf' id='a6c9057e'/>
    <typedef-decl name='KrOpcode' type-id='7a5f23cb' id='471154f7'/>
    <typedef-decl name='KrParserService' type-id='c05af48a' id='ab4a9e11'/>
    <typedef-decl name='KrPiece' type-id='3739f6fa' id='a222af75'/>
    <typedef-decl name='KrPlugin' type-id='5d13c733' id='916a032a'/>
    <typedef-decl name='KrProgramKind' type-id='4110f725' id='554aa671'/>
    <typedef-decl name='KrRequirement' type-id='8f2cb49b' id='b1d3c8d8'/>
    <typedef-decl name='KrRuntimeService' type-id='e6ac9047' id='2d745c9e'/>
    <typedef-decl name='KrScope' type-id='92fe0004' id='58e373bb'/>
    <typedef-decl name='KrScopeKind' type-id='157dd02d' id='df68dd31'/>
    <typedef-decl name='KrScopeTable' type-id='c4e0d0f8' id='49b016dd'/>
    <typedef-decl name='KrScopeTrait' type-id='252cc9cd' id='8dd99629'/>
    <typedef-decl name='KrService' type-id='32c39b73' id='f90ef0d4'/>
    <typedef-decl name='KrSliceBounds' type-id='84e68893' id='8f4f1ee4'/>
    <typedef-decl name='KrSpan' type-id='a73dbd60' id='106ef431'/>
    <typedef-decl name='KrStrBuilder' type-id='1f234ad6' id='7e25fa17'/>
    <typedef-decl name='KrStringList' type-id='ccea0f15' id='babc91b0'/>
    <typedef-decl name='KrSymbol' type-id='5b9be334' id='2ff2e2c1'/>
    <typedef-decl name='KrSymbolFlag' type-id='95656f2f' id='1ae114fb'/>
    <typedef-decl name='KrSymtableService' type-id='09735d48' id='e62b62db'/>
    <typedef-decl name='KrText' type-id='64127b17' id='4751ee4e'/>
    <typedef-decl name='KrTextResult' type-id='40e51aae' id='cce3d2c7'/>
    <typedef-decl name='KrThread' type-id='93704010' id='0df57821'/>
    <typedef-decl name='KrToken' type-id='a62a7935' id='960c99e2'/>
    <typedef-decl name='KrTokenKind' type-id='7cff5460' id='d9ced094'/>
    <typedef-decl name='KrTokenStream' type-id='fcf16115' id='729b209a'/>
    <typedef-decl name='KrTraceEvent' type-id='4d695eb6' id='d0c371ca'/>
    <typedef-decl name='KrType' type-id='f11f2948' id='1d1df69d'/>
    <typedef-decl name='KrTypeSpec' type-id='83dabfc3' id='1a605896'/>
    <typedef-decl name='KrTypeTrait' type-id='22206a5f' id='88193fc3'/>
    <typedef-decl name='KrUnaryOperator' type-id='7080c46c' id='8c9a4ff0'/>
    <typedef-decl name='KrUnicodeService' type-id='9ecf1596' id='a6761b43'/>
    <typedef-decl name='KrValue' type-id='7bc99a71' id='f009af9a'/>
    <typedef-decl name='KrVariableKind' type-id='cc26ee5f' id='d3f8d053'/>
    <typedef-decl name='KrView' type-id='69151bf1' id='656046e8'/>
    <typedef-decl name='KrViewRequest' type-id='294458bd' id='e9d84a79'/>
    <typedef-decl name='KrVisitor' type-id='c28fefda' id='f5910171'/>
    <typedef-decl name='__blkcnt64_t' type-id='95e97e5f' id='4e711bf1'/>
    <typedef-decl name='__blkcnt_t' type-id='95e97e5f' id='dbc43803'/>
    <typedef-decl name='__blksize_t' type-id='95e97e5f' id='d3f10a7f'/>
    <typedef-decl name='__caddr_t' type-id='26a90f95' id='5e5c3347'/>
    <typedef-decl name='__clock_t' type-id='95e97e5f' id='4d66c6d7'/>
    <typedef-decl name='__clockid_t' type-id='95e97e5e' id='08f9a87a'/>
    <typedef-decl name='__daddr_t' type-id='95e97e5e' id='b89ae26a'/>
    <typedef-decl name='__dev_t' type-id='f0981eeb' id='35ed8932'/>
    <typedef-decl name='__fsblkcnt64_t' type-id='f0981eeb' id='95fe1a02'/>
    <typedef-decl name='__fsblkcnt_t' type-id='f0981eeb' id='5848df78'/>
    <typedef-decl name='__fsfilcnt64_t' type-id='f0981eeb' id='0c3a4dde'/>
    <typedef-decl name='__fsfilcnt_t' type-id='f0981eeb' id='9d650af4'/>
    <typedef-decl name='__fsid_t' type-id='ea35c84a' id='0f35d263'/>
    <typedef-decl name='__fsword_t' type-id='95e97e5f' id='6028cbfe'/>
    <typedef-decl name='__gid_t' type-id='f0981eec' id='d94ec6d9'/>
    <typedef-decl name='__id_t' type-id='f0981eec' id='52c7754c'/>
    <typedef-decl name='__ino64_t' type-id='f0981eeb' id='71288a47'/>
    <typedef-decl name='__ino_t' type-id='f0981eeb' id='e43e523d'/>
    <typedef-decl name='__int16_t' type-id='95e97e61' id='03896e23'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__int8_t' type-id='28577a57' id='2171a512'/>
    <typedef-decl name='__int_least16_t' type-id='03896e23' id='440a169d'/>
    <typedef-decl name='__int_least32_t' type-id='33f57a65' id='ddb72003'/>
    <typedef-decl name='__int_least64_t' type-id='0c9942d2' id='9defd94c'/>
    <typedef-decl name='__int_least8_t' type-id='2171a512' id='0496b3ac'/>
    <typedef-decl name='__intmax_t' type-id='95e97e5f' id='5b475db0'/>
    <typedef-decl name='__intptr_t' type-id='95e97e5f' id='1f01f664'/>
    <typedef-decl name='__key_t' type-id='95e97e5e' id='5b261fc2'/>
    <typedef-decl name='__loff_t' type-id='724e4de6' id='00c9d214'/>
    <typedef-decl name='__mode_t' type-id='f0981eec' id='e1c52942'/>
    <typedef-decl name='__nlink_t' type-id='f0981eeb' id='80f0b9df'/>
    <typedef-decl name='__off64_t' type-id='95e97e5f' id='724e4de6'/>
    <typedef-decl name='__off_t' type-id='95e97e5f' id='79989e9c'/>
    <typedef-decl name='__pid_t' type-id='95e97e5e' id='3629bad8'/>
    <typedef-decl name='__quad_t' type-id='95e97e5f' id='2632227a'/>
    <typedef-decl name='__rlim64_t' type-id='f0981eeb' id='8d03956f'/>
    <typedef-decl name='__rlim_t' type-id='f0981eeb' id='4eb8ed85'/>
    <typedef-decl name='__sig_atomic_t' type-id='95e97e5e' id='7b7dbec6'/>
    <typedef-decl name='__socklen_t' type-id='f0981eec' id='83f97a0a'/>
    <typedef-decl name='__ssize_t' type-id='95e97e5f' id='41060289'/>
    <typedef-decl name='__suseconds64_t' type-id='95e97e5f' id='194a2e3e'/>
    <typedef-decl name='__suseconds_t' type-id='95e97e5f' id='5b102a54'/>
    <typedef-decl name='__syscall_slong_t' type-id='95e97e5f' id='03085adc'/>
    <typedef-decl name='__syscall_ulong_t' type-id='f0981eeb' id='35a9dffa'/>
    <typedef-decl name='__time_t' type-id='95e97e5f' id='65eda9c0'/>
    <typedef-decl name='__timer_t' type-id='eaa32e2f' id='df209b60'/>
    <typedef-decl name='__u_char' type-id='002ac4a6' id='2a81e2b2'/>
    <typedef-decl name='__u_int' type-id='f0981eec' id='8ae6822f'/>
    <typedef-decl name='__u_long' type-id='f0981eeb' id='b23861b8'/>
    <typedef-decl name='__u_quad_t' type-id='f0981eeb' id='5f3d50a6'/>
    <typedef-decl name='__u_short' type-id='f0981eed' id='46c660f8'/>
    <typedef-decl name='__uid_t' type-id='f0981eec' id='cc5fcceb'/>
    <typedef-decl name='__uint16_t' type-id='f0981eed' id='253c2d2a'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='__uint_least16_t' type-id='253c2d2a' id='cb3515d8'/>
    <typedef-decl name='__uint_least32_t' type-id='62f1140c' id='462ad2fe'/>
    <typedef-decl name='__uint_least64_t' type-id='8910171f' id='df70464d'/>
    <typedef-decl name='__uint_least8_t' type-id='c51d6389' id='3c9f314f'/>
    <typedef-decl name='__uintmax_t' type-id='f0981eeb' id='04d82f4b'/>
    <typedef-decl name='__useconds_t' type-id='f0981eec' id='4e80d4b1'/>
    <typedef-decl name='int16_t' type-id='03896e23' id='23bd8cb5'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='int8_t' type-id='2171a512' id='ee31ee44'/>
    <typedef-decl name='int_fast16_t' type-id='95e97e5f' id='c7815478'/>
    <typedef-decl name='int_fast32_t' type-id='95e97e5f' id='44f17a9e'/>
    <typedef-decl name='int_fast64_t' type-id='95e97e5f' id='4f17bd6d'/>
    <typedef-decl name='int_fast8_t' type-id='28577a57' id='498a9b6f'/>
    <typedef-decl name='int_least16_t' type-id='440a169d' id='6499745f'/>
    <typedef-decl name='int_least32_t' type-id='ddb72003' id='baede4c9'/>
    <typedef-decl name='int_least64_t' type-id='9defd94c' id='6400a046'/>
    <typedef-decl name='int_least8_t' type-id='0496b3ac' id='2e8077ee'/>
    <typedef-decl name='intmax_t' type-id='5b475db0' id='e104d842'/>
    <typedef-decl name='intptr_t' type-id='95e97e5f' id='33dbba72'/>
    <typedef-decl name='max_align_t' type-id='8e086428' id='a63e493f'/>
    <typedef-decl name='ptrdiff_t' type-id='95e97e5f' id='fc84bffe'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <typedef-decl name='uint_fast16_t' type-id='f0981eeb' id='825e3f13'/>
    <typedef-decl name='uint_fast32_t' type-id='f0981eeb' id='b2cbde55'/>
    <typedef-decl name='uint_fast64_t' type-id='f0981eeb' id='8b6fa6c2'/>
    <typedef-decl name='uint_fast8_t' type-id='002ac4a6' id='74ceb242'/>
    <typedef-decl name='uint_least16_t' type-id='cb3515d8' id='188d82c6'/>
    <typedef-decl name='uint_least32_t' type-id='462ad2fe' id='719f6a80'/>
    <typedef-decl name='uint_least64_t' type-id='df70464d' id='f16cd063'/>
    <typedef-decl name='uint_least8_t' type-id='3c9f314f' id='37e32ef5'/>
    <typedef-decl name='uintmax_t' type-id='04d82f4b' id='f8b828c9'/>
    <typedef-decl name='uintptr_t' type-id='f0981eeb' id='e475ab95'/>
    <typedef-decl name='wchar_t' type-id='95e97e5e' id='928221d2'/>
    <union-decl name='__anonymous_union__2' size-in-bits='320' is-anonymous='yes' visibility='default' id='ac5ab595'>
      <data-member access='public'>
        <var-decl name='bool_op' type-id='85651830' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='named_expr' type-id='3de15afb' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='bin_op' type-id='c46245df' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='unary_op' type-id='7084e405' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='lambda' type-id='cef6e4ec' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='if_exp' type-id='d4b7db8f' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='dict' type-id='7087395b' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='set' type-id='8990c399' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='list_comp' type-id='8bb55050' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='set_comp' type-id='8bb55050' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='dict_comp' type-id='75849bb8' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='generator_exp' type-id='8bb55050' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='await' type-id='e3e44d13' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='yield' type-id='2c665628' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='yield_from' type-id='e3e44d13' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='compare' type-id='da3ed1fa' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='call' type-id='a068161b' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='formatted_value' type-id='954a5eee' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='interpolation' type-id='5f7dd81b' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='joined_str' type-id='30822ffd' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='template_str' type-id='30822ffd' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='constant' type-id='d0d3a3ff' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='attribute' type-id='99668631' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='subscript' type-id='8bcc4728' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='starred' type-id='3fcc7cae' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='name' type-id='1d9a2310' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='list' type-id='5db84e73' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='tuple' type-id='5db84e73' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='slice' type-id='ac857f83' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__5' size-in-bits='320' is-anonymous='yes' visibility='default' id='ac5ab596'>
      <data-member access='public'>
        <var-decl name='except_handler' type-id='b11c7462' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__1' size-in-bits='768' is-anonymous='yes' visibility='default' id='ac5ab599'>
      <data-member access='public'>
        <var-decl name='function_def' type-id='6ed51a4a' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='async_function_def' type-id='6ed51a4a' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='class_def' type-id='82d22614' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='return_' type-id='df092cb9' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='delete_' type-id='34012718' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='assign' type-id='e6d261d2' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='type_alias' type-id='c49e218d' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='aug_assign' type-id='3f227b2b' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='ann_assign' type-id='8bae0163' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='for_' type-id='e2fec74e' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='async_for' type-id='e2fec74e' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='while_' type-id='dbf57f5c' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='if_' type-id='dbf57f5c' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='with' type-id='6fd866f3' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='async_with' type-id='6fd866f3' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match' type-id='23ecf0ec' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='raise' type-id='a85a7fc5' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='try_' type-id='8b00713c' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='try_star' type-id='8b00713c' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='assert_' type-id='b74028dd' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='import_' type-id='b362e1d2' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='import_from' type-id='53443456' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='global' type-id='a46d95d0' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='nonlocal' type-id='a46d95d0' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='expr' type-id='7f29708d' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__4' size-in-bits='448' is-anonymous='yes' visibility='default' id='ac5ab598'>
      <data-member access='public'>
        <var-decl name='match_value' type-id='31c614a5' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_singleton' type-id='0bb6bead' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_sequence' type-id='8ddb26d1' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_mapping' type-id='4ad8d5ca' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_class' type-id='aa1080d4' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_star' type-id='1b61e8b4' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_as' type-id='033ad8ac' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='match_or' type-id='8ddb26d1' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__' size-in-bits='256' is-anonymous='yes' visibility='default' id='ac5ab597'>
      <data-member access='public'>
        <var-decl name='module' type-id='916796c7' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='interactive' type-id='123a599d' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='expression' type-id='8f7cd61d' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='function_type' type-id='c5cf0833' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__6' size-in-bits='192' is-anonymous='yes' visibility='default' id='ac5ab59a'>
      <data-member access='public'>
        <var-decl name='type_ignore' type-id='e59bc960' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__3' size-in-bits='256' is-anonymous='yes' visibility='default' id='ac5ab59b'>
      <data-member access='public'>
        <var-decl name='type_var' type-id='ba9f1d18' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='param_spec' type-id='3dc85463' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='type_var_tuple' type-id='3dc85463' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__7' size-in-bits='128' is-anonymous='yes' visibility='default' id='ac5ab59c'>
      <data-member access='public'>
        <var-decl name='text' type-id='4751ee4e' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='integer' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='value' type-id='f009af9a' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eed'/>
    <pointer-type-def type-id='614de535' size-in-bits='64' id='4d36f0ae'/>
    <pointer-type-def type-id='4d36f0ae' size-in-bits='64' id='117c9fcc'/>
    <pointer-type-def type-id='825912f9' size-in-bits='64' id='67ea273e'/>
    <pointer-type-def type-id='67ea273e' size-in-bits='64' id='a99b847c'/>
    <pointer-type-def type-id='2fc95d21' size-in-bits='64' id='d19b095e'/>
    <pointer-type-def type-id='9f8d4f8a' size-in-bits='64' id='d848e1fb'/>
    <pointer-type-def type-id='b01bb545' size-in-bits='64' id='8c265de2'/>
    <pointer-type-def type-id='8c265de2' size-in-bits='64' id='6865a1d8'/>
    <pointer-type-def type-id='dba1ce80' size-in-bits='64' id='5d2ce4eb'/>
    <pointer-type-def type-id='5d2ce4eb' size-in-bits='64' id='6eac1bd3'/>
    <pointer-type-def type-id='934dbdbd' size-in-bits='64' id='10ae7236'/>
    <pointer-type-def type-id='10ae7236' size-in-bits='64' id='5e9da214'/>
    <pointer-type-def type-id='c289c986' size-in-bits='64' id='ac62a61f'/>
    <pointer-type-def type-id='ac62a61f' size-in-bits='64' id='944ba56f'/>
    <pointer-type-def type-id='586ef7c0' size-in-bits='64' id='b68f1409'/>
    <pointer-type-def type-id='b68f1409' size-in-bits='64' id='863cb319'/>
    <pointer-type-def type-id='f8ee0f00' size-in-bits='64' id='550f69e6'/>
    <pointer-type-def type-id='1aa23f8e' size-in-bits='64' id='144ca4e0'/>
    <pointer-type-def type-id='49c7d053' size-in-bits='64' id='d60e9a04'/>
    <pointer-type-def type-id='d60e9a04' size-in-bits='64' id='26fcb66a'/>
    <pointer-type-def type-id='e1077ffd' size-in-bits='64' id='9ac20f10'/>
    <pointer-type-def type-id='9ac20f10' size-in-bits='64' id='d97df84e'/>
    <pointer-type-def type-id='b68a1939' size-in-bits='64' id='d9aa902c'/>
    <pointer-type-def type-id='d9aa902c' size-in-bits='64' id='ad80b972'/>
    <pointer-type-def type-id='b797dfd0' size-in-bits='64' id='8d5ca5f5'/>
    <pointer-type-def type-id='8d5ca5f5' size-in-bits='64' id='67d91e0d'/>
    <pointer-type-def type-id='85421dd4' size-in-bits='64' id='e6218deb'/>
    <pointer-type-def type-id='e6218deb' size-in-bits='64' id='07d226d3'/>
    <pointer-type-def type-id='e63477eb' size-in-bits='64' id='75b06b58'/>
    <pointer-type-def type-id='a7d56fa4' size-in-bits='64' id='b42276e5'/>
    <pointer-type-def type-id='65204222' size-in-bits='64' id='81c6d3c1'/>
    <pointer-type-def type-id='c0102e58' size-in-bits='64' id='bd30c777'/>
    <pointer-type-def type-id='2d98f816' size-in-bits='64' id='0b35706d'/>
    <pointer-type-def type-id='e7609cf1' size-in-bits='64' id='cd9779dd'/>
    <pointer-type-def type-id='715dd425' size-in-bits='64' id='5f6d6056'/>
    <pointer-type-def type-id='996abebe' size-in-bits='64' id='5f6d6055'/>
    <pointer-type-def type-id='b262adf6' size-in-bits='64' id='6018a4d7'/>
    <pointer-type-def type-id='687ce1b5' size-in-bits='64' id='aa221b65'/>
    <pointer-type-def type-id='b2a48c78' size-in-bits='64' id='aa221b66'/>
    <pointer-type-def type-id='ca538d0a' size-in-bits='64' id='e6f776af'/>
    <pointer-type-def type-id='8f4f1ee4' size-in-bits='64' id='3d5ffd53'/>
    <pointer-type-def type-id='7e25fa17' size-in-bits='64' id='9e0d3b3c'/>
    <pointer-type-def type-id='4751ee4e' size-in-bits='64' id='24f5873f'/>
    <pointer-type-def type-id='0df57821' size-in-bits='64' id='aed50426'/>
    <pointer-type-def type-id='90aa7411' size-in-bits='64' id='13298b7d'/>
    <pointer-type-def type-id='8dc89568' size-in-bits='64' id='472f9d4a'/>
    <pointer-type-def type-id='960c99e2' size-in-bits='64' id='4f85b195'/>
    <pointer-type-def type-id='729b209a' size-in-bits='64' id='e8a2bc25'/>
    <pointer-type-def type-id='bd249b46' size-in-bits='64' id='c6972458'/>
    <pointer-type-def type-id='1d1df69d' size-in-bits='64' id='f62949be'/>
    <pointer-type-def type-id='f009af9a' size-in-bits='64' id='0a7a6fe9'/>
    <pointer-type-def type-id='656046e8' size-in-bits='64' id='a4fec899'/>
    <pointer-type-def type-id='c28fefda' size-in-bits='64' id='0187dc38'/>
    <pointer-type-def type-id='f5910171' size-in-bits='64' id='0187dc39'/>
    <pointer-type-def type-id='b9c9a5c0' size-in-bits='64' id='32246342'/>
    <pointer-type-def type-id='ec82a746' size-in-bits='64' id='b754e2c0'/>
    <pointer-type-def type-id='0b3597c8' size-in-bits='64' id='1072e442'/>
    <pointer-type-def type-id='28e7ae50' size-in-bits='64' id='337925cb'/>
    <pointer-type-def type-id='5c0e75fa' size-in-bits='64' id='0e115ad4'/>
    <pointer-type-def type-id='8dd2bc0e' size-in-bits='64' id='5f7b10d0'/>
    <pointer-type-def type-id='93fdfde7' size-in-bits='64' id='276a121b'/>
    <pointer-type-def type-id='28e7ae51' size-in-bits='64' id='337925ca'/>
    <pointer-type-def type-id='df2199c4' size-in-bits='64' id='5c311b06'/>
    <pointer-type-def type-id='62cc7cba' size-in-bits='64' id='dd4dcaec'/>
    <pointer-type-def type-id='00c5e293' size-in-bits='64' id='58cd9c7f'/>
    <pointer-type-def type-id='e66ff4d9' size-in-bits='64' id='39ac872d'/>
    <pointer-type-def type-id='541ce289' size-in-bits='64' id='2a15586d'/>
    <pointer-type-def type-id='f514d3e5' size-in-bits='64' id='aaf76139'/>
    <pointer-type-def type-id='07d9fc43' size-in-bits='64' id='f9dbc207'/>
    <pointer-type-def type-id='688ffde6' size-in-bits='64' id='ff083a10'/>
    <pointer-type-def type-id='ec5f1521' size-in-bits='64' id='4dbb8715'/>
    <pointer-type-def type-id='ac430f37' size-in-bits='64' id='f7dc820b'/>
    <pointer-type-def type-id='de8e100e' size-in-bits='64' id='2c04df98'/>
    <pointer-type-def type-id='3c6024cc' size-in-bits='64' id='fc63621e'/>
    <pointer-type-def type-id='149a37aa' size-in-bits='64' id='df7580cc'/>
    <pointer-type-def type-id='f46fc5c1' size-in-bits='64' id='db22bc75'/>
    <pointer-type-def type-id='9bbd8a1b' size-in-bits='64' id='30c5cfdf'/>
    <pointer-type-def type-id='47e03c0b' size-in-bits='64' id='dbd7ed7f'/>
    <pointer-type-def type-id='5fd96554' size-in-bits='64' id='a6ce393e'/>
    <pointer-type-def type-id='1752730e' size-in-bits='64' id='08bd4b68'/>
    <pointer-type-def type-id='b1205a2c' size-in-bits='64' id='1b6fcc6e'/>
    <pointer-type-def type-id='650ab529' size-in-bits='64' id='eecade95'/>
    <pointer-type-def type-id='d5398ca5' size-in-bits='64' id='299dc5e1'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <pointer-type-def type-id='465a8e93' size-in-bits='64' id='c12be1af'/>
    <qualified-type-def type-id='b6d6646f' const='yes' id='8f19e2ff'/>
    <pointer-type-def type-id='8f19e2ff' size-in-bits='64' id='1ac0154f'/>
    <qualified-type-def type-id='3ee91f5f' const='yes' id='6495c6af'/>
    <pointer-type-def type-id='6495c6af' size-in-bits='64' id='dcc7835f'/>
    <pointer-type-def type-id='eb67c57b' size-in-bits='64' id='e4d44a0f'/>
    <pointer-type-def type-id='9548c5a5' size-in-bits='64' id='8c049fa1'/>
    <pointer-type-def type-id='d975175d' size-in-bits='64' id='74cae401'/>
    <qualified-type-def type-id='9c9c3ff2' const='yes' id='75a97022'/>
    <pointer-type-def type-id='75a97022' size-in-bits='64' id='41bb5c98'/>
    <qualified-type-def type-id='aa1cf695' const='yes' id='52593485'/>
    <pointer-type-def type-id='52593485' size-in-bits='64' id='516def7d'/>
    <pointer-type-def type-id='7d85d9cc' size-in-bits='64' id='76026efe'/>
    <qualified-type-def type-id='a7d56fa4' const='yes' id='47ae61d4'/>
    <pointer-type-def type-id='47ae61d4' size-in-bits='64' id='d58442da'/>
    <qualified-type-def type-id='499a5c8e' const='yes' id='684b1f1e'/>
    <pointer-type-def type-id='684b1f1e' size-in-bits='64' id='62421edc'/>
    <qualified-type-def type-id='d49414e0' const='yes' id='3d265f90'/>
    <pointer-type-def type-id='3d265f90' size-in-bits='64' id='fd68b1ce'/>
    <qualified-type-def type-id='dd4823b5' const='yes' id='98fb5005'/>
    <pointer-type-def type-id='98fb5005' size-in-bits='64' id='029f39fd'/>
    <pointer-type-def type-id='f1ca2b42' size-in-bits='64' id='05ac633c'/>
    <qualified-type-def type-id='2d98f816' const='yes' id='3b348d06'/>
    <pointer-type-def type-id='3b348d06' size-in-bits='64' id='5fba3c44'/>
    <qualified-type-def type-id='695da55a' const='yes' id='e7ededca'/>
    <pointer-type-def type-id='e7ededca' size-in-bits='64' id='fb8d77a0'/>
    <qualified-type-def type-id='7e53289f' const='yes' id='00f6034f'/>
    <pointer-type-def type-id='00f6034f' size-in-bits='64' id='e84757ff'/>
    <qualified-type-def type-id='87c029b6' const='yes' id='1c874c46'/>
    <pointer-type-def type-id='1c874c46' size-in-bits='64' id='54fd4e04'/>
    <qualified-type-def type-id='a222af75' const='yes' id='8a2f1ee5'/>
    <pointer-type-def type-id='8a2f1ee5' size-in-bits='64' id='572d7fdd'/>
    <qualified-type-def type-id='916a032a' const='yes' id='e84b795a'/>
    <pointer-type-def type-id='e84b795a' size-in-bits='64' id='1ed02b50'/>
    <pointer-type-def type-id='c7746d7c' size-in-bits='64' id='a272510e'/>
    <qualified-type-def type-id='b1d3c8d8' const='yes' id='6c8da688'/>
    <pointer-type-def type-id='6c8da688' size-in-bits='64' id='84fd5106'/>
    <qualified-type-def type-id='58e373bb' const='yes' id='27550f4b'/>
    <pointer-type-def type-id='27550f4b' size-in-bits='64' id='4be735b3'/>
    <qualified-type-def type-id='4be735b3' const='yes' id='47dc8848'/>
    <pointer-type-def type-id='47dc8848' size-in-bits='64' id='822ab246'/>
    <qualified-type-def type-id='c4e0d0f8' const='yes' id='9c47086d'/>
    <qualified-type-def type-id='49b016dd' const='yes' id='9c47086e'/>
    <pointer-type-def type-id='9c47086d' size-in-bits='64' id='4ad207c5'/>
    <pointer-type-def type-id='9c47086e' size-in-bits='64' id='4ad207c6'/>
    <pointer-type-def type-id='649f60b0' size-in-bits='64' id='4c0ac93a'/>
    <qualified-type-def type-id='f90ef0d4' const='yes' id='c18fd7c4'/>
    <pointer-type-def type-id='c18fd7c4' size-in-bits='64' id='a370ebaa'/>
    <qualified-type-def type-id='a370ebaa' const='yes' id='8d4b8ef5'/>
    <pointer-type-def type-id='8d4b8ef5' size-in-bits='64' id='4cf1e90d'/>
    <qualified-type-def type-id='7e25fa17' const='yes' id='93244d67'/>
    <pointer-type-def type-id='93244d67' size-in-bits='64' id='ef25b037'/>
    <qualified-type-def type-id='2ff2e2c1' const='yes' id='2144ceb1'/>
    <pointer-type-def type-id='2144ceb1' size-in-bits='64' id='fa513e01'/>
    <qualified-type-def type-id='4751ee4e' const='yes' id='0eddac1e'/>
    <pointer-type-def type-id='0eddac1e' size-in-bits='64' id='9af615dc'/>
    <qualified-type-def type-id='1a605896' const='yes' id='a6f15766'/>
    <pointer-type-def type-id='a6f15766' size-in-bits='64' id='19ec6ca4'/>
    <qualified-type-def type-id='f009af9a' const='yes' id='d7c8002a'/>
    <pointer-type-def type-id='d7c8002a' size-in-bits='64' id='afd80000'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='7b76db83' size-in-bits='64' id='58d5662f'/>
    <pointer-type-def type-id='a7f35603' size-in-bits='64' id='72824fc7'/>
    <pointer-type-def type-id='b59063b7' size-in-bits='64' id='f8ca27d3'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='c7acf8a6' size-in-bits='64' id='8a341f48'/>
    <pointer-type-def type-id='dd80bf18' size-in-bits='64' id='46b00852'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='69be582d' size-in-bits='64' id='3f0a2149'/>
    <pointer-type-def type-id='d42e9f77' size-in-bits='64' id='3ea7ee4b'/>
    <pointer-type-def type-id='c02476dd' size-in-bits='64' id='ba8387f1'/>
    <pointer-type-def type-id='779b6e5d' size-in-bits='64' id='beaa5089'/>
    <pointer-type-def type-id='f506521b' size-in-bits='64' id='79e1a35f'/>
    <pointer-type-def type-id='f5d417fa' size-in-bits='64' id='04694804'/>
    <pointer-type-def type-id='604f919f' size-in-bits='64' id='abc94e9b'/>
    <pointer-type-def type-id='4325faa9' size-in-bits='64' id='ff66e445'/>
    <pointer-type-def type-id='73043c1a' size-in-bits='64' id='baed29a4'/>
    <pointer-type-def type-id='a31fa526' size-in-bits='64' id='c859c138'/>
    <pointer-type-def type-id='595a7230' size-in-bits='64' id='051f03ca'/>
    <pointer-type-def type-id='4288af2e' size-in-bits='64' id='b9287c10'/>
    <pointer-type-def type-id='c1b2c3f0' size-in-bits='64' id='aef26e0a'/>
    <pointer-type-def type-id='cd42a369' size-in-bits='64' id='924db0a5'/>
    <pointer-type-def type-id='f919c5c1' size-in-bits='64' id='4192d1ed'/>
    <pointer-type-def type-id='4fcfdece' size-in-bits='64' id='80623dd0'/>
    <pointer-type-def type-id='27d56c23' size-in-bits='64' id='7efc6a2f'/>
    <pointer-type-def type-id='a325f09b' size-in-bits='64' id='a84aa7ff'/>
    <pointer-type-def type-id='396771ad' size-in-bits='64' id='03a2dd69'/>
    <pointer-type-def type-id='bfa4d108' size-in-bits='64' id='241c946a'/>
    <pointer-type-def type-id='7f7d70d5' size-in-bits='64' id='be6f0051'/>
    <pointer-type-def type-id='e266078d' size-in-bits='64' id='50c29ad9'/>
    <pointer-type-def type-id='8d9731d9' size-in-bits='64' id='7dac8a5d'/>
    <pointer-type-def type-id='204305b6' size-in-bits='64' id='c4f60eb8'/>
    <pointer-type-def type-id='1d71900a' size-in-bits='64' id='2916f6f4'/>
    <pointer-type-def type-id='2c08c408' size-in-bits='64' id='168bd622'/>
    <pointer-type-def type-id='54dda5fa' size-in-bits='64' id='d2b57fd4'/>
    <pointer-type-def type-id='b563d506' size-in-bits='64' id='0dcdddd0'/>
    <pointer-type-def type-id='58a3aeca' size-in-bits='64' id='163412e4'/>
    <pointer-type-def type-id='f3136a9d' size-in-bits='64' id='acd1edf1'/>
    <pointer-type-def type-id='0aadfc7b' size-in-bits='64' id='94c71257'/>
    <pointer-type-def type-id='13b944fd' size-in-bits='64' id='09da1721'/>
    <pointer-type-def type-id='6d552840' size-in-bits='64' id='95f5f87a'/>
    <pointer-type-def type-id='b7481e39' size-in-bits='64' id='7cd69335'/>
    <pointer-type-def type-id='de969120' size-in-bits='64' id='1ba9aeaa'/>
    <pointer-type-def type-id='a6f28c5c' size-in-bits='64' id='1331d37e'/>
    <pointer-type-def type-id='01d8ef77' size-in-bits='64' id='2bce4433'/>
    <pointer-type-def type-id='4abe90ea' size-in-bits='64' id='0f66d0e4'/>
    <pointer-type-def type-id='e0453464' size-in-bits='64' id='a511dbfe'/>
    <pointer-type-def type-id='63b0504a' size-in-bits='64' id='25b7122c'/>
    <pointer-type-def type-id='41b7ee2e' size-in-bits='64' id='ca2f5388'/>
    <pointer-type-def type-id='6af84c0a' size-in-bits='64' id='42c929ac'/>
    <pointer-type-def type-id='3e95f714' size-in-bits='64' id='cf5e30b6'/>
    <pointer-type-def type-id='e4b3c1ee' size-in-bits='64' id='8d6ad2c8'/>
    <pointer-type-def type-id='b62bd4e0' size-in-bits='64' id='c9168d4a'/>
    <pointer-type-def type-id='67458fef' size-in-bits='64' id='e8d4b843'/>
    <pointer-type-def type-id='00f8426b' size-in-bits='64' id='1e917717'/>
    <pointer-type-def type-id='383966a2' size-in-bits='64' id='1676b934'/>
    <pointer-type-def type-id='6067614f' size-in-bits='64' id='540d9a23'/>
    <pointer-type-def type-id='058b7e9b' size-in-bits='64' id='0b512047'/>
    <pointer-type-def type-id='d6607c5d' size-in-bits='64' id='ad171b79'/>
    <pointer-type-def type-id='0ab3c94b' size-in-bits='64' id='ffd6e36f'/>
    <pointer-type-def type-id='ff4582a6' size-in-bits='64' id='fb3e4bd8'/>
    <pointer-type-def type-id='fa9ee425' size-in-bits='64' id='de4ea2f9'/>
    <pointer-type-def type-id='5b9a744f' size-in-bits='64' id='660b0d73'/>
    <pointer-type-def type-id='3ed52ee7' size-in-bits='64' id='e8b12c7b'/>
    <pointer-type-def type-id='5b9cb945' size-in-bits='64' id='d4904aa9'/>
    <pointer-type-def type-id='edc235dd' size-in-bits='64' id='662167d1'/>
    <pointer-type-def type-id='6459643e' size-in-bits='64' id='e35a55f8'/>
    <pointer-type-def type-id='381e6a59' size-in-bits='64' id='3263666d'/>
    <pointer-type-def type-id='72dd7497' size-in-bits='64' id='20136af3'/>
    <pointer-type-def type-id='8c8eb8cc' size-in-bits='64' id='0999382e'/>
    <pointer-type-def type-id='4d10ea6a' size-in-bits='64' id='af225194'/>
    <pointer-type-def type-id='84b56f88' size-in-bits='64' id='942e6042'/>
    <pointer-type-def type-id='b0097866' size-in-bits='64' id='496f05b0'/>
    <pointer-type-def type-id='61a78295' size-in-bits='64' id='07c83249'/>
    <pointer-type-def type-id='e9a6aaf0' size-in-bits='64' id='d736266a'/>
    <pointer-type-def type-id='7fe34c33' size-in-bits='64' id='b13e9c2f'/>
    <pointer-type-def type-id='33cc29b6' size-in-bits='64' id='98aef9c8'/>
    <pointer-type-def type-id='15e69a72' size-in-bits='64' id='2489f135'/>
    <pointer-type-def type-id='7c170cec' size-in-bits='64' id='163ebaae'/>
    <pointer-type-def type-id='15e69a73' size-in-bits='64' id='2489f134'/>
    <pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='689147d5' size-in-bits='64' id='5ab4d239'/>
    <pointer-type-def type-id='54deef9a' size-in-bits='64' id='dfb240cc'/>
    <pointer-type-def type-id='a9426b44' size-in-bits='64' id='c6737fb6'/>
    <pointer-type-def type-id='5403768c' size-in-bits='64' id='d80b6a66'/>
    <pointer-type-def type-id='e76de147' size-in-bits='64' id='26bda54b'/>
    <pointer-type-def type-id='603c8467' size-in-bits='64' id='61ee6aab'/>
    <pointer-type-def type-id='8df566de' size-in-bits='64' id='efbef768'/>
    <pointer-type-def type-id='0ee49ed1' size-in-bits='64' id='a752d315'/>
    <pointer-type-def type-id='6c112bbe' size-in-bits='64' id='897d3b60'/>
    <pointer-type-def type-id='3c1c3c97' size-in-bits='64' id='bdf41953'/>
    <pointer-type-def type-id='f779cb93' size-in-bits='64' id='3deef70f'/>
    <pointer-type-def type-id='af0fe90f' size-in-bits='64' id='69673413'/>
    <pointer-type-def type-id='f948e6eb' size-in-bits='64' id='056490d7'/>
    <pointer-type-def type-id='e5cd67c5' size-in-bits='64' id='a6ff43a9'/>
    <pointer-type-def type-id='1aebb185' size-in-bits='64' id='0178df81'/>
    <pointer-type-def type-id='67a0c004' size-in-bits='64' id='eb0b9de6'/>
    <pointer-type-def type-id='a90ce7d1' size-in-bits='64' id='38f1126d'/>
    <pointer-type-def type-id='519bd5b6' size-in-bits='64' id='aa3a4d58'/>
    <pointer-type-def type-id='cb388d2b' size-in-bits='64' id='52f6f5c7'/>
    <pointer-type-def type-id='8e114d6e' size-in-bits='64' id='ed39e028'/>
    <pointer-type-def type-id='85068b9a' size-in-bits='64' id='a368eaa4'/>
    <pointer-type-def type-id='33f9ad39' size-in-bits='64' id='83a307ed'/>
    <pointer-type-def type-id='b8d07823' size-in-bits='64' id='427471df'/>
    <pointer-type-def type-id='2e7da70c' size-in-bits='64' id='ea70a10e'/>
    <pointer-type-def type-id='656205d6' size-in-bits='64' id='9b757138'/>
    <pointer-type-def type-id='69668fcf' size-in-bits='64' id='54f40abb'/>
    <pointer-type-def type-id='190db32c' size-in-bits='64' id='bd22e3c6'/>
    <pointer-type-def type-id='0815d688' size-in-bits='64' id='3d4fb0ca'/>
    <pointer-type-def type-id='85f7c98a' size-in-bits='64' id='4fa6e914'/>
    <pointer-type-def type-id='66a66660' size-in-bits='64' id='5969198a'/>
    <pointer-type-def type-id='175b5a86' size-in-bits='64' id='ad314648'/>
    <pointer-type-def type-id='a7615da3' size-in-bits='64' id='2d99b677'/>
    <pointer-type-def type-id='d1b6edd0' size-in-bits='64' id='b89e5ca2'/>
    <pointer-type-def type-id='ea26759b' size-in-bits='64' id='11ebb657'/>
    <pointer-type-def type-id='f60d5b81' size-in-bits='64' id='8e31a415'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='f70ee7d7' size-in-bits='64' id='7ce9912b'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='fc2d322e' size-in-bits='64' id='f066c7c0'/>
    <pointer-type-def type-id='e6a8e322' size-in-bits='64' id='f933664c'/>
    <pointer-type-def type-id='f15e89fa' size-in-bits='64' id='bfd03164'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='KrTokenStream' is-struct='yes' is-non-reachable='yes' visibility='default' is-declaration-only='yes' id='fcf16115'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='krait_plugin' type-id='e84b795a' mangled-name='krait_plugin' visibility='default' elf-symbol-id='krait_plugin'/>
    <function-type size-in-bits='64' id='1aa23f8e'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='fd68b1ce'/>
      <parameter type-id='4751ee4e'/>
      <parameter type-id='c894953d'/>
      <return type-id='550f69e6'/>
    </function-type>
    <function-type size-in-bits='64' id='e7609cf1'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='1ac0154f'/>
      <return type-id='0b35706d'/>
    </function-type>
    <function-type size-in-bits='64' id='90aa7411'>
      <return type-id='aed50426'/>
    </function-type>
    <function-type size-in-bits='64' id='8dc89568'>
      <parameter type-id='54fd4e04'/>
      <return type-id='aed50426'/>
    </function-type>
    <function-type size-in-bits='64' id='bd249b46'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='aa221b66'/>
      <parameter type-id='c894953d'/>
      <return type-id='e8a2bc25'/>
    </function-type>
    <function-type size-in-bits='64' id='b9c9a5c0'>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='ec82a746'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='e8a2bc25'/>
      <parameter type-id='4f85b195'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='93fdfde7'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='4751ee4e'/>
      <parameter type-id='106ef431'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='0b3597c8'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='fd68b1ce'/>
      <parameter type-id='550f69e6'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='28e7ae50'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='28e7ae51'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='8f92235e'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='df2199c4'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c894953d'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5c0e75fa'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='8dd2bc0e'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='62cc7cba'>
      <parameter type-id='5f6d6056'/>
      <parameter type-id='aed50426'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='00c5e293'>
      <parameter type-id='9e0d3b3c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='e66ff4d9'>
      <parameter type-id='aed50426'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='541ce289'>
      <parameter type-id='aed50426'/>
      <parameter type-id='0b35706d'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='f514d3e5'>
      <parameter type-id='aed50426'/>
      <parameter type-id='e6f776af'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a4fec899'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='07d9fc43'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='688ffde6'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='75b06b58'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='ec5f1521'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='3d5ffd53'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='149a37aa'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='bc311e5f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='f46fc5c1'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9bbd8a1b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='ac430f37'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='516def7d'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='de8e100e'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='fb8d77a0'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='3c6024cc'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f009af9a'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='47e03c0b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a4fec899'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5fd96554'>
      <parameter type-id='f009af9a'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='b1205a2c'>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='1752730e'>
      <parameter type-id='f009af9a'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='0a7a6fe9'/>
      <parameter type-id='0a7a6fe9'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='650ab529'>
      <parameter type-id='9da381c4'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='d5398ca5'>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='465a8e93'>
      <parameter type-id='aed50426'/>
      <parameter type-id='0a7a6fe9'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='26a90f95'/>
    </function-type>
    <function-type size-in-bits='64' id='d42e9f77'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='0e0f70fc'/>
    </function-type>
    <function-type size-in-bits='64' id='c02476dd'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='0e0f70fc'/>
    </function-type>
    <function-type size-in-bits='64' id='69be582d'>
      <parameter type-id='aed50426'/>
      <parameter type-id='d0c371ca'/>
      <parameter type-id='bc311e5f'/>
      <return type-id='0e0f70fc'/>
    </function-type>
    <function-type size-in-bits='64' id='779b6e5d'>
      <parameter type-id='f009af9a'/>
      <return type-id='fd4b18c9'/>
    </function-type>
    <function-type size-in-bits='64' id='27d56c23'>
      <parameter type-id='aed50426'/>
      <parameter type-id='b859232f'/>
      <return type-id='b859232f'/>
    </function-type>
    <function-type size-in-bits='64' id='a325f09b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='b859232f'/>
      <parameter type-id='dcc7835f'/>
      <parameter type-id='d511e498'/>
      <return type-id='b859232f'/>
    </function-type>
    <function-type size-in-bits='64' id='396771ad'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='9372ab74'/>
    </function-type>
    <function-type size-in-bits='64' id='bfa4d108'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='4fd7e687'/>
    </function-type>
    <function-type size-in-bits='64' id='7f7d70d5'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='9da381c4'/>
      <return type-id='4fd7e687'/>
    </function-type>
    <function-type size-in-bits='64' id='e266078d'>
      <parameter type-id='f009af9a'/>
      <return type-id='bc311e5f'/>
    </function-type>
    <function-type size-in-bits='64' id='8d9731d9'>
      <parameter type-id='f009af9a'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='3eeb9d5e'/>
    </function-type>
    <function-type size-in-bits='64' id='1d71900a'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='4751ee4e'/>
    </function-type>
    <function-type size-in-bits='64' id='2c08c408'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='4751ee4e'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='4751ee4e'/>
    </function-type>
    <function-type size-in-bits='64' id='204305b6'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='4751ee4e'/>
    </function-type>
    <function-type size-in-bits='64' id='54dda5fa'>
      <parameter type-id='aa221b65'/>
      <return type-id='4751ee4e'/>
    </function-type>
    <function-type size-in-bits='64' id='b563d506'>
      <parameter type-id='f009af9a'/>
      <return type-id='4751ee4e'/>
    </function-type>
    <function-type size-in-bits='64' id='58a3aeca'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='cce3d2c7'/>
    </function-type>
    <function-type size-in-bits='64' id='f3136a9d'>
      <parameter type-id='aed50426'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='0aadfc7b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='b42276e5'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='13b944fd'>
      <parameter type-id='aed50426'/>
      <parameter type-id='0b35706d'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='6d552840'>
      <parameter type-id='aed50426'/>
      <parameter type-id='0b35706d'/>
      <parameter type-id='bc311e5f'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='6af84c0a'>
      <parameter type-id='aed50426'/>
      <parameter type-id='fd4b18c9'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='b62bd4e0'>
      <parameter type-id='aed50426'/>
      <parameter type-id='bc311e5f'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='67458fef'>
      <parameter type-id='aed50426'/>
      <parameter type-id='3eeb9d5e'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='00f8426b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='6067614f'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='058b7e9b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='c894953d'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='ff4582a6'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='bc311e5f'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='fa9ee425'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='5b9a744f'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='3ed52ee7'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='5b9cb945'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='d6607c5d'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='1ac0154f'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='0ab3c94b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='516def7d'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='edc235dd'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='8f92235e'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='b7481e39'>
      <parameter type-id='aed50426'/>
      <parameter type-id='ef25b037'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='de969120'>
      <parameter type-id='aed50426'/>
      <parameter type-id='19ec6ca4'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='a6f28c5c'>
      <parameter type-id='aed50426'/>
      <parameter type-id='afd80000'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='01d8ef77'>
      <parameter type-id='aed50426'/>
      <parameter type-id='afd80000'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='41bb5c98'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='4abe90ea'>
      <parameter type-id='aed50426'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='572d7fdd'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='e0453464'>
      <parameter type-id='aed50426'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='bc311e5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='63b0504a'>
      <parameter type-id='aed50426'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='3e95f714'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f6a25b54'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='e4b3c1ee'>
      <parameter type-id='aed50426'/>
      <parameter type-id='8d7e42f0'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='383966a2'>
      <parameter type-id='aed50426'/>
      <parameter type-id='8c9a4ff0'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='6459643e'>
      <parameter type-id='aed50426'/>
      <parameter type-id='9da381c4'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='41b7ee2e'>
      <parameter type-id='aed50426'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='381e6a59'>
      <parameter type-id='aed50426'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='84b56f88'>
      <parameter type-id='f009af9a'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='72dd7497'>
      <parameter type-id='5fba3c44'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='8c8eb8cc'>
      <parameter type-id='c69f7ca1'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='4d10ea6a'>
      <parameter type-id='c20351f3'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='b0097866'>
      <parameter type-id='8f92235e'/>
      <return type-id='f009af9a'/>
    </function-type>
    <function-type size-in-bits='64' id='eb67c57b'>
      <parameter type-id='aed50426'/>
      <return type-id='dcc7835f'/>
    </function-type>
    <function-type size-in-bits='64' id='9548c5a5'>
      <parameter type-id='aed50426'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='dcc7835f'/>
    </function-type>
    <function-type size-in-bits='64' id='d975175d'>
      <parameter type-id='5fba3c44'/>
      <return type-id='dcc7835f'/>
    </function-type>
    <function-type size-in-bits='64' id='7d85d9cc'>
      <parameter type-id='f009af9a'/>
      <return type-id='516def7d'/>
    </function-type>
    <function-type size-in-bits='64' id='f1ca2b42'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <parameter type-id='78c01427'/>
      <return type-id='029f39fd'/>
    </function-type>
    <function-type size-in-bits='64' id='c7746d7c'>
      <parameter type-id='80f4b756'/>
      <return type-id='1ed02b50'/>
    </function-type>
    <function-type size-in-bits='64' id='649f60b0'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='fd68b1ce'/>
      <parameter type-id='550f69e6'/>
      <return type-id='4ad207c6'/>
    </function-type>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='a7f35603'>
      <parameter type-id='4751ee4e'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='b59063b7'>
      <parameter type-id='f009af9a'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='7b76db83'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='4fcfdece'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='fcd3b613'/>
    </function-type>
    <function-type size-in-bits='64' id='61a78295'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='c7acf8a6'>
      <parameter type-id='aed50426'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='7fe34c33'>
      <parameter type-id='4751ee4e'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='dd80bf18'>
      <parameter type-id='54fd4e04'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='e9a6aaf0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='ae2eaa42'>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='4288af2e'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='c1b2c3f0'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='4751ee4e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='106ef431'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='f506521b'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='62421edc'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='f5d417fa'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='fd68b1ce'/>
      <parameter type-id='550f69e6'/>
      <parameter type-id='4ad207c5'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='604f919f'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='a31fa526'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='fcd3b613'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='595a7230'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='fcd3b613'/>
      <parameter type-id='029f39fd'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='cd42a369'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='8c9a4ff0'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='f919c5c1'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='9da381c4'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='4325faa9'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='dd4823b5'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='73043c1a'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='dd4823b5'/>
      <return type-id='dd4823b5'/>
    </function-type>
    <function-type size-in-bits='64' id='15e69a72'>
      <parameter type-id='f009af9a'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='15e69a73'>
      <parameter type-id='f009af9a'/>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='33cc29b6'>
      <parameter type-id='5a080a74'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='7c170cec'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='26a90f95'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='689147d5'>
      <parameter type-id='75b06b58'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='54deef9a'>
      <parameter type-id='81c6d3c1'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a9426b44'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='8ed10dee'/>
      <parameter type-id='4751ee4e'/>
      <parameter type-id='106ef431'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5403768c'>
      <parameter type-id='e6f776af'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e76de147'>
      <parameter type-id='e6f776af'/>
      <parameter type-id='75b06b58'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='603c8467'>
      <parameter type-id='e6f776af'/>
      <parameter type-id='0187dc39'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8df566de'>
      <parameter type-id='e6f776af'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0ee49ed1'>
      <parameter type-id='9e0d3b3c'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6c112bbe'>
      <parameter type-id='9e0d3b3c'/>
      <parameter type-id='fd4b18c9'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3c1c3c97'>
      <parameter type-id='9e0d3b3c'/>
      <parameter type-id='4751ee4e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f779cb93'>
      <parameter type-id='aed50426'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='af0fe90f'>
      <parameter type-id='aed50426'/>
      <parameter type-id='0b35706d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f948e6eb'>
      <parameter type-id='aed50426'/>
      <parameter type-id='0b35706d'/>
      <parameter type-id='838d0c45'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a90ce7d1'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='cb388d2b'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='519bd5b6'>
      <parameter type-id='aed50426'/>
      <parameter type-id='f009af9a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='572d7fdd'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e5cd67c5'>
      <parameter type-id='aed50426'/>
      <parameter type-id='dcc7835f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1aebb185'>
      <parameter type-id='aed50426'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='67a0c004'>
      <parameter type-id='aed50426'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8e114d6e'>
      <parameter type-id='e8a2bc25'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='85068b9a'>
      <parameter type-id='a4fec899'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='33f9ad39'>
      <parameter type-id='0187dc38'/>
      <parameter type-id='0a7a6fe9'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b8d07823'>
      <parameter type-id='0187dc39'/>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='175b5a86'>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a7615da3'>
      <parameter type-id='f009af9a'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d1b6edd0'>
      <parameter type-id='f009af9a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f009af9a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2e7da70c'>
      <parameter type-id='dcc7835f'/>
      <parameter type-id='b42276e5'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='656205d6'>
      <parameter type-id='d58442da'/>
      <parameter type-id='4aafb922'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='69668fcf'>
      <parameter type-id='5fba3c44'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='190db32c'>
      <parameter type-id='e84757ff'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0815d688'>
      <parameter type-id='1ed02b50'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='85f7c98a'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='66a66660'>
      <parameter type-id='3da7bb29'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ea26759b'>
      <parameter type-id='3d4fb0ca'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f60d5b81'>
      <parameter type-id='4fa6e914'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f70ee7d7'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='0187dc39'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fc2d322e'>
      <parameter type-id='bd30c777'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='f15e89fa'>
      <parameter type-id='f009af9a'/>
      <parameter type-id='f009af9a'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='e6a8e322'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a370ebaa'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
