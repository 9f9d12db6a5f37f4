"""jwt and pubkey."""

import base64
import hashlib
import json

from harness import CurveTest, ProgramTest, as_lines, generated_key

CLAIMS = '{"sub": "zoë", "n": 1.50, "aud": ["a", {"sub": 2}]}'.encode()


def unpack(text):
    return base64.urlsafe_b64decode(text + "==")


class JoseTest(ProgramTest):
    def token(self, command):
        return self.output(command, b" " + CLAIMS + b"\t\r\n").decode().strip().split(".")

    def test_openssl_verifies_every_algorithm(self):
        for algorithm in ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"]:
            header, claims, signature = self.token(f"jwt --key key.pem --alg {algorithm}")
            self.assertEqual(json.loads(unpack(header))["alg"], algorithm)
            self.assertEqual(unpack(claims), CLAIMS)
            self.assertRegex(header + claims + signature, r"^[\w-]+$")
            self.write("sig", unpack(signature))
            pss = "-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest"
            options = f"-sha{algorithm[2:]} {pss if algorithm[0] == 'P' else ''}"
            self.openssl(
                f"dgst {options} -prverify key.pem -signature sig", f"{header}.{claims}".encode()
            )

    def test_the_default_kid_is_the_thumbprint(self):
        jwk = json.loads(self.output("pubkey --key key.pem --format jwk"))
        modulus = self.openssl("rsa -in key.pem -noout -modulus").decode().split("=")[1]
        self.assertEqual((unpack(jwk["n"]), jwk["e"]), (bytes.fromhex(modulus), "AQAB"))
        members = json.dumps({name: jwk[name] for name in ["e", "kty", "n"]}, separators=(",", ":"))
        self.assertEqual(unpack(jwk["kid"]), hashlib.sha256(members.encode()).digest())
        header = json.loads(unpack(self.token("jwt --key key.pem")[0]))
        self.assertEqual(header, {"alg": "RS256", "kid": jwk["kid"], "typ": "JWT"})

    def test_a_chosen_kid_stays_text(self):
        kid = 'é\\","alg":"none\n'
        header = json.loads(unpack(self.token(["jwt", "--key", "key.pem", "--kid", kid])[0]))
        self.assertEqual(header, {"alg": "RS256", "kid": kid, "typ": "JWT"})
        command = ["pubkey", "--key", "key.pem", "--format", "jwk", "--kid", kid, "--alg", "PS256"]
        jwk = json.loads(self.output(command))
        self.assertEqual((jwk["kid"], jwk["alg"], jwk["use"]), (kid, "PS256", "sig"))

    def test_a_pss_key_implies_ps256(self):
        self.write("pss.pem", generated_key(2048, "RSA-PSS"))
        self.assertEqual(json.loads(unpack(self.token("jwt --key pss.pem")[0]))["alg"], "PS256")
        self.assert_refused("jwt --key pss.pem --alg RS256", "PSS", CLAIMS)

    def test_claims_that_are_not_one_object_fail_alone(self):
        bad = [
            b'{"exp":"1"}',
            b"[1]",
            b"{",
            b"{} {}",
            b'{"a":tru}',
            b'{"a":1,"\\u0061":2}',
            b"[" * 5000,
        ]
        output, errors = self.run_program("jwt --key key.pem", as_lines([*bad, b"{}"]), status=1)
        *failed, token = output.split()
        self.assertEqual(failed, [b"!"] * len(bad))
        self.assertIn(b".e30.", token)
        self.assertEqual(len(errors.splitlines()), len(bad))

    def test_blank_lines_are_echoed(self):
        output = self.output("jwt --key key.pem", b" \n{}\n\n")
        self.assertRegex(output, rb"^\n[\w-]+\.e30\.[\w-]+\n\n\Z")

    def test_public_keys_in_every_format(self):
        pems = [self.openssl(f"pkey -in {name} -pubout") for name in ["key.pem", "small.pem"]]
        self.assertEqual(self.output("pubkey --key key.pem small.pem"), b"".join(pems))
        both = "pubkey --key key.pem --key small.pem --format"
        jwks = [json.loads(line) for line in self.output(f"{both} jwk").splitlines()]
        self.assertEqual([len(unpack(jwk["n"])) for jwk in jwks], [256, 128])
        self.assertEqual(json.loads(self.output(f"{both} jwks")), {"keys": jwks})
        self.assert_refused(f"{both} jwks --kid one", "--kid")
        self.assert_refused("pubkey --key key.pem absent.pem", "absent.pem")


class CurvesTest(CurveTest):
    def test_members_and_thumbprints(self):
        for curve, name, kind in [
            ("p256", "P-256", "EC"),
            ("p384", "P-384", "EC"),
            ("secp256k1", "secp256k1", "EC"),
            ("ed25519", "Ed25519", "OKP"),
            ("x25519", "X25519", "OKP"),
            ("x448", "X448", "OKP"),
        ]:
            with self.subTest(curve):
                jwk = json.loads(self.output(f"pubkey --key {curve}.pem --format jwk"))
                kid = unpack(jwk.pop("kid"))
                members = json.dumps(jwk, separators=(",", ":"), sort_keys=True)
                self.assertEqual(kid, hashlib.sha256(members.encode()).digest())
                point = self.openssl_point(f"{curve}.pem")
                half = len(point) // 2
                expected = (
                    {"x": point[1:-half], "y": point[-half:]} if kind == "EC" else {"x": point}
                )
                self.assertEqual((jwk.pop("crv"), jwk.pop("kty")), (name, kind))
                self.assertEqual({axis: unpack(text) for axis, text in jwk.items()}, expected)

    def test_the_key_implies_the_algorithm(self):
        for curve, algorithm, form in [
            ("p256", "ES256", "--form raw"),
            ("p384", "ES384", "--form raw"),
            ("secp256k1", "ES256K", "--form raw"),
            ("ed25519", "EdDSA", ""),
        ]:
            with self.subTest(curve):
                key = f"--key {curve}.pem"
                token = self.output(f"jwt {key} --deterministic", CLAIMS)
                signed, _, signature = token.rpartition(b".")
                sign = f"sign {key} --deterministic {form} --out-format base64url"
                self.assertEqual(signature, self.output(sign, signed))
                jwk = json.loads(self.output(f"pubkey {key} --format jwk --alg {algorithm}"))
                header = json.loads(unpack(signed.decode().split(".")[0]))
                self.assertEqual(header, {"alg": algorithm, "kid": jwk["kid"], "typ": "JWT"})

    def test_an_algorithm_must_suit_the_key(self):
        for command, pattern in [
            ("jwt --key p384.pem --alg ES256", "ES256 needs a key of type p256, not p384"),
            ("jwt --key p256.pem --alg RS256", "RSA, not p256"),
            ("jwt --key key.pem --alg EdDSA", "ed25519, not RSA"),
            ("jwt --key sm2.pem", "no JWT algorithm"),
            ("jwt --key x25519.pem", "no JWT algorithm"),
            ("pubkey --key sm2.pem --format jwk", "no form for sm2"),
            ("pubkey --key key.pem p256.pem --format jwks --alg RS256", "RSA, not p256"),
        ]:
            with self.subTest(command):
                self.assert_refused(command, pattern, CLAIMS)
