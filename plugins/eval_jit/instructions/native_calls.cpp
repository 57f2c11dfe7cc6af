// Calls of native functions, whose bodies read their arguments from the scratch words.
#include "instructions/call_site.h"
#include "instructions/instructions.h"
#include "runtime/calls.h"

namespace krait::jit {

void call_native(const CallSite& call, const Native& native, Node* self) {
  Builder& b = call.b;
  if (!call.keywords && call_known_native(call, native, self)) {
    return;
  }
  // It must see the counts that an interpreter's stack would make.
  if (native.name == "getrefcount"_name) {
    return call_generally(call);
  }
  std::vector<Node*> values(self != nullptr ? 1 : 0, self);
  for (size_t i = 0; i < call.count; ++i) {
    values.push_back(b.value(call.argument(i)));
  }
  const size_t count = values.size() - call.names().size();
  b.prepare_for_other_code();
  Node* const array = b.put_in_scratch(values);
  const bool is_direct = native.takes_directly(count) && !native.may_return_absent &&
                         (!call.keywords || native.forwards_keywords);
  call.finish_with(is_direct ? b.call_out(native.body, {b.graph.thread, array, b.word(count),
                                                        b.constant(call.keywords)})
                             : b.call_out(match_and_call,
                                          {b.graph.thread, array, b.word(count),
                                           b.constant(call.keywords), b.graph.address(&native)}));
}

}  // namespace krait::jit
