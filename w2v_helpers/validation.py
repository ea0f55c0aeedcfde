"""Checks that refuse invalid input, naming the cause and the fix."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import psutil

# The rest is left to the libraries' own allocations and to other programs.
MAX_MEMORY_FRACTION = 0.5


def parse_option(name: str, value: str, options: Collection[str]) -> str:
    """Return the option that `value` spells, in any letter case and with "-" or " " for "_"."""
    option = str(value).strip().lower().replace("-", "_").replace(" ", "_")
    if option not in options:
        raise ValueError(f"{name} must be {' or '.join(map(repr, options))}, got {value!r}.")
    return option


def require_positive_integer(**values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, Integral) or int(value) < 1:
            raise ValueError(f"{name} must be an integer >= 1, got {value!r}.")


def require_non_negative(**values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
            raise ValueError(f"{name} must be a finite number >= 0, got {value!r}.")


def require_memory(byte_count: float, subject: str, fix: str) -> None:
    limit = psutil.virtual_memory().total * MAX_MEMORY_FRACTION
    if byte_count > limit:
        raise MemoryError(
            f"{subject} would need {byte_count / 1e9:,.1f} GB. The limit is {limit / 1e9:,.1f} GB, "
            f"{MAX_MEMORY_FRACTION:.0%} of physical memory. {fix}"
        )
