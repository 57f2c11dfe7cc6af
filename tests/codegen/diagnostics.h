// Programs that the code generator objects to, with CPython 3.14's positions and messages.
#pragma once

namespace krait::test {

struct Objection {
  const char* source;
  const char* diagnostic;
};

inline constexpr Objection kErrors[] = {
    {"return", "1:0-1:6 'return' outside function"},
    {"break", "1:0-1:5 'break' outside loop"},
    {"while a:\n def f(): continue", "2:10-2:18 'continue' not properly in loop"},
    {"yield", "1:0-1:5 'yield' outside function"},
    {"async def f():\n yield from a", "2:1-2:13 'yield from' inside async function"},
    {"async def f():\n yield\n return 1", "3:1-3:9 'return' with value in async generator"},
    {"f(a=1, a=2)", "1:7-1:10 keyword argument repeated: a"},
    {"*a = b", "1:0-1:2 starred assignment target must be in a list or tuple"},
    {"*a, *b = c", "1:0-1:6 multiple starred expressions in assignment"},
    {"a = *b", "1:4-1:6 can't use starred expression here"},
    {"try: pass\nexcept: pass\nexcept E: pass", "2:0-2:12 default 'except:' must be last"},
    {"def f():\n try: pass\n except* E: return",
     "3:12-3:18 'break', 'continue' and 'return' cannot appear in an except* block"},
    {"def f[T = int, U](): pass",
     "1:15-1:16 non-default type parameter 'U' follows default type parameter"},
    {"match a:\n case b: pass\n case 1: pass",
     "2:6-2:7 name capture 'b' makes remaining patterns unreachable"},
    {"match a:\n case _ | 1: pass", "2:6-2:7 wildcard makes remaining patterns unreachable"},
    {"match a:\n case [b, b]: pass", "2:10-2:11 multiple assignments to name 'b' in pattern"},
    {"match a:\n case [b] | [c]: pass", "2:6-2:15 alternative patterns bind different names"},
    {"match a:\n case [*b, *c]: pass", "2:6-2:14 multiple starred names in sequence pattern"},
    {"match a:\n case {1: b, True: c}: pass",
     "2:6-2:21 mapping pattern checks duplicate key (True)"},
    {"match a:\n case C(b=1, b=2): pass", "2:15-2:16 attribute name repeated in class pattern: b"},
};

inline constexpr Objection kWarnings[] = {
    {"assert (a, b)", "1:0-1:13 assertion is always true, perhaps remove parentheses?"},
    {"a is 1", "1:0-1:6 \"is\" with 'int' literal. Did you mean \"==\"?"},
    {"a is not ()", "1:0-1:11 \"is not\" with 'tuple' literal. Did you mean \"!=\"?"},
    {"(1, 2)(3)", "1:0-1:6 'tuple' object is not callable; perhaps you missed a comma?"},
    {"__debug__()", "1:0-1:9 'bool' object is not callable; perhaps you missed a comma?"},
    {"None[0]", "1:0-1:4 'NoneType' object is not subscriptable; perhaps you missed a comma?"},
    {"[1][\"a\"]",
     "1:0-1:3 list indices must be integers or slices, not str; perhaps you missed a comma?"},
    {"def f():\n try: pass\n finally: return", "3:10-3:16 'return' in a 'finally' block"},
    {"while a:\n try: pass\n finally: break", "3:10-3:15 'break' in a 'finally' block"},
};

}  // namespace krait::test
