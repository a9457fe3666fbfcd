"""Buttons, lights, tones and the vibration sensor. May import the loose modules of `hardware`."""
