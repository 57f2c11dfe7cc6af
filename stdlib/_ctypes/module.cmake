krait_link_optional(_ctypes libffi libffi-dev)
