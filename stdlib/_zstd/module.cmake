krait_link_optional(_zstd libzstd libzstd-dev)
