"""The errors that are meant to be read."""


class UserError(Exception):
    """A problem told in one line, with its cause and remedy, and never as a traceback."""


class ModelError(UserError):
    """No model answered."""
