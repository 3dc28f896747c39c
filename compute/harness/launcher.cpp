#include "compute/harness/launcher.hpp"

#include <fmt/format.h>
#include <muParser.h>
#include <bit>
#include <cmath>

#include "compute/backends/nvrtc/source_text.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/lookup.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

// The most that any card gives a block.
constexpr std::int64_t most_shared_bytes = 227 << 10;

void require_fit(std::int64_t value, const ParameterType& type, std::size_t index) {
  const int bits = 8 * static_cast<int>(size_of(*type.number)) -
                   (info_of(*type.number).kind == NumberKind::Signed ? 1 : 0);
  if (value > 0 && std::cmp_greater(std::bit_width(static_cast<std::uint64_t>(value)), bits)) {
    throw Unsupported(fmt::format("argument {} is {}, which its type, {}, cannot hold; use int64_t",
                                  index + 1, format_count(value), type.name));
  }
}

}  // namespace

Shape evaluate(const std::string& key, const std::string& formula,
               const std::map<std::string, std::int64_t>& sizes) try {
  mu::Parser parser;
  parser.DefineFun("ceil", +[](double value) { return std::ceil(value); });
  parser.DefineFun("floor", +[](double value) { return std::floor(value); });
  for (const auto& [name, size] : sizes) parser.DefineConst(name, static_cast<double>(size));
  // Its optimiser would turn a division into a product with a rounded reciprocal.
  parser.EnableOptimizer(false);
  parser.SetExpr(bare_sides(formula));
  int count = 0;
  const double* results = parser.Eval(count);
  return map_to(std::span(results, count), [&](double result) {
    if (std::isnan(result) || result < 0 || result > 0x1p53)
      throw InputError(fmt::format("{}: '{}' comes to {}, which is no size", key, formula, result), key);
    return static_cast<std::int64_t>(result);
  });
} catch (const mu::ParserError& error) {
  throw InputError(fmt::format("{}: {} (a formula may use ceil, floor, min, max, {})", key, error.GetMsg(),
                               join(names_of(sizes, [](const auto& size) { return size.first; }), ", ")),
                   key);
}

std::map<std::string, std::int64_t> whole_numbers(const Parameters& parameters) {
  std::map<std::string, std::int64_t> sizes;
  for (const auto& [key, value] : parameters.values) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) sizes[key] = *whole;
  }
  return sizes;
}

void check_launch(const UserKernel& kernel, const Parameters& parameters) {
  // Only the launch knows these three, so typical values stand in.
  std::map<std::string, std::int64_t> sizes = whole_numbers(parameters);
  sizes["element_bytes"] = 4;
  if (is_formula(kernel.block)) evaluate("block", kernel.block, sizes);
  sizes["block"] = 256;
  sizes["items"] = 1 << 20;
  if (is_formula(kernel.grid)) evaluate("grid", kernel.grid, sizes);
}

Launcher::Launcher(Launch launch, UserKernel kernel, DType dtype, const Parameters& parameters,
                   std::vector<ParameterType> types)
    : launch_(std::move(launch)),
      kernel_(std::move(kernel)),
      types_(std::move(types)),
      sizes_(whole_numbers(parameters)) {
  sizes_["element_bytes"] = static_cast<std::int64_t>(size_of(dtype));
  if (is_formula(kernel_.block)) kernel_.block = to_string(evaluate("block", kernel_.block, sizes_));
  block_ = block_of(kernel_).value();
  sizes_["block"] = block_threads();
  if (kernel_.shared.empty()) return;
  const Shape bytes = evaluate("shared", kernel_.shared, sizes_);
  if (bytes.size() != 1 || bytes[0] > most_shared_bytes)
    throw InputError(fmt::format("shared: use one number of bytes, up to {}", most_shared_bytes), "shared");
  shared_bytes_ = static_cast<unsigned>(bytes[0]);
}

Dimensions Launcher::covering(std::int64_t items) const {
  const std::int64_t blocks = (items + block_threads() - 1) / block_threads();
  if (blocks > std::numeric_limits<int>::max())
    throw Unsupported("a thread for each item needs over 2^31 blocks; choose a larger block, or a grid");
  return {static_cast<unsigned>(blocks), 1, 1};
}

Dimensions Launcher::grid_for(std::int64_t items) const {
  UserKernel worked_out{.name = {}, .grid = kernel_.grid};
  if (is_formula(kernel_.grid)) {
    auto sizes = sizes_;
    sizes["items"] = items;
    const Shape sides = evaluate("grid", kernel_.grid, sizes);
    if (std::ranges::count(sides, 0) > 0)
      throw InputError(
          fmt::format("grid: '{}' comes to no blocks at a small size; round up, as in ceil(n/16)",
                      kernel_.grid),
          "grid");
    worked_out.grid = to_string(sides);
  }
  const std::optional<Dimensions> fixed = grid_of(worked_out);
  return fixed ? *fixed : covering(items);
}

Dimensions Launcher::grid_for(std::int64_t rows, std::int64_t columns) const {
  const bool uses_y = nvrtc::code_only(kernel_.source).find("blockIdx.y") != std::string::npos;
  if (!uses_y || is_formula(kernel_.grid) || grid_of(kernel_)) return grid_for(rows * columns);
  const std::int64_t down = (rows + block_[1] - 1) / block_[1];
  if (down > 65535)
    throw Unsupported("a grid has at most 65,535 blocks along y, which is too few for these rows");
  return {static_cast<unsigned>((columns + block_[0] - 1) / block_[0]), static_cast<unsigned>(down), 1};
}

void Launcher::call(const Dimensions& grid, std::span<const Argument> arguments) const {
  std::array<std::uint64_t, most_arguments> values{};
  std::array<void*, most_arguments> pointers{};
  std::array<std::size_t, most_arguments> sizes{};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool converts = i < types_.size();
    pointers.at(i) = &values.at(i);
    sizes.at(i) = sizeof(std::uint64_t);
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_class_v<T>) {
            pointers.at(i) = const_cast<std::byte*>(value.data());  // CUDA only reads it.
            sizes.at(i) = value.size();
          } else if constexpr (std::is_same_v<T, float>) {
            values.at(i) = converts && types_[i].number == DType::Float64
                               ? std::bit_cast<std::uint64_t>(double{value})
                               : std::bit_cast<std::uint32_t>(value);
          } else {
            values.at(i) = std::bit_cast<std::uint64_t>(value);
          }
        },
        arguments[i]);
    if (const auto* whole = std::get_if<std::int64_t>(&arguments[i]);
        whole != nullptr && converts && types_[i].number)
      require_fit(*whole, types_[i], i);
  }
  launch_({grid, block_, shared_bytes_, pointers.data(), std::span(sizes).first(arguments.size())});
}

}  // namespace gpulab
