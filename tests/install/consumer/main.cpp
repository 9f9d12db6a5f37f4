// `consumer KEY MESSAGE` factors a number, squares one and writes the signature, using nothing but
// the installed package.

#include <cstdint>
#include <cstdio>
#include <string>
#include <variant>
#include <vector>

#include <residua/factor.hpp>
#include <residua/keys.hpp>
#include <residua/residues.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const residua::Engine engine;
  if (residua::factor(engine, "2^128+1").factors.at(0).value != "59649589127497217") return 1;

  const std::uint32_t words[] = {101, 20};
  const residua::modular::Modulus modulus(residua::Integer{{&words[0], 1}});
  const residua::modular::Residues twenty(engine, modulus, residua::Integer{{&words[1], 1}});
  residua::Numbers square;
  (twenty * twenty).read(square);
  if (square[0].words[0] != 97) return 1;

  const residua::AnyPrivateKey key = residua::load_private_key(argv[1]);
  const std::vector<std::string> messages{argv[2]};
  residua::Results signatures;
  if (const auto* rsa = std::get_if<residua::rsa::PrivateKey>(&key)) {
    residua::rsa::sign(engine, *rsa, messages, signatures);
  } else if (const auto* ec = std::get_if<residua::ec::PrivateKey>(&key)) {
    residua::ec::sign(engine, *ec, messages, signatures);
  }
  const residua::Bytes signature = signatures[0];
  return std::fwrite(signature.data(), 1, signature.size(), stdout) == signature.size() ? 0 : 1;
}
