// One run of a pickler. Built-in values are in save_values.cpp; all others in save_objects.cpp.
#pragma once

#include "memo.h"
#include "output.h"

namespace krait::pickle {

struct Pickler : ObjectWithDict {
  Ref write;            // the file's method; null for `dumps`
  Ref buffer_callback;  // or None
  Ref dispatch_table;   // null unless it has been set
  Memo memo;
  int protocol = kHighestProtocol;
  bool fixes_imports = true;
  bool skips_memo = false;
  bool is_running = false;

  void traverse(Visitor& visit) {
    visit(write, buffer_callback, dispatch_table);
    memo.traverse(visit);
  }
};

class Saver {
 public:
  Saver(Thread& thread, Pickler& pickler)
      : thread_(thread),
        pickler_(pickler),
        protocol_(pickler.protocol),
        out_(thread, pickler.write) {}

  // Lets the pickler's attributes have a say.
  Status find_hooks();
  Status dump(Value object);
  std::string_view data() const { return out_.data(); }

 private:
  static constexpr size_t kBatchSize = 1000;

  Status save(Value object);
  Status save_by_value(Value object);
  Status save_persistent_id(Value id);

  Status remember(Value object);
  void put_get(int64_t number);
  bool replace_if_remembered(Value object, Opcode discard, size_t count);

  Status save_int(Value number);
  Status save_float(Value number);
  Status save_str(Value text);
  Status save_bytes(Value object, std::string_view bytes);
  Status save_byte_array(Value object, std::string_view bytes);
  Status save_buffer(PickleBuffer& buffer);
  Status save_tuple(Value tuple);
  Status save_set(Value set);
  Status save_frozen_set(Value set);
  template <class CountAhead, class SaveNext>
  Status save_batches(std::optional<Opcode> single, Opcode several, CountAhead count_ahead,
                      SaveNext save_next);
  template <class SaveItem>
  Status save_iterated(Value iterable, std::optional<Opcode> single, Opcode several,
                       SaveItem save_item);
  Status save_list(Value list);
  Status save_dict(Value dict);
  Status save_entry(Value owner, Value key, Value value);
  Status save_appends(Value owner, Value items);
  Status save_entries(Value owner, Value pairs);

  Status save_object(Value object);
  Status save_call(Value object, Value callable, Items arguments);
  Status save_reduction(Value object, Value reduction);
  Status save_reduce_tuple(Value object, Items parts);
  Status save_construction(Value object, Value callable, Value arguments);
  Status save_global(Value object, Value given_name);
  Status save_global_lines(Ref module, Ref name);
  Ref find_module_name(Value object, Value name, Value path);

  // Saves `part`. On failure, adds a note of where in `owner` it is.
  Status save_part(Value part, Value owner, const char* place, Value detail = None) {
    return save(part).ok() ? Ok : add_note(owner, place, detail);
  }
  Error add_note(Value owner, const char* place, Value detail = None);

  Thread& thread_;
  Pickler& pickler_;
  int protocol_;
  Output out_;
  Ref persistent_id_ = Absent;  // these three, unless the program supplies them
  Ref reducer_override_ = Absent;
  Ref dispatch_table_ = Absent;
};

}  // namespace krait::pickle
