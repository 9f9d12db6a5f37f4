"""Modular arithmetic, RSA, elliptic curves and factoring in batches, on CPUs and NVIDIA GPUs.

    key = residua.load_key("key.pem")
    signatures = key.sign(messages)           # list[bytes] -> list[bytes]
    residua.powmod(bases, exponent, modulus)  # each an int, a sequence or an array of words
    residua.factor(2**256 + 1)                # {prime: multiplicity}

An array of words is unsigned, little-endian and shaped (items, words). If an item fails, the call
raises ItemError, which carries the other results, unless it is given a dict as `failures`.
"""

from . import _core
from ._der import DerSignatures
from ._engine import Counters, Device, Engine, default_engine, set_default_engine
from ._errors import ArgumentError, Error, Failure, FileError, ItemError
from ._factor import Unfactored, factor
from ._keys import (
    CURVES,
    Curve,
    Keys,
    PrivateKey,
    PublicKey,
    generate_key,
    generate_keys,
    load_key,
    load_public_key,
)
from ._modular import Modulus, addmod, invmod, isprime, mulmod, powmod, prodmod, randmod, submod
from ._operations import verify_points
from ._residues import Residues

__version__ = _core.version()

__all__ = [
    "CURVES",
    "ArgumentError",
    "Counters",
    "Curve",
    "DerSignatures",
    "Device",
    "Engine",
    "Error",
    "Failure",
    "FileError",
    "ItemError",
    "Keys",
    "Modulus",
    "PrivateKey",
    "PublicKey",
    "Residues",
    "Unfactored",
    "addmod",
    "default_engine",
    "factor",
    "generate_key",
    "generate_keys",
    "invmod",
    "isprime",
    "load_key",
    "load_public_key",
    "mulmod",
    "powmod",
    "prodmod",
    "randmod",
    "set_default_engine",
    "submod",
    "verify_points",
]
