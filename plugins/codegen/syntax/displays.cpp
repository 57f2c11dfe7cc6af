// Tuples, lists, sets and dicts that are written out, and sequences as targets.
#include "syntax/nodes.h"

namespace krait::codegen {

void Generator::compile_sequence(Expr expression) {
  Exprs items = each(expression->list.elts);
  if (expression->list.ctx == KR_AST_LOAD) {
    return build_sequence(expression->span, expression->kind, items);
  }
  if (expression->list.ctx == KR_AST_DEL) {
    return compile(items);
  }
  if (std::count_if(items.begin(), items.end(), is_starred) > 1) {
    host_.syntax_error(expression->span, {"multiple starred expressions in assignment"});
  }
  size_t star = std::find_if(items.begin(), items.end(), is_starred) - items.begin();
  unpack(expression->span, items.size(), star, "assignment");
  for (Expr item : items) {
    compile(is_starred(item) ? item->starred.value : item);
  }
}

// `star` is the position of the starred target, or `count` if there is none.
void Generator::unpack(KrSpan at, size_t count, size_t star, std::string_view where) {
  if (star == count) {
    return emit_count(at, KR_UNPACK_SEQUENCE, count);
  }
  size_t after = count - star - 1;
  if (star > UINT8_MAX || after >= INT32_MAX >> 8) {
    host_.syntax_error(at, {"too many expressions in star-unpacking ", where});
  }
  emit_count(at, KR_UNPACK_EX, after << 8 | star);
}

void Generator::build_sequence(KrSpan at, KrAstExprKind kind, Exprs items, size_t already_pushed) {
  bool is_set = kind == KR_AST_SET;
  Opcode build = is_set ? KR_BUILD_SET : KR_BUILD_LIST;
  // The items before the first star go on the stack, if there are few enough of all.
  size_t stacked = 0;
  bool is_long = already_pushed + items.size() > kStackItemLimit;
  if (!is_long) {
    stacked = std::find_if(items.begin(), items.end(), is_starred) - items.begin();
  }
  compile(items.first(stacked));
  if (stacked == items.size()) {
    return emit_count(at, kind == KR_AST_TUPLE ? KR_BUILD_TUPLE : build, already_pushed + stacked);
  }

  emit_count(at, build, already_pushed + stacked);
  for (Expr item : items.subspan(stacked)) {
    if (is_starred(item)) {
      compile(item->starred.value);
      emit(at, is_set ? KR_SET_UPDATE : KR_LIST_EXTEND, 1);
    } else {
      compile(item);
      emit(at, is_set ? KR_SET_ADD : KR_LIST_APPEND, 1);
    }
  }
  if (kind == KR_AST_TUPLE) {
    emit_intrinsic(at, KR_INTRINSIC_LIST_TO_TUPLE);
  }
}

void Generator::build_dict_part(Expr expression, size_t begin, size_t end) {
  KrSpan at = expression->span;
  bool is_long = 2 * (end - begin) > kStackItemLimit;
  if (is_long) {
    emit(at, KR_BUILD_MAP, 0);
  }
  for (size_t i = begin; i < end; ++i) {
    compile(expression->dict.keys.items[i]);
    compile(expression->dict.values.items[i]);
    if (is_long) {
      emit(at, KR_MAP_ADD, 1);
    }
  }
  if (!is_long) {
    emit_count(at, KR_BUILD_MAP, end - begin);
  }
}

// The first part is the dict, and each later part or `**value` is merged into it.
void Generator::compile_dict(Expr expression) {
  constexpr size_t kLongestPart = kStackItemLimit / 2 + 2;
  Exprs keys = each(expression->dict.keys);
  size_t next = 0;
  auto build_part = [&] {
    size_t begin = next;
    while (next < keys.size() && keys[next] != nullptr && next - begin < kLongestPart) {
      ++next;
    }
    build_dict_part(expression, begin, next);
  };
  build_part();
  while (next < keys.size()) {
    if (keys[next] == nullptr) {
      compile(expression->dict.values.items[next++]);
    } else {
      build_part();
    }
    emit(expression->span, KR_DICT_UPDATE, 1);
  }
}

}  // namespace krait::codegen
