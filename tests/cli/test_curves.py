"""Keys on curves in every command but jwt, against openssl in both directions."""

import hashlib
import os
import random
import stat

from harness import (
    CURVES,
    MESSAGES,
    CurveTest,
    as_lines,
    base64_lines,
    curve_key,
    from_base64_lines,
)

HASHES = {"p256": "sha256", "p384": "sha384", "secp256k1": "sha256", "sm2": "sm3"}
SIGNING = [*HASHES, "ed25519"]
DERIVING = ["p256", "p384", "secp256k1", "x25519", "x448"]
SM2_ID = "1234567812345678"


def der_of(raw):
    half = len(raw) // 2
    body = b""
    for number in (int.from_bytes(raw[:half]), int.from_bytes(raw[half:])):
        digits = number.to_bytes(number.bit_length() // 8 + 1)
        body += bytes([2, len(digits)]) + digits
    return bytes([0x30, len(body)]) + body


class SignaturesTest(CurveTest):
    def openssl_on(self, curve, message, action, digest=None, identity=SM2_ID):
        """Signs, or verifies the file `sig`."""
        self.write("message", message)
        signs = action == "sign"
        if curve == "ed25519":
            options = "-sign" if signs else "-verify -sigfile sig"
            return self.openssl(f"pkeyutl -rawin -inkey ed25519.pem -in message {options}")
        options = f"-sigopt distid:{identity} " if curve == "sm2" else ""
        options += "-sign" if signs else "-signature sig -prverify"
        return self.openssl(f"dgst -{digest or HASHES[curve]} {options} {curve}.pem message")

    def assert_accepted(self, curve, message, signature, **options):
        self.write("sig", signature)
        self.assertRegex(self.openssl_on(curve, message, "verify", **options), b"Verified")

    def signatures(self, curve, options="", messages=(b"hello",)):
        command = f"sign --key {curve}.pem {options}"
        return from_base64_lines(self.output(command, as_lines(messages)))

    def verdicts(self, options, messages, signatures, status=0):
        self.write("sigs", base64_lines(signatures))
        command = f"verify --signatures sigs {options}"
        output, errors = self.run_program(command, as_lines(messages), status)
        return output.decode().split(), errors

    def test_lines_in_both_directions(self):
        for curve in SIGNING:
            with self.subTest(curve):
                ours = self.signatures(curve, messages=MESSAGES)
                self.assert_accepted(curve, MESSAGES[2], ours[2])
                theirs = self.openssl_on(curve, b"m", "sign")
                self.openssl(f"pkey -in {curve}.pem -pubout -out public.pem")
                verdicts, errors = self.verdicts(
                    "--key public.pem",
                    [b"m", b"x", b"m", *MESSAGES],
                    [theirs, theirs, theirs + b"\0", *ours],
                    status=1,
                )
                self.assertEqual(verdicts, ["ok", "bad", "bad"] + ["ok"] * len(MESSAGES))
                self.assertRegex(errors, "line 2: .*not match\n.*line 3: .*length")

    def test_whole_files_in_both_directions(self):
        content = random.Random(3).randbytes(300_000)
        self.write("large", content)
        self.write("empty", b"")
        for curve in SIGNING:
            with self.subTest(curve):
                self.output(f"sign --key {curve}.pem --whole large empty")
                self.assert_accepted(curve, content, self.read("large.sig"))
                self.write("large.sig", self.openssl_on(curve, content, "sign"))
                self.write("messages.sig", self.read("large.sig"))
                verify = f"verify --key {curve}.pem --whole"
                output, _ = self.run_program(f"{verify} large messages empty", status=1)
                self.assertEqual(output, b"ok\nbad\nok\n")
                self.assertEqual(
                    self.output(f"{verify} - --signatures large.sig", content), b"ok\n"
                )

    def test_a_file_past_the_limit_of_ed25519_fails_alone(self):
        self.write("huge", b"")
        os.truncate(self.folder / "huge", 2**30 + 1)
        _, errors = self.run_program("sign --key ed25519.pem --whole huge messages", status=1)
        self.assertRegex(errors, "huge: .*1 GiB")
        self.assertEqual([name for name in self.listing() if "sig" in name], ["messages.sig"])

    def test_r_and_s_side_by_side(self):
        for curve in HASHES:
            with self.subTest(curve):
                [raw] = self.signatures(curve, "--form raw")
                self.assertEqual(len(raw), 96 if curve == "p384" else 64)
                self.assert_accepted(curve, b"hello", der_of(raw))
                options = f"--key {curve}.pem --form raw"
                verdicts, _ = self.verdicts(options, [b"hello"] * 2, [raw, der_of(raw)], status=1)
                self.assertEqual(verdicts, ["ok", "bad"])

    def test_nonces_are_fresh_unless_deterministic(self):
        for curve in HASHES:
            with self.subTest(curve):
                twice = [b"hello"] * 2
                self.assertEqual(len(set(self.signatures(curve, messages=twice))), 2)
                fixed = self.signatures(curve, "--deterministic", twice)
                self.assertEqual(fixed, self.signatures(curve, "--deterministic") * 2)
                self.assert_accepted(curve, b"hello", fixed[0])

    def test_another_hash_and_digests(self):
        [signature] = self.signatures("p256", "--hash sha512")
        self.assert_accepted("p256", b"hello", signature, digest="sha512")
        digest = hashlib.sha384(b"hello").hexdigest().encode()
        self.assert_accepted("p384", b"hello", self.signatures("p384", "--prehashed", [digest])[0])
        output, errors = self.run_program("sign --key p256.pem --prehashed", digest, status=1)
        self.assertEqual(output, b"!\n")
        self.assertIn("digest has the wrong length", errors)

    def test_the_sm2_identity(self):
        [signature] = self.signatures("sm2", "--sm2-id alice@example.org")
        self.assert_accepted("sm2", b"hello", signature, identity="alice@example.org")
        for option, verdict in [("--sm2-id alice@example.org", "ok"), ("", "bad")]:
            status = int(verdict == "bad")
            verdicts, _ = self.verdicts(f"--key sm2.pem {option}", [b"hello"], [signature], status)
            self.assertEqual(verdicts, [verdict])
        self.output("sign --key sm2.pem --sm2-id bob --whole messages")
        self.assert_accepted(
            "sm2", self.read("messages"), self.read("messages.sig"), identity="bob"
        )

    def test_a_point_for_each_line(self):
        for curve in SIGNING:
            with self.subTest(curve):
                theirs = self.openssl_on(curve, b"m", "sign")
                point = self.openssl_point(f"{curve}.pem")
                self.output(f"keygen {curve} -o other-{curve}.pem")
                other = self.openssl_point(f"other-{curve}.pem")
                [ours] = self.signatures(f"other-{curve}", messages=[b"m"])
                points = base64_lines([point, other, other, point[:-2]]) + b"?\n\n"
                self.write("points", points)
                verdicts, errors = self.verdicts(
                    f"--curve {curve} --points points", [b"m"] * 5, [theirs, ours, *[theirs] * 3], 1
                )
                self.assertEqual(verdicts, ["ok", "ok", "bad", "bad", "bad"])
                self.assertRegex(errors, "3: .*not match\n.*4: .*point.*\n.*5: .*--point-format")

    def test_three_inputs_stay_in_step_across_batches(self):
        count = 3000
        messages = [b"%d" % n for n in range(count)]
        self.write("many", as_lines(messages))
        self.write("sigs", base64_lines(self.signatures("ed25519", messages=messages)))
        point = self.openssl_point("ed25519.pem").hex().encode()
        points = [b"" if n % 7 == 0 else point for n in range(count)]
        command = "verify many --signatures sigs --curve ed25519 --point-format hex --points -"
        output, _ = self.run_program(f"{command} --threads 4", as_lines(points), status=1)
        self.assertEqual(output, as_lines(b"ok" if line else b"bad" for line in points))
        _, errors = self.run_program(command, as_lines([point] * 50), status=2)
        self.assertIn("standard input has 50, but many has more", errors)

    def test_options_that_do_not_suit_the_key_are_refused(self):
        self.write("sigs", b"AAAA\n")
        for options, pattern in [
            ("p256.pem --padding pss", "--padding is for RSA.*p256"),
            ("p384.pem --mgf1-hash sha1", "--mgf1-hash is for RSA"),
            ("sm2.pem --salt-length 8", "--salt-length is for RSA"),
            ("p256.pem --sm2-id bob", "--sm2-id is for SM2"),
            ("key.pem --sm2-id bob", "--sm2-id is for SM2.*RSA"),
            ("key.pem --form raw", "--form is for ECDSA"),
            ("ed25519.pem --form der", "--form is for ECDSA"),
            ("ed25519.pem --hash sha256", "(?i)ed25519"),
            ("ed25519.pem --prehashed", "(?i)ed25519"),
            ("sm2.pem --hash sha256", "(?i)sm3"),
            ("sm2.pem --prehashed --sm2-id bob", "no effect"),
            (f"sm2.pem --sm2-id {'x' * 8191}", "8,?190"),
            ("x25519.pem", "(?i)x25519"),
        ]:
            for command in ["sign", "sign --whole", "verify --signatures sigs"]:
                with self.subTest(f"{command} {options[:50]}"):
                    self.assert_refused(f"{command} messages --key {options}", pattern)
        self.assertNotIn("messages.sig", self.listing())
        self.assert_refused("sign messages --key key.pem --deterministic", "curves.*RSA")

    def test_misuse_of_points_is_refused(self):
        for options, pattern in [
            ("", "--key or --points"),
            ("--key p256.pem --points messages --curve p256", "--key or --points"),
            ("--points messages", "needs --curve"),
            ("--key p256.pem --curve p256", "need --points"),
            ("--points messages --curve x448", "p256, .* or ed25519, not 'x448'"),
            ("--points messages --curve p256 --whole", "--whole"),
            ("--points messages --curve sm2 --hash sha1", "(?i)sm3"),
            ("--points sigs --curve p256 -o sigs", "also an input"),
        ]:
            with self.subTest(options):
                self.write("sigs", b"")
                self.assert_refused(f"verify messages --signatures messages {options}", pattern)


class KeysTest(CurveTest):
    def test_secrets_are_those_of_openssl(self):
        for curve in DERIVING:
            with self.subTest(curve):
                self.output(f"keygen {curve} -o peer-{curve}.pem")
                self.openssl(f"pkey -in peer-{curve}.pem -pubout -out public.pem")
                secret = self.openssl(f"pkeyutl -derive -inkey {curve}.pem -peerkey public.pem")
                point = self.openssl_point(f"{curve}.pem")
                peers = base64_lines([point, bytes(len(point)), point[1:], point])
                command = f"derive --key peer-{curve}.pem"
                output, errors = self.run_program(command, peers, status=1)
                good = base64_lines([secret])
                self.assertEqual(output, good + b"!\n!\n" + good)
                self.assertRegex(errors, "line 2: .*(point|small order).*\n.*line 3: .*point")

                short = self.output("pubkey --key public.pem --format point --compressed")
                self.output(f"derive --key {curve}.pem --out-format hex -o out", short, umask=0)
                self.assertEqual(self.read("out"), secret.hex().encode() + b"\n")
                self.assertEqual(stat.S_IMODE((self.folder / "out").stat().st_mode), 0o600)

    def test_a_blank_line_gives_no_secret(self):
        output, errors = self.run_program("derive --key x25519.pem", b" \n", status=1)
        self.assertEqual(output, b"!\n")
        self.assertIn("line 1: the line is blank", errors)

    def test_public_keys_are_those_of_openssl(self):
        names = [f"{curve}.pem" for curve in CURVES]
        pems = [self.openssl(f"pkey -in {name} -pubout") for name in ["key.pem", *names]]
        self.assertEqual(self.output(["pubkey", "--key", "key.pem", *names]), b"".join(pems))
        points = self.output(["pubkey", "--format", "point", "--key", *names])
        self.assertEqual(points, base64_lines(map(self.openssl_point, names)))
        short = self.output("pubkey --key p384.pem --format point --compressed --out-format hex")
        der = self.openssl("ec -in p384.pem -pubout -conv_form compressed -outform der")
        self.assertEqual(short, der[-49:].hex().encode() + b"\n")

    def test_new_keys_are_valid_and_on_the_curve(self):
        for curve in CURVES:
            with self.subTest(curve):
                key = self.output(f"keygen {curve}")
                ours = self.openssl("pkey -check -noout -text", key).splitlines()
                theirs = self.openssl("pkey -check -noout -text", curve_key(curve)).splitlines()
                self.assertIn(b"Key is valid", ours)
                labels = [[line for line in text if line[:1] != b" "] for text in (ours, theirs)]
                self.assertEqual(*labels)

    def test_commands_refuse_keys_of_the_wrong_type(self):
        for command, pattern in [
            ("encrypt --key p256.pem messages", "encrypt needs a key of type RSA, not p256"),
            ("decrypt --key x448.pem messages", "decrypt needs a key of type RSA, not x448"),
            ("derive --key key.pem messages", "x25519 or x448, not RSA"),
            ("derive --key ed25519.pem messages", "not ed25519"),
            ("derive --key sm2.pem messages", "not sm2"),
            ("pubkey --key p256.pem key.pem --format point", "not RSA"),
            ("pubkey --key p256.pem --compressed", "need --format point"),
            ("pubkey --key p256.pem --format point --kid a", "need --format jwk"),
        ]:
            with self.subTest(command):
                self.assert_refused(command, pattern)
