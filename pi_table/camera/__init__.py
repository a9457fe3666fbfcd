"""The camera's thread, its recent pictures, and advice on the picture. May import `vision` and `hardware`."""
