// One GPU and what lives on it for as long as the process: tables and keys' records.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "backend/backend.hpp"
#include "support/fork.hpp"

namespace residua::cuda {

using arith::Word;

class CudaError : public backend::DeviceError {
 public:
  explicit CudaError(cudaError_t code) : DeviceError(cudaGetErrorString(code)), code_(code) {}
  [[nodiscard]] bool out_of_memory() const { return code_ == cudaErrorMemoryAllocation; }

 private:
  cudaError_t code_;
};

// Throws CudaError.
void check(cudaError_t result);

struct LaunchShape {
  dim3 blocks;
  unsigned threads;
  std::size_t shared_bytes;
};
void launch_kernel(const void* function, LaunchShape shape, void** arguments, cudaStream_t stream,
                   int priority);

// Makes a GPU the calling thread's current one, then restores the caller's choice.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal) noexcept;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = 0;
  bool changed_ = false;
};

// Safe to share between threads. Never destroyed, since keys can outlive every engine.
class Device {
 public:
  static Device& at(int ordinal);

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] const cudaDeviceProp& properties() const { return properties_; }

  // After a fault in a kernel, the driver refuses all further work from the process. A forked
  // child has no context, and must not touch its parent's pinned buffers.
  [[nodiscard]] bool broken() const { return broken_ || !birthplace_.is_this_process(); }
  void note_error();
  void require_usable() const;  // throws DeviceError

  // The copy of a table that lasts as long as the process.
  const Word* public_table(std::span<const Word> words);
  const Word* rns_tables(unsigned width);
  void allow_all_shared_memory(const void* kernel);
  // Wiped on release.
  std::shared_ptr<const Word> upload_secret(std::span<const Word> words);
  std::shared_ptr<Word> allocate_secret(std::size_t words);

 private:
  explicit Device(int ordinal);
  void start_copies();
  void release_secret(Word* words, std::size_t bytes) noexcept;

  int ordinal_;
  cudaDeviceProp properties_{};
  Birthplace birthplace_;
  std::atomic<bool> broken_ = false;

  std::mutex mutex_;
  std::map<const Word*, const Word*> public_tables_;
  std::set<const void*> kernels_with_all_shared_memory_;
  cudaStream_t stream_ = nullptr;
  cudaStream_t array_stream_ = nullptr;  // allocates, wipes and frees arrays, in order
  cudaMemPool_t array_pool_ = nullptr;
  // Secrets cross in this pinned buffer, which is zero between uses. From pageable memory, the
  // driver would copy them through a buffer of its own that nothing wipes.
  void* bounce_ = nullptr;
};

}  // namespace residua::cuda
