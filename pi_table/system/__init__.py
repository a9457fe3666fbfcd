"""The machine that the table runs on: addresses, date, power, heat and the watchdog. May import loose modules only."""
