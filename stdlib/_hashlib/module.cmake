krait_link_optional(_hashlib libcrypto libssl-dev)
