"""How failures are reported: of a whole call, and of its items."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from typing import Any

from . import _core

# In the order of Status and ErrorCode, in error.hpp.
_CAUSES = (
    "ok",
    "bad_signature",
    "wrong_length",
    "wrong_digest_length",
    "message_too_long",
    "out_of_range",
    "decryption_failed",
    "fault",
    "no_inverse",
    "bad_modulus",
    "too_large",
    "bad_point",
    "small_order",
    "malformed_signature",
)
_CODES = (
    "invalid_argument",
    "io",
    "malformed_key",
    "unsupported_key",
    "inconsistent_key",
    "password_required",
    "wrong_password",
    "private_key_required",
    "no_device",
    "bad_checkpoint",
    "checkpoint_in_use",
    "internal",
    "stopped",
    "device_failed",
)


@dataclass(frozen=True)
class Failure:
    """Why one item failed: a `cause` to compare, such as "no_inverse", and a `message` to show."""

    cause: str
    message: str


class Error(Exception):
    """A call failed. `code` names the cause, such as "wrong_password" or "no_device"."""

    code = "internal"


class ArgumentError(Error, ValueError):
    """An argument has the right type, but cannot be used."""

    code = "invalid_argument"


class FileError(Error, OSError):
    """A key file or a checkpoint cannot be read or written."""

    code = "io"


class ItemError(Error, ValueError):
    """Some items of a batch failed, and the others were done.

    `failures` maps each failed item's index to a Failure. `results` is what the call would have
    returned: a failed item is None in a list, zeros in an array, and False from verify().
    """

    code = "items_failed"
    failures: dict[int, Failure]
    results: Any


def from_library(code: int, message: bytes) -> Error:
    """The exception for one of the library's."""
    name = _CODES[code]
    error = {"invalid_argument": ArgumentError, "io": FileError}.get(name, Error)(
        os.fsdecode(message)
    )
    error.code = name
    return error


@functools.cache
def _failure_of(status: int) -> Failure:
    return Failure(_CAUSES[status], _core.describe(status))


def report(
    results: object, failed: dict[int, Failure], failures: dict[int, Failure] | None
) -> None:
    """Hands the failed items to the caller's `failures`, or else raises ItemError for them."""
    if failures is not None:
        if not isinstance(failures, dict):
            raise TypeError(f"failures must be a dict, not {type(failures).__name__}")
        failures.clear()
        failures.update(failed)
    elif failed:
        index, first = next(iter(failed.items()))
        others = f" ({len(failed) - 1} more failed)" if len(failed) > 1 else ""
        error = ItemError(f"item {index}: {first.message}{others}")
        error.failures, error.results = failed, results
        raise error


def settle(batch: _core._Batch, failures: dict[int, Failure] | None, *, lone: bool = False) -> Any:
    """The results of one of the extension's batches, or its `lone` result, once it is reported."""
    results, statuses = batch
    if lone:
        results = results[0]
    if statuses or failures is not None:
        report(results, {index: _failure_of(status) for index, status in statuses}, failures)
    return results
