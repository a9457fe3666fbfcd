"""A table served to a real browser, for the screenshots, the benchmark and the tests of the pages."""
