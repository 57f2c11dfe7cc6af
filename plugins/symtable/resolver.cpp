// On the way in, a block classifies its own names by looking outwards. On the way out, it receives
// the names that its children capture: its own become cells, and the others pass through it.
#include "resolver.h"

#include <algorithm>

namespace krait::symtable {
namespace {

using Names = std::vector<Name>;

// The trait by which a class provides the cell `name` to the scopes in it, or zero.
uint32_t implicit_cell_trait(Name name) {
  if (name == "__class__") {
    return KR_SCOPE_NEEDS_CLASS_CELL;
  }
  if (name == "__classdict__") {
    return KR_SCOPE_NEEDS_CLASS_DICT;
  }
  return name == "__conditional_annotations__" ? KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS : 0;
}

uint32_t own_flags(const Block& block, Name name) {
  int number = block.names.find(name);
  bool is_own = number != NameIndex::kAbsent && number < block.own_symbol_count;
  return is_own ? block.symbols[number].flags : 0;
}

// The flags of the variable `name` that a function around `block` offers, or zero.
uint32_t enclosing_variable(const Block& block, Name name) {
  for (const Block* outer = block.parent; outer != nullptr; outer = outer->parent) {
    if (outer->kind == KR_SCOPE_CLASS && implicit_cell_trait(name) != 0) {
      return KR_DEF_LOCAL;
    }
    uint32_t flags = outer->is_function_like() ? own_flags(*outer, name) : 0;
    if ((flags & KR_DEF_GLOBAL) != 0) {
      return 0;
    }
    if ((flags & KR_DEF_BOUND) != 0) {
      return flags;
    }
  }
  return 0;
}

const Block& enclosing_class(const Block& block) {
  const Block* outer = block.parent;
  while (outer->kind != KR_SCOPE_CLASS) {
    outer = outer->parent;
  }
  return *outer;
}

bool is_captured_by_a_child(Block& block, Name name) {
  return std::any_of(block.children.begin(), block.children.end(), [name](Block* child) {
    if (child->has(KR_SCOPE_IS_INLINED)) {
      return is_captured_by_a_child(*child, name);
    }
    const KrSymbol* symbol = child->find(name);
    return symbol != nullptr && symbol->binding == KR_BINDING_FREE;
  });
}

class Resolver {
 public:
  explicit Resolver(Host host) : host_(host) {}

  // Returns the names that `block` needs from the scopes around it.
  Names resolve(Block& block) {
    host_.check_stack();
    Names needed;
    block.own_symbol_count = block.names.size();
    for (KrSymbol& symbol : block.symbols) {
      symbol.binding = classify(block, view(symbol.name), symbol.flags);
      if (symbol.binding == KR_BINDING_FREE) {
        needed.push_back(view(symbol.name));
      }
    }

    NameIndex captured;
    for (Block* child : block.children) {
      Names names = resolve(*child);
      if (child->has(KR_SCOPE_IS_COMPREHENSION) && !child->has(KR_SCOPE_IS_GENERATOR) &&
          !block.has(KR_SCOPE_SEES_CLASS)) {
        inline_comprehension(block, *child, names);
      }
      for (Name name : names) {
        captured.add(name);
      }
    }
    for (Name name : captured.keys()) {
      if (!provide(block, name)) {
        pass_through(block, name);
        needed.push_back(name);
      }
    }
    if (block.is_function_like()) {
      for (KrSymbol& symbol : block.symbols) {
        if (symbol.binding == KR_BINDING_LOCAL && (symbol.flags & KR_DEF_COMP_CELL) != 0) {
          symbol.binding = KR_BINDING_CELL;
        }
      }
    }
    return needed;
  }

