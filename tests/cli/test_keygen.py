"""keygen, judged by the openssl command."""

import re
import signal
import stat

from harness import PATIENCE, ProgramTest, wait_for

KEY = re.compile(rb"-----BEGIN PRIVATE KEY-----\n[^-]+-----END PRIVATE KEY-----\n")


class KeygenTest(ProgramTest):
    def keys_in(self, text):
        keys = KEY.findall(text)
        self.assertEqual(b"".join(keys), text)
        self.assertEqual(len(set(keys)), len(keys))
        return keys

    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def test_keys_are_valid_and_as_asked(self):
        keys = self.keys_in(self.output("keygen rsa:2050 --count 3 --exponent 65539 --threads 2"))
        self.assertEqual(len(keys), 3)
        for key in keys:
            shown = self.openssl("pkey -check -noout -text", key)
            self.assertRegex(shown, rb"(?s)Key is valid.*\(2050 bit.*publicExponent: 65539 ")

    def test_many_keys_on_a_curve(self):
        keys = self.keys_in(self.output("keygen P-256 --count 5000 --threads 3"))
        self.assertEqual(len(keys), 5000)
        self.assertIn(b"Key is valid", self.openssl("pkey -check -noout", keys[-1]))

    def test_a_file_is_private_and_never_overwritten(self):
        self.output("keygen rsa:2048 -o new.pem", umask=0)
        key = self.read("new.pem")
        self.assertEqual((len(self.keys_in(key)), self.mode("new.pem")), (1, 0o600))
        self.output("sign --key new.pem messages")
        (self.folder / "link").symlink_to("new.pem")
        for name in ["new.pem", "link"]:
            self.assert_refused(f"keygen rsa:2048 -o {name}", "never overwrite")
        self.assertEqual(self.read("new.pem"), key)

    def test_a_file_for_each_key(self):
        first = self.output("keygen rsa --out-dir keys", umask=0)
        self.write("keys/key-000003.pem", b"taken")
        names = (first + self.output("keygen rsa --count 2 --out-dir keys/")).decode().split()
        self.assertEqual(names, [f"keys/key-00000{n}.pem" for n in (1, 2, 4)])
        self.assertEqual(len(self.keys_in(b"".join(map(self.read, names)))), 3)
        self.assertEqual([self.mode(name) for name in ["keys", *names]], [0o700, *[0o600] * 3])
        self.assertEqual(len(list((self.folder / "keys").iterdir())), 4)
        self.assertEqual(self.read("keys/key-000003.pem"), b"taken")

    def stop_a_long_run(self, meanwhile=lambda: None):
        with self.started("keygen rsa:2048 --count 1000000 --threads 1 -o many.pem") as process:
            wait_for(lambda: any(path.stat().st_size for path in self.folder.glob(".residua-*")))
            meanwhile()
            process.terminate()
            errors = process.communicate(timeout=PATIENCE)[1].decode()
        self.assertEqual(list(self.folder.glob(".residua-*")), [])
        return process.returncode, errors

    def test_finished_keys_survive_an_interrupt(self):
        status, errors = self.stop_a_long_run()
        self.assertEqual(status, -signal.SIGTERM)
        self.assertIn(f" {len(self.keys_in(self.read('many.pem'))):,} of 1,000,000 keys", errors)

    def test_a_file_that_appears_meanwhile_is_kept(self):
        status, errors = self.stop_a_long_run(lambda: self.write("many.pem", b"other"))
        self.assertEqual((status, self.read("many.pem")), (2, b"other"))
        self.assertIn("File exists", errors)

    def test_bad_requests_make_nothing(self):
        before = self.listing()
        for arguments, pattern in [
            ("", "TYPE"),
            ("dsa:2048", "rsa:BITS"),
            ("rsa:2k", "rsa:BITS"),
            ("rsa:", "rsa:BITS"),
            ("rsa:99999999999", "rsa:BITS"),
            ("rsa:1024 -o out", "2048"),
            ("rsa:16384 --out-dir out", "8192"),
            ("rsa --exponent 3", "65537"),
            ("p521", "p256, p384.*not 'p521'"),
            ("ed25519 --exponent 65537", "for RSA"),
            ("rsa --count 0", "--count"),
            ("rsa -o a --out-dir b", "contradict"),
            ("rsa --out-dir messages", "Not a directory"),
            ("rsa -o absent/out", "No such file"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(f"keygen {arguments}", pattern)
        self.assertEqual(self.listing(), before)
