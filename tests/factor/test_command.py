"""Input, output, options and the sieve."""

import ctypes.util
import json
import math
import shutil
import signal
import subprocess
from pathlib import Path

from factor_harness import DEVICE, HARD, PLANTED, FactorTest, line, prime_after, safe_prime
from harness import as_lines, read_until, wait_for

SLOW_TO_SIEVE = safe_prime(125) * safe_prime(124)


class OutputTest(FactorTest):
    def test_inputs_that_broke_other_tools(self):
        cases = {
            "0": b"0:\n",
            "1": b"1:\n",
            "2": line(2),
            "2^127-1": line(2**127 - 1),
            "3424515194017": line(15073, 15073, 15073),
            "179424673^2": line(179424673, 179424673),
            "1000003*1000033": line(1000003, 1000033),
            "87567239118838619296100386576471206763": line(
                47, 47, 4969, 21529, 16055056483, 23080289344401529
            ),
            "(2^79-1)/2687": line(202029703, 1113491139767),
            "3825123056546413051": line(149491, 747451, 34233211),  # a strong pseudoprime
            "2^2^3": line(*[2] * 8),
        }
        self.assertEqual(self.output(list(cases)), b"".join(cases.values()))
        self.assertFalse(self.state.exists())

    def test_a_composite_is_marked(self):
        output, errors = self.run_program("--digits 15 2^1019-1", status=1)
        self.assertRegex(output, rb"^%d: 2039 75407 (\d+ )*\[\d+\]\n$" % (2**1019 - 1))
        self.assertRegex(errors, r"argument 1: not fully factored at t\d\d.*--digits")
        output, errors = self.run_program(f"--done-digits 70 6*{HARD}^2", status=1)
        self.assertEqual(output, line(2, 3, HARD, HARD))
        self.assertIn("number field sieve", errors)

    def test_public_numbers(self):
        rows = [row for row in self.factoring_cases() if not row["curve"]]
        easy = [row for row in rows if len(row["known_factors"].split(",")[0]) <= 17]
        easy = [row for row in easy if "cofactor composite" not in row["note"]]
        self.assertTrue(easy)
        for row in easy:
            known = [f for f in row["known_factors"].split(",") if len(f) <= 17]
            with self.subTest(row["expression"]):
                self.assertLessEqual(
                    set(known), set(self.output(["--quiet", row["expression"]]).decode().split())
                )

    def test_a_long_list_agrees_with_coreutils(self):
        if not shutil.which("factor"):
            self.skip("coreutils' factor is not installed")
        numbers = [*range(3000), *range(2**50, 2**50 + 5000), *range(2**64 - 50, 2**64 + 50)]
        self.write("in", as_lines(b"%d" % n for n in numbers))
        self.output("--quiet --threads 2 --input in -o out")
        theirs = subprocess.check_output("factor", input=self.read("in"))
        self.assertEqual(self.read("out"), theirs)

    def test_json_names_a_curve_that_gmp_ecm_confirms(self):
        number = PLANTED * prime_after(7**100)
        result = self.result(number)
        self.assertEqual((result["number"], result["status"]), (str(number), "complete"))
        found = result["factors"][0]
        self.assertEqual((found["factor"], found["method"]), (str(PLANTED), "ecm"))
        self.assertIn((found["b1"], found["b2"]), [(c["b1"], c["b2"]) for c in result["curves"]])
        if not shutil.which("ecm"):
            self.skip("GMP-ECM is not installed")
        # Pairing covers a few primes beyond B2.
        bounds = [str(2 * found["b1"]), str(2 * found["b2"])]
        theirs = subprocess.run(
            ["ecm", "-q", "-sigma", found["sigma"], *bounds],
            input=b"%d" % number,
            capture_output=True,
        )
        self.assertEqual(theirs.stdout.split()[0], b"%d" % PLANTED)

    def test_progress_and_factors_show_while_a_hard_number_holds_up_the_output(self):
        with self.started(f"--progress {HARD} {PLANTED}*{HARD} 77") as process:
            errors = b""
            for ending in [
                b"argument 3 is done: 7 11\n",
                b"argument 2 so far: %d [c" % PLANTED,
                b" in ",
            ]:
                while ending not in errors:
                    errors += read_until(process.stderr.fileno(), b"\n")
        self.assertRegex(errors, rb"argument \d: t\d+\.\d, t\d+ in \d+ \w+: (p17 )?\[c1\d\d\]")

    def test_a_long_primality_test_waits_for_the_other_numbers(self):
        with self.started("2^101-1 10^60000+7") as process:
            read_until(process.stdout.fileno(), line(7432339208719, 341117531003194129))

    def test_a_batch_shows_factors_while_its_hard_numbers_go_on(self):
        hard = safe_prime(110) * safe_prime(111)
        with self.started(["--no-sieve", *[str(hard)] * 40, f"{hard}*1000003"]) as process:
            read_until(process.stderr.fileno(), b"argument 41 so far: 1000003 [c67]")

    def test_done_digits_count_in_a_batch(self):
        numbers = " ".join([f"{PLANTED}*{safe_prime(120)}"] * 40)
        output, _ = self.run_program(f"--done-digits 30 --digits 25 {numbers}", status=1)
        self.assertEqual(output.count(b"["), 40)

    def test_a_high_power(self):
        self.assertTrue(self.output("1048583^30011").endswith(b":" + b" 1048583" * 30011 + b"\n"))