 private:
  KrBinding classify(const Block& block, Name name, uint32_t flags) const {
    if ((flags & KR_DEF_NONLOCAL) != 0) {
      check_nonlocal(block, name, flags);
      return KR_BINDING_FREE;
    }
    if ((flags & KR_DEF_GLOBAL) != 0) {
      return KR_BINDING_GLOBAL_EXPLICIT;
    }
    if ((flags & KR_DEF_BOUND) != 0) {
      return KR_BINDING_LOCAL;
    }
    // As in the class body itself, a name that the class binds falls back on the globals. The cell
    // through which it sees the class is captured even so.
    if (block.has(KR_SCOPE_SEES_CLASS) && name != "__classdict__") {
      uint32_t in_class = enclosing_class(block).flags_of(name);  // with its earlier comprehensions
      if ((in_class & KR_DEF_GLOBAL) != 0) {
        return KR_BINDING_GLOBAL_EXPLICIT;
      }
      if ((in_class & KR_DEF_BOUND) != 0 && (in_class & KR_DEF_NONLOCAL) == 0) {
        return KR_BINDING_GLOBAL_IMPLICIT;
      }
    }
    return enclosing_variable(block, name) != 0 ? KR_BINDING_FREE : KR_BINDING_GLOBAL_IMPLICIT;
  }

  void check_nonlocal(const Block& block, Name name, uint32_t flags) const {
    KrSpan span = block.declarations.at(name);
    if ((flags & KR_DEF_GLOBAL) != 0) {
      host_.syntax_error(span, {"name '", name, "' is nonlocal and global"});
    }
    if (block.kind == KR_SCOPE_MODULE) {
      host_.syntax_error(span, {"nonlocal declaration not allowed at module level"});
    }
    uint32_t outer_flags = enclosing_variable(block, name);
    if (outer_flags == 0) {
      host_.syntax_error(span, {"no binding for nonlocal '", name, "' found"});
    }
    if ((outer_flags & KR_DEF_TYPE_PARAM) != 0) {
      host_.syntax_error(span, {"nonlocal binding not allowed for type parameter '", name, "'"});
    }
  }

  // Moves the names of a comprehension into the frame of `block`, and drops from `needed` those
  // that no longer have to be captured.
  static void inline_comprehension(Block& block, Block& comprehension, Names& needed) {
    comprehension.traits |= KR_SCOPE_IS_INLINED;
    bool is_class = block.kind == KR_SCOPE_CLASS;
    NameIndex settled;
    for (KrSymbol& inner : comprehension.symbols) {
      Name name = view(inner.name);
      if ((inner.flags & KR_DEF_PARAM) != 0) {
        continue;
      }
      // A class body cannot read its own implicit cells.
      if (is_class && inner.binding == KR_BINDING_FREE && implicit_cell_trait(name) != 0) {
        inner.binding = KR_BINDING_GLOBAL_IMPLICIT;
        if (!is_captured_by_a_child(comprehension, name)) {
          settled.add(name);
        }
      }
      KrSymbol& outer = block.find_or_add(name);
      if (outer.binding == KR_BINDING_UNKNOWN) {
        outer = inner;
      } else if (inner.binding == KR_BINDING_FREE && (outer.flags & KR_DEF_BOUND) != 0 &&
                 !is_class && !is_captured_by_a_child(comprehension, name)) {
        settled.add(name);
      }
      if (inner.binding == KR_BINDING_CELL || (inner.flags & KR_DEF_COMP_CELL) != 0) {
        outer.flags |= KR_DEF_COMP_CELL;
      }
    }
    std::erase_if(needed, [&settled](Name name) { return settled.contains(name); });
  }

  // Makes a cell for `name`, if `block` is where it belongs.
  static bool provide(Block& block, Name name) {
    if (block.kind == KR_SCOPE_CLASS) {
      block.traits |= implicit_cell_trait(name);
      return implicit_cell_trait(name) != 0;
    }
    KrSymbol* symbol = block.find(name);
    if (!block.is_function_like() || symbol == nullptr || symbol->binding != KR_BINDING_LOCAL) {
      return false;
    }
    symbol->binding = KR_BINDING_CELL;
    return true;
  }

  static void pass_through(Block& block, Name name) {
    KrSymbol& symbol = block.find_or_add(name);
    if (symbol.binding == KR_BINDING_UNKNOWN) {
      symbol.binding = KR_BINDING_FREE;
    } else if (block.kind == KR_SCOPE_CLASS || block.has(KR_SCOPE_SEES_CLASS)) {
      symbol.flags |= KR_DEF_FREE_CLASS;
    }
  }

  Host host_;
};

}  // namespace

void resolve(Host host, Block& module) {
  Resolver(host).resolve(module);
}

}  // namespace krait::symtable
