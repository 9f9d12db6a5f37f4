#include "pipeline/bytes_job.hpp"

#include <utility>

#include "io/syntax.hpp"

namespace residua::cli {
namespace {

class BytesJob final : public Job {
 public:
  BytesJob(Format in, Format out, BytesCall call, const char* blank_failure)
      : in_(in), out_(out), call_(std::move(call)), blank_failure_(blank_failure) {}

  const char* parse(Batch& batch, std::size_t i) override {
    if (const char* failure = batch.decode(0, i, in_)) return failure;
    return batch.inputs[0][i].empty() ? blank_failure_ : nullptr;
  }

  void compute(const Batch& batch) override { call_(batch.inputs[0], results_); }

  const char* print(std::size_t i, Buffer& out) const override {
    if (const char* failure = failure_of(results_.status(i))) return failure;
    const Bytes result = results_[i];
    if (out_ == Format::text && !is_one_text_line(as_text(result))) {
      return "the result is not one line of UTF-8 text; use --out-format base64 or hex";
    }
    encode(out_, result, out);
    return nullptr;
  }

 private:
  Format in_;
  Format out_;
  BytesCall call_;
  const char* blank_failure_;
  Results results_;
};

}  // namespace

void check_options(const BytesCall& call) {
  Results none;
  call(no_items(), none);
}

std::function<std::unique_ptr<Job>()> bytes_job(Format in, Format out, const BytesCall& call,
                                                const char* blank_failure) {
  check_options(call);
  return [=] { return std::make_unique<BytesJob>(in, out, call, blank_failure); };
}

}  // namespace residua::cli
