"""Errors and notices as users read them."""


class InputError(ValueError):
    """A file, a choice or a setting cannot be used. The message names the cause and the way on."""


class Notice(UserWarning):
    """In Python, something that ensdiv chose or noticed. Pages and commands print the same."""


def first_line(error: Exception) -> str:
    """What a library's error says, without the pages of detail that some add."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
