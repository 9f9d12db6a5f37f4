#include "gmp_ecm/options.hpp"

#include <ecm.h>
#include <fmt/core.h>

#include <cstdlib>
#include <limits>

#include "gmp_ecm/numbers.hpp"
#include "io/output.hpp"
#include "io/report.hpp"

namespace residua::cli::gmp_ecm {
namespace {

using Text = const std::string&;

constexpr std::uint64_t kEndless = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kMaxTuning = 1'000'000'000;
constexpr std::uint64_t kMaxDegree = 1000;

void set_param(Options& o, Text text) {
  const Family family = libecm::kParams[parse_count("param", text, 0, 3)];
  if (o.attempt.family.value_or(family) != family) refuse("-sigma and -param name two params");
  o.attempt.family = family;
}

void set_sigma(Options& o, Text text) {
  const std::size_t colon = text.find(':');
  if (colon != std::string::npos) set_param(o, text.substr(0, colon));
  o.attempt.parameter = parse_integer("sigma", text.substr(colon + 1));
  // Only a bare 0 asks for a random one.
  if (colon != std::string::npos) {
    check_parameter(o.attempt.family.value_or(Family::suyama), o.attempt.parameter);
  }
}

void set_curves(Options& o, Text text) {
  o.curves = parse_count("-c", text, 0, kEndless);
  if (o.curves == 0) o.curves = kEndless;
}

void set_b1_step(Options& o, Text text) {
  char* end = nullptr;
  o.b1_step = std::strtod(text.c_str(), &end);
  const bool in_range = o.b1_step > 0 && o.b1_step <= kMaxTuning;
  if (*end != '\0' || !in_range) refuse(fmt::format("-I must be above 0, not '{}'", text));
}

void set_route(Options& o, Text text) {
  if (text != "batch" && text != "split" && text != "libecm") {
    refuse(fmt::format("--route takes batch, split or libecm, not '{}'", text));
  }
  o.route = Route::libecm;
  if (text != "libecm") o.route = text == "batch" ? Route::batch : Route::split;
}

void set_input(Options& o, Text path, bool resume) {
  if (o.resume || o.input != "-") refuse("give one input, with either -inp or -resume");
  o.input = path;
  o.resume = resume;
}

void set_save(Options& o, Text path, bool append) {
  if (!o.save.empty()) refuse("give one save file, with either -save or -savea");
  o.save = path;
  o.append = append;
}

void set_base2(Options& o, Text text) {
  const mpz_class exponent = parse_integer("-base2", text);
  if (abs(exponent) < 16 || !exponent.fits_sint_p()) refuse("-base2 needs 16 <= |n| < 2^31");
  o.tuning.arithmetic = static_cast<int>(exponent.get_si());
}

int degree(Text text) { return static_cast<int>(parse_count("the degree", text, 1, kMaxDegree)); }

void ignore(Options& /*options*/, Text /*text*/) {}

struct Rule {
  std::string_view name;
  std::string_view placeholder;  // empty if it takes no value
  const char* help;
  void (*apply)(Options& o, Text text);
};

constexpr Rule kRules[] = {
    {"-c", "N", "Run N curves on each number; 0 never stops", set_curves},
    {"-one", "", "Leave a number after its first factor",
     [](Options& o, Text) { o.one_factor = true; }},
    {"-I", "F", "After each curve, B1 grows by F times its square root", set_b1_step},
    {"-sigma", "[P:]S", "Start at the curve S of param P (default: 0)", set_sigma},
    {"-param", "P", "Use curves of param 0, 1, 2 or 3", set_param},
    {"-A", "A", "Use the curve B y^2 = x^3 + A x^2 + x; needs -x0",
     [](Options& o, Text t) { o.coefficient = parse_fraction("-A", t); }},
    {"-x0", "X", "The starting point or base; a fraction will do",
     [](Options& o, Text t) { o.x0 = parse_fraction("-x0", t); }},
    {"-pm1", "", "Run Pollard's p - 1",
     [](Options& o, Text) { o.attempt.method = Method::p_minus_1; }},
    {"-pp1", "", "Run Williams's p + 1",
     [](Options& o, Text) { o.attempt.method = Method::p_plus_1; }},
    {"-go", "EXPR", "Add this factor to stage 1; N stands for the number",
     [](Options& o, Text t) { o.multiplier = t; }},
    {"-primetest", "", "Pass over primes", [](Options& o, Text) { o.skip_primes = true; }},
    {"-inp", "FILE", "Read numbers from FILE", [](Options& o, Text t) { set_input(o, t, false); }},
    {"-resume", "FILE", "Go on from a save file; - is standard input",
     [](Options& o, Text t) { set_input(o, t, true); }},
    {"-save", "FILE", "Write stage 1's residues to a new file",
     [](Options& o, Text t) { set_save(o, t, false); }},
    {"-savea", "FILE", "Add them to the end of a file",
     [](Options& o, Text t) { set_save(o, t, true); }},
    {"-chkpnt", "FILE", "Keep stage 1's latest residues in FILE, for -resume",
     [](Options& o, Text t) { o.checkpoint = t; }},
    {"-gpu", "", "Run batches on the GPU, and report each as a whole",
     [](Options& o, Text) { o.gpu = true; }},
    {"-gpucurves", "N", "Curves in such a batch (default: enough to fill the GPU)",
     [](Options& o, Text t) { o.gpu_curves = parse_count("-gpucurves", t, 0, kMaxBatchCurves); }},
    {"-gpudevice", "N", "The same as --device gpu:N",
     [](Options& o, Text t) { o.engine.device = "gpu:" + t; }},
    {"--device", "NAME", "auto (the default), cpu, gpu or gpu:N",
     [](Options& o, Text t) { o.engine.device = t; }},
    {"--threads", "N", "CPU threads (default: all cores)",
     [](Options& o, Text t) { o.engine.threads = parse_count("--threads", t, 1, 1024); }},
    {"--route", "NAME", "batch, split or libecm (default: the quickest)", set_route},
    {"-q", "", "Print only factors and cofactors", [](Options& o, Text) { o.verbosity = 0; }},
    {"-v", "", "Also print the route and the expected number of curves",
     [](Options& o, Text) { ++o.verbosity; }},
    {"-timestamp", "", "Print the time with each number",
     [](Options& o, Text) { o.timestamp = true; }},
    {"--progress", "", "Show a batch's progress even if standard error is not a terminal",
     [](Options& o, Text) { o.progress = true; }},
    {"--no-progress", "", "Never show it", [](Options& o, Text) { o.progress = false; }},
    {"-maxmem", "MB", "libecm: memory for stage 2, in all threads together",
     [](Options& o, Text t) {
       o.tuning.max_bytes = static_cast<double>(parse_count("-maxmem", t, 0, kMaxTuning) << 20U);
     }},
    {"-k", "N", "libecm: the least number of blocks in stage 2",
     [](Options& o, Text t) { o.tuning.blocks = parse_count("-k", t, 0, kMaxTuning); }},
    {"-power", "N", "libecm: extend stage 2 with x^N",
     [](Options& o, Text t) { o.tuning.polynomial = degree(t); }},
    {"-dickson", "N", "libecm: extend it with Dickson's polynomial of degree N",
     [](Options& o, Text t) { o.tuning.polynomial = -degree(t); }},
    {"-treefile", "STEM", "libecm: keep stage 2's tables in files",
     [](Options& o, Text t) { o.tuning.tree_file = t; }},
    {"-ntt", "", "libecm: multiply polynomials by NTT",
     [](Options& o, Text) { o.tuning.ntt = true; }},
    {"-no-ntt", "", "libecm: do not", [](Options& o, Text) { o.tuning.ntt = false; }},
    {"-mpzmod", "", "libecm: reduce by division",
     [](Options& o, Text) { o.tuning.arithmetic = ECM_MOD_MPZ; }},
    {"-modmuln", "", "libecm: reduce a word at a time",
     [](Options& o, Text) { o.tuning.arithmetic = ECM_MOD_MODMULN; }},
    {"-redc", "", "libecm: reduce by two long products",
     [](Options& o, Text) { o.tuning.arithmetic = ECM_MOD_REDC; }},
    {"-base2", "N", "libecm: work modulo 2^N + 1, or 2^-N - 1 for a negative N", set_base2},
    {"-nobase2", "", "libecm: never work modulo such a multiple",
     [](Options& o, Text) { o.tuning.arithmetic = ECM_MOD_NOBASE2; }},
    {"-nobase2s2", "", "libecm: not in stage 2",
     [](Options& o, Text) { o.tuning.plain_stage2 = true; }},
    {"-cgbn", "", "No effect", ignore},
    {"-stage1time", "S", "No effect", ignore},
    {"-bsaves", "FILE", "No effect", ignore},
    {"-bloads", "FILE", "No effect", ignore},
};

std::string help() {
  std::string text =
      "Look for factors with elliptic curves, as GMP-ECM does\n"
      "Usage: residua ecm [OPTIONS] [B1DONE-]B1 [[B2MIN-]B2] < NUMBERS\n\n"
      "Bounds may be written as 11e6. A B2 below B1 skips stage 2.\n\nOptions:\n";
  for (const Rule& rule : kRules) {
    text +=
        fmt::format("  {:<18}{}\n", fmt::format("{} {}", rule.name, rule.placeholder), rule.help);
  }
  return text;
}

const Rule& find_rule(std::string_view name) {
  for (const Rule& rule : kRules) {
    if (rule.name == name) return rule;
  }
  refuse(fmt::format("there is no option {}; see residua ecm --help", name));
}

void set_bounds(libecm::Attempt& attempt, const std::vector<std::string>& bounds) {
  if (bounds.empty()) refuse("B1 is needed, as in: residua ecm 11e3; see residua ecm --help");
  if (bounds.size() > 2) {
    refuse(fmt::format("'{}' follows B1 and B2; numbers come on standard input", bounds[2]));
  }
  std::size_t dash = bounds[0].find('-');
  if (dash != std::string::npos) {
    attempt.b1_done =
        std::max(parse_count("B1", bounds[0].substr(0, dash), 0, ecm::kMaxBound), 1UL);
  }
  attempt.b1 = parse_count("B1", bounds[0].substr(dash + 1), 0, ecm::kMaxBound);
  if (bounds.size() == 1) return;
  dash = bounds[1].find('-');
  if (dash != std::string::npos) attempt.b2_min = parse_scientific("B2", bounds[1].substr(0, dash));
  attempt.b2 = parse_scientific("B2", bounds[1].substr(dash + 1));
  if (attempt.b2->get_d() > 1e25) refuse("B2 exceeds the limit of 1e25");
}

void refuse_conflicts(const Options& o) {
  const bool is_ecm = o.attempt.method == Method::ecm;
  const bool has_family = o.attempt.family.has_value();
  const bool many = o.curves > 1 || o.gpu;
  const bool batches = o.gpu || o.route.value_or(Route::libecm) != Route::libecm;
  const std::pair<bool, const char*> conflicts[] = {
      {!is_ecm && (has_family || o.coefficient || batches),
       "-sigma, -param, -A, -gpu and batches are for curves, not for -pm1 or -pp1"},
      {o.coefficient && (has_family || !o.x0), "-A needs -x0, and excludes -sigma and -param"},
      {many && o.x0 && (o.coefficient || !is_ecm),
       "-A, or -x0 with -pm1 or -pp1, names a single run, so it excludes -c and -gpu"},
      {o.resume && (o.curves > 1 || o.x0 || o.attempt.parameter != 0),
       "a save file names its curves, so -resume excludes -c, -sigma, -A and -x0"},
      {batches && !o.multiplier.empty(), "-go excludes -gpu and batches"},
      {o.gpu && o.route == Route::libecm, "-gpu excludes --route libecm"},
      {o.route == Route::batch && o.attempt.b2.value_or(0) > ecm::kMaxBound,
       "B2 exceeds a batch's limit of 1e15"},
  };
  for (const auto& [found, reason] : conflicts) {
    if (found) refuse(reason);
  }
}

void apply_defaults(Options& o) {
  if (o.verbosity == 0 && !o.progress) o.progress = false;  // it would erase an unfinished line
  if (o.gpu && o.engine.device == "auto") o.engine.device = "gpu";
  if (o.attempt.parameter != 0) {
    o.attempt.family = o.attempt.family.value_or(Family::suyama);
    check_parameter(*o.attempt.family, o.attempt.parameter);
  }
}

}  // namespace

std::optional<Options> parse_options(std::span<const char* const> words) {
  Options options;
  std::vector<std::string> bounds;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (word == "-h" || word == "--help") {
      print(help());
      return std::nullopt;
    }
    if (word == "-printconfig" || word == "--version") {
      print(fmt::format("residua {}, libecm {}, GMP {}\n", version(), libecm::version(),
                        gmp_version));
      return std::nullopt;
    }
    if (!word.starts_with('-')) {
      bounds.emplace_back(word);
      continue;
    }
    const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string_view::npos;
    const Rule& rule = find_rule(word.substr(0, equals));
    std::string value;
    if (equals != std::string_view::npos) {
      value = word.substr(equals + 1);
    } else if (!rule.placeholder.empty() && ++i < words.size()) {
      value = words[i];
    }
    if (value.empty() && !rule.placeholder.empty()) {
      refuse(fmt::format("{} needs a value", rule.name));
    }
    rule.apply(options, value);
  }
  set_bounds(options.attempt, bounds);
  apply_defaults(options);
  refuse_conflicts(options);
  return options;
}

}  // namespace residua::cli::gmp_ecm
