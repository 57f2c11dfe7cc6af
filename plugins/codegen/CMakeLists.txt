krait_add_plugin(codegen)
