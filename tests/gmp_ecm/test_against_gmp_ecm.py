"""Runs GMP-ECM beside the program."""

import re
import shutil
import subprocess

from ecm_harness import DEVICE, EDGE_PRIME, HARD, ROUTES, EcmTest, factors

CURVES = [f"-sigma {param}:{sigma}" for param in range(4) for sigma in (7, 4000000123)]
OTHERS = ["-pm1 -x0 3", "-pp1 -x0 2/7", "-A 22 -x0 -3/5"]


def comparable(output):
    """Less the banner, the times, and who saved a residue."""
    output = re.sub(r"^GMP-ECM.*\n", "", output)
    return re.sub(r"took \d+ms|residue saved.*", "", output)


class AgainstGmpEcmTest(EcmTest):
    def setUp(self):
        if not shutil.which("ecm"):
            self.skip("GMP-ECM's `ecm` is not installed")
        super().setUp()

    def reference(self, options, numbers=""):
        result = subprocess.run(
            ["ecm", *options.split()],
            input=f"{numbers}\n",
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.stderr, "")
        return result

    def assert_same(self, options, numbers="", ours=""):
        expected = self.reference(options, numbers)
        output = self.ecm(f"{ours} {options}", numbers, expected.returncode)
        self.assertEqual(comparable(output), comparable(expected.stdout), options)

    def test_output_and_status(self):
        numbers = [HARD, HARD * EDGE_PRIME, "2^1019-1", "12*(2^89-1)", 2, 4, 101, "2^89-1"]
        for number in [*numbers, f"47*53*{HARD}", f"(2^79-1)/2687\n{HARD}"]:
            for quiet in ["", "-q"]:
                self.assert_same(f"{quiet} -sigma 13 1000 165042", number)
        for options in [*CURVES, *OTHERS]:
            self.assert_same(f"{options} 2e3", HARD)
        for bounds in ["1000 0", "1000 2000-1e5", "1.5e3 2.5e5", "-power 3 1e4", "1"]:
            self.assert_same(f"-sigma 9 {bounds}", HARD)
        self.assert_same("-sigma 9 11e3", HARD, ROUTES[1])

    def test_residues(self):
        for number in [HARD, "(2^1061-1)"]:
            for options in [*CURVES, *OTHERS]:
                self.reference(f"{options} -save saved 1234 0", number)
                expected = self.take_saved()
                for route in ROUTES[: 1 if options.startswith("-p") else 2]:
                    self.ecm(f"{route} {options} -save saved 1234 0", number)
                    self.assertEqual(self.take_saved(), expected, f"{route} {options}")

    def test_each_resumes_the_other(self):
        for options in [*CURVES, *OTHERS]:
            self.reference(f"{options} -savea theirs 300 0", HARD)
            self.ecm(f"{options} -savea ours 300 0", HARD)
        self.ecm(f"{DEVICE} -gpu -gpucurves 3 -savea ours 300 0", HARD)
        for name in ["theirs", "ours"]:
            for quiet in ["", "-q"]:
                self.assert_same(f"{quiet} -resume {name} 300", ours="--route libecm --threads 1")

    def test_it_finds_a_factor_from_our_batch(self):
        self.ecm(f"{DEVICE} -gpu -gpucurves 1 -sigma 13 -save saved 1000 0", HARD * EDGE_PRIME)
        self.assertEqual(factors(self.reference("-resume saved 1000 165042").stdout), [EDGE_PRIME])

    def test_we_resume_its_checkpoint(self):
        self.reference("-sigma 13 -chkpnt point 1000 0", HARD * EDGE_PRIME)
        for route in ROUTES:
            output = self.ecm(f"{route} -resume point 1000 165042", status=6)
            self.assertEqual(factors(output), [EDGE_PRIME])

    def test_expressions(self):
        for text in [
            *[
                "2^3^2",
                "-2^2",
                "2^2!2",
                "3!^2",
                "15!3",
                "11#",
                "17#5",
                "1.234.567",
                "{3+2}*[7-(1)]",
            ],
            *["2*17%5", "9+(0-17)%5", "7--4", "0x1F", "gcd(12,18)", "Phi(105,7)", "PhiL(60,6)"],
            *["PhiM(15,5)", "PhiL(22,11)", "U(1,-1,90)", "primU(1,-1,25)", "9^9^9^9", "1 000 003"],
        ]:
            # The checksum depends on the value.
            number = f"1000000007+2*({text})*1000#"
            self.reference("-pm1 -x0 3 -save saved 2 0", number)
            self.ecm("-pm1 -x0 3 -save ours 2 0", number)
            self.assertEqual(self.take_saved("ours"), self.take_saved(), text)
