"""The camera's thread, the choice of camera, the recording of recent throws, and advice on the picture.

May import `vision`, `hardware`, `engine`, `pi_table.store` and the loose modules of `pi_table`.
"""
