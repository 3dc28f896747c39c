// A matrix product in tiles of the result, each made by oneDNN on one thread. Left to itself, oneDNN gives
// every thread an equal share and waits for the slowest, which is slow where cores differ or are shared.
#pragma once

#include <omp.h>
#include <vector>

#include "compute/workloads/common/onednn.hpp"

namespace gpulab::onednn {

/// c [m, n] = a [m, k] b [k, n], all row-major, plus a `bias` for each column if that is not null.
struct Product {
  std::int64_t m, n, k;
  const float* a;
  const float* b;
  float* c;
  const float* bias = nullptr;
  dnnl::primitive_attr attributes{};
};

/// For a variant that `uses_openmp`, since each thread finds its own buffers by OpenMP's number.
class Tiles {
 public:
  Tiles(Execution& execution, const Product& product) : p_(product), workers_(execution.workers()) {
    choose_size();
    p_.attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    omp_set_num_threads(1);  // oneDNN plans for as many threads as OpenMP offers.
    for (const std::int64_t columns : {columns_, (p_.n - 1) % columns_ + 1})
      widths_.push_back(width_of(columns));
    omp_set_num_threads(workers_.threads());
    panel_bytes_ = round_up(static_cast<std::int64_t>(widths_[0].packed.get_size()), line_bytes);
    panels_ = execution.constant<std::byte>(panel_bytes_ * (across() - 1) + widths_[1].packed.get_size());
    tile_bytes_ = round_up(4 * rows_ * columns_, line_bytes);
    thread_bytes_ = round_up(tile_bytes_ + scratchpad_bytes_, line_bytes);
    of_threads_ = execution.scratch<std::byte>(thread_bytes_ * workers_.threads());
  }

  /// Copies b into a panel for each column of tiles, in the order that oneDNN reads fastest.
  void pack() const {
    workers_.for_blocks(across(), 1, [&](std::int64_t panel, std::int64_t /*end*/) {
      const Width& width = width_at(panel);
      dnnl::stream stream(cpu());
      width.pack.execute(stream, {{DNNL_ARG_FROM, view(width.given, p_.b + panel * columns_)},
                                  {DNNL_ARG_TO, {width.packed, cpu(), panels_ + panel * panel_bytes_}}});
      stream.wait();
    });
  }

  /// With b as it was last packed.
  void multiply() const {
    workers_.for_blocks(down() * across(), 1, [&](std::int64_t tile, std::int64_t /*end*/) {
      make_tile(tile / across(), tile % across());
    });
  }

 private:
  static constexpr std::int64_t line_bytes = 64;

  struct Height {
    dnnl::matmul multiply;
    dnnl::memory::desc a, tile, scratchpad;
  };
  /// The tiles of the last panel may be narrower, and those of the last band lower.
  struct Width {
    std::int64_t columns;
    dnnl::memory::desc given, packed, bias;
    dnnl::reorder pack{};
    std::vector<Height> heights{};
  };

  std::int64_t down() const { return (p_.m - 1) / rows_ + 1; }
  std::int64_t across() const { return (p_.n - 1) / columns_ + 1; }
  const Width& width_at(std::int64_t panel) const { return widths_[panel + 1 == across() ? 1 : 0]; }

  /// Tall and narrow is fastest: the panel of b stays in the core's cache while rows of a stream past it.
  /// Tiles shrink until Stop can be heard between them, and until each thread has one, or several if they are
  /// long enough to repay more calls. Under 16 rows, reading b sets a tile's time.
  void choose_size() {
    const std::int64_t tallest = p_.k < 512 ? 256 : 1024;  // With short sums, writing c sets the time.
    rows_ = std::min(p_.m, tallest);
    columns_ = std::min(p_.n, 64 * (1024 / rows_));
    while (columns_ > 64 || rows_ > 16) {
      const std::int64_t products = std::max<std::int64_t>(rows_, 16) * columns_ * p_.k;
      const std::int64_t each = down() * across() / workers_.threads();
      if (products < (each == 0 ? 1 << 20 : each < 8 ? 1 << 24 : 1 << 30)) break;
      if (columns_ > 64) {
        columns_ = round_up(columns_ / 2, 64);
      } else {
        rows_ = (rows_ + 1) / 2;
      }
    }
    rows_ = (p_.m - 1) / down() + 1;
  }

  Width width_of(std::int64_t columns) {
    Width width{.columns = columns,
                .given = {{p_.k, columns}, dnnl::memory::data_type::f32, {p_.n, 1}},
                .packed = floats({p_.k, columns}, Layout::any),
                .bias = p_.bias != nullptr ? floats({1, columns}, Layout::ab) : dnnl::memory::desc()};
    for (const std::int64_t rows : {rows_, (p_.m - 1) % rows_ + 1}) {
      const auto planned = plan<dnnl::matmul>(p_.attributes, floats({rows, p_.k}, Layout::ab), width.packed,
                                              width.bias, floats({rows, columns}, Layout::ab));
      width.packed = planned.weights_desc();
      width.heights.push_back(
          {dnnl::matmul(planned), planned.src_desc(), planned.dst_desc(), planned.scratchpad_desc()});
      scratchpad_bytes_ =
          std::max(scratchpad_bytes_, static_cast<std::int64_t>(planned.scratchpad_desc().get_size()));
    }
    width.pack = dnnl::reorder({cpu(), width.given, cpu(), width.packed});
    return width;
  }

  /// oneDNN's fastest kernels write only dense matrices, so a tile narrower than c is copied to its place.
  void make_tile(std::int64_t band, std::int64_t panel) const {
    const Width& width = width_at(panel);
    const Height& height = width.heights[band + 1 == down() ? 1 : 0];
    const std::int64_t top = band * rows_;
    const std::int64_t left = panel * columns_;
    std::byte* own = of_threads_ + omp_get_thread_num() * thread_bytes_;
    float* tile = across() == 1 ? p_.c + top * p_.n : reinterpret_cast<float*>(own);
    std::unordered_map<int, dnnl::memory> arguments{
        {DNNL_ARG_SRC, view(height.a, p_.a + top * p_.k)},
        {DNNL_ARG_WEIGHTS, {width.packed, cpu(), panels_ + panel * panel_bytes_}},
        {DNNL_ARG_DST, view(height.tile, tile)},
        {DNNL_ARG_SCRATCHPAD, {height.scratchpad, cpu(), own + tile_bytes_}}};
    if (p_.bias != nullptr) arguments.emplace(DNNL_ARG_BIAS, view(width.bias, p_.bias + left));
    dnnl::stream stream(cpu());
    height.multiply.execute(stream, arguments);
    stream.wait();
    if (across() == 1) return;
    for (std::int64_t row = 0; row < std::min(rows_, p_.m - top); ++row)
      std::copy_n(tile + row * width.columns, width.columns, p_.c + (top + row) * p_.n + left);
  }

  Product p_;
  Workers workers_;
  std::int64_t rows_ = 0, columns_ = 0;
  std::vector<Width> widths_;
  std::byte* panels_ = nullptr;
  std::byte* of_threads_ = nullptr;
  std::int64_t panel_bytes_ = 0, tile_bytes_ = 0, scratchpad_bytes_ = 0, thread_bytes_ = 0;
};

}  // namespace gpulab::onednn
