// The C API: modular arithmetic, RSA, elliptic curves and factoring. docs/c.md is its manual.
//
// Arguments come in the order context, outputs, inputs, options. Null options, or zero in a field,
// ask for the default. Set `size` to the sizeof the options, which gain fields only at their end.
// Threads may share any handle but an output, which serves one call at a time. Freeing null does
// nothing.
#ifndef RESIDUA_RESIDUA_H
#define RESIDUA_RESIDUA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Values never change, but later versions may add some.
typedef int32_t residua_status;
enum {
  RESIDUA_OK = 0,

  // Why one item failed.
  RESIDUA_BAD_SIGNATURE = 1,
  RESIDUA_WRONG_LENGTH = 2,
  RESIDUA_WRONG_DIGEST_LENGTH = 3,
  RESIDUA_MESSAGE_TOO_LONG = 4,
  RESIDUA_OUT_OF_RANGE = 5,
  RESIDUA_DECRYPTION_FAILED = 6,
  RESIDUA_FAULT = 7,
  RESIDUA_NO_INVERSE = 8,
  RESIDUA_BAD_MODULUS = 9,
  RESIDUA_TOO_LARGE = 10,
  RESIDUA_BAD_POINT = 11,
  RESIDUA_SMALL_ORDER = 12,
  RESIDUA_MALFORMED_SIGNATURE = 13,

  // Why one number is not fully factored.
  RESIDUA_DEPTH_REACHED = 101,
  RESIDUA_TIMED_OUT = 102,
  RESIDUA_NEEDS_NFS = 103,
  RESIDUA_UNFINISHED = 104,
  RESIDUA_BAD_NUMBER = 105,

  // A call ran, and its output has a status for each item, of which some are not RESIDUA_OK.
  RESIDUA_ITEMS_FAILED = 200,

  // Why a call did not run.
  RESIDUA_OUT_OF_MEMORY = 201,
  RESIDUA_INVALID_ARGUMENT = 202,
  RESIDUA_IO_ERROR = 203,
  RESIDUA_MALFORMED_KEY = 204,
  RESIDUA_UNSUPPORTED_KEY = 205,
  RESIDUA_INCONSISTENT_KEY = 206,
  RESIDUA_PASSWORD_REQUIRED = 207,
  RESIDUA_WRONG_PASSWORD = 208,
  RESIDUA_PRIVATE_KEY_REQUIRED = 209,
  RESIDUA_NO_DEVICE = 210,
  RESIDUA_BAD_CHECKPOINT = 211,
  RESIDUA_CHECKPOINT_IN_USE = 212,
  RESIDUA_INTERNAL_ERROR = 213,
  RESIDUA_STOPPED = 214,
  RESIDUA_DEVICE_FAILED = 215
};

// The cause of the last status other than RESIDUA_OK that this thread was returned. It lasts until
// the next one.
const char* residua_last_error(void);
const char* residua_version(void);

// The engine

typedef struct residua_engine residua_engine;

typedef struct residua_engine_options {
  size_t size;
  const char* device;  // "auto", "cpu", "gpu" or "gpu:N"
  size_t threads;      // 0: every core
} residua_engine_options;

residua_status residua_engine_new(residua_engine** engine, const residua_engine_options* options);
void residua_engine_free(residua_engine* engine);
// How many GPUs the engine may use. Starts the driver.
residua_status residua_engine_gpus(const residua_engine* engine, size_t* count);

// Lets another thread end the calls that have it in their options. A request cannot be undone.
typedef struct residua_stop residua_stop;

residua_status residua_stop_new(residua_stop** stop);
void residua_stop_free(residua_stop* stop);
residua_status residua_stop_request(residua_stop* stop);

// Integers

typedef struct residua_integer {
  const uint32_t* words;  // least significant first
  size_t length;
  bool negative;
} residua_integer;

// A modulus that is prepared once for many calls.
typedef struct residua_modulus residua_modulus;

residua_status residua_modulus_new(residua_modulus** modulus, const residua_integer* value);
void residua_modulus_free(residua_modulus* modulus);

// A view of an argument. Set one of the three pointers. With a count of 1, all items share it.
typedef struct residua_integers {
  size_t count;
  const uint32_t* words;  // an array shaped (count, width)
  size_t width;
  const residua_integer* list;
  const residua_modulus* modulus;  // needs no count
} residua_integers;

