#include "expression/expression.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "expression/calculator.hpp"
#include "expression/functions.hpp"

namespace residua::expression {
namespace {

constexpr int kMaxDepth = 1000;
constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";
constexpr std::size_t kNone = std::string_view::npos;

bool is_blank(char c) { return kBlanks.find(c) != kNone; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
bool is_hex_digit(char c) { return is_digit(c) || (is_letter(c) && (c | 0x20) <= 'f'); }

std::string_view without_blanks_around(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// Recursive descent, evaluating as it goes.
class Parser {
 public:
  Parser(std::string_view text, Dialect dialect)
      : rest_(text), standard_(dialect == Dialect::standard) {}

  mpz_class whole() {
    mpz_class value = sum();
    if (!rest_.empty()) refuse_next("an operator");
    return value;
  }

 private:
  mpz_class sum() {
    mpz_class value = product();
    while (true) {
      if (take('+')) {
        value = calculator_.add(value, product());
      } else if (take('-')) {
        value = calculator_.subtract(value, product());
      } else {
        return value;
      }
    }
  }

  mpz_class product() {
    mpz_class value = factor();
    while (true) {
      if (take('*') || take('.')) {
        value = calculator_.multiply(value, factor());
      } else if (take('/')) {
        value = calculator_.divide_exactly(value, factor());
      } else if (take('%')) {
        value = calculator_.remainder(value, factor());
      } else {
        return value;
      }
    }
  }

  mpz_class factor() {
    if (++depth_ > kMaxDepth) {
      refuse("brackets and powers nest deeper than the limit of " + std::to_string(kMaxDepth));
    }
    mpz_class value = standard_ ? standard_factor() : gmp_ecm_factor();
    --depth_;
    return value;
  }

  // ! and # bind tightest, then ^ from the right, then a sign.
  mpz_class standard_factor() {
    const bool negative = take('-');
    if (!negative) take('+');
    mpz_class value = operand();
    while (at_suffix()) value = suffix(value);
    if (take('^')) value = calculator_.power(value, factor());
    return negative ? -value : value;
  }

  // A sign binds tightest, then ^, ! and # alike from the left.
  mpz_class gmp_ecm_factor() {
    mpz_class value = signed_operand();
    for (bool first = true;; first = false) {
      if (take('^')) {
        value = calculator_.power(value, signed_operand());
      } else if (!at_suffix()) {
        return value;
      } else if (first || is_digit(peek(1))) {
        value = suffix(value);
      } else {  // GMP-ECM drops what came before: to it, 2^3! is 6
        refuse("! or # after ^, ! or # needs brackets, as in 2^(3!); a double factorial is n!2");
      }
    }
  }

  mpz_class signed_operand() { return take('-') ? -operand() : operand(); }

  bool at_suffix() { return next() == '!' || next() == '#'; }

  mpz_class suffix(const mpz_class& n) {
    if (take('#')) return calculator_.primorial(n, is_digit(peek()) ? number() : 2);
    unsigned long marks = 1;
    take('!');
    for (; standard_ && peek() == '!'; ++marks) take('!');
    return calculator_.factorial(n, marks == 1 && is_digit(peek()) ? number() : marks);
  }

  mpz_class operand() {
    if (is_digit(next())) return number();
    if (is_letter(next())) return call();
    const char closer = open("a number");
    mpz_class value = sum();
    close(closer);
    return value;
  }

  mpz_class call() {
    const Function& function = find_function(take_while(is_letter));
    const char closer = open("'('");
    std::vector<mpz_class> arguments;
    do {
      arguments.push_back(sum());
    } while (arguments.size() <= function.arity && take(','));
    if (arguments.size() != function.arity) {
      refuse(std::string(function.name) + " takes " + std::to_string(function.arity) +
             " arguments");
    }
    close(closer);
    return function.apply(calculator_, arguments);
  }

  mpz_class number() {
    if (peek() == '0' && (peek(1) | 0x20) == 'x') {
      rest_.remove_prefix(2);
      if (!is_hex_digit(peek())) refuse_next("a hexadecimal digit");
      return calculator_.literal(take_while(is_hex_digit), 16);
    }
    const std::string_view digits = take_while(is_digit);
    refuse_inexact_notation();
    return calculator_.literal(digits, 10);
  }

  // What follows decimal digits may show that a spreadsheet or a person has formatted the number.
  void refuse_inexact_notation() const {
    const bool has_point = (peek() == '.' || peek() == ',') && is_digit(peek(1));
    const std::size_t end = has_point ? rest_.find_first_not_of("0123456789", 1) : 0;
    if ((peek(end) | 0x20) == 'e' &&
        (is_digit(peek(end + 1)) || peek(end + 1) == '+' || peek(end + 1) == '-')) {
      refuse("scientific notation may have lost digits; write them all, or a power of 10 with ^");
    }
    if (standard_ && has_point && peek() == '.') {
      refuse(
          "a dot between digits may be a decimal point or group thousands; write a whole number "
          "without it, or * for a product");
    }
  }

  // Returns the matching bracket.
  char open(const char* expected) {
    const std::size_t kind = kOpeners.find(next());
    if (kind == kNone) refuse_next(expected);
    rest_.remove_prefix(1);
    return kClosers[kind];
  }

  void close(char closer) {
    const bool closed = standard_ ? next() == closer : kClosers.find(next()) != kNone;
    if (!closed) refuse_next(std::string{'\'', closer, '\''});
    rest_.remove_prefix(1);
  }

  [[noreturn]] void refuse_next(const std::string& expected) const {
    if (rest_.empty()) refuse("expected " + expected + " at the end");
    if (peek() == ',' && is_digit(peek(1))) {
      refuse("a comma may group thousands or separate numbers; write one number without it");
    }
    if (is_digit(peek())) refuse("two numbers have no operator between them");
    // A character outside ASCII is shown whole, and a control character by its code.
    const auto byte = static_cast<unsigned char>(peek());
    std::size_t size = 1;
    while (size < 4 && (peek(size) & 0xC0) == 0x80) ++size;
    refuse("expected " + expected + ", not " +
           (byte < ' ' || byte == 0x7F ? "the control character " + std::to_string(byte)
                                       : "'" + std::string(rest_.substr(0, size)) + "'"));
  }

  // 0 past the end.
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }

  char next() {
    take_while(is_blank);
    return peek();
  }

  bool take(char c) {
    if (next() != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_while(bool (*belongs)(char)) {
    std::size_t size = 0;
    while (size < rest_.size() && belongs(rest_[size])) ++size;
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
  bool standard_;
  int depth_ = 0;
  Calculator calculator_;
};

}  // namespace

std::string_view trim(std::string_view line) {
  const std::string_view text = without_blanks_around(line.substr(0, line.find("//")));
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? without_blanks_around(text.substr(1, text.size() - 2)) : text;
}

mpz_class evaluate(std::string_view text, Dialect dialect) {
  text = trim(text);
  if (text.empty()) refuse("there is no number");
  if (dialect == Dialect::standard) return Parser(text, dialect).whole();
  std::string joined(text);  // GMP-ECM ignores blanks, even inside a number
  std::erase_if(joined, is_blank);
  return Parser(joined, dialect).whole();
}

}  // namespace residua::expression
