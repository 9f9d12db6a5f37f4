"""The command line itself, and info, bench and demo."""

import json
import subprocess

from harness import ProgramTest

COMMANDS = [
    "sign",
    "verify",
    "jwt",
    "pubkey",
    "keygen",
    "encrypt",
    "decrypt",
    "derive",
    "mod",
    "isprime",
    "factor",
    "ecm",
    "info",
    "bench",
    "demo",
]


class CommandLineTest(ProgramTest):
    def test_version_and_help(self):
        self.assertRegex(self.output("--version"), rb"^residua \d+\.\d+\.\d+\n$")
        overview = self.output("--help").decode()
        for command in COMMANDS:
            self.assertIn(f"  {command} ", overview)
            self.assertIn(f"residua {command} [OPTIONS]", self.output(f"{command} --help").decode())

    def test_a_wrong_command_line_stops_before_any_output(self):
        sign = "sign --key key.pem messages"
        for command, pattern in [
            ("", "command is needed"),
            ("sing", "no command 'sing'"),
            (f"--threads 2 {sign}", "after the command name"),
            ("sign messages", "--key"),
            ("verify --key key.pem messages", "--signatures"),
            (f"{sign} messages", "2 files"),
            (f"{sign} --hash md5", "sha256.*'md5'"),
            (f"{sign} --out-format text", "--out-format"),
            (f"{sign} --threads 0", "--threads"),
            (f"{sign} --threads 2x", "--threads"),
            (f"{sign} --padding pss --salt-length 999", "salt"),
            (f"{sign} --device tpu", "tpu"),
            (f"{sign} --device gpu:99", "(?i)gpu"),
            (f"{sign} --cpu-ring portable", "--cpu-ring"),
            ("sign --key key.pem absent", "absent: No such file"),
            ("bench rsa2048", "rsa2048-sign"),
            ("bench powmod16385-mixed", "2 to 16384"),
            ("bench --batch 1,,2", "--batch"),
            ("bench --seconds 0", "--seconds"),
        ]:
            with self.subTest(command):
                self.assert_refused(command, pattern, stdin=subprocess.DEVNULL)

    def test_file_names_are_taken_literally(self):
        expected = self.output("sign --key key.pem messages")
        for name in ["demo", "[a,b]", "++", "{}"]:
            self.write(name, self.read("messages"))
            self.assertEqual(self.output(f"sign --key key.pem {name}"), expected, name)

    def test_info_lists_devices_and_limits(self):
        self.assertRegex(
            self.output("info --threads 3").decode(), r"(?s)\ncpu .*3 threads.*x448.*16 MiB"
        )


class BenchTest(ProgramTest):
    def test_json_rows(self):
        names = ["rsa1024-sign", "rsa2048-sign-mixed", "rsa2048-sign-single", "rsa2048-verify"]
        names += [
            "ecm210",
            "ecm210-stage2",
            "mulmod210",
            "mulmod777",
            "powmod2",
            "powmod257-public",
        ]
        names += ["powmod256-secret", "powmod301-mixed", "invmod16", "invmod2048", "isprime65"]
        names += ["rsa2048-keygen"]
        for curve in ["p256", "p384", "secp256k1", "sm2", "ed25519"]:
            names += [f"{curve}-sign", f"{curve}-verify"]
        names += [f"{curve}-derive" for curve in ["p256", "p384", "secp256k1", "x25519", "x448"]]
        output = self.output(["bench", "--json", "--device", "cpu", "--seconds", "0.05", *names])
        rows = [json.loads(line) for line in output.splitlines()]
        self.assertEqual(
            [(row["name"], row["device"]) for row in rows], [(n, "cpu") for n in names]
        )
        for row in rows:
            for field in ["per_second", "latency_ms", "checked", "peer_per_second"]:
                self.assertGreater(row[field], 0, field)

    def test_a_row_for_each_batch_size(self):
        output = self.output("bench --json --seconds 0.01 --batch 1,70 powmod64 rsa1024-sign")
        self.assertEqual([json.loads(row)["batch"] for row in output.splitlines()], [1, 70, 1, 70])

    def test_table(self):
        output = self.output("bench --device cpu --cpu-ring portable --seconds 0.05 rsa1024-sign")
        self.assertRegex(
            output.decode(), r"(?s)portable.*\nrsa1024-sign +cpu +[\d,]+ OpenSSL +[\d,]+ +[\d.]+x"
        )

    def test_demo(self):
        shown = (
            r"(?s)agrees.*signatures/s.*verifications/s.*P-256.*2\^256\+1: 1238926361552897 9346"
        )
        self.assertRegex(self.output("demo").decode(), shown)
