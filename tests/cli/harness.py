"""Runs the built program and the openssl command in a scratch folder."""

import base64
import contextlib
import csv
import functools
import os
import select
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

DEFAULT_PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/residua"
DEFAULT_CASES = Path(__file__).resolve().parents[3] / "shared/factoring/cases.tsv"
PROGRAM = str(Path(os.environ.get("RESIDUA_PROGRAM", DEFAULT_PROGRAM)).resolve())
PATIENCE = 120  # seconds; only a hang takes this long
MESSAGES = [b"hello", b"", " café € ".encode(), b"a,b\t\\"]
# What `openssl genpkey -algorithm` takes, and the bytes in an encoded point.
CURVES = {
    "p256": ("EC -pkeyopt ec_paramgen_curve:P-256", 65),
    "p384": ("EC -pkeyopt ec_paramgen_curve:P-384", 97),
    "secp256k1": ("EC -pkeyopt ec_paramgen_curve:secp256k1", 65),
    "sm2": ("SM2", 65),
    "ed25519": ("ED25519", 32),
    "x25519": ("X25519", 32),
    "x448": ("X448", 56),
}


def words(command):
    return command.split() if isinstance(command, str) else command


def openssl(command, stdin=b"", cwd=None):
    return subprocess.run(
        ["openssl", *words(command)], input=stdin, cwd=cwd, capture_output=True, check=True
    ).stdout


@functools.cache
def generated_key(bits=2048, algorithm="RSA", options=""):
    return openssl(f"genpkey -algorithm {algorithm} -pkeyopt rsa_keygen_bits:{bits} {options}")


@functools.cache
def curve_key(curve):
    return openssl(f"genpkey -algorithm {CURVES[curve][0]}")


def as_lines(items):
    return b"".join(item + b"\n" for item in items)


def base64_lines(items):
    return as_lines(map(base64.b64encode, items))


def from_base64_lines(text):
    return [base64.b64decode(line, validate=True) for line in text.splitlines()]


def read_until(descriptor, ending):
    text = b""
    while ending not in text:
        if not select.select([descriptor], [], [], PATIENCE)[0]:
            raise TimeoutError(f"no {ending!r} after {text!r}")
        piece = os.read(descriptor, 4096)
        if not piece:
            raise EOFError(f"no {ending!r} after {text!r}")
        text += piece
    return text


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


class ProgramTest(unittest.TestCase):
    """Each test has a folder with key.pem (2048 bits), small.pem (1024 bits) and messages."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("key.pem", generated_key())
        self.write("small.pem", generated_key(1024))
        self.write("messages", as_lines(MESSAGES))

    def skip(self, reason):
        if report := os.environ.get("RESIDUA_SKIP_REPORT"):
            Path(report).parent.mkdir(exist_ok=True)
            with Path(report).open("a") as file:
                file.write(f"skipped {self._testMethodName}: {reason}\n")
        self.skipTest(reason)

    def factoring_cases(self):
        """The rows of the public cases.tsv, which is kept outside the project."""
        cases = Path(os.environ.get("RESIDUA_FACTORING_CASES", DEFAULT_CASES))
        if not cases.exists():
            self.skip(f"{cases} is absent")
        return list(csv.DictReader(cases.read_text().splitlines(), delimiter="\t"))

    def write(self, name, content):
        (self.folder / name).write_bytes(content)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def listing(self):
        return sorted(path.name for path in self.folder.iterdir())

    def openssl(self, command, stdin=b""):
        return openssl(command, stdin, self.folder)

    def openssl_signatures(self, messages=MESSAGES, options="-sha256 -sign key.pem"):
        return [self.openssl(f"dgst {options}", message) for message in messages]

    @contextlib.contextmanager
    def started(self, command, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        options = {"cwd": self.folder, "bufsize": 0, "start_new_session": True} | pipes | options
        with subprocess.Popen([PROGRAM, *words(command)], **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def run_program(self, command, text=None, status=0, **options):
        """Returns standard output and standard error, after checking the exit status."""
        with self.started(command, **options) as process:
            output, errors = process.communicate(text, timeout=PATIENCE)
        self.assertEqual(process.returncode, status, errors)
        return output, errors.decode()

    def output(self, command, text=None, **options):
        output, errors = self.run_program(command, text, **options)
        self.assertEqual(errors, "")
        return output

    def assert_refused(self, command, pattern, text=None, **options):
        output, errors = self.run_program(command, text, status=2, **options)
        self.assertFalse(output)
        self.assertRegex(errors, pattern)


class CurveTest(ProgramTest):
    """The folder also has a key from openssl for each curve: p256.pem and so on."""

    def setUp(self):
        super().setUp()
        for curve in CURVES:
            self.write(f"{curve}.pem", curve_key(curve))

    def openssl_point(self, name):
        """The encoded point of a key whose file's name ends in its curve and `.pem`."""
        size = CURVES[Path(name).stem.rpartition("-")[2]][1]
        return self.openssl(f"pkey -in {name} -pubout -outform der")[-size:]
