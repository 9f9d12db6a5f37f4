#include <gmpxx.h>

#include <algorithm>

#include "keyfile/writer.hpp"
#include "rsa/formulas.hpp"
#include "rsa/key_data.hpp"
#include "rsa/key_derivation.hpp"
#include "rsa/key_writer.hpp"
#include "rsa/padding/encryption.hpp"
#include "taint/cases.hpp"
#include "taint/harness.hpp"

namespace residua::taint {
namespace {

using arith::Word;
using tables::Natural;
using ByteVector = std::vector<std::uint8_t>;

constexpr Word kPublicExponent = 65537;

// GMP is not instrumented, so what it writes must be marked here.
Natural public_natural(const mpz_class& value, unsigned bits) {
  Natural words(tables::words_for_bits(bits));
  mpz_export(words.data(), nullptr, -1, sizeof(Word), 0, 0, value.get_mpz_t());
  reveal(words);
  return words;
}

Natural concealed_natural(const mpz_class& value, unsigned bits) {
  Natural words = public_natural(value, bits);
  conceal(words);
  return words;
}

mpz_class inverse(const mpz_class& value, const mpz_class& modulus) {
  mpz_class result;
  require(mpz_invert(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t()) != 0,
          "no inverse");
  return result;
}

// A sound key, with everything but n, e and the lengths marked as secret.
struct Key {
  rsa::PublicNumbers numbers;
  Natural private_exponent;
  std::vector<rsa::PrimeNumbers> primes;

