krait_link_optional(_dbm "gdbm_compat;gdbm" libgdbm-compat-dev HEADER ndbm.h)
