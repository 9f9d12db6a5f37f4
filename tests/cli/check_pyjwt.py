"""PyJWT accepts our tokens, with keys from our JWK set. Run it with a Python that has PyJWT."""

import json
import unittest

import jwt
from harness import CurveTest, as_lines

KEYS = {
    "RS256": "key.pem",
    "PS256": "key.pem",
    "ES256": "p256.pem",
    "ES384": "p384.pem",
    "ES256K": "secp256k1.pem",
    "EdDSA": "ed25519.pem",
}
# Enough that some r or s is likely to start with a zero byte.
CLAIMS = [{"sub": f"zoë {n}", "exp": 4_000_000_000} for n in range(200)]


class PyJwtTest(CurveTest):
    def test_every_algorithm(self):
        lines = as_lines(json.dumps(claims, ensure_ascii=False).encode() for claims in CLAIMS)
        for algorithm, name in KEYS.items():
            with self.subTest(algorithm):
                option = "--alg PS256" if algorithm == "PS256" else ""
                # A set of mixed keys, unless the algorithm has to be named.
                names = name if option else " ".join(sorted(set(KEYS.values())))
                published = self.output(f"pubkey --format jwks {option} --key {names}")
                keys = jwt.PyJWKSet.from_json(published.decode())
                tokens = self.output(f"jwt --key {name} {option}", lines).decode().split()
                key = keys[jwt.get_unverified_header(tokens[0])["kid"]]
                self.assertEqual([jwt.decode(token, key, [algorithm]) for token in tokens], CLAIMS)

                forged = f"{tokens[0].rpartition('.')[0]}.{tokens[1].rpartition('.')[2]}"
                with self.assertRaises(jwt.InvalidSignatureError):
                    jwt.decode(forged, key, [algorithm])


if __name__ == "__main__":
    unittest.main()
