"""The error for a picture that cannot be read."""


class PictureError(ValueError):
    """A file or array is not a picture that can be read. The message names the cause, and the file if there is one."""
