"""The package's exceptions, and the wording that its messages share."""

import difflib
from collections.abc import Iterable, Sequence


class FormatError(ValueError):
    """A file is not a recording that can be read."""


class CaptureError(RuntimeError):
    """A capture could not start, or ended early. Whatever it sampled is kept."""


class TooLargeError(MemoryError, ValueError):
    """What was asked for would not fit in memory, so it was not started."""


def suggestion(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a wrong one, or else all of them."""
    by_lower_case = {option.lower(): option for option in known}
    near = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1)
    if near:
        return f"Did you mean {by_lower_case[near[0]]!r}?"
    return f"Choose from {', '.join(by_lower_case.values())}."


def check_choice(value: object, known: Sequence[str], label: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{label} must be one of {', '.join(map(repr, known))}, not {value!r:.60}.")
    if value not in known:
        raise ValueError(f"{label} is {value!r}. {suggestion(value, known)}")
    return value