  Key(std::initializer_list<unsigned> prime_bits) {
    gmp_randclass random(gmp_randinit_default);
    mpz_class n = 1;
    mpz_class order = 1;
    for (const unsigned bits : prime_bits) {
      // Three leading ones make the lengths of up to five primes add up.
      mpz_class p = (mpz_class(7) << (bits - 3)) + mpz_class(random.get_z_bits(bits - 4));
      mpz_nextprime(p.get_mpz_t(), p.get_mpz_t());
      primes.push_back({concealed_natural(p, bits),
                        concealed_natural(inverse(kPublicExponent, p - 1), bits),
                        concealed_natural(inverse(n, p), bits), bits});
      n *= p;
      order *= p - 1;
      numbers.bits += bits;
    }
    numbers.n = public_natural(n, numbers.bits);
    numbers.e = {kPublicExponent};
    private_exponent = concealed_natural(inverse(kPublicExponent, order), numbers.bits);
  }
};

// Runs the stages on one item, whose input is secret as well as its key and its blinding value.
// Returns the item's row of each column.
std::vector<Natural> run_pipeline(const RingUnderTest& ring, const backend::Pipeline& pipeline,
                                  const std::vector<tables::Modulus>& moduli) {
  std::vector<Natural> rows;
  arith::Launch launch{};
  for (const backend::ColumnSpec& column : pipeline.columns) {
    const bool given =
        column.role == backend::ColumnRole::input || column.role == backend::ColumnRole::random;
    rows.push_back(given ? secret_natural(column.row_words()) : Natural(column.row_words()));
    launch.columns[rows.size() - 1] = {rows.back().data(), 0, column.planes > 1 ? column.words : 0};
  }
  for (const backend::Stage& stage : pipeline.stages) {
    run_formula(ring, stage.formula, pipeline.moduli[stage.first_modulus],
                std::span(moduli).subspan(stage.first_modulus, stage.planes), launch);
  }
  return rows;
}

void run_private_operation(const RingUnderTest& ring, const Key& key) {
  const rsa::KeyGroup group(key.numbers, key.primes);
  const std::vector<Natural> rows =
      run_pipeline(ring, rsa::private_pipeline(group, 4), rsa::key_moduli(key.numbers, key.primes));
  require_secret(std::span(rows[rsa::kResultColumn]).first(key.numbers.n.size()));
  require_secret(rows[rsa::kProofColumn]);
  if (!kSeesDeclassify) reveal(rows[rsa::kProofColumn]);
  require(rsa::proof_holds(group.shape, rows[rsa::kProofColumn].data()), "the result is wrong");
}

ByteVector big_endian(const Natural& words) {
  ByteVector bytes(words.size() * sizeof(Word));
  tables::to_big_endian(words, bytes);
  return bytes;
}

rsa::KeyNumbers derive_secret_key(unsigned prime_bits) {
  const auto prime_after = [&](mpz_class p) {
    do {
      mpz_nextprime(p.get_mpz_t(), p.get_mpz_t());
    } while (mpz_fdiv_ui(p.get_mpz_t(), 8) != 7);
    Natural words = concealed_natural(p, prime_bits);
    rsa::shape_candidate(words, prime_bits);  // changes no bit
    conceal(words);
    return words;
  };
  const mpz_class limit = mpz_class(1) << prime_bits;
  return rsa::derive_key(prime_after(limit / 13 * 10), prime_after(limit / 11 * 10), prime_bits,
                         kPublicExponent);
}

std::shared_ptr<rsa::PrivateKeyData> key_data(const rsa::PublicNumbers& numbers,
                                              const Natural& private_exponent,
                                              std::span<const rsa::PrimeNumbers> primes) {
  const rsa::PublicKey public_key(
      rsa::make_public_key_data(big_endian(numbers.n), big_endian(numbers.e)));
  return rsa::make_private_key_data(public_key, private_exponent, primes);
}

constexpr std::size_t kBlockWords = 32;
constexpr std::size_t kMessageWords = 5;

void require_message(Bytes unpadded, const ByteVector& message) {
  require_secret(unpadded);
  reveal(unpadded);
  reveal(message);
  require(std::ranges::equal(unpadded, message), "the message is wrong");
}

void run_oaep() {
  const rsa::Oaep oaep(Hash::sha256, Hash::sha1, as_bytes("label"));
  const ByteVector message = big_endian(secret_natural(kMessageWords));
  ByteVector block = big_endian(secret_natural(kBlockWords));
  require(!oaep.unpad(block), "a random block was accepted");

  oaep.pad(message, big_endian(secret_natural(oaep.seed_size() / sizeof(Word))), block);
  conceal(block);
  require_message(oaep.unpad(block).value_or(Bytes()), message);
}

void run_pkcs1() {
  rsa::RejectionKey key{};
  rsa::derive_rejection_key(big_endian(secret_natural(kBlockWords)), key);
  const ByteVector ciphertext(kBlockWords * sizeof(Word), 1);
  const ByteVector message = big_endian(secret_natural(kMessageWords));
  ByteVector block = big_endian(secret_natural(kBlockWords));
  require_secret(rsa::unpad_pkcs1_encryption(key, ciphertext, block));

  const ByteVector filler(block.size() - message.size() - 3, 0xff);
  conceal(filler);
  rsa::pad_pkcs1_encryption(message, filler, block);
  conceal(block);
  require_message(rsa::unpad_pkcs1_encryption(key, ciphertext, block), message);
}

}  // namespace

void check_key_consistency() {
  expect_clean("the key consistency check", [] {
    const Key key{341, 350, 333};
    const auto data = key_data(key.numbers, key.private_exponent, key.primes);
    require_secret(data->primes.back().exponent);
    require_secret(data->primes.back().coefficient);
  });
}

void check_key_generation() {
  expect_clean("deriving a key from its primes", [] {
    const rsa::KeyNumbers key = derive_secret_key(544);
    require_secret(key.private_exponent);
    require_secret(key.primes.back().exponent);
    require_secret(key.primes.back().coefficient);
  });
  if (!kSeesDeclassify) return;
  expect_clean("checking and writing a new key", [] {
    const rsa::KeyNumbers key = derive_secret_key(544);
    require(rsa::suits_exponent(key.primes.back().prime, kPublicExponent), "e does not suit");
    rsa::require_strong(key);
    const std::string pem = keyfile::private_key_info_pem(
        {}, rsa::pkcs1_der(*key_data(key.public_numbers, key.private_exponent, key.primes)));
    // These digits are part of the coefficient.
    require_secret(std::string_view(pem).substr(pem.size() - 42, 8));
  });
}

// The keys are short for speed; check_ring() covers the longer widths.
void check_rsa(const RingUnderTest& ring) {
  expect_clean("RSA with two primes on the " + ring.name + " ring", [&] {
    run_private_operation(ring, Key{256, 256});
  });
  expect_clean("RSA with three unequal primes on the " + ring.name + " ring", [&] {
    run_private_operation(ring, Key{131, 270, 111});
  });
  expect_clean("RSA encryption on the " + ring.name + " ring", [&] {
    const Key key{256, 256};
    const backend::Pipeline pipeline = rsa::public_pipeline({key.numbers, {}});
    require_secret(
        run_pipeline(ring, pipeline, rsa::key_moduli(key.numbers, {}))[rsa::kResultColumn]);
  });
}

void check_padding() {
  expect_clean("OAEP padding and unpadding", run_oaep);
  expect_clean("PKCS#1 v1.5 padding and unpadding", run_pkcs1);
}

}  // namespace residua::taint
