"""The machine that the table runs on: its addresses and the watchdog."""
