// A histogram as a positional population count, with AVX-512.
// The bytes are sorted into four lists by their top two bits. Each byte then becomes a 64-bit word in which
// only the bit of its bin is set, and those words are added up bit by bit, 512 counters in one instruction.
#include "compute/workloads/histogram/by_bits.hpp"

#include <hwy/targets.h>

#if HWY_ARCH_X86_64
#include <immintrin.h>

#include <bit>
#include <cstring>

#define GPULAB_VBMI2 __attribute__((target("avx512f,avx512bw,avx512vbmi2,popcnt")))

namespace gpulab::histogram {
namespace {

// Sorted between two rounds of counting, so that the lists stay in the first-level cache.
constexpr std::size_t chunk = 4096;

/// 64 neighbouring bins, each with a counter in all 8 words of a vector. The counters are bit-sliced: vector
/// d holds binary digit d of all 512.
class Quarter {
 public:
  explicit Quarter(std::uint32_t* counts) : counts_(counts) {}

  GPULAB_VBMI2 void append(__m512i bytes, __mmask64 own) {
    _mm512_storeu_si512(&list_[length_], _mm512_mask_compress_epi8(bytes, own, bytes));
    length_ += std::popcount(own);
  }

  /// Leaves less than a batch in the list.
  GPULAB_VBMI2 void count_batches() {
    __m512i carries = _mm512_setzero_si512();
    std::size_t done = 0;
    for (; done + batch <= length_; done += batch) carries = plus_bits(carries, add<digits>(&list_[done]));
    credit(carries, digits);
    length_ -= done;
    if (done > 0) std::memcpy(list_, &list_[done], batch);
  }

  GPULAB_VBMI2 void finish() {
    for (std::size_t i = 0; i < length_; ++i) ++counts_[list_[i] % 64];
    for (int d = 0; d < digits; ++d) credit(plus_bits(_mm512_setzero_si512(), digits_[d]), d);
  }

 private:
  static constexpr int digits = 6;
  /// So many bytes carry out of the highest digit once at most.
  static constexpr std::size_t batch = 8 << digits;

  /// Adds 8 << Digit bytes to the digits below `Digit`, with carry-save adders, and returns what carries out.
  template <int Digit>
  [[gnu::always_inline]] GPULAB_VBMI2 __m512i add(const std::uint8_t* bytes) {
    if constexpr (Digit == 0) {
      // A rotation ignores the top two bits.
      return _mm512_maskz_rolv_epi64(0xFF, _mm512_set1_epi64(1),
                                     _mm512_maskz_cvtepu8_epi64(0xFF, _mm_loadu_si64(bytes)));
    } else {
      const __m512i first = add<Digit - 1>(bytes);
      const __m512i second = add<Digit - 1>(bytes + (4 << Digit));
      __m512i& digit = digits_[Digit - 1];
      // Truth tables: an exclusive or, and the carry, given the new digit.
      digit = _mm512_ternarylogic_epi64(digit, first, second, 0x96);
      return _mm512_ternarylogic_epi64(first, second, digit, 0xD4);
    }
  }

  /// Byte i of `sums` grows by the number of `words` that have bit i.
  GPULAB_VBMI2 static __m512i plus_bits(__m512i sums, __m512i words) {
    for (int i = 0; i < 8; ++i) sums = _mm512_mask_add_epi8(sums, words[i], sums, _mm512_set1_epi8(1));
    return sums;
  }

  GPULAB_VBMI2 void credit(__m512i sums, int digit) {
    std::array<std::uint8_t, 64> of_bins{};
    _mm512_storeu_si512(of_bins.data(), sums);
    for (int bin = 0; bin < 64; ++bin) counts_[bin] += of_bins[bin] << digit;
  }

  __m512i digits_[digits] = {};
  alignas(64) std::uint8_t list_[batch + chunk + batch];
  std::size_t length_ = 0;
  std::uint32_t* counts_;
};

GPULAB_VBMI2 Counts count_by_bits(std::span<const std::uint8_t> x) {
  Counts counts{};
  Quarter quarters[] = {Quarter(&counts[0]), Quarter(&counts[64]), Quarter(&counts[128]),
                        Quarter(&counts[192])};
  const std::size_t whole = x.size() / 64 * 64;
  for (std::size_t begin = 0; begin < whole; begin += chunk) {
    for (std::size_t i = begin; i < std::min(begin + chunk, whole); i += 64) {
      __builtin_prefetch(&x[std::min(i + chunk, whole - 1)]);
      const __m512i bytes = _mm512_loadu_si512(&x[i]);
      const __mmask64 top = _mm512_movepi8_mask(bytes);
      const __mmask64 next = _mm512_test_epi8_mask(bytes, _mm512_set1_epi8(64));
      quarters[0].append(bytes, ~top & ~next);
      quarters[1].append(bytes, ~top & next);
      quarters[2].append(bytes, top & ~next);
      quarters[3].append(bytes, top & next);
    }
    for (Quarter& quarter : quarters) quarter.count_batches();
  }
  for (Quarter& quarter : quarters) quarter.finish();
  for (const std::uint8_t byte : x.subspan(whole)) ++counts[byte];
  return counts;
}

}  // namespace
}  // namespace gpulab::histogram
#endif

namespace gpulab::histogram {

Counter counter_by_bits() {
#if HWY_ARCH_X86_64
  if ((hwy::SupportedTargets() & HWY_AVX3_DL) != 0) return count_by_bits;
#endif
  return nullptr;
}

}  // namespace gpulab::histogram
