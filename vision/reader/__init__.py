"""A picture to a `Reading`: the finder, the classifier, and the choice among their faces.

May import the loose modules of `vision`, but not the tracker or the simulator.
"""
