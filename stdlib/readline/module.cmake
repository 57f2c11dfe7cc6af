krait_link_optional(readline readline libreadline-dev HEADER readline/readline.h)
