krait_link_optional(_curses ncursesw libncurses-dev HEADER curses.h)
