"""sign and verify, against openssl in both directions."""

import base64
import hashlib
import random

from harness import MESSAGES, ProgramTest, as_lines, base64_lines, from_base64_lines, generated_key

ALL_OK = b"ok\n" * len(MESSAGES)
PSS = "-sigopt rsa_padding_mode:pss"
ENCODERS = {
    "hex": lambda data: data.hex().encode(),
    "base64": base64.b64encode,
    "base64url": lambda data: base64.urlsafe_b64encode(data).rstrip(b"="),
    "cloudfront": lambda data: base64.b64encode(data).translate(bytes.maketrans(b"+=/", b"-_~")),
}


class LinesTest(ProgramTest):
    def verify(self, options=""):
        return f"verify --key key.pem --signatures sigs {options}"

    def test_every_hash_matches_openssl(self):
        for name in ["sha1", "sha224", "sha256", "sha384", "sha512", "sm3"]:
            with self.subTest(name):
                signed = self.output(f"sign --key key.pem --hash {name} messages")
                self.write("sigs", signed)
                self.assertEqual(self.output(self.verify(f"--hash {name} messages")), ALL_OK)
                if name != "sm3":  # OpenSSL 3.0 does not pair it with RSA
                    expected = self.openssl_signatures(options=f"-{name} -sign key.pem")
                    self.assertEqual(signed, base64_lines(expected))

    def test_every_format_in_and_out(self):
        messages = [b"\0\n\xff\xfe\r", b"", b"\xfb\xff\xbf"]
        signatures = self.openssl_signatures(messages)
        for name, encode in ENCODERS.items():
            with self.subTest(name):
                text = as_lines(map(encode, messages))
                sign = f"sign --key key.pem --in-format {name} --out-format {name} -o sigs"
                self.output(sign, text)
                self.assertEqual(self.read("sigs"), as_lines(map(encode, signatures)))
                verify = self.verify(f"--in-format {name} --signature-format {name}")
                self.assertEqual(self.output(verify, text), b"ok\n" * 3)

    def test_openssl_accepts_our_pss(self):
        for ours, theirs in [
            ("", "-sigopt rsa_pss_saltlen:32"),
            ("--salt-length 7", "-sigopt rsa_pss_saltlen:7"),
            ("--mgf1-hash sha1", "-sigopt rsa_mgf1_md:sha1"),
        ]:
            signed = self.output(f"sign --key key.pem --padding pss {ours}", b"hello")
            self.write("sig", from_base64_lines(signed)[0])
            self.openssl(f"dgst -sha256 {PSS} {theirs} -prverify key.pem -signature sig", b"hello")

    def test_pss_verifies_with_any_salt_unless_one_is_given(self):
        options = f"-sha256 {PSS} -sigopt rsa_pss_saltlen:50 -sign key.pem"
        self.write("sigs", base64_lines(self.openssl_signatures(options=options)))
        self.assertEqual(self.output(self.verify("--padding pss messages")), ALL_OK)
        output, _ = self.run_program(
            self.verify("--padding pss --salt-length 32 messages"), status=1
        )
        self.assertEqual(output, b"bad\n" * len(MESSAGES))

    def test_a_pss_key_implies_its_padding_and_hash(self):
        self.write("key.pem", generated_key(2048, "RSA-PSS", "-pkeyopt rsa_pss_keygen_md:sha384"))
        self.output("sign --key key.pem --whole messages")
        self.openssl("dgst -sha384 -prverify key.pem -signature messages.sig messages")
        self.assert_refused("sign --key key.pem --padding pkcs1 messages", "PSS")

    def test_digests_are_hex_and_their_length_is_checked(self):
        digest = hashlib.sha256(b"hello").hexdigest().encode()
        text = as_lines([digest[2:], digest.upper(), b"xyz"])
        output, errors = self.run_program("sign --key key.pem --prehashed", text, status=1)
        self.assertEqual(
            output, b"!\n" + base64_lines(self.openssl_signatures([b"hello"])) + b"!\n"
        )
        self.assertRegex(errors, r"line 1: .*digest.*\n.*line 3: not valid hex\n$")

    def test_raw_blocks(self):
        block = b"\0" + random.Random(1).randbytes(255)
        expected = self.openssl(
            "pkeyutl -decrypt -inkey key.pem -pkeyopt rsa_padding_mode:none", block
        )
        text = base64_lines([block, b"\xff" * 256])
        output, errors = self.run_program("sign --key key.pem --padding none", text, status=1)
        self.assertEqual(output, base64_lines([expected]) + b"!\n")
        self.assertRegex(errors, "line 2: .*modulus")

    def test_a_bad_signature_fails_alone(self):
        good = base64_lines(self.openssl_signatures([b"m"])).strip()
        self.write("sigs", as_lines([good, good, b"!", good[:-8], b"", good]))
        output, errors = self.run_program(self.verify(), b"m\nx\nm\nm\nm\nm\n", status=1)
        self.assertEqual(output.split(), [b"ok", b"bad", b"bad", b"bad", b"bad", b"ok"])
        self.assertEqual(
            [line[9:15] for line in errors.splitlines()], [f"line {n}" for n in "2345"]
        )

    def test_verify_fails_on_empty_input_and_unequal_counts(self):
        self.write("sigs", b"")
        self.assert_refused(self.verify(), "empty", b"")
        self.write("sigs", base64_lines(self.openssl_signatures([b"m"]) * 2))
        for count, pattern in [(1, "input has 1, but sigs has more"), (3, "sigs has 2, but")]:
            _, errors = self.run_program(self.verify(), b"m\n" * count, status=2)
            self.assertRegex(errors, pattern)

    def test_signatures_may_come_from_standard_input_and_end_in_blank_lines(self):
        text = base64_lines(self.openssl_signatures()) + b"\n \n"
        self.assertEqual(self.output("verify --key key.pem --signatures - messages", text), ALL_OK)
        self.assert_refused("verify --key key.pem --signatures -", "standard input")

    def test_order_and_line_numbers_hold_across_batches(self):
        count, broken = 6000, {1, 2049, 5999}
        lines = [b"zz" if n in broken else b"%08x" % n for n in range(1, count + 1)]
        self.write("many", as_lines(lines))
        common = "--key small.pem --in-format hex many"
        signed, errors = self.run_program(f"sign {common} --threads 4", status=1)
        self.assertEqual(
            errors, "".join(f"residua: line {n}: not valid hex\n" for n in sorted(broken))
        )
        self.assertEqual(self.run_program(f"sign {common} --threads 1", status=1)[0], signed)
        last = self.openssl_signatures([count.to_bytes(4, "big")], "-sha256 -sign small.pem")
        self.assertTrue(signed.endswith(b"!\n" + base64_lines(last)))
        verdicts, _ = self.run_program(f"verify {common} --signatures -", signed, status=1)
        self.assertEqual(verdicts, as_lines(b"bad" if line == b"zz" else b"ok" for line in lines))


class WholeFilesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.contents = {"empty": b"", "large": random.Random(2).randbytes(300_000)}
        for name, content in self.contents.items():
            self.write(name, content)

    def test_signatures_are_those_of_openssl(self):
        self.assertEqual(self.output("sign --key key.pem --whole empty large"), b"")
        expected = self.openssl_signatures(self.contents.values())
        self.assertEqual([self.read("empty.sig"), self.read("large.sig")], expected)

    def test_each_file_gets_its_own_verdict(self):
        for name in ["empty", "large", "messages"]:
            self.openssl(f"dgst -sha256 -sign key.pem -out {name}.sig {name}")
        self.write("empty", b"changed")
        self.write("messages.sig", self.read("messages.sig") + b"\n")
        command = "verify --key key.pem --whole empty large messages small.pem"
        output, errors = self.run_program(command, status=1)
        self.assertEqual(output, b"bad\nok\nbad\nbad\n")
        self.assertRegex(errors, "empty: .*\n.*messages: .*\n.*small.pem.sig: No such file")

    def test_an_unreadable_file_fails_alone(self):
        _, errors = self.run_program("sign --key key.pem --whole absent . large", status=1)
        self.assertRegex(errors, "absent: No such file.*\n.*Is a directory")
        self.assertEqual([name for name in self.listing() if "sig" in name], ["large.sig"])

    def test_one_signature_may_be_named(self):
        self.output("sign --key key.pem --whole - -o named", self.contents["large"])
        self.assertEqual(
            self.output("verify --key key.pem --whole large --signatures named"), b"ok\n"
        )

    def test_misuse_is_refused(self):
        for options, pattern in [
            ("", "at least one FILE"),
            ("-", "must be named"),
            ("empty large -o one", "several files"),
            ("empty --out-format hex", "format"),
            ("empty empty.sig", "signature of empty"),
            ("large -o large", "also an input"),
        ]:
            self.assert_refused(f"sign --key key.pem --whole {options}", pattern)
