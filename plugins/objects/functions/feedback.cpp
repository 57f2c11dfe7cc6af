// Writing and reading the records of layouts/feedback.h. They refer weakly to what was seen, or
// running some code would keep a class, or all that a closure holds, alive for as long as the code.
#include "memory/weak_references.h"

namespace krait {
namespace {

void note(Thread& thread, SeenObjects& seen, Value object) {
  for (size_t i = 0; i < seen.count; ++i) {
    if (seen_at(seen, i) == object) {
      return;
    }
  }
  Ref reference;
  if (seen.count < SeenObjects::kMost) {
    if (class_of(object).has(KR_TYPE_WEAKLY_REFERABLE)) {
      const Type& type = *world().types[kWeakReferenceKind];
      reference = make_weak_reference<WeakReference>(thread, type, object, None);
      take_exception(thread);
    } else if (object.is_exact<NativeMethod>()) {
      reference = object;
    }
  }
  if (reference) {
    seen.references[seen.count++] = std::move(reference);
  } else {
    seen.has_more = true;
  }
}

OperandFeedback::Form form_of(Value value) {
  if (value.is_exact_int()) {
    return value.is_heap() ? OperandFeedback::kBoxedInt : OperandFeedback::kSmallInt;
  }
  if (value.is_exact_float()) {
    return value.is_heap() ? OperandFeedback::kBoxedFloat : OperandFeedback::kImmediateFloat;
  }
  return OperandFeedback::kNoNumber;
}

void note(Thread& thread, OperandFeedback& operand, Value value) {
  operand.forms |= form_of(value);
  note(thread, operand.classes, class_of(value));
}

void note_format(OperandFeedback& operand, Value container) {
  const Layout& layout = class_of(container).layout;
  if (!is_array_of_numbers(class_of(container))) {
    return;
  }
  KrBuffer buffer{.format = "B"};
  layout.lend_buffer(container.object(), &buffer);
  const bool is_as_before = operand.item_format == 0 || operand.item_format == buffer.format[0];
  operand.item_format = is_as_before ? buffer.format[0] : OperandFeedback::kSeveralFormats;
  if (layout.return_buffer != nullptr) {
    layout.return_buffer(container.object());
  }
}

void note(CallFeedback::Argument& argument, Value value) {
  const OperandFeedback::Form form = form_of(value);
  if (form == OperandFeedback::kNoNumber) {
    const uint8_t kind = value.is_heap() ? value.object()->kind : uint8_t{KR_KIND_OTHER};
    const bool is_first = (argument.forms & form) == 0;
    argument.kind =
        is_first || argument.kind == kind ? kind : CallFeedback::Argument::kSeveralKinds;
  }
  argument.forms |= form;
}

void note(CallFeedback& call, const Native& native) {
  if (native.keeper || (call.native != nullptr && call.native != &native)) {
    call.forms |= CallFeedback::kSeveralNatives;
  } else {
    call.native = &native;
  }
}

void note(Thread& thread, CallFeedback& call, Value callable) {
  const bool is_method = callable.is_exact<Method>();
  const Value callee = is_method ? Value(callable.as<Method>().function) : callable;
  call.forms |= is_method ? CallFeedback::kBoundMethod : CallFeedback::kPlain;
  note(thread, call.callees, callee);
  if (callee.is_exact<Function>()) {
    note(thread, call.codes, callee.as<Function>().code);
  } else if (callee.is_exact<NativeFunction>()) {
    note(call, *callee.as<NativeFunction>().native);
  } else if (callee.is_exact<NativeMethod>()) {
    note(call, *callee.as<NativeMethod>().native);
  } else if (!callee.is_type()) {
    call.forms |= CallFeedback::kOtherObject;
  }
}

template <class Record>
Record& record_at(Code& code, uint32_t position) {
  return std::get<Record>(code.feedback->sites.try_emplace(position, Record()).first->second);
}

}  // namespace

bool want_feedback(Code& code, bool is_wanted) {
  if (code.feedback == nullptr) {
    code.feedback.reset(new (std::nothrow) Feedback);
    if (code.feedback == nullptr) {
      return false;
    }
  }
  code.feedback->is_wanted = is_wanted;
  if (is_wanted) {
    code.entrance = {};  // so that the next call takes the slow way, where a backend looks at this
  }
  return true;
}

void record_feedback(Thread& thread, Code& code, Instruction instruction, Items operands) {
  const auto [kind, first] = feedback_source(instruction.opcode);
  if (!code.wants_feedback()) {
    return;
  }
  try {
    if (kind == FeedbackSource::kOperator) {
      auto& record = record_at<OperatorFeedback>(code, instruction.position);
      note(thread, record.left, operands[first]);
      note(thread, record.right, operands[first + 1]);
      note_format(record.left, operands[first]);
    } else if (kind == FeedbackSource::kSubject) {
      note(thread, record_at<SubjectFeedback>(code, instruction.position).subject, operands[first]);
    } else if (kind == FeedbackSource::kCall) {
      auto& record = record_at<CallFeedback>(code, instruction.position);
      note(thread, record, operands[first]);
      const size_t count = instruction.opcode == KR_CALL ? instruction.argument : 0;
      for (size_t i = 0; i < std::min(count, std::size(record.arguments)); ++i) {
        note(record.arguments[i], operands[first + 2 + i]);
      }
    }
  } catch (const std::bad_alloc&) {
    // Feedback is advice, so a record may be missing.
  }
}

Value seen_at(const SeenObjects& seen, size_t index) {
  const Value reference = seen.references[index];
  if (!reference.is_exact<WeakReference>()) {
    return reference;
  }
  const Ref object = reference.as<WeakReference>().get();
  return object.is_none() ? Value() : Value(object);
}

}  // namespace krait
