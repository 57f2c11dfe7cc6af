// The pickle format: a program for a stack machine. `pickletools` describes each instruction.
#pragma once

#include <krait/system.h>

#include <memory>
#include <string>

namespace krait::pickle {

enum Opcode : uint8_t {
  kMark = '(',
  kStop = '.',
  kPop = '0',
  kPopMark = '1',
  kDuplicate = '2',
  kFloatLine = 'F',
  kIntLine = 'I',
  kInt4 = 'J',
  kInt1 = 'K',
  kLongLine = 'L',
  kInt2 = 'M',
  kNone = 'N',
  kPersistentIdLine = 'P',
  kPersistentId = 'Q',
  kReduce = 'R',
  kOldStringLine = 'S',
  kOldString4 = 'T',
  kOldString1 = 'U',
  kStrLine = 'V',
  kStr4 = 'X',
  kAppend = 'a',
  kBuild = 'b',
  kGlobalLines = 'c',
  kDict = 'd',
  kEmptyDict = '}',
  kAppends = 'e',
  kGetLine = 'g',
  kGet1 = 'h',
  kInstanceLines = 'i',
  kGet4 = 'j',
  kList = 'l',
  kEmptyList = ']',
  kInstance = 'o',
  kPutLine = 'p',
  kPut1 = 'q',
  kPut4 = 'r',
  kSetItem = 's',
  kTuple = 't',
  kEmptyTuple = ')',
  kSetItems = 'u',
  kFloat = 'G',
  kBytes4 = 'B',
  kBytes1 = 'C',
  kProtocol = 0x80,
  kNewObject,
  kExtension1,
  kExtension2,
  kExtension4,
  kTuple1,
  kTuple2,
  kTuple3,
  kTrue,
  kFalse,
  kLong1,
  kLong4,
  kStr1,
  kStr8,
  kBytes8,
  kEmptySet,
  kAddItems,
  kFrozenSet,
  kNewObjectWithKeywords,
  kGlobal,
  kMemoize,
  kFrame,
  kByteArray8,
  kNextBuffer,
  kReadOnlyBuffer
};

inline constexpr int kHighestProtocol = 5;

inline Value pickling_error;
inline Value unpickling_error;

// Lends another object's memory, which protocol 5 can pass outside the pickle.
struct PickleBuffer : Object {
  Ref view;  // a memoryview, or null once released

  void traverse(Visitor& visit) { visit(view); }
};

// A memoryview of the buffer's plain bytes.
Ref raw_view(Thread& thread, PickleBuffer& buffer);

// A module's attribute.
Ref imported(Thread& thread, std::string_view module, Value name);

// The interned form of any str, even a subclass or one with a surrogate.
Ref intern_any(Thread& thread, Value name);

// The module of this name, which may be any object.
Ref import_by_name(Thread& thread, Value name);

// A dotted name as a tuple of strs.
Ref split_name(Thread& thread, Value name);

// `callable(*first, *arguments, **keywords)`, from a tuple and a dict.
Ref call_unpacked(Thread& thread, Value callable, Items first, Value arguments, Value keywords);

// For an assignment to the attribute `memo`.
Ref copy_memo(Thread& thread, Value memo);

// Follows a tuple of attribute names.
Ref follow_path(Thread& thread, Value start, Value names);

// Translates a global's name between Python 2 and 3, by two tables of `_compat_pickle`.
Status translate_name(Thread& thread, Value name_table, Value module_table, Ref& module, Ref& name);

// A class's dotted name, for a message.
Ref full_type_name(Thread& thread, Value object);

// Raises a new exception whose context is the one being raised.
template <class... Fields>
Error raise_instead(Thread& thread, Value type, const char* pattern, const Fields&... fields) {
  const Ref context = take_exception(thread);
  const Ref error = KR_TRY(call(thread, type, {KR_TRY(format(thread, pattern, fields...))}));
  KR_TRY(set_attribute(thread, error, "__context__"_name, context));
  return restore_exception(thread, error);
}

// Runs `body`, unless the same pickler or unpickler is running already.
template <class Body>
Ref run_alone(Thread& thread, bool& is_running, const char* what, Body body) {
  if (std::exchange(is_running, true)) {
    return raise(thread, RuntimeError, "{} object is already used", what);
  }
  const std::unique_ptr<bool, void (*)(bool*)> reset(&is_running,
                                                     [](bool* flag) { *flag = false; });
  return body();
}

void define_pickler(const ModuleBuilder& module);
void define_unpickler(const ModuleBuilder& module);

}  // namespace krait::pickle
