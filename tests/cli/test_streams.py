"""The rules for text, pipes, output files and progress."""

import gzip
import io
import os
import pty
import re
import resource
import select
import signal
import stat
import subprocess
import tarfile
from pathlib import Path

from harness import MESSAGES, PATIENCE, ProgramTest, as_lines, base64_lines, read_until, wait_for

SIGN = "sign --key key.pem"


class StreamTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.expected = base64_lines(self.openssl_signatures())


class TextTest(StreamTest):
    def test_the_way_a_file_was_saved_changes_nothing(self):
        clean = as_lines(MESSAGES)
        for text in [clean[:-1], clean.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + clean]:
            self.assertEqual(self.output(SIGN, text), self.expected)

    def test_empty_input_gives_empty_output(self):
        self.output(f"{SIGN} -o out", b"")
        self.assertEqual(self.read("out"), b"")

    def test_other_input_is_refused_with_its_cause(self):
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
            tar.add(self.folder / "messages", "messages")
        for text, cause in [
            ("a\nb\n".encode("utf-16"), "UTF-16"),
            ("a\nb\n".encode("utf-16-le"), "NUL"),
            ("café\n".encode("latin-1"), "not UTF-8"),
            (gzip.compress(b"a\n"), "gzip"),
            (archive.getvalue(), "NUL"),
            (b"a\rb\r", "carriage return"),
        ]:
            self.assert_refused(SIGN, f"line 1: .*{cause}.*--whole.*--in-format", text)

    def test_lines_before_the_refused_one_are_answered(self):
        output, errors = self.run_program(SIGN, as_lines([*MESSAGES, b"\xff", b"x"]), status=2)
        self.assertEqual(output, self.expected)
        self.assertIn("standard input, line 5", errors)

    def test_an_endless_line_is_refused_before_it_ends(self):
        self.assert_refused(f"{SIGN} /dev/zero", "NUL")
        with self.started(SIGN) as process:
            with self.assertRaises(BrokenPipeError):
                for _ in range(18):
                    process.stdin.write(b"x" * (1 << 20))
            self.assertEqual(process.wait(PATIENCE), 2)
            self.assertIn(b"limit of 16 MiB", process.stderr.read())


class PipeTest(StreamTest):
    def test_a_slow_pipe_is_answered_as_it_goes(self):
        for threads in [1, 4]:
            with self.started(f"{SIGN} --threads {threads}") as process:
                for message, signature in zip(MESSAGES, self.expected.split(), strict=True):
                    process.stdin.write(message + b"\n")
                    self.assertEqual(read_until(process.stdout.fileno(), b"\n").strip(), signature)

    def test_slow_signatures_are_answered_as_they_go(self):
        with self.started("verify --key key.pem --signatures - messages") as process:
            for signature in self.expected.splitlines(keepends=True):
                process.stdin.write(signature)
                self.assertEqual(read_until(process.stdout.fileno(), b"\n"), b"ok\n")
            process.stdin.close()
            self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_closed_pipe_ends_the_run_quietly_while_input_is_still_open(self):
        for command in [SIGN, "verify --key key.pem --signatures - messages"]:
            with self.started(command) as process:
                process.stdout.close()
                process.stdin.write(self.expected.split()[0] + b"\n")
                self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)
                self.assertEqual(process.stderr.read(), b"")

    def test_memory_does_not_grow_with_the_input(self):
        with self.started("sign --key small.pem --device cpu --threads 1 -o /dev/null") as process:

            def peak_after(mebibytes):
                for _ in range(mebibytes):
                    process.stdin.write(b"x" * (1 << 20) + b"\n")
                status = Path(f"/proc/{process.pid}/status").read_text()
                return int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) >> 10

            early = peak_after(200)
            self.assertLess(peak_after(600), early + 200)


class OutputTest(StreamTest):
    def test_a_failed_write_is_an_error(self):
        with Path("/dev/full").open("wb") as full:
            for command in [f"{SIGN} messages", "pubkey --key key.pem", "--version"]:
                self.assert_refused(command, "No space left", stdout=full)
        self.assert_refused(f"{SIGN} messages", "standard output", preexec_fn=lambda: os.close(1))
        self.assert_refused(f"{SIGN} messages -o absent/out", "absent/out: No such file")
        self.assert_refused(f"{SIGN} messages -o .", "Is a directory")

    def test_a_run_that_stops_leaves_the_old_file(self):
        self.write("out", b"old")
        before = self.listing()
        self.assert_refused(f"{SIGN} -o out", "line 2", b"a\n\xff\n")
        self.assert_refused(
            f"{SIGN} messages -o out",
            "too large",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        )
        with self.started(f"{SIGN} -o out") as process:
            process.stdin.write(b"a\n")
            wait_for(lambda: any(path.stat().st_size for path in self.folder.glob(".residua-*")))
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertEqual((self.listing(), self.read("out")), (before, b"old"))

    def test_failed_items_do_not_discard_the_file(self):
        self.run_program(f"{SIGN} --in-format hex -o out", b"z\n\n", status=1)
        self.assertEqual(self.read("out").split(), [b"!", self.expected.split()[1]])

    def test_modes_and_links_are_kept(self):
        target = self.folder / "target"
        (self.folder / "link").symlink_to("target")
        self.output(f"{SIGN} -o link", b"a", umask=0o027)
        self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o640)
        target.chmod(0o604)
        self.output(f"{SIGN} messages -o link")
        self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o604)
        self.assertEqual(target.read_bytes(), self.expected)

    def test_special_files_are_written_in_place(self):
        fifo = self.folder / "fifo"
        os.mkfifo(fifo)
        reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.output(f"{SIGN} messages -o fifo")
        self.assertEqual(os.read(reader, 9999), self.expected)
        self.assertTrue(fifo.is_fifo())
        self.write("log", b"old\n")
        with (self.folder / "log").open("ab") as log:
            self.output(f"{SIGN} messages -o /dev/stdout", stdout=log)
        self.assertEqual(self.read("log"), b"old\n" + self.expected)

    def test_no_input_is_overwritten(self):
        self.write("sigs", self.expected)
        (self.folder / "alias").symlink_to("messages")
        before = {name: self.read(name) for name in self.listing()}
        for command in [
            f"{SIGN} messages -o ./messages",
            f"{SIGN} messages -o alias",
            f"{SIGN} messages -o key.pem",
            "pubkey --key key.pem -o key.pem",
            "verify --key key.pem --signatures sigs messages -o sigs",
        ]:
            self.assert_refused(command, "also an input")
        with (self.folder / "messages").open("rb+") as messages:
            self.assert_refused(f"{SIGN} -o messages", "also an input", stdin=messages)
            self.assert_refused(f"{SIGN} messages", "also an input", stdout=messages)
        self.assertEqual({name: self.read(name) for name in self.listing()}, before)


class ProgressTest(StreamTest):
    def test_on_request_it_goes_to_standard_error(self):
        output, errors = self.run_program(f"{SIGN} messages --progress")
        self.assertEqual(output, self.expected)
        self.assertRegex(errors, r"4 lines in [\d.]+ s, [\d,]+/s\n$")

    def test_it_shows_on_a_terminal_while_the_run_goes_on(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        with self.started(SIGN, stdout=subprocess.DEVNULL, stderr=terminal) as process:
            wait_for(lambda: process.stdin.write(b"m\n") and select.select([screen], [], [], 0)[0])
            self.assertRegex(read_until(screen, b"/s"), rb"^\d+ lines? in")
