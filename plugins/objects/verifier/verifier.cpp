#include "verifier/verifier.h"

#include "model.h"
#include "verifier/effects.h"

namespace krait {
namespace verifier {
namespace {

class Walk {
 public:
  Walk(const Code& code, uint32_t start, AbstractFrame frame)
      : code_(code), outline_(code), frame_(std::move(frame)) {
    outline_.add_label(start, start);
    labels_.resize(outline_.label_positions.size());
    for (uint32_t i = 0; !outline_.handlers.empty() && i < code.variable_count; ++i) {
      if (is_shared(code, i)) {
        shared_variables_.push_back(i);
      }
    }
    reach(start, frame_, start);
  }

  // `depths`, if there are any, get the stack's depth where each instruction starts.
  void follow_every_path(int32_t* depths = nullptr) {
    depths_ = depths;
    while (!pending_.empty()) {
      const int32_t label = pending_.back();
      pending_.pop_back();
      labels_[label].is_pending = false;
      frame_ = labels_[label].frame;
      follow_block(outline_.label_positions[label]);
    }
  }

 private:
  struct Label {
    AbstractFrame frame;
    bool is_reached = false;
    bool is_pending = false;
  };

  void reach(uint32_t target, const AbstractFrame& frame, uint32_t source) {
    const int32_t number = outline_.label_at[target];
    Label& label = labels_[number];
    if (!std::exchange(label.is_reached, true)) {
      label.frame = frame;
    } else if (!label.frame.merge(frame, source)) {
      return;
    }
    if (!std::exchange(label.is_pending, true)) {
      pending_.push_back(number);
    }
  }

  void follow_block(uint32_t position) {
    auto handler =
        std::ranges::upper_bound(outline_.handlers, position, {}, &ExceptionHandler::end);
    while (true) {
      const Instruction instruction = decode_instruction(code_.bytecode, position);
      if (depths_ != nullptr) {
        depths_[position] = static_cast<int32_t>(frame_.stack.size());
      }
      if (handler != outline_.handlers.end() && handler->start <= position) {
        apply_under(*handler, instruction);
        handler += instruction.next() == handler->end ? 1 : 0;
      } else {
        apply(code_, instruction, frame_);
      }
      if (has_trait(instruction.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD)) {
        follow_jump(instruction);
      }
      if (has_trait(instruction.opcode, KR_ENDS_BLOCK)) {
        return;
      }
      position = instruction.next();
      if (position == code_.unit_count) {
        throw Fault{instruction.position, "runs off the end of the code"};
      }
      if (outline_.label_at[position] != Outline::kUnlabelled) {
        return reach(position, frame_, instruction.position);
      }
    }
  }

  void follow_jump(const Instruction& jump) {
    if (jump.opcode != KR_FOR_ITER) {
      return reach(jump.target(), frame_, jump.position);
    }
    if (code_.bytecode[size_t{2} * jump.target()] != KR_END_FOR) {
      throw Fault{jump.position, "does not lead to END_FOR"};
    }
    const Entry item = std::exchange(frame_.stack.back(), {kIsLoopEnd});
    reach(jump.target(), frame_, jump.position);
    frame_.stack.back() = item;
  }

  // Any instruction may be where an exception comes, if only from a trace function.
  void apply_under(const ExceptionHandler& handler, const Instruction& instruction) {
    const uint32_t position = instruction.position;
    const size_t depth = size_t{handler.depth} + (handler.pushes_position ? 2 : 1);
    const Fault wrong_depth{position, "has a handler that expects another stack"};
    if (handler.depth > frame_.stack.size() || depth > code_.stack_size ||
        instruction.opcode == KR_RETURN_GENERATOR) {
      throw Fault(wrong_depth);
    }
    at_handler_ = frame_;
    if (instruction.opcode == KR_YIELD_VALUE && !frame_.stack.empty()) {
      at_handler_.stack.back() = {};  // a `throw` puts None in the place of the value
    }
    at_handler_.stack.resize(handler.depth);
    at_handler_.stack.resize(depth);
    if (expects_cells(handler, code_.bytecode)) {
      for (const uint32_t index : shared_variables_) {
        at_handler_.set_variable(code_, index, {kIsValue | kIsCell});
      }
    }
    reach(handler.target, at_handler_, position);
    if (apply(code_, instruction, frame_) < handler.depth) {
      throw Fault(wrong_depth);
    }
  }

  const Code& code_;
  Outline outline_;
  AbstractFrame frame_;
  AbstractFrame at_handler_;  // kept for its memory
  std::vector<uint32_t> shared_variables_;
  std::vector<Label> labels_;
  std::vector<int32_t> pending_;
  int32_t* depths_ = nullptr;
};

Error raise_fault(Thread& thread, const Code& code, const Fault& fault) {
  const Value name = code.parts.qualified_name;
  const uint32_t offset = 2 * fault.position;
  const uint8_t opcode = code.bytecode[offset];
  if (fault.reason == nullptr) {
    return raise(thread, SystemError, "bad bytecode in {}: unknown opcode {} at offset {}", name,
                 int{opcode}, offset);
  }
  const char* instruction = fault.position < code.unit_count ? opcode_name(opcode) : "the end";
  return raise(thread, SystemError, "bad bytecode in {}: {} at offset {} {}", name, instruction,
               offset, fault.reason);
}

}  // namespace
}  // namespace verifier

Status verify_code(Thread& thread, Code& code) {
  try {
    verifier::Walk(code, 0, verifier::AbstractFrame::at_start(code)).follow_every_path();
  } catch (const verifier::Fault& fault) {
    return verifier::raise_fault(thread, code, fault);
  } catch (const std::bad_alloc&) {
    return no_memory(thread);
  }
  code.is_verified = true;
  return Ok;
}

const int32_t* stack_depths(Code& code) {
  if (code.depths != nullptr) {
    return code.depths.get();
  }
  try {
    auto depths = std::make_unique<int32_t[]>(code.unit_count);
    std::fill_n(depths.get(), code.unit_count, -1);
    verifier::Walk walk(code, 0, verifier::AbstractFrame::at_start(code));
    walk.follow_every_path(depths.get());
    code.depths = std::move(depths);
    return code.depths.get();
  } catch (const verifier::Fault&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

bool can_go_on_at(const KrFrame& frame, uint32_t position, size_t depth) {
  try {
    const auto& code = static_cast<const Code&>(*frame.code);
    verifier::Walk(code, position, verifier::AbstractFrame::of(frame, depth)).follow_every_path();
    return true;
  } catch (const verifier::Fault&) {
    return false;
  }
}

}  // namespace krait
