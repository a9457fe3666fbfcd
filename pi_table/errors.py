"""The error that the command line shows as one line."""


class UserError(Exception):
    """Something the user can fix. The message is one line that names the cause, and the file if there is one."""
