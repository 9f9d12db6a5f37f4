#include "options/signature.hpp"

#include <fmt/core.h>

#include "options/common.hpp"
#include "options/key_options.hpp"

namespace residua::cli {
namespace {

void refuse_if(bool given, const char* option, const char* owners, std::string_view type) {
  if (given) refuse(fmt::format("{} is for {}, but the key is {}", option, owners, type));
}

}  // namespace

void SignatureOptions::declare(Arguments& arguments) {
  using enum rsa::SignaturePadding;
  using enum ec::SignatureFormat;
  declare_hash(arguments, "--hash", "Hash (default: sha256, or what the key implies)", hash);
  arguments.flag("--prehashed", "The input holds digests, not messages",
                 [this] { prehashed = true; });
  arguments.choice("--padding", "RSA: padding (default: pkcs1, or pss for an RSA-PSS key)", padding,
                   Choices<rsa::SignaturePadding>{{"pkcs1", pkcs1}, {"pss", pss}, {"none", none}});
  declare_hash(arguments, "--mgf1-hash", "RSA: the mask's hash (default: as --hash)", mgf1_hash);
  arguments.number(
      {"--salt-length", "BYTES",
       "RSA: PSS salt (default: the digest's length when signing, any when verifying)"},
      salt_length, 0, rsa::kMaxKeyBits / 8);
  arguments.choice("--form", "ECDSA and SM2: r and s in DER (the default), or side by side", form,
                   Choices<ec::SignatureFormat>{{"der", der}, {"raw", raw}});
  arguments.text({"--sm2-id", "TEXT", "SM2: the signer's identity (default: 1234567812345678)"},
                 sm2_identity);
}

void SignatureOptions::declare_deterministic(Arguments& arguments) {
  arguments.flag("--deterministic", "Curves: nonces by RFC 6979, without fresh randomness",
                 [this] { deterministic = true; });
}

rsa::SignatureOptions SignatureOptions::for_rsa() const {
  refuse_if(deterministic, "--deterministic", "keys on curves", kRsaType);
  refuse_if(form.has_value(), "--form", "ECDSA and SM2", kRsaType);
  refuse_if(sm2_identity.has_value(), "--sm2-id", "SM2", kRsaType);
  return static_cast<const rsa::SignatureOptions&>(*this);
}

ec::SignatureOptions SignatureOptions::for_curve(ec::Curve curve) const {
  const std::string_view type = ec::curve_name(curve);
  refuse_if(padding.has_value(), "--padding", "RSA", type);
  refuse_if(mgf1_hash.has_value(), "--mgf1-hash", "RSA", type);
  refuse_if(salt_length.has_value(), "--salt-length", "RSA", type);
  refuse_if(form && curve == ec::Curve::ed25519, "--form", "ECDSA and SM2", type);
  refuse_if(sm2_identity && curve != ec::Curve::sm2, "--sm2-id", "SM2", type);
  if (sm2_identity && prehashed) {
    refuse("--sm2-id has no effect with --prehashed, as the identity is part of each digest");
  }
  return {.hash = hash,
          .prehashed = prehashed,
          .deterministic = deterministic,
          .format = form.value_or(ec::SignatureFormat::der),
          .sm2_identity = sm2_identity};
}

Format SignatureOptions::default_message_format() const {
  if (padding == rsa::SignaturePadding::none) return Format::base64;
  return prehashed ? Format::hex : Format::text;
}

FileReading SignatureOptions::adapt_to_files(const AnyPublicKey& key) {
  if (prehashed || padding == rsa::SignaturePadding::none) return {FileReading::Way::block};
  FileReading reading{FileReading::Way::digest};
  if (const auto* point = std::get_if<ec::PublicKey>(&key)) {
    if (point->curve() == ec::Curve::ed25519) return {FileReading::Way::entire};
    const ec::SignatureOptions options = for_curve(point->curve());
    reading.hash = ec::signature_hash(point->curve(), options);
    if (point->curve() == ec::Curve::sm2) {
      const auto identity_hash = ec::sm2_identity_hash(*point, options);
      reading.prefix.assign(identity_hash.begin(), identity_hash.end());
    }
  } else {
    reading.hash = rsa::signature_hash(std::get<rsa::PublicKey>(key), for_rsa());
  }
  prehashed = true;
  sm2_identity.reset();
  return reading;
}

void declare_message_format(Arguments& arguments, std::optional<Format>& format) {
  declare_format(arguments, "--in-format",
                 "Messages (default: text; hex for digests; base64 for raw blocks)", Content::any,
                 format);
}

BytesCall signer(const Engine& engine, const AnyPrivateKey& key, const SignatureOptions& options) {
  BytesCall call;
  if (const auto* ours = std::get_if<ec::PrivateKey>(&key)) {
    call = [&engine, ours, suited = options.for_curve(ours->curve())](Items in, Results& out) {
      ec::sign(engine, *ours, in, out, suited);
    };
  } else {
    call = [&engine, &key, suited = options.for_rsa()](Items in, Results& out) {
      rsa::sign(engine, std::get<rsa::PrivateKey>(key), in, out, suited);
    };
  }
  check_options(call);
  return call;
}

VerifyCall verifier(const Engine& engine, const AnyPublicKey& key,
                    const SignatureOptions& options) {
  VerifyCall call;
  if (const auto* point = std::get_if<ec::PublicKey>(&key)) {
    call = [&engine, point, suited = options.for_curve(point->curve())](
               Items messages, Items signatures, std::vector<Status>& verdicts) {
      ec::verify(engine, *point, messages, signatures, verdicts, suited);
    };
  } else {
    call = [&engine, &key, suited = options.for_rsa()](Items messages, Items signatures,
                                                       std::vector<Status>& verdicts) {
      rsa::verify(engine, std::get<rsa::PublicKey>(key), messages, signatures, verdicts, suited);
    };
  }
  std::vector<Status> none;
  call(no_items(), no_items(), none);
  return call;
}

std::size_t max_signature_size(ec::Curve curve) {
  return ec::max_signature_size(curve, ec::SignatureFormat::der);
}

std::size_t max_signature_size(const AnyPublicKey& key) {
  const auto* point = std::get_if<ec::PublicKey>(&key);
  return point != nullptr ? max_signature_size(point->curve())
                          : std::get<rsa::PublicKey>(key).size();
}

}  // namespace residua::cli
