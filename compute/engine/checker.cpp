#include "compute/engine/checker.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "compute/core/position.hpp"
#include "compute/core/text.hpp"

namespace gpulab {
namespace {

constexpr std::byte second_poison{0x3C};
constexpr std::int64_t block_elements = 65536;

/// Elements that broke some rule, and the first of them.
struct Offenders {
  std::int64_t count = 0;
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  std::int64_t first_in_reference = 0;

  void add(std::int64_t index, std::int64_t index_in_reference = 0) { merge({1, index, index_in_reference}); }
  void merge(const Offenders& other) {
    count += other.count;
    if (other.first >= first) return;
    first = other.first;
    first_in_reference = other.first_in_reference;
  }
};

struct Tally {
  Difference difference;
  Offenders beyond_type;
  Offenders beyond_precision;
};

/// NaN or infinity on one side is never within a bound, even where such inputs have made the bound NaN.
bool exceeds(double gap, const Tolerance& tolerance, double weight) {
  return std::isinf(gap) || std::isnan(weight) || gap > tolerance.absolute + tolerance.per_weight * weight;
}

template <class T, class Wanted>
Tally tally_rows(const Tensor& output, const Reference& reference, const Tolerance& of_type,
                 const Tolerance& of_precision, std::int64_t begin, std::int64_t end) {
  const T* got = output.data<T>();
  const auto* wanted = reference.values.data<Wanted>();
  const std::int64_t length = reference.row_length;
  Tally tally;
  for (std::int64_t row = begin; row < end; ++row) {
    const std::int64_t start = (reference.rows.empty() ? row : reference.rows[row]) * length;
    for (std::int64_t i = 0; i < length; ++i) {
      const double gap = tally.difference.add(got[start + i], static_cast<T>(wanted[row * length + i]));
      if (gap == 0) continue;
      const double weight = reference.weights.empty() ? 0 : reference.weights[row];
      if (exceeds(gap, of_type, weight)) tally.beyond_type.add(start + i, row * length + i);
      if (exceeds(gap, of_precision, weight)) {
        tally.beyond_precision.add(start + i, row * length + i);
      }
    }
  }
  return tally;
}

Tally tally_output(const Tensor& output, const Reference& reference, const Tolerance& of_type,
                   const Tolerance& of_precision, const Workers& workers) {
  const std::int64_t rows = reference.values.elements() / reference.row_length;
  const std::int64_t block = std::max<std::int64_t>(1, block_elements / reference.row_length);
  // Added up in order afterwards, so that the figures do not depend on the number of threads.
  std::vector<Tally> parts(static_cast<std::size_t>((rows + block - 1) / block));
  workers.pacer().begin_call();
  workers.for_blocks(rows, block, [&](std::int64_t begin, std::int64_t end) {
    parts[begin / block] = with_type(output.dtype(), [&](auto zero) {
      // A variant may deliver a narrower type than the others, and then the reference is rounded to it.
      const auto tally = reference.values.dtype() == output.dtype()
                             ? tally_rows<decltype(zero), decltype(zero)>
                             : tally_rows<decltype(zero), double>;
      return tally(output, reference, of_type, of_precision, begin, end);
    });
  });
  Tally total;
  for (const auto& part : parts) {
    total.difference.merge(part.difference);
    total.beyond_type.merge(part.beyond_type);
    total.beyond_precision.merge(part.beyond_precision);
  }
  return total;
}

Verdict verdict_of(const Tally& tally, const Tolerance& of_type, const Tolerance& of_precision) {
  const double error = tally.difference.relative_l2();
  if (tally.difference.differing == 0) return Verdict::Identical;
  if (tally.beyond_type.count == 0 && error <= of_type.relative_l2) return Verdict::Rounding;
  if (tally.beyond_precision.count == 0 && error <= of_precision.relative_l2) return Verdict::Approximate;
  return Verdict::Wrong;
}

std::string describe_fault(const std::string& name, const Tensor& output, const Reference& reference,
                           const Tally& tally, const Tolerance& tolerance) {
  const Offenders& beyond = tally.beyond_precision;
  if (beyond.count == 0) {
    return "the relative error of '" + name + "' is " + format_significant(tally.difference.relative_l2()) +
           ", and the bound is " + format_significant(tolerance.relative_l2);
  }
  return format_count(beyond.count, "value") + " beyond the tolerance; " + name +
         position_text(beyond.first, output.shape()) + " is " + format_exact(output.at(beyond.first)) +
         " and should be " + format_exact(reference.values.at(beyond.first_in_reference));
}

template <class T>
bool is_poison(const T& value, std::byte poison) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return std::ranges::all_of(bytes, [&](std::byte byte) { return byte == poison; });
}

/// Elements that show the first poison in `first` and, if there is a `second`, the second poison there.
Offenders find_poison(const Tensor& first, const Tensor* second, const Workers& workers) {
  Offenders total;
  std::mutex mutex;
  workers.pacer().begin_call();
  workers.for_blocks(first.elements(), block_elements, [&](std::int64_t begin, std::int64_t end) {
    Offenders found;
    with_type(first.dtype(), [&](auto zero) {
      const auto* a = first.data<decltype(zero)>();
      const auto* b = second != nullptr ? second->data<decltype(zero)>() : nullptr;
      for (std::int64_t i = begin; i < end; ++i) {
        if (is_poison(a[i], Checker::first_poison) && (b == nullptr || is_poison(b[i], second_poison)))
          found.add(i);
      }
    });
    const std::scoped_lock lock(mutex);
    total.merge(found);
  });
  return total;
}

void condemn(Check& check, std::string why) {
  check.verdict = Verdict::Wrong;
  check.detail = std::move(why);
}

}  // namespace

