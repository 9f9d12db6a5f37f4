"""Times the Python package, for comparison with the same rows of `residua bench`.

PYTHONPATH=build/python python3 tools/python_benchmarks.py [--count N] [--device D] [GROUP...]
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import residua
from numpy.typing import NDArray

Strings = list[bytes] | NDArray[np.uint8]

BITS = 2048
RUNS = 3
# A GPU does a million curve operations in some 20 ms, so their arrays are this much longer.
CURVE_ARRAY_FACTOR = 16


def measure(
    name: str, count: int, work: Callable[[], Any], is_right: Callable[[Any], bool]
) -> None:
    """Prints the first run's time, which has the start-up, and the best of the rest."""
    times = []
    for _ in range(1 + RUNS):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if not is_right(result):
            sys.exit(f"{name}: wrong result")
        del result
    best = min(times[1:])
    print(f"{name:28} {times[0]:9.4f} {best:9.4f} {count / best:14,.0f} {best / count * 1e6:10.3f}")


def measure_arithmetic(count: int) -> None:
    modulus = random.getrandbits(BITS) | 1 << BITS - 1 | 1
    exponent = random.getrandbits(BITS) | 1 << BITS - 1
    words = residua.randmod(modulus, count, dtype=np.uint32)
    bases = residua.Residues(words, modulus).tolist()
    power = pow(bases[-1], exponent, modulus)

    measure(
        "powmod2048, list",
        count,
        lambda: residua.powmod(bases, exponent, modulus, public_exponents=True),
        lambda powers: powers[-1] == power,
    )
    measure(
        "powmod2048, array",
        count,
        lambda: residua.powmod(words, exponent, modulus, public_exponents=True),
        lambda powers: int.from_bytes(powers[-1].tobytes(), "little") == power,
    )
    # Little but conversion: the difference between these two is the cost of ints.
    measure(
        "addmod2048, list",
        count,
        lambda: residua.addmod(bases, 0, modulus),
        lambda sums: sums == bases,
    )
    measure(
        "addmod2048, array",
        count,
        lambda: residua.addmod(words, 0, modulus),
        lambda sums: np.array_equal(sums, words),
    )

    prepared = residua.Modulus(modulus)
    measure(
        "mulmod2048, one a call",
        1000,
        lambda: [residua.mulmod(power, exponent, prepared) for _ in range(1000)],
        lambda products: products[-1] == power * exponent % modulus,
    )


def random_rows(count: int) -> NDArray[np.uint8]:
    return np.random.default_rng().integers(2**64, size=(count, 4), dtype=np.uint64).view(np.uint8)


def measure_rsa(count: int) -> None:
    key = residua.generate_key(BITS)
    rows = random_rows(count)
    messages = list(map(bytes, rows))
    last = key.sign(messages[-1])
    measure("rsa2048-sign, array", count, lambda: key.sign(rows), lambda s: bytes(s[-1]) == last)
    measure("rsa2048-sign, list", count, lambda: key.sign(messages), lambda s: s[-1] == last)
    signatures = key.sign(rows)
    measure("rsa2048-verify, array", count, lambda: key.verify(rows, signatures), all)


def measure_curve_signing(
    name: str, curve: str, messages: Strings, form: Literal["der", "raw"] = "der"
) -> None:
    key = residua.generate_key(curve=curve)
    measure(
        name,
        len(messages),
        lambda: key.sign(messages, format=form),
        lambda signatures: key.verify(bytes(messages[-1]), bytes(signatures[-1]), format=form),
    )


def measure_derivation(name: str, peers: Strings) -> None:
    key = residua.generate_key(curve="x25519")
    last = key.derive(bytes(peers[-1]))
    measure(name, len(peers), lambda: key.derive(peers), lambda s: bytes(s[-1]) == last)


def measure_curves(count: int) -> None:
    rows = random_rows(count * CURVE_ARRAY_FACTOR)
    strings = list(map(bytes, rows[:count]))
    for form, items in ("array", rows), ("list", strings):
        measure_curve_signing(f"p256-sign, {form}", "p256", items)
        measure_curve_signing(f"p256-sign, raw, {form}", "p256", items, "raw")
        measure_curve_signing(f"ed25519-sign, {form}", "ed25519", items)
        measure_derivation(f"x25519-derive, {form}", items)

    # A point for each item. The array repeats the list's items.
    keys = residua.Keys.generate(count, curve="p256")
    signatures = keys.sign(rows[:count])
    arrays = keys.public_bytes(array=True), rows[:count], signatures.rows
    points, messages, der = (np.tile(array, (CURVE_ARRAY_FACTOR, 1)) for array in arrays)
    measure(
        "p256-verify, array",
        len(messages),
        lambda: residua.verify_points("p256", points, messages, residua.DerSignatures(der)),
        np.all,
    )
    lists = keys.public_bytes(), strings, list(signatures)
    measure("p256-verify, list", count, lambda: residua.verify_points("p256", *lists), all)


GROUPS = {"arithmetic": measure_arithmetic, "rsa": measure_rsa, "curves": measure_curves}


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the Python package.")
    parser.add_argument("--count", type=int, default=1_000_000, help="items in a batch")
    parser.add_argument("--device", default="gpu", help="auto, cpu, gpu or gpu:N")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"unknown group {min(unknown)}: use {', '.join(GROUPS)}")
    residua.set_default_engine(residua.Engine(arguments.device))
    print(f"{'':28} {'first, s':>9} {'best, s':>9} {'per second':>14} {'us each':>10}")
    for group in arguments.groups or GROUPS:
        GROUPS[group](arguments.count)


if __name__ == "__main__":
    main()
