"""The table: joins the rules, the camera, the buttons and the dashboard.

May import `engine`, `vision` and `hardware`. Its parts import one way only, from the last of these to the first:
the loose modules; `config` and `system`; `store`; `game`; `camera` and `panel`; `writer`; `web` and `demo`; `cli`.
"""
