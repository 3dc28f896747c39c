#include "compute/core/parameter.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

std::optional<double> parse_decimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

[[noreturn]] void refuse(const Parameter& parameter, const std::string& why) {
  throw InputError(parameter.key + ": " + why, parameter.key);
}

double parse_in_range(const Parameter& parameter, const std::string& text) {
  const bool whole = parameter.kind != Parameter::Kind::Real;
  const auto number = parse_number(text);
  if (!number || (whole && *number != std::floor(*number))) {
    refuse(parameter, "'" + text +
                          (whole ? "' is not a whole number; write it like 1000, 1e6 or 2^20"
                                 : "' is not a number; write it like 0.25, with a decimal point"));
  }
  const auto show = [&](double bound) {
    return whole ? format_count(std::llround(bound)) : format_exact(bound);
  };
  if (*number < parameter.minimum)
    refuse(parameter, text + " is too small; use at least " + show(parameter.minimum));
  if (*number > parameter.maximum)
    refuse(parameter, text + " is too large; use at most " + show(parameter.maximum));
  return *number;
}

}  // namespace

std::optional<double> parse_number(const std::string& text) {
  const auto parts = split(text, "^");
  const auto base = parse_decimal(parts[0]);
  if (parts.size() == 1 || !base) return base;
  const auto exponent = parse_decimal(parts[1]);
  if (parts.size() > 2 || !exponent) return std::nullopt;
  const double power = std::copysign(std::pow(std::abs(*base), *exponent), *base);
  return std::isfinite(power) ? std::optional(power) : std::nullopt;
}

Value Parameter::parse(const std::string& text) const {
  std::string given = trim(text);
  if (given.empty()) refuse(*this, "a value is needed, such as " + default_text);
  if (kind == Kind::Text) return given;
  if (kind == Kind::Real) return parse_in_range(*this, given);
  if (kind == Kind::Integer) return static_cast<std::int64_t>(parse_in_range(*this, given));
  if (kind == Kind::Choice) {
    if (std::ranges::find(choices, given) == choices.end()) {
      refuse(*this, "'" + given + "' is not a choice; use one of " + join(choices, ", "));
    }
    return given;
  }
  Shape sizes;
  for (const auto& part : split(given, "x,"))
    sizes.push_back(static_cast<std::int64_t>(parse_in_range(*this, part)));
  return sizes;
}

std::string to_text(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return format_exact(*real);
  if (const auto* sizes = std::get_if<Shape>(&value)) return to_string(*sizes);
  return std::get<std::string>(value);
}

}  // namespace gpulab
