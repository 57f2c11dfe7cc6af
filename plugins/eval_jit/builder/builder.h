// Builds the graph in one pass over the bytecode, simplifying from what it knows of each value.
//
// The state is at all times one that compiled code could be left in. So an instruction checks
// first, with its operands still on the stack, and changes things only after its last guard. What
// it drops is released when it finishes, which is when `switch` would release it.
//
// After a path has ended, it is harmless to go on building: nothing more is placed in the graph.
#pragma once

#include <type_traits>

#include "builder/scope.h"

namespace krait::jit {

struct Test {
  Condition condition;
  Node* left;
  Node* right;

  Test operator!() const { return {opposite(condition), left, right}; }
};

class Builder {
 public:
  Builder(Compilation& compilation, Attempt& attempt, Graph& graph)
      : compilation(compilation), attempt(attempt), graph(graph) {}

  // ---- The current frame and instruction ----

  Frame& frame() { return state.frames.back(); }
  Scope& scope() { return *frame().scope; }
  const Instruction& instruction() { return scope().instruction; }
  uint32_t argument() { return instruction().argument; }
  Value name(uint32_t index) { return scope().code.names[index]; }
  // The instruction after this one, with which it may work together.
  Instruction following() {
    return decode_instruction(scope().code.bytecode, instruction().next());
  }

  // See ir/reasons.def.
  int misses() { return scope().profile.trouble_at(instruction().position).misses; }
  bool may_guess() { return misses() < 2; }
  template <class Record>
  const Record* feedback() {
    return scope().code.feedback->find<Record>(instruction().position);
  }

  // ---- Nodes: nodes.cpp ----

  Node* constant(Value value) { return graph.constant(value); }
  Node* word(int64_t number) { return graph.word(number); }

  Node* emit(Op op, std::initializer_list<Node*> inputs = {});
  // An operation on words, which may be folded, or be one that was done before.
  Node* compute(Op op, Node* left, Node* right = nullptr);
  Node* add(Node* left, int64_t right) { return compute(Op::kAdd, left, word(right)); }
  Node* untag(Node* small_int) { return compute(Op::kShiftRight, small_int, word(1)); }
  Node* tag(Node* number) { return as_small_int(compute(Op::kTag, number)); }
  Node* as_small_int(Node* tagged);
  Node* compute_float(Op op, std::initializer_list<Node*> inputs);
  // A float from an immediate one; or else from any, and perhaps from an int.
  Node* unbox(Node* immediate);
  Node* to_float(Node* number, bool takes_ints);

  // With an `index`, the field is the first of an array.
  Node* load(Node* base, Field field, Fact fact = {}, Node* index = nullptr);
  void store(Node* base, Field field, Node* value, Node* index = nullptr);
  // Has a load give this value, which is known to be there.
  void remember(Node* base, Field field, Node* value, Node* index = nullptr);
  // The address of an array of these, which lasts until the next.
  Node* put_in_scratch(std::span<Node* const> values);

  // A call that runs no other code, releases nothing and changes nothing that has been loaded.
  template <class Result, class... Parameters>
  Node* call(Result (*function)(Parameters...), std::initializer_list<Node*> arguments,
             Fact fact = {}) {
    static_assert(std::is_void_v<Result> || std::is_trivially_copyable_v<Result>);
    return call_address(reinterpret_cast<intptr_t>(function), arguments,
                        std::is_same_v<Result, double>, fact);
  }
  // Likewise, for a question whose answer only other code can change.
  Node* ask(int64_t (*question)(Value, int64_t), Node* subject, Node* detail);
  void forget(Regions written);

  // ---- Tests and paths: paths.cpp ----

  bool is_reachable() const { return block_ != nullptr; }
  Fact fact(const Node* node) const { return state.fact_of(node); }
  Fact fact(const Entry& entry) const;
  void learn(Node* node, Fact fact);

  Test is(Node* value, Value constant) {
    return {Condition::kEqual, value, graph.constant(constant)};
  }
  Test equals(Node* value, int64_t number) { return {Condition::kEqual, value, word(number)}; }
  // Whether a bool is True.
  Test holds(Node* truth);
  // The bool.
  Node* truth_of(Test test);

  void guard(Test test, Reason reason);
  void exit(Reason reason);
  // Goes on where the test holds, and returns the other path.
  Edge branch(Test test);
  Edge park();
  void resume(Edge edge);
  // Ends the current block.
  void jump_to(Block& target);
  void end_with(Op op, Node* value, int64_t number);
  void start(Block& block);

