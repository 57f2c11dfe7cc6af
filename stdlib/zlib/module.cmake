krait_link_optional(zlib zlib zlib1g-dev)