// An output: an integer and a status for each item. Reuse it to spare allocation. It cannot hold
// an input of the same call, and is wiped when freed.
typedef struct residua_numbers residua_numbers;

residua_status residua_numbers_new(residua_numbers** numbers);
void residua_numbers_free(residua_numbers* numbers);
size_t residua_numbers_count(const residua_numbers* numbers);
// Returns the item's status. A value has as many words as its modulus, and the next item's follow
// them. They last until the output is reused or freed.
residua_status residua_numbers_get(const residua_numbers* numbers, residua_integer* value,
                                   size_t item);

// Modular arithmetic. Results agree with Python's % and pow.

// Everything is secret unless marked here.
typedef struct residua_mod_options {
  size_t size;
  bool public_exponents;
  bool public_moduli;
  bool public_operands;
  const residua_stop* stop;
} residua_mod_options;

residua_status residua_mod_add(const residua_engine* engine, residua_numbers* sums,
                               const residua_integers* a, const residua_integers* b,
                               const residua_integers* moduli, const residua_mod_options* options);
residua_status residua_mod_sub(const residua_engine* engine, residua_numbers* differences,
                               const residua_integers* a, const residua_integers* b,
                               const residua_integers* moduli, const residua_mod_options* options);
residua_status residua_mod_mul(const residua_engine* engine, residua_numbers* products,
                               const residua_integers* a, const residua_integers* b,
                               const residua_integers* moduli, const residua_mod_options* options);
residua_status residua_mod_pow(const residua_engine* engine, residua_numbers* powers,
                               const residua_integers* bases, const residua_integers* exponents,
                               const residua_integers* moduli, const residua_mod_options* options);
residua_status residua_mod_inv(const residua_engine* engine, residua_numbers* inverses,
                               const residua_integers* values, const residua_integers* moduli,
                               const residua_mod_options* options);
// One result: all the values multiplied together.
residua_status residua_mod_product(const residua_engine* engine, residua_numbers* product,
                                   const residua_integers* values, const residua_modulus* modulus,
                                   const residua_mod_options* options);
residua_status residua_mod_random(const residua_engine* engine, residua_numbers* residues,
                                  size_t count, const residua_integers* moduli,
                                  const residua_mod_options* options);

typedef uint8_t residua_primality;
enum {
  RESIDUA_COMPOSITE = 0,
  RESIDUA_PRIME = 1,
  RESIDUA_NEITHER = 2,  // below 2
  RESIDUA_UNTESTED = 3  // too large, which fails the item
};

typedef struct residua_prime_options {
  size_t size;
  bool public_numbers;
  uint32_t random_rounds;  // of Miller-Rabin, after the Baillie-PSW test
  const residua_stop* stop;
} residua_prime_options;

// `verdicts` has room for one for each number.
residua_status residua_is_prime(const residua_engine* engine, residua_primality* verdicts,
                                const residua_integers* numbers,
                                const residua_prime_options* options);

// Vectors of residues that stay on their device. Each call makes a new one, in which a failed item
// stays failed until residua_residues_read() reports it. The engine must outlive them.

typedef struct residua_residues residua_residues;

// `count` rows of `width` words, `stride` words apart, in the memory of a GPU.
typedef struct residua_device_array {
  const uint32_t* words;
  size_t count;
  size_t width;
  size_t stride;
  int gpu;
} residua_device_array;

residua_status residua_residues_new(const residua_engine* engine, residua_residues** residues,
                                    const residua_integers* values, const residua_modulus* modulus);
// Whatever writes the array must have finished.
residua_status residua_residues_from_device(const residua_engine* engine,
                                            residua_residues** residues,
                                            const residua_device_array* values,
                                            const residua_modulus* modulus);
void residua_residues_free(residua_residues* residues);
size_t residua_residues_count(const residua_residues* residues);

residua_status residua_residues_add(residua_residues** sums, const residua_residues* a,
                                    const residua_residues* b);
residua_status residua_residues_sub(residua_residues** differences, const residua_residues* a,
                                    const residua_residues* b);
residua_status residua_residues_mul(residua_residues** products, const residua_residues* a,
                                    const residua_residues* b);
residua_status residua_residues_pow(residua_residues** powers, const residua_residues* bases,
                                    const residua_integers* exponents,
                                    const residua_mod_options* options);
residua_status residua_residues_inv(residua_residues** inverses, const residua_residues* values);
residua_status residua_residues_product(residua_residues** product, const residua_residues* values);

