"""The service file, and rehearsals of the install on other systems."""
