#pragma once

#include <cstring>

namespace gpulab {

/// As many values as fill 16 bytes, the most that a thread can load or store with one instruction.
template <class T>
struct alignas(16) Wide {
  static constexpr int count = 16 / sizeof(T);
  T values[count];
};

/// Tells the caches that the values will not be wanted again.
template <class T>
__device__ Wide<T> load_once(const Wide<T>* address) {
  const int4 bits = __ldcs(reinterpret_cast<const int4*>(address));
  Wide<T> loaded;
  memcpy(&loaded, &bits, sizeof loaded);
  return loaded;
}

/// The same for a store of 16 bytes.
template <class Vector>
__device__ void store_once(Vector* address, Vector values) {
  uint4 words;
  static_assert(sizeof words == sizeof values);
  memcpy(&words, &values, sizeof words);
  asm volatile("st.global.cs.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(words.x), "r"(words.y),
               "r"(words.z), "r"(words.w));
}

}  // namespace gpulab