residua_status residua_residues_read(const residua_residues* residues, residua_numbers* values);
// The array is a finished copy, the same for every call, that lasts as long as the vector. A failed
// item is zero, and makes the status RESIDUA_ITEMS_FAILED.
residua_status residua_residues_to_device(const residua_residues* residues,
                                          residua_device_array* values);

// Byte strings

typedef struct residua_bytes {
  const void* data;
  size_t length;
} residua_bytes;

// A view of a batch. Set one of the two pointers.
typedef struct residua_items {
  size_t count;
  const void* data;  // `length` bytes for each item, back to back
  size_t length;
  const residua_bytes* list;
} residua_items;

// An output like residua_numbers, of byte strings. A failed item's is empty.
typedef struct residua_results residua_results;

residua_status residua_results_new(residua_results** results);
void residua_results_free(residua_results* results);
size_t residua_results_count(const residua_results* results);
residua_status residua_results_get(const residua_results* results, residua_bytes* value,
                                   size_t item);

// Keys

// A public key, RSA's or a curve's, with its private half or without.
typedef struct residua_key residua_key;

typedef struct residua_key_options {
  size_t size;
  bool public_only;  // read a public key, a certificate, or the public half of a private key
  const char* password;
  size_t position;  // from 1, in a file of several keys
} residua_key_options;

residua_status residua_key_load(residua_key** key, const char* path,
                                const residua_key_options* options);
residua_status residua_key_parse(residua_key** key, const void* contents, size_t length,
                                 const residua_key_options* options);
void residua_key_free(residua_key* key);
// "rsa", or a curve as residua_curve_name() spells it. The string is never freed.
const char* residua_key_algorithm(const residua_key* key);
bool residua_key_is_private(const residua_key* key);
// Of an RSA modulus, or 8 times residua_curve_size().
size_t residua_key_bits(const residua_key* key);
// Each gives one item: SubjectPublicKeyInfo, or PKCS#8 without encryption.
residua_status residua_key_public_pem(const residua_key* key, residua_results* pem);
residua_status residua_key_private_pem(const residua_key* key, residua_results* pem);

// RSA

typedef struct residua_generate_options {
  size_t size;
  uint32_t bits;      // 2048
  uint32_t exponent;  // 65537
  const residua_stop* stop;
} residua_generate_options;

// Fills `keys` with new ones, or with nulls if it fails.
residua_status residua_rsa_generate(const residua_engine* engine, residua_key** keys, size_t count,
                                    const residua_generate_options* options);

// Hashes are named "sha1", "sha224", "sha256", "sha384", "sha512" and "sm3".
typedef struct residua_signature_options {
  size_t size;
  const char* padding;  // "pkcs1", "pss" or "none"
  const char* hash;
  const char* mgf1_hash;
  bool prehashed;
  const size_t* salt_length;
} residua_signature_options;

typedef struct residua_encryption_options {
  size_t size;
  const char* padding;  // "oaep", "pkcs1" or "none"
  const char* hash;
  const char* mgf1_hash;
  const void* label;
  size_t label_length;
} residua_encryption_options;

// These take one key for the whole batch, or one for each item.

residua_status residua_rsa_sign(const residua_engine* engine, residua_results* signatures,
                                residua_key* const* keys, size_t key_count,
                                const residua_items* messages,
                                const residua_signature_options* options);
// RESIDUA_OK only if there are signatures and all are valid. `verdicts` is null, or has room for
// one for each message.
residua_status residua_rsa_verify(const residua_engine* engine, residua_status* verdicts,
                                  residua_key* const* keys, size_t key_count,
                                  const residua_items* messages, const residua_items* signatures,
                                  const residua_signature_options* options);
residua_status residua_rsa_encrypt(const residua_engine* engine, residua_results* ciphertexts,
                                   residua_key* const* keys, size_t key_count,
                                   const residua_items* messages,
                                   const residua_encryption_options* options);
residua_status residua_rsa_decrypt(const residua_engine* engine, residua_results* messages,
                                   residua_key* const* keys, size_t key_count,
                                   const residua_items* ciphertexts,
                                   const residua_encryption_options* options);

// Elliptic curves

