"""One module a subcommand. Its docstring is its help, and it has `add_arguments(parser)` and `run(args)`."""