class InputTest(FactorTest):
    def test_bad_lines_fail_alone(self):
        bad = {
            b"12x": "expected an operator",
            b"9^9^9^9": "limit",
            b"99999999!": "limit",
            b"(" * 10000 + b"6" + b")" * 10000: "limit",
            b"1,000,003": "comma",
            b"1.2E+20": "scientific",
            b"-6": "negative",
            b"7/2": "divi",
        }
        output, errors = self.run_program("", as_lines([b"6", *bad, b"10"]), status=1)
        self.assertEqual(output, line(2, 3) + b"!\n" * len(bad) + line(2, 5))
        for number, cause in enumerate(bad.values(), 2):
            self.assertRegex(errors, f"line {number}: .*{cause}")
        failure = json.loads(self.run_program("--json 12x", status=1)[0])
        self.assertEqual(failure["status"], "failed")

    def test_files_as_people_and_spreadsheets_write_them(self):
        text = b'\xef\xbb\xbfN;\r\n"15";\r\n\r\n// note\r\n 0x15 // hex\r\n12\\\r\n1\r\n35'
        expected = line(3, 5) + b"\n\n" + line(3, 7) + line(11, 11) + line(5, 7)
        self.assertEqual(self.output("--header", text), expected)

    def test_a_broken_input_stops_the_run_after_the_lines_before(self):
        for text, cause in [(b"6\n12\\\n", "ends in a backslash"), (b"6\n\xff\n", "not UTF-8")]:
            output, errors = self.run_program("", text, status=2)
            self.assertEqual(output, line(2, 3))
            self.assertIn(cause, errors)

    def test_a_slow_pipe_gets_its_answers_as_it_goes(self):
        with self.started("") as process:
            for factors in [(2, 3), (PLANTED, prime_after(7**50))]:
                process.stdin.write(b"%d*%d\n" % factors)
                self.assertEqual(read_until(process.stdout.fileno(), b"\n"), line(*factors))
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(), -signal.SIGTERM)

    def test_a_wrong_command_line_stops_before_any_output(self):
        for command, pattern in [
            ("--digits 0 6", "--digits"),
            ("--done-digits t30 6", "--done-digits"),
            ("--timeout nan 6", "--timeout"),
            ("messages", "--input messages"),
            ("--input messages 6", "do not go with arguments"),
            ("--input absent", "absent: No such file"),
            ("--input messages -o messages", "also an input"),
            ("--checkpoint a --no-checkpoint 6", "contradict"),
            ("--checkpoint absent/file 6", "absent/file.*No such file"),
            ("-o /dev/full 6", "No space"),
        ]:
            with self.subTest(command):
                self.assert_refused(command, pattern)


class SieveTest(FactorTest):
    def setUp(self):
        super().setUp()
        if not ctypes.util.find_library("flint"):
            self.skip("FLINT is not installed")

    def test_a_signal_ends_the_sieve_and_leaves_no_file(self):
        before = self.listing()
        for number in [signal.SIGINT, signal.SIGKILL]:
            with self.started(f"--no-checkpoint --done-digits 50 {SLOW_TO_SIEVE}") as process:
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
                wait_for(lambda: any(self.temporary.iterdir()))
                wait_for(children.read_text)
                child = Path("/proc", children.read_text().split()[0])
                process.send_signal(number)
                self.assertEqual(process.wait(5), -number)
            wait_for(lambda: not any(self.temporary.iterdir()))
            wait_for(lambda child=child: not (child / "exe").exists())
        self.assertEqual(self.listing(), before)

    def test_a_sieve_that_would_outlast_the_timeout_is_not_started(self):
        result = self.result(
            f"--done-digits 45 --timeout {3 if DEVICE else 0.2} {SLOW_TO_SIEVE}", status=1
        )
        self.assertEqual(result["status"], "timed_out")
        self.assertTrue(result["curves"])

    def test_curves_take_over_if_the_sieve_cannot_run(self):
        self.temporary.rmdir()
        factors = safe_prime(60), safe_prime(61)
        output, errors = self.run_program(
            f"--done-digits {35 if DEVICE else 23} {math.prod(factors)}"
        )
        self.assertEqual(output, line(*factors))
        self.assertRegex(errors, "without the quadratic sieve.*No such file")