// From 0: "p256", "p384", "secp256k1", "sm2", "ed25519", "x25519" and "x448"; then null. Arguments
// may be in either case, or be "P-256", "prime256v1", "secp256r1", "P-384" or "secp384r1".
const char* residua_curve_name(size_t index);
// The bytes in a private key or a shared secret; half of those in a raw signature. For a name that
// is no curve's, these three give 0 and false.
size_t residua_curve_size(const char* curve);
bool residua_curve_can_sign(const char* curve);
bool residua_curve_can_derive(const char* curve);

// Fills `keys` with new ones, or with nulls if it fails.
residua_status residua_ec_generate(const residua_engine* engine, residua_key** keys, size_t count,
                                   const char* curve);
// A point is a SEC 1 string on the first four curves, and a secret is big-endian there. On the
// others, both are the strings of RFC 8032 and RFC 7748.
residua_status residua_ec_public_key(residua_key** key, const char* curve, const void* point,
                                     size_t length);
residua_status residua_ec_private_key(residua_key** key, const char* curve, const void* secret,
                                      size_t length);
// The reverse, with an item for each key. Only SEC 1 has a compressed form that differs.
residua_status residua_ec_public_bytes(residua_results* points, residua_key* const* keys,
                                       size_t key_count, bool compressed);
residua_status residua_ec_private_bytes(residua_results* secrets, residua_key* const* keys,
                                        size_t key_count);

typedef struct residua_ec_signature_options {
  size_t size;
  const char* hash;    // "sha384" for P-384, "sm3" for SM2, "sha512" for Ed25519, else "sha256"
  const char* format;  // "der", or "raw" for r and s side by side; Ed25519 has one form
  bool prehashed;
  bool deterministic;                 // nonces by RFC 6979
  const residua_bytes* sm2_identity;  // "1234567812345678"
} residua_ec_signature_options;

// These take one key for the whole batch, or one for each item, on any of the curves. They verify
// and report as residua_rsa_verify() does.

residua_status residua_ec_sign(const residua_engine* engine, residua_results* signatures,
                               residua_key* const* keys, size_t key_count,
                               const residua_items* messages,
                               const residua_ec_signature_options* options);
residua_status residua_ec_verify(const residua_engine* engine, residua_status* verdicts,
                                 residua_key* const* keys, size_t key_count,
                                 const residua_items* messages, const residua_items* signatures,
                                 const residua_ec_signature_options* options);
// With a point for each item. One that is not valid fails its item with RESIDUA_BAD_POINT.
residua_status residua_ec_verify_points(const residua_engine* engine, residua_status* verdicts,
                                        const char* curve, const residua_items* points,
                                        const residua_items* messages,
                                        const residua_items* signatures,
                                        const residua_ec_signature_options* options);
// The secrets shared with the peers' points. They are not uniform: pass them through a KDF.
residua_status residua_ec_derive(const residua_engine* engine, residua_results* secrets,
                                 residua_key* const* keys, size_t key_count,
                                 const residua_items* peers);

// For making `prehashed` digests: the hash's name, which is never freed, and the 32 bytes that SM2
// hashes before the message.
residua_status residua_ec_signature_hash(const char** hash, const char* curve,
                                         const residua_ec_signature_options* options);
residua_status residua_ec_sm2_identity_hash(const residua_key* key, uint8_t* digest,
                                            const residua_ec_signature_options* options);

// Factoring

typedef struct residua_divisor {
  const char* value;  // in decimal
  uint64_t multiplicity;
  bool is_prime;  // otherwise it is composite
} residua_divisor;

// An output: the divisors and a status for each number.
typedef struct residua_factors residua_factors;

residua_status residua_factors_new(residua_factors** factors);
void residua_factors_free(residua_factors* factors);
// Returns the number's status. Its divisors ascend; 0 and 1 have none.
residua_status residua_factors_get(const residua_factors* factors, const residua_divisor** divisors,
                                   size_t* count, size_t item);

typedef struct residua_factor_options {
  size_t size;
  double digits;       // give up on a composite at this t-level
  double done_digits;  // the t-level that was reached elsewhere
  double timeout;      // seconds for each number
  bool no_sieve;
  const char* checkpoint;    // a file, or a folder
  const residua_stop* stop;  // saves the work, and leaves the open numbers RESIDUA_UNFINISHED
} residua_factor_options;

// Numbers are decimal, 0x hex or expressions, such as "2^256+1".
residua_status residua_factor(const residua_engine* engine, residua_factors* factors,
                              const char* const* numbers, size_t count,
                              const residua_factor_options* options);

#ifdef __cplusplus
}
#endif

#endif
