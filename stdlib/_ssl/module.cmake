krait_link_optional(_ssl openssl libssl-dev)
