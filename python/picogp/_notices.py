"""How problems reach the user."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Notice(UserWarning):
    """A warning about a result that is still usable."""


def warn(messages: Iterable[str]) -> None:
    """Issues warnings. Call it from a public function, whose caller's line they then name."""
    for message in messages:
        warnings.warn(message, Notice, stacklevel=3)


@contextmanager
def checked_options() -> Iterator[None]:
    """Turns an option that the native code cannot take into a ValueError that names it."""
    try:
        yield
    except (TypeError, OverflowError) as error:
        raise ValueError(f"an option is not valid: {error.__cause__ or error} ({error})") from None
