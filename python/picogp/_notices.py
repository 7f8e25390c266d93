"""How problems reach the user."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Notice(UserWarning):
    """What a user should know of a result that is usable all the same."""


def warn(messages: Iterable[str]) -> None:
    """For a public function to call, since the warning names the line that called that."""
    for message in messages:
        warnings.warn(message, Notice, stacklevel=3)


@contextmanager
def checked_options() -> Iterator[None]:
    """Turns an option that the native code cannot take into a ValueError that names it."""
    try:
        yield
    except (TypeError, OverflowError) as error:
        raise ValueError(f"an option is not valid: {error.__cause__ or error} ({error})") from None
