#include "compute/backends/cuda/timer.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>

#include "compute/core/statistics.hpp"

namespace gpulab::cuda {
namespace {

// L2 does not evict strictly oldest first, so reading its size once would leave some data behind.
constexpr std::size_t flush_size_in_l2s = 4;
constexpr std::uint64_t longest_hold_ns = 100'000'000;
// Long enough for 0.5% on cards whose nanosecond timer ticks once a microsecond.
constexpr std::uint64_t clock_probe_ns = 200'000;

__device__ std::uint64_t nanoseconds() {
  std::uint64_t now = 0;  // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// Keeps the stream busy while the host queues the work behind it. The wait is bounded, because a launch
// that synchronises would otherwise never return to release it.
__global__ void hold_stream(volatile Timer::Mailbox* mailbox) {
  const std::uint64_t deadline = nanoseconds() + longest_hold_ns;
  while (mailbox->released == 0) {
    if (nanoseconds() > deadline) {
      mailbox->timed_out = 1;
      return;
    }
  }
}

// Flushes by reading: a flush that wrote would leave dirty lines for the timed kernel to write back.
__global__ void flush_l2(uint4* zeros, std::size_t count) {
  unsigned seen = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    const uint4 words = zeros[i];
    seen |= words.x | words.y | words.z | words.w;
  }
  if (seen != 0) zeros->x = 0;  // Never happens, but keeps the loads from being optimised away.
}

__global__ void do_nothing() {}

__global__ void probe_clock(volatile Timer::Mailbox* mailbox) {
  const std::uint64_t start = nanoseconds();
  const long long first_cycle = clock64();
  std::uint64_t now = start;
  while (now - start < clock_probe_ns) now = nanoseconds();
  mailbox->clock_hz = 1e9 * static_cast<double>(clock64() - first_cycle) / static_cast<double>(now - start);
}

}  // namespace

Timer::Timer(cudaStream_t stream, std::size_t l2_bytes, int multiprocessors)
    : stream_(stream),
      flush_bytes_(std::max<std::size_t>(flush_size_in_l2s * l2_bytes, 1U << 20U)),
      multiprocessors_(multiprocessors),
      flush_buffer_(allocate_device(flush_bytes_)) {
  check(cudaMemsetAsync(flush_buffer_.get(), 0, flush_bytes_, stream_));
  check(cudaStreamSynchronize(stream_));
}

double Timer::time(const Kernel& kernel, Cache cache) {
  // One time-out can be the host being descheduled. A second in a row is how things are.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const double seconds = sample(kernel, cache);
    if (mailbox()->timed_out == 0) return seconds;
  }
  holds_stream_ = false;
  return sample(kernel, cache);
}

double Timer::sample(const Kernel& kernel, Cache cache) {
  mailbox()->released = 0;
  mailbox()->timed_out = 0;
  if (cache == Cache::Cold) flush();
  if (holds_stream_) hold_stream<<<1, 1, 0, stream_>>>(mailbox());
  try {
    check(cudaEventRecord(start_.get(), stream_));
    kernel();
    check(cudaEventRecord(stop_.get(), stream_));
  } catch (...) {
    release();
    throw;
  }
  release();
  check(cudaGetLastError());
  check(cudaEventSynchronize(stop_.get()));
  return seconds_between(start_, stop_);
}

void Timer::flush() {
  flush_l2<<<8 * multiprocessors_, 256, 0, stream_>>>(reinterpret_cast<uint4*>(flush_buffer_.get()),
                                                      flush_bytes_ / sizeof(uint4));
}

void Timer::release() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  mailbox()->released = 1;
}

double Timer::empty_kernel() {
  const Kernel launch = [this] { do_nothing<<<1, 1, 0, stream_>>>(); };
  launch();  // Loads it, which must not happen on a held stream.
  std::vector<double> samples(15);
  std::ranges::generate(samples, [&] { return time(launch, Cache::Warm); });
  return median_of(samples);
}

double Timer::clock_hz() {
  probe_clock<<<1, 1, 0, stream_>>>(mailbox());
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream_));
  return mailbox()->clock_hz;
}

}  // namespace gpulab::cuda
