"""Signatures, encryption and key agreement, with one key or with one for each item."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias, Unpack, overload

from . import _core
from ._arguments import Buffer, Rows, allocator, curve_name, strings
from ._der import DerSignatures
from ._engine import CallOptions, Engine, chosen
from ._errors import ArgumentError, settle
from ._options import (
    CurveOptions,
    EncryptionOptions,
    Failures,
    SignatureOptions,
    encrypting,
    signing,
)

Many: TypeAlias = "Iterable[Buffer] | Rows"
Messages: TypeAlias = "Buffer | Many"


def _rows_like(items: _core._Strings) -> _core._Allocate:
    return None if isinstance(items, list) else allocator("uint8")


def _verdicts(batch: _core._Batch, failures: Failures, *, array: bool, lone: bool) -> Any:
    """The extension gives only the count of the items, and those that failed."""
    count, statuses = batch
    if count == 0:
        raise ArgumentError("there is nothing to verify")
    verdicts: Any
    if array:
        import numpy as np

        verdicts = np.ones(count, bool)
    else:
        verdicts = [True] * count
    for index, _ in statuses:
        verdicts[index] = False
    return settle((verdicts, statuses), failures, lone=lone)


class PublicOperations:
    """What public keys do."""

    _keys: _core.Keys
    # Of the first key. The others are of its family, and of its curve if they fill an array.
    _algorithm: str | None

    @property
    def _is_rsa(self) -> bool | None:
        return None if self._algorithm is None else self._algorithm == "rsa"

    @overload
    def verify(
        self, messages: Buffer, signatures: Buffer, **options: Unpack[SignatureOptions]
    ) -> bool: ...
    @overload
    def verify(
        self, messages: Rows, signatures: Many, **options: Unpack[SignatureOptions]
    ) -> Any: ...
    @overload
    def verify(
        self, messages: Iterable[Buffer], signatures: Many, **options: Unpack[SignatureOptions]
    ) -> list[bool]: ...
    def verify(
        self, messages: Messages, signatures: Messages, **options: Unpack[SignatureOptions]
    ) -> Any:
        """True for each valid signature. A bad one raises ItemError, or is False with `failures`.

        An array of messages gives an array of bool on a curve, and a list with RSA. The options
        are those of sign(), but by default a PSS salt may have any length.
        """
        is_rsa = self._is_rsa
        engine, scheme, failures = signing(is_rsa, **options)
        items = strings(messages)
        batch = _core.verify(self._keys, engine, scheme, items, strings(signatures))
        array = not (is_rsa or isinstance(items, list))
        return _verdicts(batch, failures, array=array, lone=isinstance(messages, Buffer))

    @overload
    def encrypt(self, messages: Buffer, **options: Unpack[EncryptionOptions]) -> bytes: ...
    @overload
    def encrypt(self, messages: Rows, **options: Unpack[EncryptionOptions]) -> Rows: ...
    @overload
    def encrypt(
        self, messages: Iterable[Buffer], **options: Unpack[EncryptionOptions]
    ) -> list[bytes]: ...
    def encrypt(self, messages: Messages, **options: Unpack[EncryptionOptions]) -> Any:
        """An RSA ciphertext for each message.

        padding: "oaep" by default, "pkcs1", or "none" for raw blocks.
        hash, mgf1_hash, label: for OAEP; by default "sha256", the same, and empty.
        """
        engine, scheme, failures = encrypting(**options)
        items = strings(messages)
        batch = _core.encrypt(self._keys, engine, scheme, items, _rows_like(items))
        return settle(batch, failures, lone=isinstance(messages, Buffer))


class PrivateOperations(PublicOperations):
    """What private keys do besides."""

    @overload
    def sign(self, messages: Buffer, **options: Unpack[SignatureOptions]) -> bytes: ...
    @overload
    def sign(self, messages: Rows, **options: Unpack[SignatureOptions]) -> Any: ...
    @overload
    def sign(
        self, messages: Iterable[Buffer], **options: Unpack[SignatureOptions]
    ) -> list[bytes]: ...
    def sign(self, messages: Messages, **options: Unpack[SignatureOptions]) -> Any:
        """A signature for each message. An array gives an array, or DerSignatures for DER.

        hash: "sha1", "sha224", "sha256", "sha384", "sha512" or "sm3"; see signature_hash().
        prehashed: the messages are digests.

        With RSA, where an RSA-PSS key brings its own defaults:
        padding: "pkcs1" by default, "pss", or "none" for raw blocks.
        mgf1_hash, salt_length: for PSS; by default the hash, and its length.

        With ECDSA and SM2:
        format: "der" by default, or "raw" for r and s side by side.
        deterministic: nonces by RFC 6979.
        sm2_identity: "1234567812345678" by default.
        """
        engine, scheme, failures = signing(self._is_rsa, **options)
        items = strings(messages)
        allocate = _rows_like(items)
        signatures, statuses = _core.sign(self._keys, engine, scheme, items, allocate)
        has_der = self._algorithm not in (None, "rsa", "ed25519")
        if allocate and has_der and options.get("format") != "raw":
            signatures = DerSignatures(signatures)
        return settle((signatures, statuses), failures, lone=isinstance(messages, Buffer))

    @overload
    def decrypt(self, ciphertexts: Buffer, **options: Unpack[EncryptionOptions]) -> bytes: ...
    @overload
    def decrypt(self, ciphertexts: Many, **options: Unpack[EncryptionOptions]) -> list[bytes]: ...
    def decrypt(self, ciphertexts: Messages, **options: Unpack[EncryptionOptions]) -> Any:
        """The message in each RSA ciphertext; a list even for an array, as their lengths differ.

        The options are those of encrypt(). With "pkcs1", bad padding gives a pseudorandom message
        and no failure, so that the caller cannot become a padding oracle.
        """
        engine, scheme, failures = encrypting(**options)
        batch = _core.decrypt(self._keys, engine, scheme, strings(ciphertexts), None)
        return settle(batch, failures, lone=isinstance(ciphertexts, Buffer))

    @overload
    def derive(self, peers: Buffer, **options: Unpack[CallOptions]) -> bytes: ...
    @overload
    def derive(self, peers: Rows, **options: Unpack[CallOptions]) -> Rows: ...
    @overload
    def derive(self, peers: Iterable[Buffer], **options: Unpack[CallOptions]) -> list[bytes]: ...
    def derive(
        self, peers: Messages, *, engine: Engine | None = None, failures: Failures = None
    ) -> Any:
        """The secret shared with each peer's public_bytes(), by ECDH, X25519 or X448.

        The secrets are not uniform: pass them through a KDF.
        """
        items = strings(peers)
        batch = _core.derive(self._keys, chosen(engine)._handle, items, _rows_like(items))
        return settle(batch, failures, lone=isinstance(peers, Buffer))


@overload
def verify_points(
    curve: str,
    points: Buffer,
    messages: Buffer,
    signatures: Buffer,
    **options: Unpack[CurveOptions],
) -> bool: ...
@overload
def verify_points(
    curve: str, points: Many, messages: Rows, signatures: Many, **options: Unpack[CurveOptions]
) -> Any: ...
@overload
def verify_points(
    curve: str,
    points: Many,
    messages: Iterable[Buffer],
    signatures: Many,
    **options: Unpack[CurveOptions],
) -> list[bool]: ...
def verify_points(
    curve: str,
    points: Messages,
    messages: Messages,
    signatures: Messages,
    **options: Unpack[CurveOptions],
) -> Any:
    """Verifies as a key does, with each signer's public_bytes(). A bad point fails its item."""
    engine, scheme, failures = signing(False, **options)
    items = strings(messages)
    batch = _core.verify_points(
        curve_name(curve), engine, scheme, strings(points), items, strings(signatures)
    )
    array = not isinstance(items, list)
    return _verdicts(batch, failures, array=array, lone=isinstance(messages, Buffer))
