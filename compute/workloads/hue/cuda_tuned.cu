// Hue on the GPU, step 3 of 3: as fast as a copy.
// Steps 1 and 2 moved one byte for each instruction, and branched. Here memory moves 8 or 16 bytes at a time,
// a thread turns 8 byte pixels (or 4 float ones) in registers, and the formula of slide.hpp
// needs no branch.
#include <array>

#include "compute/harness/launch.cuh"
#include "compute/workloads/common/wide.cuh"
#include "compute/workloads/hue/pixel.hpp"
#include "compute/workloads/hue/slide.hpp"
#include "compute/workloads/hue/steps.hpp"

namespace gpulab::hue {
namespace {

constexpr int block_threads = 128;
constexpr int warp_threads = 32;

// Three vectors are the smallest run of vectors that holds whole pixels. Bytes take the shorter vector: the
// less a thread has to compute, the sooner the last one is done once its pixels have come.
template <class Element>
using Vector = std::conditional_t<sizeof(Element) == 1, uint2, uint4>;
constexpr int warp_vectors = 3 * warp_threads;
template <class Element>
constexpr int thread_words = 3 * sizeof(Vector<Element>) / 4;
template <class Element>
constexpr int warp_pixels = warp_threads * sizeof(Vector<Element>) / sizeof(Element);

// Known when compiling, so it costs nothing.
template <int Thirds>
__device__ Rgb<float> relabel(Rgb<float> c) {
  if (Thirds == 1) return {c.b, c.r, c.g};
  if (Thirds == 2) return {c.g, c.b, c.r};
  return c;
}

// Float pixels are limited by memory, so they take the formula as it stands.
__device__ Rgb<float> slide_floats(Rgb<float> c, float sectors) {
  const float high = fmaxf(fmaxf(c.r, c.g), c.b);
  const float low = fminf(fminf(c.r, c.g), c.b);
  const float middle = fmaxf(fminf(c.r, c.g), fminf(fmaxf(c.r, c.g), c.b));
  const float travel = sectors * (high - low);
  const auto slide = [&](float own, bool rises) {
    return fminf(fmaxf(own + ((own - middle) + (rises ? travel : -travel)), low), high);
  };
  return {slide(c.r, c.b > c.g), slide(c.g, c.r > c.b), slide(c.b, c.g > c.r)};
}

// Byte pixels are limited by instructions, and conversions run at an eighth of the rate of additions.
// The float 2^23 has a last bit worth exactly 1: with a byte in its low bits it reads 2^23 + byte, and
// adding 2^23 to a level leaves that level in the low bits.
constexpr float two_to_23 = 8388608.0F;

__device__ float raised_level(const unsigned* words, int i) {
  return __uint_as_float(__byte_perm(words[i / 4], __float_as_uint(two_to_23), 0x7440 + i % 4));
}

__device__ float rough_reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// Minimum and maximum run at half rate, but any multiply-add clamps to [0, 1] for free. So the ramp is
// measured as a share of the pixel's span. For a grey that is 0 x infinity, which the clamp turns into 0.
// Only differences of the levels are needed, so their 2^23 drops out by itself.
__device__ Rgb<unsigned> slide_levels(Rgb<float> c, float sectors) {
  const float high = fmaxf(fmaxf(c.r, c.g), c.b);
  const float low = fminf(fminf(c.r, c.g), c.b);
  const float per_level = rough_reciprocal(high - low);
  const float scaled_span = (high - low) * level_scale;
  const float scaled_low = (low - two_to_23) * level_scale;
  const auto slide = [&](float ramp, float direction) {
    const float way = __uint_as_float(__float_as_uint(sectors) ^ (__float_as_uint(direction) & 0x80000000U));
    const float share = __saturatef(fmaf(ramp, per_level, way));
    return __float_as_uint(__fadd_rz(fmaf(share, scaled_span, scaled_low), two_to_23));
  };
  // high - b - (g - r) is red + (red - middle) - low, with the middle written out.
  const float gr = c.g - c.r;
  const float bg = c.b - c.g;
  const float rb = c.r - c.b;
  return {slide(high - c.b - gr, bg), slide(high - c.r - bg, rb), slide(high - c.g - rb, gr)};
}

template <int Thirds>
__device__ void turn_words(unsigned* words, float sectors, std::uint8_t /*element*/) {
  unsigned levels[4 * thread_words<std::uint8_t>];
#pragma unroll
  for (int i = 0; i < 4 * thread_words<std::uint8_t>; i += 3) {
    const Rgb<unsigned> c = slide_levels(
        relabel<Thirds>({raised_level(words, i), raised_level(words, i + 1), raised_level(words, i + 2)}),
        sectors);
    levels[i] = c.r;
    levels[i + 1] = c.g;
    levels[i + 2] = c.b;
  }
#pragma unroll
  for (int i = 0; i < 4 * thread_words<std::uint8_t>; i += 4) {
    words[i / 4] = __byte_perm(__byte_perm(levels[i], levels[i + 1], 0x40),
                               __byte_perm(levels[i + 2], levels[i + 3], 0x40), 0x5410);
  }
}

template <int Thirds>
__device__ void turn_words(unsigned* words, float sectors, float /*element*/) {
#pragma unroll
  for (int i = 0; i < thread_words<float>; i += 3) {
    Rgb<float> c{__uint_as_float(words[i]), __uint_as_float(words[i + 1]), __uint_as_float(words[i + 2])};
    if (has_hue(c)) c = slide_floats(relabel<Thirds>(c), sectors);
    words[i] = __float_as_uint(c.r);
    words[i + 1] = __float_as_uint(c.g);
    words[i + 2] = __float_as_uint(c.b);
  }
}

// Memory is fastest when neighbouring threads touch neighbouring vectors, but a thread needs three in a
// row. So each warp passes its tile through shared memory, on the way in and on the way out.
template <int Thirds, class Element>
__global__ void __launch_bounds__(block_threads)
    turn_tiles(const Element* __restrict__ in, Element* __restrict__ out, std::int64_t pixels,
               float sectors) {
  __shared__ Vector<Element> tiles[block_threads / warp_threads][warp_vectors];
  Vector<Element>* tile = tiles[threadIdx.x / warp_threads];
  const int lane = static_cast<int>(threadIdx.x % warp_threads);
  const std::int64_t first_pixel = global_thread() / warp_threads * warp_pixels<Element>;
  if (first_pixel >= pixels) return;
  in += 3 * first_pixel;
  out += 3 * first_pixel;

  // Only the very last tile can be short. It moves one element at a time.
  const std::int64_t elements_left = 3 * (pixels - first_pixel);
  const bool whole = elements_left >= 3 * warp_pixels<Element>;
  auto* tile_elements = reinterpret_cast<Element*>(tile);

  if (whole) {
#pragma unroll
    for (int i = 0; i < warp_vectors; i += warp_threads)
      tile[i + lane] = reinterpret_cast<const Vector<Element>*>(in)[i + lane];
  } else {
    // Unrolled, so that the reads wait together. One after another, they would outlast all other tiles.
#pragma unroll
    for (int i = 0; i < 3 * warp_pixels<Element>; i += warp_threads)
      tile_elements[i + lane] = i + lane < elements_left ? in[i + lane] : 0;
  }
  __syncwarp();

  Vector<Element>* own = &tile[std::ptrdiff_t{3} * lane];
  Vector<Element> vectors[3] = {own[0], own[1], own[2]};
  turn_words<Thirds>(reinterpret_cast<unsigned*>(vectors), sectors, Element{});
#pragma unroll
  for (int i = 0; i < 3; ++i) own[i] = vectors[i];
  __syncwarp();

  if (whole) {
#pragma unroll
    for (int i = 0; i < warp_vectors; i += warp_threads)
      store_once(reinterpret_cast<Vector<Element>*>(out) + i + lane, tile[i + lane]);
  } else {
    for (int i = lane; i < elements_left; i += warp_threads) out[i] = tile_elements[i];
  }
}

template <class Element>
void launch(const Element* in, Element* out, std::int64_t pixels, Slide slide, cudaStream_t stream) {
  const std::array kernels{turn_tiles<0, Element>, turn_tiles<1, Element>, turn_tiles<2, Element>};
  const unsigned blocks = blocks_for(pixels, block_threads / warp_threads * warp_pixels<Element>);
  kernels.at(slide.thirds)<<<blocks, block_threads, 0, stream>>>(in, out, pixels, slide.sectors);
}

}  // namespace

Kernel cuda_tuned(Execution& execution) {
  const Slide slide = slide_of(delta_of(execution));
  return chain(execution,
               [slide, stream = stream_of(execution)](const auto* in, auto* out, std::int64_t pixels) {
                 launch(in, out, pixels, slide, stream);
               });
}

}  // namespace gpulab::hue
