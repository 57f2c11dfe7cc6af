krait_add_own_plugin(eval_switch)
target_precompile_headers(eval_switch PRIVATE <semantics/semantics.h> <algorithm> <vector>)
krait_add_semantics(eval_switch)
