#include "ir/printer.h"

#include <bit>
#include <sstream>

namespace krait::jit {
namespace {

constexpr const char* kOpNames[] = {
#define KR_OP(name, text, traits) text,
#include "ir/ops.def"
#undef KR_OP
};

constexpr const char* kConditionNames[] = {"==", "!=", "<",   ">=",  "<=", ">",   "u<",  "u>=",
                                           "!&", "&",  "f==", "f!=", "f<", "f!<", "f<=", "f!<="};
constexpr const char* kReadinessNames[] = {"", " prepared", " unprepared"};

class Printer {
 public:
  explicit Printer(const Node& node) : node_(node) {}

  std::string print(const Block& block) {
    if (node_.has_result) {
      out_ << 'v' << node_.id << " = ";
    }
    out_ << kOpNames[static_cast<size_t>(node_.op)] << ' ';
    print_operands();
    if (has_trait(node_.op, kEndsBlock)) {
      for (const Block* successor : block.successors()) {
        out_ << " b" << successor->index;
      }
    }
    return out_.str();
  }

 private:
  void print_operands() {
    switch (node_.op) {
      case Op::kLoad:
        return print_address();
      case Op::kStore:
        print_address();
        out_ << ", ";
        return print_value(*node_.inputs[1]);
      case Op::kTest:
      case Op::kGuard:
      case Op::kBranch:
        node_.width != 0 ? print_address() : print_value(*node_.inputs[0]);
        out_ << ' ' << kConditionNames[static_cast<size_t>(node_.condition)] << ' ';
        return print_value(*node_.inputs[1]);
      case Op::kRelease:
        print_value(*node_.inputs[0]);
        out_ << kReadinessNames[node_.number];
        return;
      default:
        for (size_t i = 0; i < node_.inputs.size(); ++i) {
          out_ << (i != 0 ? ", " : "");
          print_value(*node_.inputs[i]);
        }
    }
  }

  void print_address() {
    out_ << '[';
    print_value(*node_.inputs[0]);
    if (node_.scale != 0) {
      out_ << " + " << int{node_.scale} << " * ";
      print_value(*node_.inputs.back());
    }
    out_ << " + " << node_.number << ']';
  }

  void print_value(const Node& value) {
    if (!has_trait(value.op, kIsFloating)) {
      out_ << 'v' << value.id;
    } else if (!value.is_constant()) {
      out_ << kOpNames[static_cast<size_t>(value.op)];
    } else if (value.is_float) {
      out_ << std::bit_cast<double>(value.number) << 'f';
    } else if (value.fact.forms != 0) {
      print_python_constant(value.value());
    } else if (value.number == static_cast<int32_t>(value.number)) {
      out_ << value.number;
    } else {
      out_ << "0x" << std::hex << value.number << std::dec;
    }
  }

  void print_python_constant(Value value) {
    if (!value || value.is_absent()) {
      out_ << (value ? "Absent" : "null");
    } else if (value.is_bool() || value.is_none()) {
      out_ << (value.is_none() ? "None" : value == True ? "True" : "False");
    } else if (value.is_small_int()) {
      out_ << "int(" << value.small_int() << ')';
    } else if (value.is_immediate_float()) {
      out_ << "float(" << value.immediate_float() << ')';
    } else {
      out_ << '<' << class_of(value).display_name << '>';
    }
  }

  const Node& node_;
  std::ostringstream out_;
};

}  // namespace

std::string print(const Node& node, const Block& block) {
  return Printer(node).print(block);
}

}  // namespace krait::jit
