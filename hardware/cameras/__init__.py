"""Sources of pictures, and the thread that keeps one running. May import the loose modules of `hardware`."""
