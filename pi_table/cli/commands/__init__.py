"""One module for each command of `pi-table`, with `add_arguments(parser)` and `run(args)`.

May import every part of `pi_table`.
"""
