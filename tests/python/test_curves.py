"""Keys on curves, and a key for each item. The openssl command is the other side."""

import hashlib
import pickle

import residua
from harness import CURVES, MESSAGES, curve_key
from package_harness import PackageTest, causes
from residua import ArgumentError, DerSignatures, Keys, PrivateKey, PublicKey

PKEYUTL = {
    "p256": "-digest sha256",
    "p384": "-digest sha384",
    "secp256k1": "-digest sha256",
    "sm2": "-digest sm3 -pkeyopt distid:1234567812345678",
    "ed25519": "",
}
DERIVING = ["p256", "p384", "secp256k1", "x25519", "x448"]
# More than two slices on an engine of one thread.
LONG_BATCH = 9000


class KeyTest(PackageTest):
    def their_key(self, curve):
        """Leaves it in ec.pem too."""
        self.write("ec.pem", curve_key(curve))
        return residua.load_key(self.folder / "ec.pem")

    def assert_openssl_accepts(self, message, signature, options):
        self.write("message", message)
        self.write("signature", signature)
        self.openssl(
            f"pkeyutl -verify -inkey ec.pem -rawin -in message -sigfile signature {options}"
        )

    def assert_code(self, code, pattern, function, *arguments, **options):
        with self.assertRaisesRegex(residua.Error, pattern) as caught:
            function(*arguments, **options)
        self.assertEqual(caught.exception.code, code)


class OneKey(KeyTest):
    def test_lists_the_curves(self):
        curves = residua.CURVES
        self.assertEqual(list(curves), list(CURVES))
        self.assertEqual([name for name in curves if curves[name].can_sign], list(PKEYUTL))
        self.assertEqual([name for name in curves if curves[name].can_derive], DERIVING)
        self.assertEqual([curve.size for curve in curves.values()], [32, 48, 32, 32, 32, 32, 56])

    def test_keys_come_from_and_go_to_files_and_bytes(self):
        for curve in CURVES:
            with self.subTest(curve):
                key = self.their_key(curve)
                pem = self.openssl("pkey -in ec.pem -pubout").decode()
                self.assertEqual((key.algorithm, repr(key)), (curve, f"<PrivateKey: {curve}>"))
                self.assertEqual(key.bits, 8 * len(key.private_bytes()))
                self.assertEqual(
                    self.openssl("pkey -pubout", key.private_pem().encode()).decode(), pem
                )
                der = self.openssl("pkey -in ec.pem -pubout -outform der")
                self.assertEqual(der[-len(key.public_bytes()) :], key.public_bytes())
                for same in (
                    key.public_key(),
                    residua.load_public_key(der),
                    PrivateKey.from_bytes(curve, key.private_bytes()),
                    PublicKey.from_bytes(curve.upper(), key.public_bytes(compressed=True)),
                ):
                    self.assertEqual(same.public_pem(), pem)
        self.assertEqual(residua.load_key(self.folder / "key.pem").algorithm, "rsa")

    def test_signatures_agree_with_openssl(self):
        for curve, options in PKEYUTL.items():
            with self.subTest(curve):
                key = self.their_key(curve)
                signatures = key.sign(MESSAGES)
                self.assert_openssl_accepts(MESSAGES[2], signatures[2], options)
                theirs = self.openssl(f"pkeyutl -sign -inkey ec.pem -rawin -in message {options}")
                self.assertIs(key.public_key().verify(MESSAGES[2], theirs), True)
                self.assertEqual(key.verify(MESSAGES, signatures), [True] * 4)
                self.item_error("does not match", key.verify, MESSAGES[0], theirs)
                self.assertEqual(key.sign([]), [])

    def test_secrets_agree_with_openssl(self):
        for curve in DERIVING:
            with self.subTest(curve):
                theirs = self.their_key(curve)
                ours = residua.generate_key(curve=curve)
                self.write("peer.pem", ours.public_pem().encode())
                secret = self.openssl("pkeyutl -derive -inkey ec.pem -peerkey peer.pem")
                self.assertEqual(ours.derive(theirs.public_bytes()), secret)
                self.assertEqual(theirs.derive([ours.public_bytes(compressed=True)]), [secret])

    def test_options(self):
        key = self.their_key("p256")
        self.assertEqual(
            (key.signature_hash(), key.signature_hash(hash="sha1")), ("sha256", "sha1")
        )
        self.assertNotEqual(key.sign(b"a"), key.sign(b"a"))
        fixed = key.sign(b"a", hash="sha512", deterministic=True)
        self.assert_openssl_accepts(b"a", fixed, "-digest sha512")
        options = {"hash": "sha512", "deterministic": True, "prehashed": True}
        digest = hashlib.sha512(b"a").digest()
        self.assertEqual(key.sign(digest, **options), fixed)
        raw = key.sign(digest, format="raw", **options)
        self.assertEqual((len(raw), raw[-16:]), (64, fixed[-16:]))
        self.assertTrue(key.verify(b"a", raw, hash="sha512", format="raw"))

    def test_sm2_identities(self):
        key = self.their_key("sm2")
        signature = key.sign(b"a", sm2_identity="alice")
        self.assert_openssl_accepts(b"a", signature, "-digest sm3 -pkeyopt distid:alice")
        digest = self.openssl("dgst -sm3 -binary", key.sm2_identity_hash(b"alice") + b"a")
        self.assertTrue(key.verify(digest, signature, prehashed=True))
        self.item_error("does not match", key.verify, b"a", signature)
        self.assertNotEqual(key.sm2_identity_hash(""), key.sm2_identity_hash())

    def test_a_bad_item_fails_alone(self):
        key = residua.generate_key(curve="p256")
        point, signature = key.public_bytes(), key.sign(b"a")
        off_curve = point[:-1] + bytes([point[-1] ^ 1])
        failures = {}
        verdicts = residua.verify_points(
            "P-256",
            [point, off_curve, point, key.public_bytes(compressed=True)],
            [b"a"] * 4,
            [signature, signature, signature + b"\0", signature],
            failures=failures,
        )
        self.assertEqual(verdicts, [True, False, False, True])
        self.assertEqual(causes(failures), {1: "bad_point", 2: "malformed_signature"})
        self.assertIs(residua.verify_points("p256", point, b"a", signature), True)

        key = residua.generate_key(curve="x25519")
        error = self.item_error("item 0", key.derive, [bytes(32), key.public_bytes()])
        self.assertEqual(error.results, [None, key.derive(key.public_bytes())])
        self.assertEqual(causes(error.failures), {0: "small_order"})

    def test_refuses_what_does_not_suit_a_key(self):
        p256, ed25519, x25519 = (
            residua.generate_key(curve=c) for c in ("p256", "ed25519", "x25519")
        )
        rsa = residua.load_key(self.folder / "small.pem")
        for pattern, call in {
            "needs an RSA key, but got one on p256": lambda: p256.encrypt(b""),
            "needs an RSA key": lambda: p256.modulus,
            "needs a key on a curve": lambda: rsa.derive([]),
            "but got an RSA key": rsa.public_bytes,
            "for RSA, not curves": lambda: p256.sign([], padding="pss"),
            "for curves, not RSA": lambda: rsa.sign([], format="raw"),
            "unknown signature format": lambda: p256.sign([], format="jose"),
            "(?i)x25519": lambda: x25519.sign([]),
            "(?i)ed25519": lambda: ed25519.derive([]),
            "unknown curve": lambda: residua.generate_key(curve="p521"),
            "null character": lambda: residua.generate_key(curve="p256\0"),
            "bits and exponent": lambda: residua.generate_key(256, curve="p256"),
            "at most 100000000": lambda: Keys.generate(10**8 + 1, curve="p256"),
            "2 messages, but 1 points": lambda: residua.verify_points("p256", b"", [b""] * 2, []),
            "nothing": lambda: residua.verify_points("p256", [], [], []),
        }.items():
            with self.subTest(pattern):
                self.assertRaisesRegex(ArgumentError, pattern, call)
        self.assertRaises(residua.Error, PublicKey.from_bytes, "p256", b"\4" + bytes(64))
        self.assertRaises(residua.Error, PrivateKey.from_bytes, "p256", bytes(32))
        self.assertRaises(TypeError, PrivateKey.from_bytes, "x25519", 32)
        self.assertRaisesRegex(TypeError, "curve='p256'", residua.generate_key, "p256")

    def test_a_key_without_its_pem_lines_is_not_quoted(self):
        text = residua.generate_key(curve="ed25519").private_pem().splitlines()[1]
        self.assert_code("malformed_key", f"^(?!.*{text[:12]})", residua.load_key, text)


