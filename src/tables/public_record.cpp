// The part of a record that GMP can compute, because the modulus is public.
#include "support/mpz_words.hpp"
#include "tables/record.hpp"

namespace residua::tables {

void RecordFormat::write_limb_constants_vartime(const Modulus& modulus, Word* constants) const {
  // Kept, as a batch may have a million moduli.
  thread_local mpz_class n;
  thread_local mpz_class value;
  assign_words(n, modulus.value);
  const auto append_shifted = [&](unsigned bits) {
    value <<= bits;
    value %= n;
    to_words(value, {constants, shape_.width});
    constants += shape_.width;
  };
  value = 1;
  append_shifted(form_.radix_bits);
  for (const Natural& factor : modulus.factors) {
    assign_words(value, factor);
    append_shifted(2 * form_.radix_bits);
  }
}

}  // namespace residua::tables
