krait_link_optional(_uuid uuid uuid-dev)
