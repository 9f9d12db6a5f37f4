"""Save files, checkpoints and interrupts."""

import math
import re
import resource
import signal
import time

from ecm_harness import BATCH, DEVICE, EDGE_PRIME, HARD, ROUTES, EcmTest, by_sigma, factors
from harness import read_until, wait_for


class ResidueTest(EcmTest):
    def test_routes_agree(self):
        for param in range(4):
            results = []
            for route in ROUTES:
                self.ecm(f"{route} -sigma {param}:1000 -c 11 -save saved 700 2000", HARD)
                results.append(by_sigma(self.take_saved()))
            self.assertEqual([int(line["SIGMA"]) for line in results[0]], [*range(1000, 1011)])
            self.assertEqual(results, results[:1] * 3)

    def test_routes_agree_at_the_kernels_limits(self):
        small_primes = math.factorial(20000)
        for bits in [64, 255, 256, 257, 512, 1019, 1024, 2048, 2049, 4096, 4097]:
            n = next(n for n in range(2**bits - 1, 0, -2) if math.gcd(n, small_primes) == 1)
            self.ecm(f"{DEVICE} -gpu -gpucurves 2 -sigma 3:12 -save saved 4 0", n)
            self.ecm("--route libecm -c 2 -sigma 3:12 -save expected 4 0", n)
            self.assertEqual(self.take_saved(), by_sigma(self.take_saved("expected")), bits)

    def test_edwards_curves_are_saved_as_suyama_curves(self):
        self.ecm(f"{DEVICE} -gpu -gpucurves 3 -save saved 700 0", HARD)
        for line in (lines := self.take_saved()):
            self.ecm(f"-sigma {line['PARAM']}:{line['SIGMA']} -savea saved 700 0", HARD)
        self.assertEqual((len(lines), lines), (3, self.take_saved()))

    def test_resuming_extends_stage_1(self):
        for param in range(4):
            curves = f"-sigma {param}:77 -c 3"
            self.ecm(f"{curves} -save short 100 0", HARD)
            self.ecm(f"{curves} -save saved 900 0", HARD)
            expected = by_sigma(self.take_saved())
            for route in [*ROUTES, f"-gpu {DEVICE}"]:
                self.ecm(f"{route} -resume short -save saved 900 0")
                self.assertEqual(by_sigma(self.take_saved()), expected, route)
            self.take_saved("short")

    def test_resuming_runs_stage_2(self):
        n = HARD * EDGE_PRIME
        for param in range(4):
            output = self.ecm(f"{BATCH} -gpu -gpucurves 50 -sigma {param}:10 100 20000", n, 6)
            sigma = re.findall(r"found in Step 2 .* \((-sigma \S+)\)", output)[0]
            self.ecm(f"{sigma} -save {param} 100 0", n)
            for route in [*ROUTES, f"-gpu {DEVICE}"]:
                output = self.ecm(f"{route} -resume {param} 100 20000", status=6)
                self.assertIn(f"step 2: {EDGE_PRIME}\n", output)

    def test_one_file_may_hold_several_numbers_and_methods(self):
        self.ecm("-sigma 13 -save saved 100 0", f"{HARD}\n{HARD * EDGE_PRIME}")
        self.ecm("-pm1 -x0 3 -savea saved 100 0", HARD * 1000033)  # p - 1 = 2^5 3 11 947
        for route in [*ROUTES, f"-gpu {DEVICE}"]:
            output = self.ecm(f"{route} -resume - 1000 165042", self.read("saved").decode(), 6)
            self.assertEqual(factors(output), [EDGE_PRIME, 1000033])
            self.assertIn("step 1: 1000033\n", output)

    def test_a_small_factor_costs_no_residue(self):
        self.ecm("-sigma 7 -c 9 --route libecm -save saved 200 0", HARD)
        expected = {line["X"] for line in self.take_saved()}
        for route in ROUTES:
            self.ecm(f"{route} -sigma 7 -c 9 -save saved 200 0", HARD * 47, 6)
            lines = self.take_saved()
            self.assertEqual([line["N"] for line in lines], [str(HARD)] * 8)  # one found 47
            self.assertLess({line["X"] for line in lines}, expected)

    def test_projective_and_prime95_lines(self):
        n = HARD * EDGE_PRIME
        self.ecm("-sigma 13 -save saved 1000 0", n)
        x = int(self.take_saved()[0]["X"], 16)
        for line in [
            f"METHOD=ECM; SIGMA=13; B1=1000; N={n}; X={7 * x}; Z=7;",
            f"N=0x{n:X}; QX=0x{x:X}; SIGMA=13",
        ]:
            self.assertIn("step 2: 202029703", self.ecm("-resume - 1000-1000 165042", line, 6))
        line = f"METHOD=ECM; SIGMA=13; B1=10; N={n}; X=5; Z={EDGE_PRIME};"
        self.assertEqual(factors(self.ecm("-resume - 10 0", line, 6)), [EDGE_PRIME])

    def test_a_damaged_line_spoils_no_other(self):
        self.ecm("-sigma 7 -c 3 -save saved 100 0", HARD)
        lines = self.read("saved").decode().splitlines()
        lines[1] = lines[1].replace("B1=100", "B1=101")
        output, errors = self.failing_ecm("-resume - 200", "\n".join(lines))
        self.assertEqual(output.count("Step 2 took"), 2)
        self.assertRegex(errors, r"^residua: line 2: .*checksum.*\n$")


