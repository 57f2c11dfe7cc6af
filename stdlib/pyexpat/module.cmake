krait_link_optional(pyexpat expat libexpat1-dev)
