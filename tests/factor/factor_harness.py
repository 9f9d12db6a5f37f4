"""Runs `residua factor` with its checkpoints and temporary files in the scratch folder."""

import itertools
import json
import math
import os

from harness import ProgramTest

DEVICE = ["--device", "gpu"] if "RESIDUA_REQUIRE_GPU" in os.environ else []


def is_prime(n):
    return all(pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7))


def prime_after(n):
    return next(filter(is_prime, itertools.count(n | 1, 2)))


def safe_prime(bits):
    """Out of reach of p - 1."""
    return next(p for p in itertools.count(2**bits + 3, 4) if is_prime(p) and is_prime(p // 2))


# Beyond any curve or sieve that a test can run.
HARD = prime_after(3**160) * prime_after(5**110)
# Only curves find it, and they take a fraction of a second.
PLANTED = safe_prime(56)


def line(*factors):
    """The output for their product."""
    number = math.prod(factors)
    return f"{number}:{''.join(f' [{f}]' if f == HARD else f' {f}' for f in factors)}\n".encode()


class FactorTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.state = self.folder / "state/residua"
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.environment = os.environ | {
            "XDG_STATE_HOME": str(self.state.parent),
            "TMPDIR": str(self.temporary),
        }

    def started(self, command, **options):
        words = command.split() if isinstance(command, str) else command
        return super().started(["factor", *DEVICE, *words], **{"env": self.environment} | options)

    def result(self, command, status=0):
        return json.loads(self.run_program(f"--json {command}", status=status)[0])

    def saved(self, pattern="*"):
        return sorted(self.state.glob(pattern))
