"""Options, output lines and exit bits."""

import math
import re
import subprocess
from pathlib import Path

from ecm_harness import BATCH, DEVICE, EDGE_PRIME, HARD, ROUTES, EcmTest, factors
from harness import PROGRAM, read_until


class CurveTest(EcmTest):
    def test_public_curves_find_their_factors(self):
        curves = [row for row in self.factoring_cases() if row["curve"]]
        self.assertTrue(curves)
        for row in curves:
            sigma, b1, b2 = re.findall(r"=(\S+)", row["curve"])
            # A lone curve is slow in a batch.
            for route in ROUTES[: 1 if int(b1) > 20000 else 3]:
                with self.subTest(row["expression"], route=route):
                    with self.started(f"ecm {route} -sigma {sigma} {b1} {b2}") as process:
                        output = process.communicate(row["expression"].encode())[0].decode()
                    self.assertEqual(process.returncode & 3, 2)
                    self.assertEqual(factors(output)[0] % int(row["known_factors"]), 0)

    def test_a_prime_at_the_edge_of_stage_2(self):
        for route in ROUTES:
            output = self.ecm(f"{route} -sigma 13 1000 165042", "(2^79-1)/2687", 14)
            self.assertRegex(
                output,
                r"^GMP-ECM .*Residua.* \[ECM\]\n"
                r"Input number is \(2\^79-1\)/2687 \(21 digits\)\n"
                r"Using B1=1000, B2=165042, polynomial x\^1, sigma=0:13\n"
                r"Step 1 took \d+ms\nStep 2 took \d+ms\n"
                r"\*{10} Factor found in step 2: 202029703\n"
                r"Found prime factor of 9 digits: 202029703\n"
                r"Prime cofactor \(\(2\^79-1\)/2687\)/202029703 has 13 digits\n$",
            )

    def test_every_curve_has_its_lines(self):
        for route in [*ROUTES, ""]:
            output = self.ecm(f"{route} -c 37 -k 2 -maxmem 100 500", HARD)
            curve = r"Using B1=500, B2=\d+, polynomial x\^1, sigma=(\d:\d+)\n"
            sigmas = re.findall(curve + r"Step 1 took \d+ms\nStep 2 took \d+ms\n", output)
            self.assertEqual(len(set(sigmas)), 37, route)
            self.assertEqual(output.count("Step"), 74)
            self.assertEqual(re.findall(r"Run (\d+) out of 37", output), [*map(str, range(2, 38))])

    def test_a_random_curves_sigma_finds_its_factor_again(self):
        n = HARD * 10000000019
        for route in ROUTES:
            output = self.ecm(f"{route} -c 0 -one 300", n, 6)
            sigma = re.findall(r"sigma=(\S+)", output)[-1]
            self.assertEqual(factors(self.ecm(f"-sigma {sigma} 300 50000", n, 6)), [10000000019])

    def test_curves_that_met_a_small_factor_go_again(self):
        for route in ROUTES:
            output = self.ecm(f"{route} -sigma 6 -c 8 1000 165042", HARD * 47 * EDGE_PRIME, 6)
            found = factors(output)
            self.assertEqual(sorted(found), [47, EDGE_PRIME], route)
            self.assertEqual(
                sorted(map(int, re.findall(r"sigma=0:(\d+)", output))), [*range(6, 14)]
            )

    def test_b1_grows(self):
        output = self.ecm("-c 3 -I 1 --route libecm --threads 1 1000", HARD)
        self.assertEqual(re.findall(r"B1=(\d+)", output), ["1000", "1032", "1064"])
        # As Sage calls it.
        output = self.ecm("-c 1000000000 -I 1 -one 2000", 2**128 + 1, 14)
        self.assertIn(factors(output), [[59649589127497217], [5704689200685129054721]])

    def test_p_minus_1_and_p_plus_1(self):
        # 1000033 - 1 = 2^5 3 11 947, and 1000003 + 1 = 2^2 53^2 89.
        self.assertIn("step 2: 1000033\n", self.ecm("-pm1 100 1000", HARD * 1000033, 6))
        self.assertIn("step 1: 1000033\n", self.ecm("-pm1 -go 947 100 0", HARD * 1000033, 6))
        self.assertEqual(factors(self.ecm("-pp1 -c 60 -one 3000 0", HARD * 1000003, 6)), [1000003])

    def test_gpu_batches(self):
        n = HARD * EDGE_PRIME
        for route in ROUTES[1:]:
            output = self.ecm(f"{route} -gpu -cgbn -gpucurves 2 -sigma 0:12 1000 165042", n, 6)
            self.assertIn("Using B1=1000, B2=165042, sigma=0:12-0:13 (2 curves)\n", output)
            self.assertIn(f"factor {EDGE_PRIME} found in Step 2 with curve 1 (-sigma 0:13)", output)
            self.assertRegex(output, r"\nComputing 2 Step 1 took \d+ms of CPU time / \d+ms of GPU")
            self.assertEqual(factors(output), [EDGE_PRIME])
        output = self.ecm(f"{DEVICE} -gpu -gpucurves 5 -c 12 -sigma 3:100 50 0", HARD)
        self.assertEqual(re.findall(r"sigma=3:(\d+)-", output), ["100", "105", "110"])
        self.assertEqual(re.findall(r"Computing (\d+)", output), ["5"] * 3)

    def test_gpu_finds_name_curves_that_repeat_them(self):
        n = HARD * 10000019
        for options in ["", "-param 3"]:
            output = self.ecm(f"{DEVICE} -gpu -gpucurves 300 {options} 200 0", n, 6)
            finds = re.findall(r"GPU: factor 10000019 found in Step 1 .* \((-sigma \S+)\)", output)
            self.assertGreater(len(finds), 3)
            for sigma in finds[:3]:
                self.assertEqual(factors(self.ecm(f"{sigma} 200 0", n, 6)), [10000019])


