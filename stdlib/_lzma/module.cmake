krait_link_optional(_lzma liblzma liblzma-dev)
