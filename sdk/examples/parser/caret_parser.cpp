// A parser that wraps Krait's own. In source that starts with "# caret: power", it makes `^` mean
// `**`. The library passes through it too, which is why it asks for the mark.
#include <krait/abi/parser.h>
#include <krait/compiler/ast_walk.h>
#include <krait/compiler/host.h>

namespace {

using namespace krait::compiler;

// A provider that requires its own service gets the usual one.
const KrParserService* usual = nullptr;

// The schema describes every node, so one function can visit them all.
void rewrite(Host host, AstNode node) {
  host.check_stack();
  for (const AstField& field : node.variant().fields) {
    for (size_t i = 0; i < node.slot_count(field); ++i) {
      const AstSlot slot = node.slot(field, i);
      if (slot.type == AstType::Operator && slot.as<KrAstOperator>() == KR_AST_BIT_XOR) {
        slot.as<KrAstOperator>() = KR_AST_POW;
      } else if (layout_of(slot.type).is_node() && slot.as<void*>() != nullptr) {
        rewrite(host, AstNode::in(slot));
      }
    }
  }
}

KrAstMod* parse(KrCompileHost* raw, const KrCompileOptions* options, KrText source, bool is_bytes) {
  KrAstMod* tree = usual->parse(raw, options, source, is_bytes);
  if (tree == nullptr || !view(source).starts_with("# caret: power")) {
    return tree;
  }
  return run_stage(raw, [&](Host host) {
    rewrite(host, {AstType::Mod, tree});
    return tree;
  });
}

KrParserService service{KR_PARSER_SERVICE, parse, nullptr, nullptr, nullptr};

// Tokens are the usual parser's affair.
void connect(const KrHost* /*host*/) {
  service.open_tokens = usual->open_tokens;
  service.next_token = usual->next_token;
  service.close_tokens = usual->close_tokens;
}

const KrService* const provided[] = {&service.service};
const KrRequirement required[] = {
    {KR_PARSER_SERVICE, "parser", reinterpret_cast<const void**>(&usual)}};

}  // namespace

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "caret_parser",
                                      .version = "1.0",
                                      .layout_id = 0,
                                      .provided = provided,
                                      .provided_count = 1,
                                      .required = required,
                                      .required_count = 1,
                                      .connect = connect};
