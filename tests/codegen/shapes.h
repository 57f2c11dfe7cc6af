// What CPython 3.14 compiles some programs to, with its borrowing loads written as plain ones.
#pragma once

namespace krait::test {

struct Shape {
  const char* source;
  const char* name;  // of the code object
  const char* listing;
  unsigned stack_size;
  const char* location_table;  // in hexadecimal
  const char* exception_table;
};

inline constexpr Shape kShapes[] = {
    // Folding, and `__debug__` as a literal.
    {"x = (1 + 2 * 3, -4), a[1:__debug__], [1, 2, 3]", "<module>",
     "RESUME 0; LOAD_CONST (7, -4); LOAD_NAME a; LOAD_CONST slice(1, True, None); BINARY_OP 26; "
     "BUILD_LIST 0; LOAD_CONST (1, 2, 3); LIST_EXTEND 1; BUILD_TUPLE 3; STORE_NAME x; "
     "LOAD_CONST None; RETURN_VALUE",
     4, "f003010101d804139051907b955ea259d0042e8201", ""},
    // A swap of locals needs no SWAP, and a local that may be unbound is checked.
    {"def f(a, b):\n a, b = b, a\n if a: c = 1\n return c", "f",
     "RESUME 0; LOAD_FAST_LOAD_FAST b a; STORE_FAST_STORE_FAST b a; LOAD_FAST a; TO_BOOL; "
     "POP_JUMP_IF_FALSE @13; NOT_TAKEN; LOAD_SMALL_INT 1; STORE_FAST c; LOAD_FAST_CHECK c; "
     "RETURN_VALUE",
     2, "8000d808098041df040588318071d808098018", ""},
    // A constant that is returned from another line keeps that line.
    {"def f():\n return (\n  None\n )", "f", "RESUME 0; NOP; LOAD_CONST None; RETURN_VALUE", 1,
     "8000e00206f103020203", ""},
    // Conditions are jumps.
    {"def f(a, b):\n while a is not None and 0 < b < 9:\n  a = b", "f",
     "RESUME 0; LOAD_FAST a; POP_JUMP_IF_NONE @30; NOT_TAKEN; LOAD_SMALL_INT 0; LOAD_FAST b; "
     "SWAP 2; COPY 2; COMPARE_OP 18; POP_JUMP_IF_FALSE @21; NOT_TAKEN; LOAD_SMALL_INT 9; "
     "COMPARE_OP 18; POP_JUMP_IF_FALSE @28; NOT_TAKEN; JUMP_FORWARD @24; POP_TOP; "
     "LOAD_CONST None; RETURN_VALUE; LOAD_FAST b; STORE_FAST a; JUMP_BACKWARD @1; "
     "LOAD_CONST None; RETURN_VALUE; LOAD_CONST None; RETURN_VALUE",
     3, "8000d80708827d981198519e19a0119f199819d806078221f103001a23817d", ""},
    // Leaving a loop drops its iterator.
    {"def f(a):\n for b in a:\n  if b: break\n  return b", "f",
     "RESUME 0; LOAD_FAST a; GET_ITER; FOR_ITER @21; STORE_FAST b; LOAD_FAST b; TO_BOOL; "
     "POP_JUMP_IF_FALSE @17; NOT_TAKEN; POP_TOP; LOAD_CONST None; RETURN_VALUE; LOAD_FAST b; "
     "SWAP 2; POP_TOP; RETURN_VALUE; END_FOR; POP_ITER; LOAD_CONST None; RETURN_VALUE",
     2, "8000db0a0b8051df05068a05d8090a8228f305000b0c", ""},
    // Calls.
    {"import m\nm.f(1)\na.f(k=1)\nf(*a, **b)", "<module>",
     "RESUME 0; LOAD_SMALL_INT 0; LOAD_CONST None; IMPORT_NAME m; STORE_NAME m; LOAD_NAME m; "
     "LOAD_ATTR f; PUSH_NULL; LOAD_SMALL_INT 1; CALL 1; POP_TOP; LOAD_NAME a; LOAD_ATTR f+; "
     "LOAD_SMALL_INT 1; LOAD_CONST ('k',); CALL_KW 1; POP_TOP; LOAD_NAME f; PUSH_NULL; "
     "LOAD_NAME a; BUILD_MAP 0; LOAD_NAME b; DICT_MERGE 1; CALL_FUNCTION_EX; POP_TOP; "
     "LOAD_CONST None; RETURN_VALUE",
     5, "f003010101db0008d800018703820380418406d8000187038103806180038408d900018031800a8801840a",
     ""},
    // An inlined comprehension saves its variable, and does not see what the module imports.
    {"import m\n[m.f() for a in b]", "<module>",
     "RESUME 0; LOAD_SMALL_INT 0; LOAD_CONST None; IMPORT_NAME m; STORE_NAME m; LOAD_NAME b; "
     "GET_ITER; LOAD_FAST_AND_CLEAR a; SWAP 2; BUILD_LIST 0; SWAP 2; FOR_ITER @32; STORE_FAST a; "
     "LOAD_NAME m; LOAD_ATTR f+; CALL 0; LIST_APPEND 2; JUMP_BACKWARD @11; END_FOR; POP_ITER; "
     "POP_TOP; STORE_FAST a; LOAD_CONST None; RETURN_VALUE; SWAP 2; POP_TOP; SWAP 2; "
     "STORE_FAST a; RERAISE 0",
     5, "f003010101db0008d91011d300129101883180118713811386159101d30012f9d20012", "89192604"},
    // Handlers lie after the rest.
    {"def f():\n try: g()\n except E as e: pass\n finally: h()", "f",
     "RESUME 0; LOAD_GLOBAL g+; CALL 0; POP_TOP; LOAD_GLOBAL h+; CALL 0; POP_TOP; "
     "LOAD_CONST None; RETURN_VALUE; PUSH_EXC_INFO; LOAD_GLOBAL E; CHECK_EXC_MATCH; "
     "POP_JUMP_IF_FALSE @43; NOT_TAKEN; STORE_FAST e; POP_EXCEPT; LOAD_CONST None; STORE_FAST e; "
     "DELETE_FAST e; JUMP_BACKWARD_NO_INTERRUPT @11; LOAD_CONST None; STORE_FAST e; "
     "DELETE_FAST e; RERAISE 1; RERAISE 0; COPY 3; POP_EXCEPT; RERAISE 1; PUSH_EXC_INFO; "
     "LOAD_GLOBAL h+; CALL 0; POP_TOP; RERAISE 0; COPY 3; POP_EXCEPT; RERAISE 1",
     4, "8000dc06078463e40a0b8e23f8f40300090ad401149404fbd00114fbdc0a0b8d23fa",
     "810a1700970b2c03a2052f00a7052c03ac032f00af0c3b03"},
    // The way back from a suppressed exception handles no interrupt.
    {"def f(a):\n with a: pass\n g()\n g()", "f",
     "RESUME 0; LOAD_FAST a; COPY 1; LOAD_SPECIAL 1; SWAP 2; SWAP 3; LOAD_SPECIAL 0; CALL 0; "
     "POP_TOP; LOAD_CONST None; LOAD_CONST None; LOAD_CONST None; CALL 3; POP_TOP; "
     "LOAD_GLOBAL g+; CALL 0; POP_TOP; LOAD_GLOBAL g+; CALL 0; POP_TOP; LOAD_CONST None; "
     "RETURN_VALUE; PUSH_EXC_INFO; WITH_EXCEPT_START; TO_BOOL; POP_JUMP_IF_TRUE @52; NOT_TAKEN; "
     "RERAISE 2; POP_TOP; POP_EXCEPT; POP_TOP; POP_TOP; POP_TOP; JUMP_BACKWARD_NO_INTERRUPT @20; "
     "COPY 3; POP_EXCEPT; RERAISE 1",
     7, "8000df060787618261dc01028413dc01028613f7050007088761fa", "8b012a05aa0b3a09"},
    // A lambda has no handler of its own, so its delegation is the outermost.
    {"lambda a: (yield from a)", "<lambda>",
     "RETURN_GENERATOR; POP_TOP; RESUME 0; LOAD_FAST a; GET_YIELD_FROM_ITER; LOAD_CONST None; "
     "SEND @11; YIELD_VALUE 1; RESUME 6; JUMP_BACKWARD_NO_INTERRUPT @6; END_SEND; RETURN_VALUE; "
     "CLEANUP_THROW; JUMP_BACKWARD_NO_INTERRUPT @11",
     3, "e900800090618f3c8a3c", "88010d04"},
    // Asynchronous iteration.
    {"async def f(a):\n async for b in a: pass", "f",
     "RETURN_GENERATOR; POP_TOP; RESUME 0; LOAD_FAST a; GET_AITER; GET_ANEXT; LOAD_CONST None; "
     "SEND @12; YIELD_VALUE 1; RESUME 3; JUMP_BACKWARD_NO_INTERRUPT @7; END_SEND; NOT_TAKEN; "
     "STORE_FAST b; JUMP_BACKWARD @5; CLEANUP_THROW; JUMP_BACKWARD_NO_INTERRUPT @12; "
     "END_ASYNC_FOR 8; LOAD_CONST None; RETURN_VALUE; CALL_INTRINSIC_1 3; RERAISE 1",
     4, "e9008000d91011d70117d0011788319134d101179201f9",
     "8203160185041302890111068a0313028d0416019101130293031601"},
    // A class hands over its cells.
    {"class C:\n def f(self): self.a = super().f()", "C",
     "MAKE_CELL __class__; MAKE_CELL __classdict__; RESUME 0; LOAD_NAME __name__; "
     "STORE_NAME __module__; LOAD_CONST 'C'; STORE_NAME __qualname__; LOAD_SMALL_INT 1; "
     "STORE_NAME __firstlineno__; LOAD_LOCALS; STORE_DEREF __classdict__; LOAD_FAST __class__; "
     "BUILD_TUPLE 1; LOAD_CONST <code f>; MAKE_FUNCTION; SET_FUNCTION_ATTRIBUTE 8; STORE_NAME f; "
     "LOAD_CONST ('a',); STORE_NAME __static_attributes__; LOAD_FAST __classdict__; "
     "STORE_NAME __classdictcell__; LOAD_FAST __class__; COPY 1; STORE_NAME __classcell__; "
     "RETURN_VALUE",
     2, "f987008000df0122d50122", ""},
    // A conditional annotation in a class captures the set of those that ran.
    {"class C:\n if a:\n  b: int", "__annotate__",
     "COPY_FREE_VARS 2; RESUME 0; LOAD_FAST format; LOAD_SMALL_INT 2; COMPARE_OP 132; "
     "POP_JUMP_IF_FALSE @11; NOT_TAKEN; LOAD_COMMON_CONSTANT 1; RAISE_VARARGS 1; BUILD_MAP 0; "
     "LOAD_SMALL_INT 0; LOAD_DEREF __conditional_annotations__; CONTAINS_OP 0; "
     "POP_JUMP_IF_FALSE @25; NOT_TAKEN; LOAD_DEREF __classdict__; LOAD_FROM_DICT_OR_GLOBALS int; "
     "COPY 2; LOAD_CONST 'b'; STORE_SUBSCR; RETURN_VALUE",
     4, "f887008200e6020881538126f205000101", ""},
    // Generics.
    {"def f[T: int](a=1): pass", "<generic parameters of f>",
     "RESUME 0; LOAD_CONST 'T'; LOAD_CONST (1,); LOAD_CONST <code T>; MAKE_FUNCTION; "
     "SET_FUNCTION_ATTRIBUTE 1; CALL_INTRINSIC_2 2; COPY 1; STORE_FAST T; BUILD_TUPLE 1; "
     "LOAD_FAST .defaults; LOAD_CONST <code f>; MAKE_FUNCTION; SET_FUNCTION_ATTRIBUTE 1; SWAP 2; "
     "CALL_INTRINSIC_2 4; RETURN_VALUE",
     3, "800080668b138366d60018", ""},
    // Patterns bind only after they have matched.
    {"def f(a):\n match a:\n  case [b, 1] | C(k=b): return b", "f",
     "RESUME 0; LOAD_FAST a; COPY 1; MATCH_SEQUENCE; POP_JUMP_IF_FALSE @24; NOT_TAKEN; GET_LEN; "
     "LOAD_SMALL_INT 2; COMPARE_OP 72; POP_JUMP_IF_FALSE @24; NOT_TAKEN; UNPACK_SEQUENCE 2; "
     "SWAP 2; LOAD_SMALL_INT 1; COMPARE_OP 88; POP_JUMP_IF_FALSE @24; NOT_TAKEN; "
     "JUMP_FORWARD @44; POP_TOP; COPY 1; LOAD_GLOBAL C; LOAD_CONST ('k',); MATCH_CLASS 0; COPY 1; "
     "POP_JUMP_IF_NONE @40; NOT_TAKEN; UNPACK_SEQUENCE 1; JUMP_FORWARD @44; POP_TOP; POP_TOP; "
     "LOAD_CONST None; RETURN_VALUE; STORE_FAST b; POP_TOP; LOAD_FAST b; RETURN_VALUE",
     4, "8000d80708df070d857688018d3181769006940197069106847f98719808", ""},
    // Strings.
    {"x = f'{a!r:>{b}}', '%s!' % (a,), t'{a}'", "<module>",
     "RESUME 0; LOAD_NAME a; CONVERT_VALUE 2; LOAD_CONST '>'; LOAD_NAME b; FORMAT_SIMPLE; "
     "BUILD_STRING 2; FORMAT_WITH_SPEC; LOAD_NAME a; CONVERT_VALUE 1; FORMAT_SIMPLE; "
     "LOAD_CONST '!'; BUILD_STRING 2; LOAD_CONST ('', ''); LOAD_NAME a; LOAD_CONST 'a'; "
     "BUILD_INTERPOLATION 2; BUILD_TUPLE 1; BUILD_TEMPLATE; BUILD_TUPLE 3; STORE_NAME x; "
     "LOAD_CONST None; RETURN_VALUE",
     5, "f003010101d80708806a8831885188438825806a9b41903ca016a041a133a116d004278201", ""},
};

}  // namespace krait::test