class AwkwardNumberTest(EcmTest):
    def test_factors_found_together_are_separated(self):
        options = [f"{route} -sigma 8" for route in ROUTES] + ["-pm1 -x0 3", "-pp1 -x0 3"]
        for option in options:
            output = self.ecm(f"{option} 11000 2e6", "1000003*1000033", 14)
            self.assertIn(factors(output), [[1000003], [1000033]], option)
        # Both in stage 2: p - 1 is 2 1019 and 2 500333.
        for option in ["-pm1 -x0 3", "-pp1 -x0 10/3"]:
            self.assertEqual(factors(self.ecm(f"{option} 10 1e6", "2039*1000667", 14)), [2039])

    def test_powers_and_tiny_numbers(self):
        for route in ROUTES:
            for number, factor in [("179424673^2", 179424673), (4, 2), (9, 3), (25, 5)]:
                self.assertEqual(factors(self.ecm(f"{route} -c 99 11000", number, 14)), [factor])
            self.assertIn(factors(self.ecm(f"{route} -c 9 100", 35, 14)), [[5], [7]])

    def test_factors_multiply_back(self):
        for route in ROUTES:
            for n in [3424515194017, 87567239118838619296100386576471206763, 12 * 47**3]:
                with self.started(f"ecm {route} -q -c 200 2000") as process:
                    parts = [int(part) for part in process.communicate(b"%d" % n)[0].split()]
                self.assertEqual(process.returncode & 11, 10)
                self.assertEqual(math.prod(parts), n)
                self.assertGreater(min(parts), 1)

    def test_primes(self):
        for route in ROUTES:
            for prime in [2, 3, 101]:
                output = self.ecm(f"{route} -c 0 200", prime, 8)
                self.assertTrue(output.endswith(f": {prime}\nFound input number N\n"), output)
        self.assertEqual(self.ecm("-q 100", "2^521-1"), "2^521-1\n")
        self.assertEqual(self.ecm("-q -primetest 100", "2^521-1\n4", 14), "2 2\n")

    def test_a_bad_line_spoils_no_other(self):
        lines = [
            "4",
            "0",
            "1",
            "-15",
            "abc",
            "7/2",
            "99999999!",
            "(" * 10000,
            "",
            "# c",
            "// c",
            "6",
        ]
        output, errors = self.failing_ecm("-q 100", "\n".join(lines), 15)
        self.assertEqual(output, "2 2\n2 3\n")
        self.assertEqual(re.findall(r"line (\d+):", errors), [*map(str, range(2, 9))])
        self.assertRegex(
            errors, r"(?s)at least 2.*not exact.*limit of 16777216 bits.*limit of 1000"
        )

    def test_text_as_people_save_it(self):
        self.write("numbers", b'\xef\xbb\xbf1\\\r\n0 // ten\r\n"014"\r\n2^3^2 * 0x3')
        self.assertEqual(self.ecm("-q -inp numbers 10", status=6), "2 5\n2 7\n2 (2^3^2*0x3)/2\n")
        self.write("numbers", "10".encode("utf-16"))
        self.assertIn("UTF-16", self.failing_ecm("-inp numbers 10")[1])


