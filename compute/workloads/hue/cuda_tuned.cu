// Hue on the GPU, step 3 of 3: as fast as a copy.
// Steps 1 and 2 moved one byte for each instruction, and branched. Here memory moves 16 bytes at a time,
// a thread turns 16 byte pixels (or 4 float ones) in registers, and the formula of slide.hpp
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

// Three 16-byte vectors are the smallest run of vectors that holds whole pixels.
constexpr int warp_vectors = 3 * warp_threads;
constexpr int thread_words = 12;
template <class Element>
constexpr int block_pixels_of = block_threads * sizeof(uint4) / sizeof(Element);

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
__device__ void turn_pixel(const std::uint8_t* in, std::uint8_t* out, float sectors) {
  const auto raised = [&](int i) { return two_to_23 + static_cast<float>(in[i]); };
  const Rgb<unsigned> c = slide_levels(relabel<Thirds>({raised(0), raised(1), raised(2)}), sectors);
  out[0] = c.r;
  out[1] = c.g;
  out[2] = c.b;
}

template <int Thirds>
__device__ void turn_pixel(const float* in, float* out, float sectors) {
  Rgb<float> c{in[0], in[1], in[2]};
  if (has_hue(c)) c = slide_floats(relabel<Thirds>(c), sectors);
  out[0] = c.r;
  out[1] = c.g;
  out[2] = c.b;
}

template <int Thirds>
__device__ void turn_words(unsigned* words, float sectors, std::uint8_t /*element*/) {
  unsigned levels[4 * thread_words];
#pragma unroll
  for (int i = 0; i < 4 * thread_words; i += 3) {
    const Rgb<unsigned> c = slide_levels(
        relabel<Thirds>({raised_level(words, i), raised_level(words, i + 1), raised_level(words, i + 2)}),
        sectors);
    levels[i] = c.r;
    levels[i + 1] = c.g;
    levels[i + 2] = c.b;
  }
#pragma unroll
  for (int i = 0; i < 4 * thread_words; i += 4) {
    words[i / 4] = __byte_perm(__byte_perm(levels[i], levels[i + 1], 0x40),
                               __byte_perm(levels[i + 2], levels[i + 3], 0x40), 0x5410);
  }
}

template <int Thirds>
__device__ void turn_words(unsigned* words, float sectors, float /*element*/) {
#pragma unroll
  for (int i = 0; i < thread_words; i += 3) {
    float pixel[3] = {__uint_as_float(words[i]), __uint_as_float(words[i + 1]),
                      __uint_as_float(words[i + 2])};
    turn_pixel<Thirds>(pixel, pixel, sectors);
    for (int j = 0; j < 3; ++j) words[i + j] = __float_as_uint(pixel[j]);
  }
}

// The pixels past the last whole block, one to a thread. In so short a kernel as the other, a branch to them
// would show.
template <int Thirds, class Element>
__global__ void turn_rest(const Element* in, Element* out, std::int64_t pixels, float sectors) {
  const std::int64_t pixel = pixels / block_pixels_of<Element> * block_pixels_of<Element> + global_thread();
  if (pixel < pixels) turn_pixel<Thirds>(in + 3 * pixel, out + 3 * pixel, sectors);
}

// Memory is fastest when neighbouring threads touch neighbouring vectors, but a thread needs three in a
// row. So each warp passes its tile through shared memory, on the way in and on the way out.
template <int Thirds, class Element>
__global__ void __launch_bounds__(block_threads)
    turn_tiles(const Element* __restrict__ in, Element* __restrict__ out, float sectors) {
  __shared__ uint4 tiles[block_threads / warp_threads][warp_vectors];
  uint4* tile = tiles[threadIdx.x / warp_threads];
  const unsigned lane = threadIdx.x % warp_threads;
  const std::size_t first =
      std::size_t{blockIdx.x} * 3 * block_threads + (threadIdx.x / warp_threads * warp_vectors + lane);
  uint4 vectors[3];
  for (int i = 0; i < 3; ++i) vectors[i] = (reinterpret_cast<const uint4*>(in) + first)[i * warp_threads];
  for (int i = 0; i < 3; ++i) tile[i * warp_threads + lane] = vectors[i];
  __syncwarp();
  for (int i = 0; i < 3; ++i) vectors[i] = tile[3 * lane + i];
  turn_words<Thirds>(reinterpret_cast<unsigned*>(vectors), sectors, Element{});
  for (int i = 0; i < 3; ++i) tile[3 * lane + i] = vectors[i];
  __syncwarp();
  for (int i = 0; i < 3; ++i)
    store_once(reinterpret_cast<uint4*>(out) + first + i * warp_threads, tile[i * warp_threads + lane]);
}

template <class Element>
void launch(const Element* in, Element* out, std::int64_t pixels, Slide slide, cudaStream_t stream) {
  const std::array of_tiles{turn_tiles<0, Element>, turn_tiles<1, Element>, turn_tiles<2, Element>};
  const std::array of_rest{turn_rest<0, Element>, turn_rest<1, Element>, turn_rest<2, Element>};
  if (const auto blocks = static_cast<unsigned>(pixels / block_pixels_of<Element>); blocks > 0)
    of_tiles.at(slide.thirds)<<<blocks, block_threads, 0, stream>>>(in, out, slide.sectors);
  if (const unsigned blocks = blocks_for(pixels % block_pixels_of<Element>, block_threads); blocks > 0)
    of_rest.at(slide.thirds)<<<blocks, block_threads, 0, stream>>>(in, out, pixels, slide.sectors);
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
