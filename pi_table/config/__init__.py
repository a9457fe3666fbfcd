"""The config file, and reading text files. May import `hardware` and the loose modules of `pi_table`."""
