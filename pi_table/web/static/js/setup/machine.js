// Restarting the table and shutting the Pi down.
