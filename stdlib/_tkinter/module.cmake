krait_link_optional(_tkinter tk tk-dev)
