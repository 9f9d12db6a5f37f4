"""The keywords of signatures and encryption, and the extension's form of them."""

from __future__ import annotations

from typing import Literal, TypeAlias

from . import _core
from ._arguments import Buffer, unsigned
from ._engine import CallOptions, Engine, chosen
from ._errors import ArgumentError, Failure

Hash: TypeAlias = Literal["sha1", "sha224", "sha256", "sha384", "sha512", "sm3"]
Failures: TypeAlias = dict[int, Failure] | None


class CurveOptions(CallOptions, total=False):
    """The keywords of sign() and verify() that suit a curve."""

    hash: Hash | None
    prehashed: bool
    format: Literal["der", "raw"] | None
    deterministic: bool
    sm2_identity: str | Buffer | None


class SignatureOptions(CurveOptions, total=False):
    """The keywords of sign() and verify()."""

    padding: Literal["pkcs1", "pss", "none"] | None
    mgf1_hash: Hash | None
    salt_length: int | None


class EncryptionOptions(CallOptions, total=False):
    """The keywords of encrypt() and decrypt()."""

    padding: Literal["oaep", "pkcs1", "none"] | None
    hash: Hash | None
    mgf1_hash: Hash | None
    label: bytes


def _identity(value: str | Buffer | None) -> bytes | None:
    if value is None:
        return None
    return value.encode() if isinstance(value, str) else memoryview(value).tobytes()


def signing(
    is_rsa: bool | None,
    /,
    *,
    hash: str | None = None,
    prehashed: bool = False,
    padding: str | None = None,
    mgf1_hash: str | None = None,
    salt_length: int | None = None,
    format: str | None = None,
    deterministic: bool = False,
    sm2_identity: str | Buffer | None = None,
    engine: Engine | None = None,
    failures: Failures = None,
) -> tuple[_core.Engine, _core._Scheme, Failures]:
    """`is_rsa` is None when there are no keys, which suit either family's keywords."""
    for_rsa = padding is not None or mgf1_hash is not None or salt_length is not None
    scheme: _core._Scheme
    if is_rsa or (is_rsa is None and for_rsa):
        if format is not None or deterministic or sm2_identity is not None:
            raise ArgumentError("format, deterministic and sm2_identity are for curves, not RSA")
        salt = None if salt_length is None else unsigned(salt_length, "salt_length")
        scheme = _core.signature_options(padding, hash, mgf1_hash, salt, bool(prehashed))
    elif for_rsa:
        raise ArgumentError("padding, mgf1_hash and salt_length are for RSA, not curves")
    else:
        identity = _identity(sm2_identity)
        scheme = _core.curve_options(hash, format, bool(prehashed), bool(deterministic), identity)
    return chosen(engine)._handle, scheme, failures


def encrypting(
    *,
    padding: str | None = None,
    hash: str | None = None,
    mgf1_hash: str | None = None,
    label: bytes = b"",
    engine: Engine | None = None,
    failures: Failures = None,
) -> tuple[_core.Engine, _core.EncryptionOptions, Failures]:
    options = _core.encryption_options(padding, hash, mgf1_hash, memoryview(label).tobytes())
    return chosen(engine)._handle, options, failures
