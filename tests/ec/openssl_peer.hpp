// OpenSSL's curves, as the other party in the tests. Any number of threads may call these.
#pragma once

#include <optional>

#include "residua/ec.hpp"
#include "support/openssl.hpp"

namespace residua::test::openssl {

// A half that is empty is left out.
EvpKey key(ec::Curve curve, Bytes point, Bytes secret = {});

// Uncompressed.
ByteString public_key(ec::Curve curve, Bytes secret);

// Signatures are DER, whatever the options say. Unset options have Residua's defaults.
ByteString sign(const ec::PrivateKey& signer, Bytes message,
                const ec::SignatureOptions& options = {});
bool verify(ec::Curve curve, Bytes point, Bytes message, Bytes signature,
            const ec::SignatureOptions& options = {});

// Empty if the peer's value is refused.
ByteString derive(const ec::PrivateKey& own, Bytes peer);

// The rest is for the Weierstrass curves. Points are uncompressed; infinity is one zero byte.

struct Domain {
  mpz_class p, a, b, n;
};
Domain domain(ec::Curve curve);

// uG + vP, with u and v taken modulo n.
ByteString combination(ec::Curve curve, const mpz_class& u, Bytes point = {},
                       const mpz_class& v = 0);
// The point with the least x from `x` on.
ByteString point_from(ec::Curve curve, mpz_class x);

}  // namespace residua::test::openssl
