"""encrypt and decrypt, against openssl in both directions."""

from harness import MESSAGES, ProgramTest, as_lines, base64_lines, from_base64_lines

OAEP = "-pkeyopt rsa_padding_mode:oaep -pkeyopt rsa_oaep_md:"
SCHEMES = {
    "": f"{OAEP}sha256",
    "--hash sha384 --mgf1-hash sha1": f"{OAEP}sha384 -pkeyopt rsa_mgf1_md:sha1",
    "--label 00ff": f"{OAEP}sha256 -pkeyopt rsa_oaep_label:00ff",
    "--padding pkcs1": "-pkeyopt rsa_padding_mode:pkcs1",
}


class EncryptionTest(ProgramTest):
    def encrypted(self, messages):
        return self.output("encrypt --key key.pem --in-format base64", base64_lines(messages))

    def test_openssl_decrypts_ours(self):
        for ours, theirs in SCHEMES.items():
            ciphertexts = from_base64_lines(self.output(f"encrypt --key key.pem {ours} messages"))
            decrypt = f"pkeyutl -decrypt -inkey key.pem {theirs}"
            self.assertEqual([self.openssl(decrypt, one) for one in ciphertexts], MESSAGES)

    def test_we_decrypt_openssls(self):
        messages = [b"hello", b"\0\n\xff"]
        for ours, theirs in SCHEMES.items():
            encrypt = f"pkeyutl -encrypt -inkey key.pem {theirs}"
            text = base64_lines(self.openssl(encrypt, one) for one in messages)
            self.assertEqual(
                self.output(f"decrypt --key key.pem {ours}", text), base64_lines(messages)
            )

    def test_raw_blocks_keep_their_leading_zeros(self):
        text = base64_lines([bytes(255) + b"\1", bytes(200) + b"x" * 56])
        ciphertexts = self.output("encrypt --key key.pem --padding none", text)
        self.assertEqual(ciphertexts.split()[0], text.split()[0])
        self.assertEqual(self.output("decrypt --key key.pem --padding none", ciphertexts), text)

    def test_a_message_that_is_too_long_fails_alone(self):
        text = as_lines([b"x" * 191, b"x" * 190])
        output, errors = self.run_program("encrypt --key key.pem", text, status=1)
        self.assertEqual([len(line) for line in output.split()], [1, 344])
        self.assertRegex(errors, "^residua: line 1: .*\n$")

    def test_failed_decryptions_have_one_message(self):
        other_label = self.output("encrypt --key key.pem --label 01", b"m")
        text = other_label + base64_lines([b"\1" * 256]) + self.encrypted([b"m"])
        output, errors = self.run_program("decrypt --key key.pem", text, status=1)
        self.assertEqual(output, b"!\n!\nbQ==\n")
        first, second = errors.splitlines()
        self.assertEqual(first.replace("line 1", "line 2"), second)

    def test_a_plaintext_that_is_not_one_text_line_fails_alone(self):
        text = self.encrypted([b"a\nb", b"a\r", b"\xff", b"\0", *MESSAGES])
        output, errors = self.run_program("decrypt --key key.pem --out-format text", text, status=1)
        self.assertEqual(output, b"!\n" * 4 + as_lines(MESSAGES))
        self.assertEqual(errors.count("--out-format"), 4)

    def test_only_the_owner_can_read_decrypted_files(self):
        self.write("old", b"")
        (self.folder / "old").chmod(0o666)
        for name in ["old", "new"]:
            self.output(f"decrypt --key key.pem -o {name}", self.encrypted([b"m"]), umask=0)
            self.assertEqual((self.folder / name).stat().st_mode & 0o777, 0o600)
