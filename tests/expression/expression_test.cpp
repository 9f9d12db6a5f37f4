#include "expression/expression.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "residua/error.hpp"

namespace residua::expression {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;
constexpr std::array kDialects = {Dialect::standard, Dialect::gmp_ecm};

// The value in decimal, or "refused: " and the reason.
std::string outcome(const std::string& text, Dialect dialect = Dialect::standard) {
  try {
    return evaluate(text, dialect).get_str();
  } catch (const Error& error) {
    return std::string("refused: ") + error.what();
  }
}

void expect_values(Dialect dialect, const Cases& cases) {
  for (const auto& [text, value] : cases) EXPECT_EQ(outcome(text, dialect), value) << text;
}

void expect_refusals(Dialect dialect, const Cases& cases) {
  for (const auto& [text, reason] : cases) {
    const std::string result = outcome(text, dialect).substr(0, 300);
    EXPECT_TRUE(result.starts_with("refused: ") && result.find(reason) != std::string::npos)
        << text.substr(0, 60) << " gave " << result;
  }
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(Expression, BothDialectsShareOperatorsAndFunctions) {
  const Cases cases = {{"017", "17"},
                       {"0x1F+0XA", "41"},
                       {" \"15\" // note", "15"},
                       {"2+3*4-5", "9"},
                       {"7--4", "11"},
                       {"7*-3", "-21"},
                       {"{3+2}*[7-(1)]", "30"},
                       {"24/2/3", "4"},
                       {"2*17%5", "4"},
                       {"(0-17)%5", "-2"},
                       {"(3).(5)", "15"},
                       {"0^0", "1"},
                       {"(-1)^(10^30+1)", "-1"},
                       {"0!", "1"},
                       {"5!-1", "119"},
                       {"15!3", "29160"},
                       {"15!20", "15"},
                       {"3!^2", "36"},
                       {"(3!)!", "720"},
                       {"11#", "2310"},
                       {"17#5", "85085"},
                       {"17#6", "17017"},
                       {"17#19", "1"},
                       {"0#", "1"},
                       {"gcd(-6, 4)", "2"},
                       {"phi(3,5)", "31"},
                       {"Phi(1,-2)", "-3"},
                       {"Phi(8,1)", "2"},
                       {"Phi(6,1)", "1"},
                       {"Phi(14,-1)", "7"},
                       {"Phi(2,-1)", "0"},
                       {"Phi(4,-1)", "2"},
                       {"Phi(9,-1)", "1"},
                       {"Phi(7,0)", "1"},
                       {"PhiL(28,2)", "113"},
                       {"PhiM(28,2)", "29"},
                       {"PhiL(42,3)", "301"},
                       {"PhiM(15,5)", "1741"},
                       {"PhiL(60,6)", "4523821"},
                       {"PhiL(42,7)", "309079"},
                       {"PhiL(20,8)", "2501"},
                       {"PhiM(60,10)", "39526741"},
                       {"PhiL(22,11)", "58367"},
                       {"U(1,-1,0)", "0"},
                       {"U(1,-1,90)", "2880067194370816120"},
                       {"U(-1,-1,6)", "-8"},
                       {"primU(1,-1,25)", "15005"},
                       {"primU(2,3,12)", "-23"}};
  for (const Dialect dialect : kDialects) expect_values(dialect, cases);
}

TEST(Expression, DialectsDiffer) {
  expect_values(Dialect::standard,
                {{"2^3^2", "512"}, {"-2^2", "-4"}, {"2^3!", "64"}, {"7!!", "105"}, {"+7", "7"}});
  expect_values(Dialect::gmp_ecm, {{"2^3^2", "64"},
                                   {"-2^2", "4"},
                                   {"2^2!2", "8"},
                                   {"1.234.567", "132678"},
                                   {"1 000 003", "1000003"},
                                   {"[3+2}", "5"}});
  expect_refusals(Dialect::standard, {{"1.234.567", "a dot between digits"},
                                      {"15.0", "a dot between digits"},
                                      {"1 000 003", "no operator"},
                                      {"[3+2}", "expected ']', not '}'"}});
  expect_refusals(Dialect::gmp_ecm, {{"2^3!", "needs brackets"}, {"7!!", "n!2"}});
}

TEST(Expression, MistakesAreNamed) {
  const Cases cases = {{"// only", "no number"},
                       {"1,000,003", "comma"},
                       {"1.2E+20", "scientific"},
                       {"1,2E+20", "scientific"},
                       {"1e5", "scientific"},
                       {"7/2", "not exact"},
                       {"7/0", "by zero"},
                       {"7%0", "by zero"},
                       {"2^-1", "negative"},
                       {"(-3)!", "negative"},
                       {"5!0", "at least 1"},
                       {"(15", "expected ')' at the end"},
                       {"15)", "not ')'"},
                       {"3(5)", "expected an operator"},
                       {"3+", "expected a number"},
                       {"0x", "hexadecimal"},
                       {"abc", "'abc' is neither"},
                       {"2×3", "'×'"},
                       {std::string("1\0", 2), "control character 0"},
                       {"gcd(1,2,3)", "takes 2"},
                       {"U(1,2)", "takes 3"},
                       {"Phi(0,2)", "at least 1"},
                       {"PhiL(8,2)", "odd multiple"},
                       {"PhiM(4,6)", "odd multiple"},
                       {"PhiM(4,-2)", "squarefree"}};
  for (const Dialect dialect : kDialects) expect_refusals(dialect, cases);
}

TEST(Expression, CostlyInputIsRefusedPromptly) {
  const std::string size = "limit of 16777216 bits";
  const Cases cases = {{"9^(9^(9^9))", size},
                       {"9^9^9^9^9^9^9^9^9", size},
                       {"99999999!", size},
                       {"(10^30)!", size},
                       {"(10^18)!1000", size},
                       {"99999999#", size},
                       {"2^16000000*2^16000000", size},
                       {"Phi(4000000007,2)", size},
                       {"U(1,-1,4000000000)", size},
                       {repeated("9", 6'000'000), size},
                       {"Phi(10^30,1)", "limit of 4294967295"},
                       {repeated("(", 10000) + "1" + repeated(")", 10000), "limit of 1000"},
                       {repeated("gcd(1,", 10000), "limit of 1000"},
                       {"gcd(3^10000000+1,5^7000000+1)", "second of work"},
                       {repeated("2^16000000%7+", 1000) + "1", "second of work"}};
  const auto start = std::chrono::steady_clock::now();
  for (const Dialect dialect : kDialects) expect_refusals(dialect, cases);
  expect_refusals(Dialect::standard, {{"9^9^9^9", size}, {repeated("1^", 10000) + "1", "1000"}});
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(30));
}

TEST(Expression, LimitsLeaveRoomForRealNumbers) {
  for (const char* text : {"2^(2^23)+1", "(10^2000003-1)/9", "422429!+1", "3267113#-1",
                           "U(1,-1,6530879)", "Phi(1000005,10)"}) {
    EXPECT_GT(mpz_sizeinbase(evaluate(text, Dialect::standard).get_mpz_t(), 2), 1'000'000U) << text;
  }
  EXPECT_EQ(outcome(repeated("(", 900) + "7" + repeated(")", 900)), "7");
}

TEST(Expression, FunctionsObeyTheirIdentities) {
  const auto text = [](auto number) { return std::to_string(number); };
  for (int n = 1; n <= 60; ++n) {
    for (int x = -3; x <= 3; ++x) {
      std::string product = "1";
      for (int d = 1; d <= n; ++d) {
        if (n % d == 0) product += "*Phi(" + text(d) + "," + text(x) + ")";
      }
      ASSERT_EQ(outcome(product), outcome("(" + text(x) + ")^" + text(n) + "-1")) << product;
    }
    ASSERT_EQ(outcome("primU(4,3," + text(n + 1) + ")"), outcome("Phi(" + text(n + 1) + ",3)"));
  }
  for (const int s : {2, 3, 5, 6, 7, 10, 11, 13, 14, 15, 21, 30, 101}) {
    for (int h = 1; h <= 15; h += 2) {
      const std::string pair = "(" + text((s % 4 == 1 ? s : 2 * s) * h) + "," + text(9 * s) + ")";
      ASSERT_EQ(outcome(("PhiL" + pair).append("*PhiM").append(pair)), outcome("Phi" + pair));
      ASSERT_GT(evaluate("PhiL" + pair, Dialect::standard), 1) << pair;
      ASSERT_GT(evaluate("PhiM" + pair, Dialect::standard), 1) << pair;
    }
  }
}

// A random bracketed expression, with its value.
std::pair<std::string, mpz_class> random_tree(std::mt19937& random, int depth) {
  if (depth == 0) {
    const mpz_class value = random() % 1000;
    return {random() % 4 == 0 ? "0x" + value.get_str(16) : value.get_str(), value};
  }
  const auto [left, a] = random_tree(random, depth - 1);
  const auto [right, b] = random_tree(random, static_cast<int>(random() % depth));
  switch (random() % 6) {
    case 0:
      return {"(" + left + " + " + right + ")", a + b};
    case 1:
      return {"[" + left + "-" + right + "]", a - b};
    case 2:
      return {"{" + left + "*-" + right + "}", -a * b};
    case 3:
      return {"(" + left + "^3)", a * a * a};
    case 4:
      return {"(" + left + "%(" + right + "^2+1))", a % (b * b + 1)};
    default:
      return {"gcd(" + left + "," + right + ")", gcd(a, b)};
  }
}

TEST(Expression, RandomTreesHaveTheirValues) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto [text, value] = random_tree(random, 5);
    for (const Dialect dialect : kDialects) ASSERT_EQ(evaluate(text, dialect), value) << text;
  }
}

// Any exception but Error fails the test. What is accepted means the same in brackets.
TEST(Expression, FuzzedTextIsEvaluatedOrRefused) {
  const std::vector<std::string> pieces = {
      "0", "1", "2", "7",    "12",    "0x",   "f",        "+",    "-",    "*",
      "/", "%", "^", ".",    "!",     "#",    "(",        ")",    "[",    "}",
      ",", " ", "e", "Phi(", "PhiL(", "U(1,", "primU(2,", "gcd(", "\xC3", {'\0'}};
  std::mt19937 random(2);
  int accepted = 0;
  for (int i = 0; i < 30000; ++i) {
    std::string text;
    for (auto count = 1 + random() % 7; count > 0; --count)
      text += pieces[random() % pieces.size()];
    const Dialect dialect = kDialects[i % 2];
    const std::string value = outcome(text, dialect);
    if (value.starts_with("refused") || text.find("//") != std::string::npos) continue;
    ++accepted;
    ASSERT_EQ(outcome("(" + text + ")", dialect), value) << text;
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace residua::expression
