"""Runs `residua ecm`, on the GPU where RESIDUA_REQUIRE_GPU is set."""

import os
import re

from harness import ProgramTest

DEVICE = "--device gpu" if "RESIDUA_REQUIRE_GPU" in os.environ else "--device cpu"
ROUTES = ["--route libecm --threads 2", f"--route batch {DEVICE}", f"--route split {DEVICE}"]
BATCH = ROUTES[1]
# No curve of these tests splits it.
HARD = 621431937499726288679281481280147248569 * 24873935869658565513120447055100185968951541
# The curve 0:13 finds it in stage 2, with B1 = 1000 and B2 = 165042.
EDGE_PRIME = 202029703


def factors(output):
    return [int(f) for f in re.findall(r"^\*{10} Factor found in step \d: (\d+)$", output, re.M)]


def residues(text):
    """Each save line's fields, less those that tell who wrote it."""
    kept = ("METHOD", "PARAM", "SIGMA", "A", "B1", "N", "X", "CHECKSUM")
    lines = [re.findall(r"(\w+)=([^;]*);", line) for line in text.splitlines()]
    return [{tag: value for tag, value in line if tag in kept} for line in lines]


def by_sigma(lines):
    return sorted(lines, key=lambda line: int(line["SIGMA"]))


class EcmTest(ProgramTest):
    def ecm(self, options, numbers="", status=0, **popen):
        """Standard output, of a run that writes no errors."""
        text = f"{numbers}\n".encode()
        return self.output(f"ecm {options}", text, status=status, **popen).decode()

    def failing_ecm(self, options, numbers="", status=1, **popen):
        output, errors = self.run_program(
            f"ecm {options}", f"{numbers}\n".encode(), status, **popen
        )
        return (output or b"").decode(), errors

    def saved(self, name):
        return residues(self.read(name).decode())

    def take_saved(self, name="saved"):
        lines = self.saved(name)
        (self.folder / name).unlink()
        return lines
