// Puts a test between the runtime and a back end, to watch a job or to spoil it.
#pragma once

#include <functional>
#include <memory>

#include "engine/runtime.hpp"

namespace residua::test {

struct Interference {
  std::function<void(backend::Pipeline&)> on_pipeline = [](backend::Pipeline&) {};
  std::function<void(std::size_t, backend::Row)> after_fill = [](std::size_t, backend::Row) {};
  std::function<void(std::size_t, backend::Row)> on_rejection = [](std::size_t, backend::Row) {};
  bool by_library = false;  // interfere with the job's libcrypto form instead
};

class InterferingJob final : public backend::Job {
 public:
  InterferingJob(backend::Job& job, const Interference& interference)
      : job_(interference.by_library ? *job.by_library() : job), interference_(interference) {}

  [[nodiscard]] backend::Pipeline pipeline(const backend::Backend& backend,
                                           std::size_t count) const override {
    backend::Pipeline pipeline = job_.pipeline(backend, count);
    interference_.on_pipeline(pipeline);
    return pipeline;
  }
  [[nodiscard]] bool shares_moduli() const override { return job_.shares_moduli(); }
  [[nodiscard]] const backend::Moduli& moduli(std::size_t item) const override {
    return job_.moduli(item);
  }
  void fill_common(backend::Row row) override { job_.fill_common(row); }
  [[nodiscard]] bool was_declined(backend::Row row) const override {
    return job_.was_declined(row);
  }
  backend::Fill fill(std::size_t item, backend::Row row) override {
    const backend::Fill outcome = job_.fill(item, row);
    interference_.after_fill(item, row);
    return outcome;
  }
  bool drain(std::size_t item, backend::Row row) override {
    const bool accepted = job_.drain(item, row);
    if (!accepted) interference_.on_rejection(item, row);
    return accepted;
  }
  void give_up(std::size_t item) override { job_.give_up(item); }

 private:
  backend::Job& job_;
  const Interference& interference_;
};

// Passes everything to another back end but run().
class WrappedBackend final : public backend::Backend {
 public:
  using Run = std::function<void(backend::Backend& inner, backend::Job&, backend::Worklist&)>;

  WrappedBackend(std::unique_ptr<backend::Backend> inner, Run run)
      : inner_(std::move(inner)), run_(std::move(run)) {}

  [[nodiscard]] DeviceInfo info() const override { return inner_->info(); }
  [[nodiscard]] const backend::Residence& residence() const override { return inner_->residence(); }
  [[nodiscard]] bool usable() const override { return inner_->usable(); }
  [[nodiscard]] unsigned window(unsigned width, std::size_t lanes) const override {
    return inner_->window(width, lanes);
  }
  [[nodiscard]] backend::Capacity capacity(const tables::ModulusShape& shape) const override {
    return inner_->capacity(shape);
  }
  void run(backend::Job& job, backend::Worklist& work) override { run_(*inner_, job, work); }

 private:
  std::unique_ptr<backend::Backend> inner_;
  Run run_;
};

inline void interfere(std::unique_ptr<backend::Backend>& place, const Interference& interference) {
  place = std::make_unique<WrappedBackend>(
      std::move(place),
      [interference](backend::Backend& inner, backend::Job& job, backend::Worklist& work) {
        InterferingJob interfering(job, interference);
        inner.run(interfering, work);
      });
}

// The back end that an engine with a named device tries first.
inline std::unique_ptr<backend::Backend>& first_backend(const Engine& engine) {
  auto& gpus = engine.runtime().gpus().backends;
  if (gpus.empty()) return engine.runtime().cpu();
  gpus.resize(1);
  return gpus.front();
}

}  // namespace residua::test