class SafetyTest(EcmTest):
    def test_an_existing_file_is_never_lost(self):
        self.write("old", b"# no newline")
        for options, pattern in [
            ("-save old", "already exists"),
            ("-resume old -savea old", "also the input"),
            ("-resume old -chkpnt old", "also an input"),
            ("-savea old -chkpnt old", "also an input"),
        ]:
            self.assertRegex(self.failing_ecm(f"{options} 100", HARD)[1], pattern)
            self.assertEqual(self.read("old"), b"# no newline")
        self.ecm("-savea old 100", HARD)
        self.assertTrue(self.read("old").startswith(b"# no newline\nMETHOD=ECM;"))

    def test_a_full_disk_leaves_whole_lines(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        for route in ROUTES[:2]:
            options = f"{route} -sigma 7 -c 9 -save saved 100"
            errors = self.failing_ecm(options, HARD, preexec_fn=limit)[1]
            self.assertRegex(errors, r"(?s)\nMETHOD=ECM; .*cannot write saved")
            self.assertEqual(self.ecm("-resume saved 100 0").count("Resuming"), 3)
            self.take_saved()

    def interrupt(self, options, ready, number=signal.SIGINT):
        with self.started(f"ecm {options}") as process:
            process.stdin.write(b"%d\n" % HARD)
            ready(process)
            process.send_signal(number)
            process.send_signal(number)  # as `timeout` does
            process.wait(60)
        return process.returncode

    def test_an_interrupt_saves_stage_1_so_far(self):
        def running(process):
            read_until(process.stdout.fileno(), b"Using" if "-c" not in route else b"A batch")
            time.sleep(0.1)

        for route in ["", f"{BATCH} -v -c 2"]:
            self.assertEqual(self.interrupt(f"{route} -sigma 9 -save saved 1e10", running), 143)
            lines = self.take_saved()
            self.assertEqual(len(lines), 2 if route else 1)
            self.assertTrue(100 < int(lines[0]["B1"]) < 10**10)
        self.ecm(f"-sigma 9 -save saved {lines[0]['B1']} 0", HARD)
        self.assertEqual(self.take_saved(), lines[:1])

    def test_an_interrupt_in_stage_2_keeps_stage_1(self):
        for options in [f"{BATCH} -gpu -gpucurves 4 1000 1e13", "1000 1e11"]:
            status = self.interrupt(
                f"-save saved {options}",
                lambda process: read_until(process.stdout.fileno(), b"Step 1 took"),
                signal.SIGTERM,
            )
            self.assertEqual((status, {line["B1"] for line in self.take_saved()}), (143, {"1000"}))

    def test_a_checkpoint_survives_a_kill(self):
        status = self.interrupt(
            f"{DEVICE} -gpu -gpucurves 3 -chkpnt point 1e10",
            lambda _: wait_for((self.folder / "point").exists),
            signal.SIGKILL,
        )
        self.assertEqual(status, -signal.SIGKILL)
        self.assertEqual(self.ecm("-resume point 1 0").count("Resuming"), 3)
