"""Keys, of RSA or on a curve: reading, making and writing them."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Self, SupportsIndex, Unpack, overload

from . import _core
from ._arguments import Buffer, Path, Rows, allocator, curve_name, path_bytes, unsigned
from ._engine import Engine, chosen
from ._errors import ArgumentError, settle
from ._operations import PrivateOperations, PublicOperations
from ._options import SignatureOptions, signing

# A private RSA key of 1024 bits has about 810 characters in base64.
_SHORTEST_RSA_KEY_TEXT = 768
# A curve's key in base64, which begins with DER's 0x30 and a length, and has 48 bytes or more.
_SHORT_KEY_TEXT = re.compile(r"\s*M[C-I][A-Za-z0-9+/\s]{62,}=*\s*")


class Curve(NamedTuple):
    """What a curve does, and the `size` in bytes of its private keys and shared secrets."""

    size: int
    can_sign: bool
    can_derive: bool


CURVES: Mapping[str, Curve] = MappingProxyType(
    {name: Curve(size, signs, derives) for name, size, signs, derives in _core.curves()}
)


class PublicKey(PublicOperations):
    """A public key of any `algorithm`, from load_public_key(). Threads may share it.

    Methods take one bytes-like message, a sequence of them, or an array of uint8 with a row for
    each, and answer in kind. All take the keywords `engine` and `failures`, as powmod() does.
    Those that do not suit the algorithm raise ArgumentError.
    """

    _algorithm: str

    def __init__(self, handle: _core.Keys) -> None:
        self._keys = handle
        self._algorithm = handle.algorithm()

    @classmethod
    def from_bytes(cls, curve: str, encoded: Buffer) -> Self:
        """The key with these public_bytes(), compressed or not. The point is checked."""
        return cls(_core.public_from_bytes(curve_name(curve), memoryview(encoded).tobytes()))

    @property
    def algorithm(self) -> str:
        """One of the names in CURVES, or else "rsa"."""
        return self._algorithm

    @property
    def bits(self) -> int:
        """The length of an RSA modulus, or 8 times a curve's size."""
        return self._keys.bits()

    @property
    def modulus(self) -> int:
        """RSA's modulus, n."""
        return int.from_bytes(_core.modulus(self._keys))

    @property
    def exponent(self) -> int:
        """RSA's public exponent, e."""
        return int.from_bytes(_core.exponent(self._keys))

    def public_pem(self) -> str:
        """The public key, as SubjectPublicKeyInfo."""
        return self._keys.public_pem()

    def public_bytes(self, *, compressed: bool = False) -> bytes:
        """A curve's point, by SEC 1, RFC 8032 or RFC 7748. Only SEC 1 has two forms."""
        batch = _core.public_bytes(self._keys, chosen(None)._handle, bool(compressed), None)
        point: bytes = settle(batch, None, lone=True)
        return point

    def signature_hash(self, **options: Unpack[SignatureOptions]) -> str:
        """The name of the hash that sign() and verify() use with these options."""
        return _core.signature_hash(self._keys, signing(self._is_rsa, **options)[1])

    def sm2_identity_hash(self, identity: str | Buffer | None = None) -> bytes:
        """What SM2 hashes before the message, for making `prehashed` digests."""
        return _core.sm2_identity_hash(self._keys, signing(False, sm2_identity=identity)[1])

    def __repr__(self) -> str:
        kind = f"RSA, {self.bits} bits" if self._is_rsa else self._algorithm
        return f"<{type(self).__name__}: {kind}>"


class PrivateKey(PublicKey, PrivateOperations):
    """A private key, from load_key() or generate_key(). It serves as its public key too."""

    @classmethod
    def from_bytes(cls, curve: str, encoded: Buffer) -> Self:
        """The key with these private_bytes()."""
        return cls(_core.private_from_bytes(curve_name(curve), memoryview(encoded).tobytes()))

    def public_key(self) -> PublicKey:
        """The public half alone."""
        return PublicKey(self._keys.public_half())

    def private_pem(self) -> str:
        """The private key, as PKCS#8 without encryption."""
        return self._keys.private_pem()

    def private_bytes(self) -> bytes:
        """A curve's secret: a big-endian number, or the string of RFC 8032 or RFC 7748."""
        batch = _core.private_bytes(self._keys, chosen(None)._handle, None)
        secret: bytes = settle(batch, None, lone=True)
        return secret


