"""Checks arguments, and brings them to the few forms that the extension takes.

NumPy is imported only once an array is seen or asked for.
"""

from __future__ import annotations

import operator
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from . import _core
from ._der import DerSignatures
from ._errors import ArgumentError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

Words: TypeAlias = "NDArray[np.unsignedinteger[Any]]"
Rows: TypeAlias = "NDArray[np.uint8]"
Buffer: TypeAlias = bytes | bytearray | memoryview
Path: TypeAlias = str | os.PathLike[str]

# DLPack's device types.
DLPACK_CPU = 1
DLPACK_CUDA = 2


def unsigned(value: SupportsIndex, name: str) -> int:
    """An option or a count, which the extension takes in 32 bits."""
    number = operator.index(value)
    if not 0 <= number < 2**32:
        raise ArgumentError(f"{name} must be from 0 to 2**32 - 1")
    return number


def path_bytes(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError("a path cannot hold a null character")
    return encoded


def curve_name(curve: object) -> str:
    if not isinstance(curve, str):
        raise TypeError(f'a curve is a name, such as "p256", not {type(curve).__name__}')
    return curve


def is_on_gpu(value: Any) -> bool:
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] == DLPACK_CUDA


def is_integer(value: object) -> bool:
    """An array has __index__ whatever its shape, and gmpy2's integers have __array__."""
    return hasattr(value, "__index__") and getattr(value, "ndim", 0) == 0


def _is_array(value: object) -> bool:
    return hasattr(value, "__array__") or hasattr(value, "__dlpack__")


def _host_array(value: Any) -> NDArray[Any]:
    if isinstance(getattr(value, "_handle", None), _core.Residues):
        raise TypeError("expected integers, not Residues: use their operators, or tolist()")
    if is_on_gpu(value):
        raise TypeError("the array is on a GPU: compute with Residues(array, modulus), or copy it")
    import numpy as np

    if np.ma.is_masked(value):
        raise ArgumentError("the array has masked values: fill them, or leave them out")
    return np.asarray(value) if hasattr(value, "__array__") else np.from_dlpack(value)


def as_list(values: object, wanted: str) -> list[Any]:
    """Sets and dicts are refused, as their order would not match that of the results."""
    if isinstance(values, Sequence | Iterator) and not isinstance(values, str | bytes | bytearray):
        return values if isinstance(values, list) else list(values)
    if _is_array(values) and (array := _host_array(values)).ndim == 1:
        return list(array.tolist())
    raise TypeError(f"expected {wanted}, not {type(values).__name__}")


def _word_array(array: NDArray[Any]) -> Words:
    """The same words, aligned and contiguous, with rows of a multiple of four bytes."""
    import numpy as np

    if array.ndim != 2 or array.shape[1] == 0:
        raise ArgumentError(f"an array of words is shaped (items, words), not {array.shape}")
    if array.dtype.kind != "u" or not array.dtype.isnative:
        raise TypeError(f"an array of words is unsigned and little-endian, not {array.dtype}")
    if missing := -array.shape[1] * array.itemsize % 4:
        array = np.pad(array, ((0, 0), (0, missing // array.itemsize)))
    if not array.flags.c_contiguous or array.ctypes.data % 4:
        array = array.copy()
    return array


def operand(value: Any) -> _core._Operand:
    """Integers, as an int, a Modulus, a list or an array of words."""
    if isinstance(value, (int, list, _core.Modulus)):
        return value
    if is_integer(value):
        return operator.index(value)
    if _is_array(value):
        array = _host_array(value)
        if array.ndim > 1:
            return _word_array(array)
        if array.dtype.kind not in "iuO":
            raise TypeError(f"expected integers, not {array.dtype}")
        return operand(array.tolist())
    return as_list(value, "an integer, a sequence of them or an array of words")


def strings(value: Any) -> _core._Strings:
    """Byte strings, as a list or an array of rows. One alone is a list of one."""
    if isinstance(value, Buffer):
        return [value]
    if isinstance(value, DerSignatures):
        return (value.rows,)
    if _is_array(value) and (array := _host_array(value)).dtype.kind != "O":
        if array.ndim != 2 or array.dtype != "uint8":
            found = f"{array.dtype} shaped {array.shape}"
            raise TypeError(f"an array of bytes is uint8, shaped (items, bytes), not {found}")
        return array if array.flags.c_contiguous else array.copy()
    return as_list(value, "bytes, a sequence of them or an array of rows")


def allocator(dtype: DTypeLike) -> _core._Allocate:
    """Makes arrays of results with this type of word."""
    import numpy as np

    word = np.dtype(dtype)
    if word.kind != "u" or not word.isnative:
        raise TypeError(f"an array of words is unsigned and little-endian, not {word}")
    return lambda rows, length: np.empty((rows, -(-length // word.itemsize)), word)


def allocator_like(*arguments: _core._Operand) -> _core._Allocate:
    """Makes arrays like the first among the arguments. None if there is none."""
    for argument in arguments:
        if not isinstance(argument, (int, list, _core.Modulus)):
            return allocator(argument.dtype)
    return None
