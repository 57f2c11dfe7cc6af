// The stack machine that runs a pickle.
#include <bit>

#include "input.h"

namespace krait::pickle {
namespace {

class Loader {
 public:
  Loader(Thread& thread, Unpickler& self, std::string_view data)
      : thread_(thread), self_(self), in_(thread, self, data) {}

  Ref load() {
    self_.protocol = 0;
    while (KR_TRY(in_.fill(1))) {
      const auto opcode = static_cast<Opcode>(KR_TRY(in_.take_number(1)));
      if (opcode == kStop) {
        return pop();
      }
      KR_TRY(run(opcode));
      KR_TRY(poll_interrupts(thread_));
    }
    return raise(thread_, EOFError, "Ran out of input");
  }

 private:
  template <class... Fields>
  Error fail(const char* pattern, const Fields&... fields) {
    return raise(thread_, unpickling_error, pattern, fields...);
  }

  // ---- The stack. Nothing below the latest mark can be reached ----

  size_t floor() const { return marks_.empty() ? 0 : marks_.back(); }

  Status push(Ref value) {
    stack_.push_back(KR_TRY(std::move(value)));
    return Ok;
  }

  Status require(size_t count) {
    if (stack_.size() - floor() < count) {
      return fail(marks_.empty() ? "unpickling stack underflow" : "unexpected MARK found");
    }
    return Ok;
  }

  Ref top() {
    KR_TRY(require(1));
    return stack_.back();
  }

  Ref pop() {
    Ref value = KR_TRY(top());
    stack_.pop_back();
    return value;
  }

  // The top values, as a tuple.
  Ref pop(size_t count) {
    KR_TRY(require(count));
    Ref tuple = KR_TRY(make_tuple(thread_, Items(stack_).from(stack_.size() - count)));
    stack_.resize(stack_.size() - count);
    return tuple;
  }

  Ref pop_marked() {
    if (marks_.empty()) {
      return fail("could not find MARK");
    }
    Ref tuple = pop(stack_.size() - floor());
    marks_.pop_back();
    return tuple;
  }

  // ---- Operands ----

  Ref take_unsigned(size_t width) { return make_unsigned(thread_, KR_TRY(in_.take_number(width))); }
  Ref take_signed() { return make_int(thread_, static_cast<int32_t>(KR_TRY(in_.take_number(4)))); }
  Ref take_line() { return make_bytes(thread_, KR_TRY(in_.take_line())); }

  Ref take_bytes(size_t width, const char* negative_message = nullptr) {
    const uint64_t size = KR_TRY(in_.take_number(width));
    if (negative_message != nullptr && size > INT32_MAX) {
      return fail(negative_message);
    }
    return make_bytes(thread_, KR_TRY(in_.take(size)));
  }

  Ref decode(Value bytes, Value encoding, Value errors = "strict"_name) {
    return call_method(thread_, "decode"_name, {KR_TRY(bytes), encoding, errors});
  }

  Ref take_str(size_t width) {
    const std::string_view bytes = KR_TRY(in_.take(KR_TRY(in_.take_number(width))));
    if (std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) { return byte < 0x80; })) {
      return make_str(thread_, bytes);
    }
    return decode(make_bytes(thread_, bytes), "utf-8"_name, "surrogatepass"_name);
  }

  Ref convert(KrKind kind, Value value) {
    return call(thread_, builtin_type(kind), {KR_TRY(value)});
  }

  Ref take_int_line(Opcode opcode) {
    std::string_view line = KR_TRY(in_.take_line());
    if (opcode == kIntLine && (line == "00" || line == "01")) {
      return Value::from_bool(line == "01");
    }
    line.remove_suffix(opcode == kLongLine && line.ends_with('L') ? 1 : 0);
    return line.empty() ? in_.truncated() : convert(KR_KIND_INT, make_bytes(thread_, line));
  }

  Ref take_long(size_t width) {
    const Ref bytes = KR_TRY(take_bytes(width, "LONG pickle has negative byte count"));
    const Value values[] = {builtin_type(KR_KIND_INT), bytes, "little"_name, True};
    return call_method(thread_, "from_bytes"_name,
                       {values, 3, KR_TRY(make_tuple(thread_, {"signed"_name}))});
  }

  // Python 2's str may have been text or bytes. The caller's `encoding` decides.
  Ref from_old_string(Value bytes) {
    KR_TRY(bytes);
    return KR_TRY(equals(thread_, self_.encoding, "bytes"_name))
               ? Ref(bytes)
               : decode(bytes, self_.encoding, self_.errors);
  }