class Keys(PrivateOperations):
    """A key for each item of a batch: Keys(keys).sign(messages). Keep it for many calls.

    It has the batch methods of a key. The keys are all RSA's, of any sizes, or all on curves.
    """

    def __init__(self, keys: Iterable[PublicKey]) -> None:
        handles = []
        for key in keys:
            if not isinstance(key, PublicKey):
                raise TypeError(f"item {len(handles)} is {type(key).__name__}, not a key")
            handles.append(key._keys)
        self._hold(_core.Keys.join(handles))

    def _hold(self, handle: _core.Keys) -> None:
        self._keys = handle
        self._algorithm = handle.algorithm() if handle.size() else None

    @classmethod
    def generate(
        cls,
        count: int,
        bits: int | None = None,
        *,
        curve: str | None = None,
        exponent: int | None = None,
        engine: Engine | None = None,
    ) -> Self:
        """New keys, as from generate_keys(), but without a Python object for each."""
        keys = cls(())
        keys._hold(_generate(chosen(engine), unsigned(count, "count"), bits, curve, exponent))
        return keys

    @overload
    def public_bytes(
        self, *, compressed: bool = False, array: Literal[False] = False
    ) -> list[bytes]: ...
    @overload
    def public_bytes(self, *, compressed: bool = False, array: Literal[True]) -> Rows: ...
    def public_bytes(self, *, compressed: bool = False, array: bool = False) -> Any:
        """Each key's point, in a list or in the rows of an `array`."""
        allocate = allocator("uint8") if array else None
        return _core.public_bytes(self._keys, chosen(None)._handle, bool(compressed), allocate)[0]

    @overload
    def private_bytes(self, *, array: Literal[False] = False) -> list[bytes]: ...
    @overload
    def private_bytes(self, *, array: Literal[True]) -> Rows: ...
    def private_bytes(self, *, array: bool = False) -> Any:
        """Each key's secret, in a list or in the rows of an `array`."""
        allocate = allocator("uint8") if array else None
        return _core.private_bytes(self._keys, chosen(None)._handle, allocate)[0]

    def __len__(self) -> int:
        return self._keys.size()

    def __getitem__(self, index: SupportsIndex) -> Any:
        """The PrivateKey or PublicKey at this position."""
        handle = self._keys.item(range(len(self))[operator.index(index)])
        return PrivateKey(handle) if handle.is_private() else PublicKey(handle)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Keys: {len(self)}>"


def _is_key_text(source: str) -> bool:
    """A path is quoted in errors, so a key must not pass for one, even without its PEM lines."""
    if "-----BEGIN" in source:
        return True
    may_be_key = len(source) >= _SHORTEST_RSA_KEY_TEXT or _SHORT_KEY_TEXT.fullmatch(source)
    # Path.exists() raises for a long name, and quotes it.
    return bool(may_be_key) and not os.path.exists(source)  # noqa: PTH110


def _key_file(
    source: Path | Buffer, password: str | bytes | None, index: int | None
) -> tuple[bytes, bool, bytes | None, int | None]:
    if isinstance(source, str) and _is_key_text(source):
        source = source.encode()
    secret = password.encode() if isinstance(password, str) else password
    if not isinstance(secret, bytes | None):
        raise TypeError(f"a password is str or bytes, not {type(password).__name__}")
    position = None if index is None else unsigned(index, "index")
    if isinstance(source, Buffer):
        return bytes(source), False, secret, position
    return path_bytes(source), True, secret, position


def load_key(
    source: Path | Buffer, password: str | bytes | None = None, *, index: int | None = None
) -> PrivateKey:
    """Reads a private key of any algorithm in PKCS#1, SEC 1, PKCS#8 or PKCS#12, as PEM or DER.

    `source` is a path, a file's bytes, or PEM text. `index` chooses among several keys, from 0.
    """
    return PrivateKey(_core.Keys.read(False, *_key_file(source, password, index)))


def load_public_key(
    source: Path | Buffer, password: str | bytes | None = None, *, index: int | None = None
) -> PublicKey:
    """Reads a public key, a certificate, or a private key's public half, as load_key() does."""
    return PublicKey(_core.Keys.read(True, *_key_file(source, password, index)))


def _generate(
    engine: Engine, count: int, bits: int | None, curve: str | None, exponent: int | None
) -> _core.Keys:
    if isinstance(bits, str):
        raise TypeError(f"bits is a number: for a curve, pass curve={bits!r}")
    if curve is None:
        size = unsigned(2048 if bits is None else bits, "bits")
        power = unsigned(65537 if exponent is None else exponent, "exponent")
        return _core.generate_rsa(engine._handle, count, size, power)
    if bits is not None or exponent is not None:
        raise ArgumentError("bits and exponent are for RSA, not curves")
    return _core.generate_on_curve(engine._handle, count, curve_name(curve))


def generate_keys(
    count: int,
    bits: int | None = None,
    *,
    curve: str | None = None,
    exponent: int | None = None,
    engine: Engine | None = None,
) -> list[PrivateKey]:
    """`count` new keys, as from generate_key(). Many at once are quicker than one at a time."""
    return list(Keys.generate(count, bits, curve=curve, exponent=exponent, engine=engine))


def generate_key(
    bits: int | None = None,
    *,
    curve: str | None = None,
    exponent: int | None = None,
    engine: Engine | None = None,
) -> PrivateKey:
    """A new key on the `curve`, or else of RSA, by FIPS 186-5: 2048 bits and 65537 by default."""
    return generate_keys(1, bits, curve=curve, exponent=exponent, engine=engine)[0]
