"""The halves of the checks that run inside another system. Most run on its bare Python, with no package installed."""