class ProcessTest(EcmTest):
    def test_a_wrong_command_line_is_status_1_and_no_output(self):
        for options, pattern in [
            ("", "B1 is needed"),
            ("-frob 100", "no option -frob"),
            ("100 -c", "needs a value"),
            ("1,000", "B1 must be"),
            ("1e16", "B1 must be from"),
            ("100 1000 15", "standard input"),
            ("-sigma 5 100", "sigma must be"),
            ("-sigma 3:4294967296 100", r"2\^32"),
            ("-sigma 3:5 -param 1 100", "two params"),
            ("-param 4 100", "param must be"),
            ("-A 22 100", "needs -x0"),
            ("-pm1 -sigma 7 100", "not for -pm1"),
            ("-resume - -c 2 100", "excludes -c"),
            ("-inp absent -save new 100", "absent: No such file"),
            ("-gpu -gpudevice 99 100", "--device cpu"),
        ]:
            with self.subTest(options):
                output, errors = self.failing_ecm(options, 15)
                self.assertEqual(output, "")
                self.assertRegex(errors, pattern)
        self.assertNotIn("new", self.listing())

    def test_help_and_the_other_name(self):
        self.assertIn("-gpucurves N", self.ecm("-h"))
        result = subprocess.run([f"{PROGRAM}-ecm", "-q", "10"], input=b"6", capture_output=True)
        self.assertEqual((result.stdout, result.returncode), (b"2 3\n", 14))

    def test_verbose_and_timestamp(self):
        output = self.ecm(f"{BATCH} -v -timestamp -sigma 9 -c 2 11e3", HARD)
        self.assertRegex(output, r"digits\)\n\[\w{3} \w{3} .* \d{4}\]\nA batch of 2 ")
        self.assertRegex(output, r"Expected number of curves .*\n35\t40\t.*\n\d{7}\t")

    def test_progress(self):
        with self.started(f"ecm {BATCH} --progress -c 2 1e9") as process:
            process.stdin.write(b"%d\n" % HARD)
            self.assertRegex(
                read_until(process.stderr.fileno(), b"\n"), rb"^2 curves in step 1, \d+%"
            )

    def test_a_failed_write_is_an_error(self):
        with Path("/dev/full").open("wb") as full:
            self.assertIn("No space left", self.failing_ecm("100", 15, stdout=full)[1])

    def test_a_slow_pipe_gets_its_answers(self):
        with self.started("ecm -q 100") as process:
            process.stdin.write(b"6\n")
            self.assertEqual(read_until(process.stdout.fileno(), b"\n"), b"2 3\n")
