"""`python -m pi_table` is the `pi-table` command."""

from pi_table.cli import main

raise SystemExit(main())
