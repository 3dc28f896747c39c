#pragma once

#include <compare>
#include <string>

namespace gpulab {

enum class DeviceKind {
  Cpu,
  Cuda,
  Simulator,   ///< runs CUDA kernels on the CPU, to check them and never to time them
  UnusableGpu  ///< a card that the driver lists and CUDA cannot use: it can only be monitored
};

/// Text such as "cuda:0" exists only in files, on the command line and on the screen.
struct DeviceId {
  DeviceKind kind = DeviceKind::Cpu;
  int index = 0;

  bool is_cpu() const { return kind == DeviceKind::Cpu; }
  bool is_gpu() const { return kind == DeviceKind::Cuda; }
  bool is_simulator() const { return kind == DeviceKind::Simulator; }
  auto operator<=>(const DeviceId&) const = default;
};

inline constexpr DeviceId cpu_device{};
inline constexpr DeviceId first_gpu{DeviceKind::Cuda, 0};
inline constexpr DeviceId simulator{DeviceKind::Simulator};

std::string to_string(DeviceKind kind);
std::string to_string(DeviceId device);
/// Reads what to_string writes. Throws InputError.
DeviceId parse_device(const std::string& text);

/// What a variant computes in, where that is less than the data's own type holds. Split has float32's
/// accuracy, from several products on tensor cores.
enum class Precision { Full, Float32, Split, SplitBf16, Tf32, Fp16, Bf16, EightBit };

/// "tf32", or nothing for Precision::Full.
std::string to_string(Precision precision);

}  // namespace gpulab
