krait_link_optional(_sqlite3 sqlite3 libsqlite3-dev)
