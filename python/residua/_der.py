"""An array of signatures whose lengths differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def _signature_in(row: bytes) -> bytes:
    """DER's second byte counts the bytes after it."""
    return row[: row[1] + 2] if row[0] else b""


class DerSignatures(Sequence[bytes]):
    """ECDSA or SM2 signatures in DER, from signing an array: a sequence of bytes, in one array.

    `rows` has a row of uint8 for each, with the signature and then zeros. A failed item is empty.
    verify() reads it in place. DerSignatures(rows) takes back rows that were stored or sent.
    """

    def __init__(self, rows: NDArray[np.uint8]) -> None:
        import numpy as np

        if not isinstance(rows, np.ndarray) or rows.dtype != np.uint8 or rows.ndim != 2:
            raise TypeError("the rows must be an array of uint8, shaped (items, bytes)")
        if rows.shape[1] < 2:
            raise TypeError("the rows are too short to hold DER")
        self._rows = np.ascontiguousarray(rows)

    @property
    def rows(self) -> NDArray[np.uint8]:
        """The array, not a copy."""
        return self._rows

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The bytes in each signature."""
        stated = self._rows[:, 1].astype("int64") + 2
        lengths: NDArray[np.int64] = stated.clip(max=self._rows.shape[1]) * (self._rows[:, 0] != 0)
        return lengths

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> bytes: ...
    @overload
    def __getitem__(self, index: slice | NDArray[Any]) -> DerSignatures: ...
    def __getitem__(self, index: Any) -> bytes | DerSignatures:
        """One signature; or several, for a slice, a mask or an array of positions."""
        if isinstance(index, tuple):
            raise TypeError("signatures take one index: for their bytes, index `rows`")
        chosen = self._rows[index]
        return _signature_in(chosen.tobytes()) if chosen.ndim == 1 else DerSignatures(chosen)

    def __iter__(self) -> Iterator[bytes]:
        return (_signature_in(row.tobytes()) for row in self._rows)

    def __eq__(self, other: object) -> bool:
        """Compares as a list of the signatures does."""
        if not isinstance(other, DerSignatures | list):
            return NotImplemented
        return list(self) == list(other)

    def __array__(self, *_arguments: object, **_options: object) -> NDArray[np.uint8]:
        """NumPy would make strings of them, and drop the zeros that end some."""
        raise TypeError("DER signatures differ in length: use `rows`, or sign with format='raw'")

    def __repr__(self) -> str:
        return f"<DerSignatures: {len(self)}>"