class KeyForEachItem(KeyTest):
    def test_curves_may_differ(self):
        singles = [
            residua.generate_key(curve=curve) for curve in ("p384", "ed25519", "sm2", "p256")
        ]
        signatures = Keys(singles).sign(MESSAGES, deterministic=True)
        pairs = zip(singles, MESSAGES, strict=True)
        self.assertEqual(signatures, [key.sign(text, deterministic=True) for key, text in pairs])
        public = Keys(key.public_key() for key in singles)
        self.assertEqual(public.verify(MESSAGES, signatures), [True] * 4)
        self.assert_code("private_key_required", "private", public.sign, MESSAGES)
        self.assertEqual([type(public[0]), type(Keys(singles)[-1])], [PublicKey, PrivateKey])
        self.assertEqual(public.public_bytes(), [key.public_bytes() for key in singles])

    def test_rsa_sizes_may_differ(self):
        names = ["key.pem", "small.pem"]
        keys = Keys(residua.load_key(self.folder / name) for name in names)
        expected = [self.openssl(f"dgst -sha256 -sign {name}", b"a") for name in names]
        self.assertEqual(keys.sign([b"a"] * 2), expected)
        self.assertEqual(keys.verify([b"a"] * 2, expected), [True] * 2)
        self.assertEqual(keys.verify([b"a"] * 2, expected[:1] * 2, failures={}), [True, False])
        self.assertEqual(keys.decrypt(keys.encrypt([b"a", b"b"])), [b"a", b"b"])

    def test_refuses_bad_arguments(self):
        keys = Keys.generate(1, curve="p256")
        rsa = residua.load_key(self.folder / "small.pem")
        self.assertRaisesRegex(ArgumentError, "1 keys, but 4 messages", keys.sign, MESSAGES)
        self.assertRaisesRegex(ArgumentError, "cannot share", Keys, [keys[0], rsa])
        self.assertRaisesRegex(TypeError, "item 1 is bytes, not a key", Keys, [rsa, b""])
        self.assertRaises(IndexError, lambda: keys[1])
        self.assertEqual((Keys([]).sign([]), Keys([]).sign([], padding="pss")), ([], []))
        self.assertEqual(residua.generate_keys(0, curve="x448"), [])


