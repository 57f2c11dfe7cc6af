krait_link_optional(_gdbm gdbm libgdbm-dev HEADER gdbm.h)
