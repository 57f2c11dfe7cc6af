// Calls of classes.
#include <layouts/shortcuts.h>

#include "instructions/attributes.h"
#include "instructions/call_site.h"
#include "instructions/inlining.h"
#include "runtime/calls.h"
#include "runtime/making.h"

namespace krait::jit {
namespace {

// With these, the stores of `__init__` need no checks.
void remember_blank(Builder& b, Node* instance, const Type& type) {
  constexpr size_t kMostRemembered = 16;
  Node* const null = b.constant(Value());
  if (!type.has_only_fields ||
      type.slot_offsets.size() + type.shape.names.size() > kMostRemembered) {
    return;
  }
  for (const uint32_t offset : type.slot_offsets) {
    b.remember(instance, changing_word_at(offset), null);
  }
  if (type.has_shape && type.shape.spare == 0) {
    const size_t capacity = type.shape.names.size();
    b.remember(instance, field::kInlineCapacity, b.word(capacity));
    b.remember(instance, count_of_inline_values(type.instance_size, capacity), b.word(0));
    for (size_t i = 0; i < capacity; ++i) {
      b.remember(instance, changing_word_at(type.instance_size + i * sizeof(Value)), null);
    }
  }
}

// Once a class's shape has no spare room, its instances are all of one size.
Node* allocate(Builder& b, Type& type) {
  const size_t capacity = type.has_shape ? type.shape.names.size() : 0;
  const size_t size =
      sizeof(GcLink) + type.instance_size + (type.has_shape ? InlineValues::size_for(capacity) : 0);
  if (!type.has(kTrackedInstances) || (type.has_shape && type.shape.spare != 0) ||
      size_class_of(size) == 0) {
    return b.call(make_instance, {b.graph.thread, b.constant(type)}, Fact::object(&type));
  }
  const KrObject header{1, type.instance_kind, kHasLink, size_class_of(size),
                        static_cast<uint8_t>(capacity)};
  Node* const first_word = b.word(std::bit_cast<std::array<int64_t, 2>>(header)[0]);
  return b.call(make_small_instance, {b.graph.thread, b.constant(type), first_word, b.word(size)},
                Fact::object(&type));
}

void construct(const CallSite& call, Type& type, Value initializer, const CallPlan& plan) {
  Builder& b = call.b;
  Node* const instance = allocate(b, type);
  b.guard(!b.is(instance, Value()), Reason::kNoMemory);
  remember_blank(b, instance, type);
  if (call.callable().hold == Hold::kOwned) {
    b.release(b.take(call.callable()), Readiness::kNeedsNone);  // the instance has it too
  }
  Entry cls;
  std::vector<Entry> arguments = call.pop_arguments(cls);
  b.push({instance, Hold::kOwned});
  arguments.insert(arguments.begin(), b.share(b.peek()));
  call_function(b, plan, b.watched(initializer), std::move(arguments), Waiting::kForInitializer);
}

}  // namespace

void call_class(const CallSite& call, Type& type) {
  Builder& b = call.b;
  if (!call.keywords && !type.has(kHeapType) && call_known_class(call, type)) {
    return;
  }
  const Value initializer = b.rely_on(class_of(type)) ? find_initializer(type) : Value();
  if (const std::optional<CallPlan> plan =
          plan_call(b, initializer, call.count + 1, call.names())) {
    return construct(call, type, initializer, *plan);
  }
  if (type.has(kHeapType) || type.has(kForeign)) {
    return call_generally(call);
  }
  std::vector<Node*> values{b.constant(type)};
  for (size_t i = 0; i < call.count; ++i) {
    values.push_back(b.value(call.argument(i)));
  }
  b.prepare_for_other_code();
  call.finish_with(b.call_out(call_builtin_class, {b.graph.thread, b.put_in_scratch(values),
                                                   b.word(values.size() - call.names().size()),
                                                   b.constant(call.keywords)}));
}

}  // namespace krait::jit
