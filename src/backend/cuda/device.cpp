#include "backend/cuda/device.hpp"

#include <algorithm>
#include <cstring>

#include "tables/rns_tables.hpp"

namespace residua::cuda {
namespace {

constexpr std::size_t kBounceBytes = std::size_t{1} << 16;
// Freed arrays are kept for reuse while the pool has less than the card's memory over this.
constexpr std::size_t kKeptArrayShare = 32;

}  // namespace

void check(cudaError_t result) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // or the caller's own CUDA code would meet this error
  throw CudaError(result);
}

void launch_kernel(const void* function, LaunchShape shape, void** arguments, cudaStream_t stream,
                   int priority) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributePriority;
  attribute.val.priority = priority;
  const cudaLaunchConfig_t config{shape.blocks, dim3(shape.threads), shape.shared_bytes,
                                  stream,       &attribute,          1};
  check(cudaLaunchKernelExC(&config, function, arguments));
}

DeviceScope::DeviceScope(int ordinal) noexcept {
  // A failure here shows in the next call.
  changed_ = cudaGetDevice(&previous_) == cudaSuccess && previous_ != ordinal;
  cudaSetDevice(ordinal);
}

DeviceScope::~DeviceScope() {
  if (changed_) cudaSetDevice(previous_);
}

Device::Device(int ordinal) : ordinal_(ordinal) {
  check(cudaGetDeviceProperties(&properties_, ordinal));
}

Device& Device::at(int ordinal) {
  static auto& mutex = *new std::mutex;
  static auto& devices = *new std::map<int, std::unique_ptr<Device>>;
  const std::lock_guard lock(mutex);
  std::unique_ptr<Device>& device = devices[ordinal];
  if (!device) device.reset(new Device(ordinal));  // NOLINT(modernize-make-unique): private
  return *device;
}

void Device::note_error() {
  const DeviceScope scope(ordinal_);
  const cudaError_t state = cudaStreamQuery(cudaStreamPerThread);
  cudaGetLastError();
  if (state != cudaSuccess && state != cudaErrorNotReady && state != cudaErrorMemoryAllocation) {
    broken_ = true;
  }
}

void Device::require_usable() const {
  if (!birthplace_.is_this_process())
    throw backend::DeviceError("a forked process cannot use its parent's GPU");
  if (broken_) throw backend::DeviceError("an earlier fault has put the GPU out of use");
}

void Device::start_copies() {
  if (stream_ == nullptr) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  if (bounce_ == nullptr) {
    check(cudaMallocHost(&bounce_, kBounceBytes));
    wipe(bounce_, kBounceBytes);
  }
}

const Word* Device::rns_tables(unsigned width) {
  return public_table(tables::rns_tables(width).words);
}

const Word* Device::public_table(std::span<const Word> words) {
  const std::lock_guard lock(mutex_);
  const Word*& tables = public_tables_[words.data()];
  if (tables != nullptr) return tables;

  const DeviceScope scope(ordinal_);
  start_copies();
  void* copy = nullptr;
  const std::size_t bytes = words.size() * sizeof(Word);
  check(cudaMalloc(&copy, bytes));
  check(cudaMemcpyAsync(copy, words.data(), bytes, cudaMemcpyHostToDevice, stream_));
  check(cudaStreamSynchronize(stream_));
  return tables = static_cast<const Word*>(copy);
}

void Device::allow_all_shared_memory(const void* kernel) {
  const std::lock_guard lock(mutex_);
  if (kernels_with_all_shared_memory_.contains(kernel)) return;
  const DeviceScope scope(ordinal_);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(properties_.sharedMemPerBlockOptin)));
  kernels_with_all_shared_memory_.insert(kernel);
}

std::shared_ptr<const Word> Device::upload_secret(std::span<const Word> words) {
  const DeviceScope scope(ordinal_);
  const std::span<const std::byte> bytes = std::as_bytes(words);
  std::shared_ptr<Word> kept;  // released after the lock, which its deleter takes
  const std::lock_guard lock(mutex_);
  start_copies();
  void* copy = nullptr;
  check(cudaMallocAsync(&copy, bytes.size(), stream_));
  kept.reset(static_cast<Word*>(copy),
             [this, size = bytes.size()](Word* secret) { release_secret(secret, size); });

  for (std::size_t done = 0; done < bytes.size(); done += kBounceBytes) {
    const std::size_t piece = std::min(kBounceBytes, bytes.size() - done);
    std::memcpy(bounce_, bytes.data() + done, piece);
    const cudaError_t copied = cudaMemcpyAsync(static_cast<std::byte*>(copy) + done, bounce_, piece,
                                               cudaMemcpyHostToDevice, stream_);
    const cudaError_t finished = cudaStreamSynchronize(stream_);
    wipe(bounce_, piece);
    check(copied);
    check(finished);
  }
  return kept;
}

std::shared_ptr<Word> Device::allocate_secret(std::size_t words) {
  const DeviceScope scope(ordinal_);
  {
    const std::lock_guard lock(mutex_);
    if (array_stream_ == nullptr)
      check(cudaStreamCreateWithFlags(&array_stream_, cudaStreamNonBlocking));
    if (array_pool_ == nullptr) {
      cudaMemPoolProps pool{};
      pool.allocType = cudaMemAllocationTypePinned;
      pool.location = {cudaMemLocationTypeDevice, ordinal_};
      check(cudaMemPoolCreate(&array_pool_, &pool));
      std::uint64_t kept = properties_.totalGlobalMem / kKeptArrayShare;
      check(cudaMemPoolSetAttribute(array_pool_, cudaMemPoolAttrReleaseThreshold, &kept));
    }
  }
  const std::size_t bytes = std::max<std::size_t>(words, 1) * sizeof(Word);
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, array_pool_, array_stream_));
  std::shared_ptr<Word> array(static_cast<Word*>(memory), [this, bytes](Word* secret) {
    if (!birthplace_.is_this_process()) return;
    const DeviceScope release_scope(ordinal_);
    cudaMemsetAsync(secret, 0, bytes, array_stream_);
    cudaFreeAsync(secret, array_stream_);
    cudaGetLastError();
  });
  check(cudaStreamSynchronize(array_stream_));
  return array;
}

// Copies zeros, since a memset would queue behind other callers' kernels. Errors mean that the
// context is gone, and its memory with it.
void Device::release_secret(Word* words, std::size_t bytes) noexcept {
  if (!birthplace_.is_this_process()) return;  // the parent still uses them
  const DeviceScope scope(ordinal_);
  const std::lock_guard lock(mutex_);
  for (std::size_t done = 0; done < bytes; done += kBounceBytes) {
    cudaMemcpyAsync(words + done / sizeof(Word), bounce_, std::min(kBounceBytes, bytes - done),
                    cudaMemcpyHostToDevice, stream_);
  }
  cudaFreeAsync(words, stream_);
  cudaStreamSynchronize(stream_);
  cudaGetLastError();
}

}  // namespace residua::cuda
