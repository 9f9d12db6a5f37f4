"""Opening keys: passwords, and choosing one of several."""

import fcntl
import os
import pty
import termios

from harness import PATIENCE, ProgramTest, base64_lines, read_until, wait_for

PASSWORD = "sésame ouvre"


class KeysTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.expected = base64_lines(self.openssl_signatures([b"m"]))
        self.openssl(
            [
                "pkey",
                "-in",
                "key.pem",
                "-aes128",
                "-passout",
                f"pass:{PASSWORD}",
                "-out",
                "locked.pem",
            ]
        )

    def test_password_file_however_it_was_saved(self):
        for form in ["{}", "{}\n", "\ufeff{}\r\nsecond line\r\n"]:
            self.write("pass", form.format(PASSWORD).encode())
            self.assertEqual(
                self.output("sign --key locked.pem --pass-file pass", b"m"), self.expected
            )

    def test_password_variable(self):
        command = "sign --key locked.pem --pass-env SECRET"
        self.assertEqual(
            self.output(command, b"m", env=os.environ | {"SECRET": PASSWORD}), self.expected
        )
        self.assert_refused(command, "password", env=os.environ | {"SECRET": "wrong"})
        self.assert_refused("sign --key locked.pem --pass-env RESIDUA_UNSET", "not set")
        self.assert_refused(f"{command} --pass-file messages", "not both")

    def test_without_a_terminal_the_input_is_not_taken_for_the_password(self):
        self.assert_refused("sign --key locked.pem", "locked.pem.*--pass-file", PASSWORD.encode())

    def test_the_prompt_uses_the_terminal_and_does_not_echo(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        with self.started(
            "sign --key locked.pem",
            stderr=terminal,
            preexec_fn=lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0),
        ) as process:
            read_until(keyboard, b"Password for locked.pem: ")
            wait_for(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO)
            os.write(keyboard, PASSWORD.encode() + b"\n")
            self.assertEqual(process.communicate(b"m", timeout=PATIENCE)[0], self.expected)
            self.assertEqual(read_until(keyboard, b"\n").strip(), b"")

    def test_one_of_several_keys_must_be_chosen(self):
        self.write("two.pem", self.read("small.pem") + self.read("key.pem"))
        self.assert_refused("sign --key two.pem messages", "--key-index")
        self.assert_refused("sign --key two.pem --key-index 2 messages", "two.pem")
        self.assertEqual(self.output("sign --key two.pem --key-index 1", b"m"), self.expected)

    def test_crlf_and_surrounding_text(self):
        self.write(
            "mailed.pem", b"Here it is:\r\n" + self.read("key.pem").replace(b"\n", b"\r\n") + b"Bye"
        )
        self.assertEqual(self.output("sign --key mailed.pem", b"m"), self.expected)

    def test_public_keys_and_certificates_verify_but_do_not_sign(self):
        self.write("sigs", self.expected)
        self.openssl("pkey -in key.pem -pubout -out public.pem")
        self.openssl("req -new -x509 -key key.pem -subj /CN=test -out certificate.pem")
        for name in ["public.pem", "certificate.pem"]:
            self.assertEqual(self.output(f"verify --key {name} --signatures sigs", b"m"), b"ok\n")
            self.assert_refused(f"sign --key {name} messages", "private key")

    def test_a_bad_key_stops_before_any_output(self):
        before = self.listing()
        for name in ["messages", "absent", "/dev/zero"]:
            self.assert_refused(f"sign --key {name} messages -o out", name)
        self.assertEqual(self.listing(), before)