  // Ends the instruction: the frame goes on at the next one, or at `position`.
  void finish() { go_on_at(instruction().next()); }
  void go_on_at(uint32_t position);
  // Leaves a path for when the stretch at `position` is built. Its instruction finishes then.
  static void divert(Edge edge, uint32_t position);
  void jump(uint32_t position) { divert(park(), position); }

  // ---- Entries, and their references: entries.cpp ----

  // One is the top.
  Entry& peek(size_t distance = 1) { return frame().stack.end()[-distance]; }
  void push(Entry entry) { frame().stack.push_back(std::move(entry)); }
  // The caller must put the entry somewhere in the state, or `drop` it, before any other is
  // dropped.
  Entry pop();
  void drop(Entry entry);
  void drop_top(size_t count);
  void replace_top(size_t count, Entry result);

  // The Python value, for which the entry may have to be made or boxed. That can exit.
  Node* value(Entry& entry);
  Node* value_at(size_t distance) { return value(peek(distance)); }
  // A second entry for the same value.
  Entry share(Entry& entry);
  void own(Entry& entry);
  // Gives it a reference that no other entry relies on.
  void detach(Entry& entry);
  // Likewise, and gives that away. The entry must be dropped before anything can exit.
  Node* take(Entry& entry);
  bool is_counted(const Node* node) const {
    return !node->is_float && fact(node).may_be(Fact::kObject);
  }
  // Has no entry borrow as briefly as `hold`, kWatched or kFragile, or more so.
  void secure(Hold hold);
  // Takes over the reference that an object had to what has just been overwritten.
  void doom_overwritten(Node* old_value);
  void release_doomed();
  void release(Node* value, Readiness readiness);

  // ---- Frames in memory: frames.cpp ----

  Node* function();
  Entry& load_variable(Frame& frame, uint32_t index);
  void store_entry(Frame& frame, uint32_t slot, Entry& entry);
  void store_variables(Frame& frame);
  Node* load_from_frame(const Frame& frame, Field field, Fact fact = {});
  void store_in_frame(const Frame& frame, Field field, Node* value);
  Node* address_in_frame(const Frame& frame, int32_t offset = 0);
  void show_position(Frame& frame);
  // Those up to and including this one.
  void push_frames(size_t last);
  // Only the real frame. The innermost must have been pushed.
  void pop_real_frame();
  void change_calls_left(int64_t change);

  // Puts the frames as other code must find them.
  void prepare_for_other_code();
  void note_other_code(Regions written = kEverything);
  // A call that may do anything. It gives null for an exception, and else an owned value.
  template <class... Parameters>
  Entry call_out(auto(*function)(Parameters...), std::initializer_list<Node*> arguments,
                 Fact fact = Fact::any_value()) {
    prepare_for_other_code();
    Node* const result = call(function, arguments, fact);
    note_other_code();
    return check_for_exception(result);
  }
  Entry check_for_exception(Node* result);

  // ---- What the code takes for granted: assumptions.cpp ----

  // False if the like has been broken before, so that it is not worth relying on.
  bool rely_on(const Dependency& dependency);
  bool rely_on(Type& type) { return !is_changeable(type) || rely_on({Dependency::kClass, &type}); }
  // The exact class, which is then relied on; or null.
  Type* known_class(const Entry& entry);
  // For a value that lasts as long as what has been relied on.
  Entry watched(Value value);
  Entry constant_of_code(Value value);

  // ---- snapshots.cpp ----

  Snapshot* take_snapshot();

  Compilation& compilation;
  Attempt& attempt;
  Graph& graph;
  State state;
  Node* frame_base = nullptr;  // the thread's `frame_top` at the entry
  size_t loop_depth = 0;

 private:
  Node* append(Node* node);
  Node* emit_exiting(Op op, std::initializer_list<Node*> inputs, Reason reason);
  Node* call_address(intptr_t function, std::initializer_list<Node*> arguments, bool gives_float,
                     Fact fact);
  Node* simplify(Op op, Node* left, Node* right);
  Node* find_available(const Expression& expression) const;
  Node* make_available(const Expression& expression, Regions region, Node* result);
  std::optional<bool> decide(Test test) const;
  void assume(Test test);
  Node* box(Entry& entry);
  void make(Entry& entry);
  Entry* find_entry(const Node* node, Hold hold);
  void link_frame(size_t index);
  std::pair<Node*, Field> locate(const Frame& frame, Field field) const;

  Block* block_ = nullptr;
};

}  // namespace krait::jit
