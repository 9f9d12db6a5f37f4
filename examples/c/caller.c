// `caller KEY MESSAGE` prints some powers, the factors of a number, and the message's signature
// by a key of any algorithm that signs.
//
//     cc caller.c $(pkg-config --cflags --libs residua) -o caller

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <residua/residua.h>

static void check(residua_status status) {
  if (status != RESIDUA_OK) {
    fprintf(stderr, "caller: %s\n", residua_last_error());
    exit(1);
  }
}

static void print_powers(const residua_engine* engine) {
  const uint32_t values[] = {2, 3, 5};
  const uint32_t exponent = 65537;
  const uint32_t modulus = 1000003;
  const residua_integers bases = {.count = 3, .words = values, .width = 1};
  const residua_integers exponents = {.count = 1, .words = &exponent, .width = 1};
  const residua_integers moduli = {.count = 1, .words = &modulus, .width = 1};
  const residua_mod_options options = {.size = sizeof options, .public_exponents = true};

  residua_numbers* powers;
  check(residua_numbers_new(&powers));
  check(residua_mod_pow(engine, powers, &bases, &exponents, &moduli, &options));
  printf("powers:");
  for (size_t i = 0; i < residua_numbers_count(powers); ++i) {
    residua_integer power;
    check(residua_numbers_get(powers, &power, i));
    printf(" %" PRIu32, power.words[0]);
  }
  printf("\n");
  residua_numbers_free(powers);
}

static void print_factors(const residua_engine* engine, const char* number) {
  residua_factors* factors;
  const residua_divisor* primes;
  size_t count;
  check(residua_factors_new(&factors));
  check(residua_factor(engine, factors, &number, 1, NULL));
  check(residua_factors_get(factors, &primes, &count, 0));
  printf("factors:");
  for (size_t i = 0; i < count; ++i)
    printf(" %s^%" PRIu64, primes[i].value, primes[i].multiplicity);
  printf("\n");
  residua_factors_free(factors);
}

static void print_signature(const residua_engine* engine, const char* path, const char* message) {
  const residua_items messages = {.count = 1, .data = message, .length = strlen(message)};
  residua_key* key;
  residua_results* signatures;
  residua_bytes signature;
  check(residua_key_load(&key, path, NULL));
  check(residua_results_new(&signatures));
  if (strcmp(residua_key_algorithm(key), "rsa") == 0) {
    check(residua_rsa_sign(engine, signatures, &key, 1, &messages, NULL));
  } else {
    check(residua_ec_sign(engine, signatures, &key, 1, &messages, NULL));
  }
  check(residua_results_get(signatures, &signature, 0));
  printf("signature: ");
  for (size_t i = 0; i < signature.length; ++i) printf("%02x", ((const uint8_t*)signature.data)[i]);
  printf("\n");
  residua_results_free(signatures);
  residua_key_free(key);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: caller KEY MESSAGE\n");
    return 2;
  }
  residua_engine* engine;
  check(residua_engine_new(&engine, NULL));
  print_powers(engine);
  print_factors(engine, "2^128+1");
  print_signature(engine, argv[1], argv[2]);
  residua_engine_free(engine);
  return 0;
}
