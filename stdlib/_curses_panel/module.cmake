krait_link_optional(_curses_panel "panelw;ncursesw" libncurses-dev HEADER panel.h)