class Arrays(KeyTest):
    def setUp(self):
        super().setUp()
        self.np = self.module("numpy")

    def rows(self, count, length=20):
        data = self.random.randbytes(count * length)
        return self.np.frombuffer(data, "uint8").reshape(count, length)

    def test_arrays_hold_what_lists_do(self):
        rows = self.rows(40)
        for curve in PKEYUTL:
            for form in ("der", "raw"):
                with self.subTest(curve=curve, form=form):
                    key = residua.generate_key(curve=curve)
                    options = {"format": form, "deterministic": True}
                    signatures = key.sign(rows, **options)
                    is_der = form == "der" and curve != "ed25519"
                    self.assertIsInstance(signatures, DerSignatures if is_der else self.np.ndarray)
                    self.assertEqual(list(map(bytes, signatures)), key.sign(list(rows), **options))
                    verdicts = key.verify(rows, signatures, format=form)
                    self.assertEqual((verdicts.dtype, verdicts.tolist()), (bool, [True] * 40))
                    self.assertEqual(len(key.sign(rows[:0], **options)), 0)

    def test_der_signatures(self):
        key = residua.generate_key(curve="p256")
        rows = self.rows(100)
        signatures = key.sign(rows)
        strings = list(signatures)
        self.assertEqual(signatures.lengths.tolist(), list(map(len, strings)))
        self.assertEqual(list(map(bytes, signatures.rows)), [s.ljust(72, b"\0") for s in strings])
        self.assertEqual((signatures[-1], signatures[5:50:3]), (strings[-1], strings[5:50:3]))
        self.assertEqual(pickle.loads(pickle.dumps(signatures)), signatures)
        self.assertEqual(key.verify(list(rows), DerSignatures(signatures.rows)), [True] * 100)
        self.assertRaisesRegex(TypeError, "rows", self.np.asarray, signatures)
        self.assertRaises(TypeError, DerSignatures, strings)

        # A plain row is all signature, and a stated length never reaches past its row.
        full = signatures.lengths == 72
        self.assertEqual(key.verify(rows, signatures.rows, failures={}).tolist(), full.tolist())
        signatures.rows[-1, 1] = 255
        error = self.item_error("item 99: .*DER", key.verify, rows, signatures)
        self.assertEqual(error.results.tolist(), [True] * 99 + [False])

        error = self.item_error("digest", key.sign, rows[:2], prehashed=True)
        self.assertEqual(
            (list(error.results), error.results.lengths.tolist()), ([b""] * 2, [0] * 2)
        )

    def test_long_batches_keep_their_order(self):
        options = {"engine": residua.Engine("cpu", threads=1)}
        bad = LONG_BATCH - 2
        keys = Keys.generate(LONG_BATCH, curve="p256", **options)
        points = keys.public_bytes(array=True)
        self.assertEqual(bytes(points[bad]), keys[bad].public_bytes())
        self.assertEqual(bytes(keys.private_bytes(array=True)[bad]), keys[bad].private_bytes())

        rows = self.rows(LONG_BATCH)
        signatures = keys.sign(rows, **options)
        points[bad, -1] ^= 1
        arguments = "p256", points, rows, signatures
        error = self.item_error(f"item {bad}", residua.verify_points, *arguments, **options)
        self.assertEqual(self.np.flatnonzero(~error.results).tolist(), [bad])

        key = keys[0]
        error = self.item_error(f"item {bad}", key.derive, points, **options)
        self.assertEqual(causes(error.failures), {bad: "bad_point"})
        expected = [bytes(32), keys[-1].derive(key.public_bytes())]
        self.assertEqual(list(map(bytes, error.results[bad:])), expected)

    def test_both_sides_of_many_agreements(self):
        ours, theirs = (Keys.generate(50, curve="x25519") for _ in range(2))
        secrets = ours.derive(theirs.public_bytes(array=True))
        self.assertEqual(list(map(bytes, secrets)), theirs.derive(ours.public_bytes()))
        self.assertEqual(len(set(map(bytes, secrets))), 50)

    def test_unlike_keys_cannot_fill_an_array(self):
        keys = Keys(residua.generate_key(curve=curve) for curve in ("p256", "ed25519"))
        rows = self.rows(2)
        self.assertRaisesRegex(ArgumentError, "use lists", keys.sign, rows)
        self.assertRaisesRegex(ArgumentError, "use lists", keys.public_bytes, array=True)
        self.assertEqual(keys.verify(rows, keys.sign(list(rows))).tolist(), [True] * 2)