  Ref take_quoted_line() {
    const std::string_view line = KR_TRY(in_.take_line());
    if (line.size() < 2 || line.front() != line.back() || (line[0] != '"' && line[0] != '\'')) {
      return fail("the STRING opcode argument must be quoted");
    }
    const Ref escaped = KR_TRY(make_bytes(thread_, line.substr(1, line.size() - 2)));
    const Ref unescape = KR_TRY(imported(thread_, "codecs", "escape_decode"_name));
    return get_item(thread_, KR_TRY(call(thread_, unescape, {escaped})), Value::from_small_int(0));
  }

  // ---- The memo, and what lies outside the pickle ----

  Ref recall(Value number) {
    Ref value = KR_TRY(dict_get(thread_, Ref(self_.memo), KR_TRY(number)));
    return value.is_absent() ? fail("Memo value not found at index {}", number) : value;
  }

  Status remember(Value number) {
    if (KR_TRY(to_int64(thread_, KR_TRY(number))) < 0) {
      return raise(thread_, ValueError, "negative PUT argument");
    }
    return dict_set(thread_, Ref(self_.memo), number, KR_TRY(top()));
  }

  Ref find_class(Value module, Value name) {
    return call_method(thread_, "find_class"_name, {self_, module, name});
  }

  Ref take_global(Value encoding) {
    const Ref module = KR_TRY(decode(take_line(), encoding));
    const Ref name = KR_TRY(is_empty(module) ? in_.truncated() : decode(take_line(), encoding));
    return is_empty(name) ? in_.truncated() : find_class(module, name);
  }

  static bool is_empty(Value text) { return str_characters(text).length == 0; }

  Ref pop_global() {
    const Ref pair = KR_TRY(pop(2));
    const Items names = tuple_items(pair);
    if (!names[0].has_exact_kind(KR_KIND_STR) || !names[1].has_exact_kind(KR_KIND_STR)) {
      return fail("STACK_GLOBAL requires str");
    }
    return find_class(names[0], names[1]);
  }