Check Checker::check_values(const Execution& execution, const Tensors& outputs) const {
  Check check;
  for (const auto& [name, reference] : references_) {
    const Tolerance of_type = workload_.tolerance(problem_, name, {"", variant_.sums_in_order});
    const Tolerance of_precision =
        workload_.tolerance(problem_, name, {variant_.precision, variant_.sums_in_order});
    const Tensor& output = outputs.at(name);
    const Tally tally = tally_output(output, reference, of_type, of_precision, workers_);
    if (!reference.secondary) {
      check.elements += output.elements();
      check.compared += tally.difference.compared;
      check.differing += tally.difference.differing;
      check.max_abs = std::max(check.max_abs, tally.difference.max_abs);
      check.relative_l2 = std::max(check.relative_l2, tally.difference.relative_l2());
    }
    const Verdict verdict = verdict_of(tally, of_type, of_precision);
    if (verdict <= check.verdict) continue;
    check.verdict = verdict;
    if (verdict == Verdict::Approximate) check.detail = of_precision.caveat;
    if (verdict == Verdict::Wrong)
      check.detail = describe_fault(name, output, reference, tally, of_precision);
  }
  if (check.verdict == Verdict::Wrong) {
    if (auto limit = workload_.known_limit({problem_, variant_, inputs_, references_, outputs});
        !limit.empty()) {
      check.verdict = Verdict::ExpectedFailure;
      check.detail = std::move(limit);
    }
  }
  if (auto overrun = execution.overrun(); !overrun.empty()) condemn(check, std::move(overrun));
  return check;
}

Check Checker::check(const Execution& execution, const Tensors& outputs,
                     const std::function<void()>& run_again) const {
  Check check = check_values(execution, outputs);
  if (std::ranges::none_of(
          outputs, [&](const auto& out) { return find_poison(out.second, nullptr, workers_).count > 0; })) {
    return check;
  }
  execution.poison(second_poison);
  run_again();
  for (const auto& [name, second] : execution.download()) {
    if (const Offenders unwritten = find_poison(outputs.at(name), &second, workers_); unwritten.count > 0) {
      condemn(check, format_count(unwritten.count, "element") + " never written; the first is " + name +
                         position_text(unwritten.first, second.shape()));
    }
  }
  return check;
}

}  // namespace gpulab
