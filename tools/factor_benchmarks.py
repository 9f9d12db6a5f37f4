#!/usr/bin/env python3
"""Times `residua factor` as a user runs it, on fresh numbers with known factors.

factor_benchmarks.py planted [RUNS]   a 35-digit factor of a 500-bit number, one process each
factor_benchmarks.py small [COUNT]    a file of sieve cofactors, beside coreutils and GMP-ECM
"""

import argparse
import math
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

_SMALL_PRIMES = math.prod(p for p in range(2, 1000) if all(p % d for d in range(2, p)))
_PEER_SAMPLE = 500


def random_prime(low: int, high: int) -> int:
    """By Fermat's test, which a random number this large all but never passes wrongly."""
    while True:
        n = random.randrange(low, high) | 1
        if math.gcd(n, _SMALL_PRIMES) == 1 and all(pow(base, n - 1, n) == 1 for base in (2, 3, 5)):
            return n


def timed(command: Sequence[str], text: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=False)
    return time.perf_counter() - start, done.stdout


def line_of(primes: Sequence[int]) -> str:
    return f"{math.prod(primes)}: {' '.join(map(str, sorted(primes)))}"


def require(output: str, cases: Sequence[Sequence[int]], who: str) -> None:
    if sorted(output.splitlines()) != sorted(map(line_of, cases)):
        raise SystemExit(f"{who} gave a wrong or incomplete answer")


def planted(factor: Sequence[str], runs: int) -> None:
    times = []
    for _ in range(runs):
        p = random_prime(10**34, 10**35)
        q = random_prime(2**499 // p + 1, 2**500 // p)
        seconds, output = timed(factor, f"{p * q}\n")
        require(output, [(p, q)], "residua")
        times.append(seconds)
        print(f"{seconds:.2f} s", flush=True)
    error = statistics.stdev(times) / math.sqrt(runs) if runs > 1 else math.nan
    print(f"mean {statistics.mean(times):.2f} s, standard error {error:.2f} s, {runs} runs")


def cofactors(count: int) -> list[list[int]]:
    """Two to five primes of 28 to 40 bits, with a product of 64 to 200 bits."""
    sizes = (random.randint(28, 40) for _ in range(100_000))
    pool = [random_prime(2 ** (bits - 1), 2**bits) for bits in sizes]
    cases: list[list[int]] = []
    while len(cases) < count:
        primes = random.sample(pool, random.randint(2, 5))
        if math.prod(primes).bit_length() >= 64:
            cases.append(primes)
    return cases


def gmp_ecm_seconds(numbers: list[int]) -> float:
    """Feeds back what it reports as composite until none is left. The best of the bounds tried."""

    def seconds_with(b1: int) -> float:
        total, left = 0.0, numbers
        while left:
            seconds, output = timed(["ecm", "-q", "-c", "50", str(b1)], "\n".join(map(str, left)))
            total += seconds
            left = [n for n in map(int, output.split()) if pow(2, n - 1, n) != 1]
        return total

    return min(seconds_with(b1) for b1 in (200, 400, 800))


def small(factor: Sequence[str], count: int) -> None:
    cases = cofactors(count)
    seconds, output = timed(factor, "".join(f"{math.prod(c)}\n" for c in cases))
    require(output, cases, "residua")
    print(f"residua factor    {count / seconds:9,.0f} a second, {seconds:.2f} s")

    sample = cases[:_PEER_SAMPLE]
    if shutil.which("ecm"):
        rate = len(sample) / gmp_ecm_seconds([math.prod(c) for c in sample])
        print(f"GMP-ECM           {rate:9,.0f} a second on one core")
    sample = sample[: _PEER_SAMPLE // 2]
    seconds, output = timed(["factor"], "".join(f"{math.prod(c)}\n" for c in sample))
    require(output, sample, "coreutils")
    print(f"coreutils factor  {len(sample) / seconds:9,.0f} a second on one core")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=["planted", "small"])
    parser.add_argument("count", type=int, nargs="?")
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "build/bin/residua"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        factor = [arguments.program, "factor", "--checkpoint", folder]
        if arguments.benchmark == "planted":
            planted(factor, arguments.count or 20)
        else:
            small(factor, arguments.count or 1_000_000)


if __name__ == "__main__":
    main()