  Ref find_extension(Value code) {
    if (KR_TRY(code).small_int() <= 0) {
      return fail("EXT specifies code <= 0");
    }
    const Ref cache = KR_TRY(imported(thread_, "copyreg", "_extension_cache"_name));
    if (KR_TRY(contains(thread_, cache, code))) {
      return get_item(thread_, cache, code);
    }
    const Ref registry = KR_TRY(imported(thread_, "copyreg", "_inverted_registry"_name));
    const Ref pair = KR_TRY(call_method(thread_, "get"_name, {registry, code}));
    if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
      return raise(thread_, ValueError, "unregistered extension code {}", code);
    }
    Ref found = KR_TRY(find_class(tuple_items(pair)[0], tuple_items(pair)[1]));
    KR_TRY(set_item(thread_, cache, code, found));
    return found;
  }

  Ref load_persistent(Value id) {
    return call_method(thread_, "persistent_load"_name, {self_, KR_TRY(id)});
  }

  Ref take_persistent_id() {
    Ref id = decode(take_line(), "ascii"_name);
    return catch_exception(thread_, UnicodeDecodeError)
               ? fail("persistent IDs in protocol 0 must be ASCII strings")
               : id;
  }

  Ref next_buffer() {
    if (self_.buffers.is_none()) {
      return fail("pickle stream refers to out-of-band data but no *buffers* argument was given");
    }
    Ref buffer = KR_TRY(next_item(thread_, self_.buffers));
    return buffer.is_absent() ? fail("not enough out-of-band buffers") : buffer;
  }

  Ref read_only(Value buffer) {
    KR_TRY(buffer);
    const Ref view =
        KR_TRY(call(thread_, KR_TRY(imported(thread_, "builtins", "memoryview"_name)), {buffer}));
    return KR_TRY(get_attribute(thread_, view, "readonly"_name)) == True
               ? Ref(buffer)
               : call_method(thread_, "toreadonly"_name, {view});
  }

  // ---- Containers and objects ----

  // Adds a tuple's items to the top value: at once if that has the first method, else one by one.
  Status add_items(Value items, Value add_all, Value add_one) {
    KR_TRY(items);
    const Ref target = KR_TRY(top());
    if (target.has_exact_kind(KR_KIND_LIST) && add_one == "append"_name) {
      return list_extend(thread_, target, items);
    }
    if (tuple_items(items).empty()) {
      return Ok;
    }
    if (add_one == "append"_name || target.has_kind(KR_KIND_SET)) {
      if (const Ref method = KR_TRY(find_attribute(thread_, target, add_all));
          !method.is_absent()) {
        KR_TRY(call(thread_, method, {KR_TRY(make_list(thread_, tuple_items(items)))}));
        return Ok;
      }
    }
    for (const Value item : tuple_items(items)) {
      KR_TRY(call_method(thread_, add_one, {target, item}));
    }
    return Ok;
  }

  Status set_items(Value tuple, const char* instruction) {
    const Items items = tuple_items(KR_TRY(tuple));
    const Ref target = KR_TRY(top());
    if (items.size() % 2 != 0) {
      return fail("odd number of items for {}", instruction);
    }
    for (size_t index = 0; index < items.size(); index += 2) {
      KR_TRY(set_item(thread_, target, items[index], items[index + 1]));
    }
    return Ok;
  }

  Ref instantiate(Value cls, Items arguments) {
    if (arguments.empty() && cls.is_type() &&
        KR_TRY(find_attribute(thread_, cls, "__getinitargs__"_name)).is_absent()) {
      return call_method(thread_, "__new__"_name, {cls, cls});
    }
    return call(thread_, cls, arguments);
  }

  Ref pop_instance(Opcode opcode) {
    const Ref tuple = KR_TRY(pop_marked());
    const Items items = tuple_items(tuple);
    if (opcode == kInstanceLines) {
      return instantiate(KR_TRY(take_global("ascii"_name)), items);
    }
    return items.empty() ? fail("unpickling stack underflow")
                         : instantiate(items[0], items.from(1));
  }

  Ref pop_call() {
    const Ref pair = KR_TRY(pop(2));
    const Value arguments = tuple_items(pair)[1];
    if (!arguments.is_tuple()) {
      return raise(thread_, TypeError, "argument list must be a tuple");
    }
    return call(thread_, tuple_items(pair)[0], tuple_items(arguments));
  }

  Ref pop_new_object(bool has_keywords) {
    const Ref tuple = KR_TRY(pop(has_keywords ? 3 : 2));
    const Items parts = tuple_items(tuple);
    const char* name = has_keywords ? "NEWOBJ_EX" : "NEWOBJ";
    if (!parts[0].is_type()) {
      return fail("{} class argument must be a type, not {!t}", name, parts[0]);
    }
    if (!parts[1].is_tuple()) {
      return fail("{} args argument must be a tuple, not {!t}", name, parts[1]);
    }
    if (has_keywords && !parts[2].is_dict()) {
      return fail("{} kwargs argument must be a dict, not {!t}", name, parts[2]);
    }
    return call_unpacked(thread_, KR_TRY(get_attribute(thread_, parts[0], "__new__"_name)),
                         {parts[0]}, parts[1], has_keywords ? parts[2] : Value());
  }

  // Calls `store(name, value)` for each entry of a dict of attributes.
  template <class Store>
  Status restore(Value state, const char* what, Store store) {
    if (!state.is_dict()) {
      return fail("{} is not a dictionary", what);
    }
    Value name;
    Value value;
    for (size_t cursor = 0; dict_next(state, &cursor, &name, &value);) {
      const Ref kept = value;
      const bool is_name = name.has_exact_kind(KR_KIND_STR);
      KR_TRY(store(is_name ? KR_TRY(intern_any(thread_, name)) : Ref(name), kept));
    }
    return Ok;
  }

  Status build() {
    KR_TRY(require(2));
    const Ref state = pop();
    const Ref object = top();
    if (const Ref method = KR_TRY(find_attribute(thread_, object, "__setstate__"_name));
        !method.is_absent()) {
      KR_TRY(call(thread_, method, {state}));
      return Ok;
    }
    const bool has_slots = state.is_tuple() && tuple_items(state).size() == 2;
    if (const Value entries = has_slots ? tuple_items(state)[0] : Value(state);
        !entries.is_none()) {
      Ref dict;  // an object that has no state need not have one
      KR_TRY(restore(entries, "state", [&](Value name, Value value) -> Status {
        if (!dict) {
          dict = KR_TRY(get_attribute(thread_, object, "__dict__"_name));
        }
        return set_item(thread_, dict, name, value);
      }));
    }
    if (!has_slots) {
      return Ok;
    }
    const Ref setter = KR_TRY(imported(thread_, "builtins", "setattr"_name));
    return restore(tuple_items(state)[1], "slot state", [&](Value name, Value value) {
      return Status(static_cast<bool>(call(thread_, setter, {object, name, value})));
    });
  }

  // ---- The instructions ----

  // Runs one that does more than push a value.
  Status run(Opcode opcode) {
    switch (opcode) {
      case kProtocol:
        self_.protocol = static_cast<int>(KR_TRY(in_.take_number(1)));
        return self_.protocol <= kHighestProtocol
                   ? Ok
                   : raise(thread_, ValueError, "unsupported pickle protocol: {}", self_.protocol);
      case kFrame:
        return KR_TRY(in_.fill(KR_TRY(in_.take_number(8)))) ? Ok : in_.truncated();
      case kMark:
        marks_.push_back(stack_.size());
        return Ok;
      case kPop:
        return Status(
            static_cast<bool>(!marks_.empty() && floor() == stack_.size() ? pop_marked() : pop()));
      case kPopMark:
        return Status(static_cast<bool>(pop_marked()));
      case kPutLine:
        return remember(take_int_line(opcode));
      case kPut1:
      case kPut4:
        return remember(take_unsigned(opcode == kPut1 ? 1 : 4));
      case kMemoize:
        return remember(make_unsigned(thread_, dict_size(self_.memo)));
      case kAppend:
      case kAppends:
        return add_items(opcode == kAppend ? pop(1) : pop_marked(), "extend"_name, "append"_name);
      case kAddItems:
        return add_items(pop_marked(), "update"_name, "add"_name);
      case kSetItem:
      case kSetItems:
        return set_items(opcode == kSetItem ? pop(2) : pop_marked(), "SETITEMS");
      case kDict: {
        const Ref items = KR_TRY(pop_marked());
        KR_TRY(push(make_dict(thread_)));
        return set_items(items, "DICT");
      }
      case kBuild:
        return build();
      default:
        return push(evaluate(opcode));
    }
  }

  Ref evaluate(Opcode opcode) {
    switch (opcode) {
      case kNone:
        return None;
      case kTrue:
        return True;
      case kFalse:
        return False;
      case kInt1:
        return take_unsigned(1);
      case kInt2:
        return take_unsigned(2);
      case kInt4:
        return take_signed();
      case kIntLine:
      case kLongLine:
        return take_int_line(opcode);
      case kLong1:
        return take_long(1);
      case kLong4:
        return take_long(4);
      case kFloatLine:
        return convert(KR_KIND_FLOAT, take_line());
      case kFloat:
        return make_float(thread_,
                          std::bit_cast<double>(__builtin_bswap64(KR_TRY(in_.take_number(8)))));
      case kStr1:
        return take_str(1);
      case kStr4:
        return take_str(4);
      case kStr8:
        return take_str(8);
      case kStrLine:
        return decode(take_line(), "raw-unicode-escape"_name);
      case kOldString1:
        return from_old_string(take_bytes(1));
      case kOldString4:
        return from_old_string(take_bytes(4, "BINSTRING pickle has negative byte count"));
      case kOldStringLine:
        return from_old_string(take_quoted_line());
      case kBytes1:
        return take_bytes(1);
      case kBytes4:
        return take_bytes(4);
      case kBytes8:
        return take_bytes(8);
      case kByteArray8:
        return convert(KR_KIND_BYTEARRAY, take_bytes(8));
      case kNextBuffer:
        return next_buffer();
      case kReadOnlyBuffer:
        return read_only(pop());
      case kEmptyTuple:
        return pop(0);
      case kTuple1:
      case kTuple2:
      case kTuple3:
        return pop(opcode - kTuple1 + 1);
      case kTuple:
        return pop_marked();
      case kEmptyList:
        return make_list(thread_, {});
      case kList:
        return convert(KR_KIND_LIST, pop_marked());
      case kEmptyDict:
        return make_dict(thread_);
      case kEmptySet:
        return make_set(thread_);
      case kFrozenSet:
        return convert(KR_KIND_FROZENSET, pop_marked());
      case kDuplicate:
        return top();
      case kGetLine:
        return recall(take_int_line(opcode));
      case kGet1:
        return recall(take_unsigned(1));
      case kGet4:
        return recall(take_unsigned(4));
      case kGlobalLines:
        return take_global("utf-8"_name);
      case kGlobal:
        return pop_global();
      case kExtension1:
        return find_extension(take_unsigned(1));
      case kExtension2:
        return find_extension(take_unsigned(2));
      case kExtension4:
        return find_extension(take_signed());
      case kPersistentIdLine:
        return load_persistent(take_persistent_id());
      case kPersistentId:
        return load_persistent(pop());
      case kReduce:
        return pop_call();
      case kNewObject:
      case kNewObjectWithKeywords:
        return pop_new_object(opcode != kNewObject);
      case kInstance:
      case kInstanceLines:
        return pop_instance(opcode);
      default: {
        const Ref key = KR_TRY(str_from_characters(thread_, {&opcode, 1, 1}));
        return fail("invalid load key, {}.", KR_TRY(ascii_of(thread_, key)));
      }
    }
  }

  Thread& thread_;
  Unpickler& self_;
  Input in_;
  RefVector stack_;
  std::vector<size_t> marks_;
};

}  // namespace

Ref run_pickle(Thread& thread, Unpickler& self, std::string_view data) {
  return Loader(thread, self, data).load();
}

}  // namespace krait::pickle
