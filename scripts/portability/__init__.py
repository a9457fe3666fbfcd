"""Checks of the table on systems other than this one, a module for each. `inside` is what runs in those systems."""
