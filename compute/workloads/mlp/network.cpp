#include "compute/workloads/mlp/network.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "compute/workloads/mlp/mlp.hpp"

namespace gpulab::mlp {
namespace {

// A library may make several launches of one layer.
constexpr std::int64_t launches_per_stage = 3;

std::span<const float> values_of(const Tensor& tensor) {
  return {tensor.data<float>(), static_cast<std::size_t>(tensor.elements())};
}

}  // namespace

Network::Network(Execution& execution, const Workers& workers)
    : execution_(execution), batch_(execution.problem().parameters.integer("batch")) {
  const Parameters& p = execution.problem().parameters;
  const Shape& widths = p.sizes("widths");
  no_bias_.resize(static_cast<std::size_t>(std::ranges::max(widths)));
  for (std::size_t i = 1; i < widths.size(); ++i) {
    const auto bias = p.choice("bias") == "on" ? values_of(execution.host_input(bias_name(i)))
                                               : std::span(no_bias_).first(widths[i]);
    layers_.push_back({widths[i - 1], widths[i], values_of(execution.host_input(weights_name(i))), bias,
                       i - 1, i + 1 == widths.size()});
  }
  if (p.choice("feed") == "host") {
    feed_from_host(workers);
  } else {
    x_ = execution.input<float>("x");
  }
}

void Network::feed_from_host(const Workers& workers) {
  const Tensor& batch = execution_.host_input("x");
  Backend& device = execution_.backend();
  auto* converted = execution_.host_scratch<float>(batch.elements());
  auto* arrived = device.is_host() ? converted : execution_.scratch<float>(batch.elements());
  x_ = arrived;
  add(
      "feed",
      [=, &device, given = batch.data<double>(), count = batch.elements()] {
        workers.for_blocks(count, 32768, [=](std::int64_t begin, std::int64_t end) {
          std::copy(given + begin, given + end, converted + begin);
        });
        if (arrived != converted)
          device.upload(reinterpret_cast<std::byte*>(arrived), reinterpret_cast<std::byte*>(converted),
                        count * sizeof(float));
      },
      0);
}

std::int64_t Network::widest(std::size_t parity, std::int64_t multiple) const {
  std::int64_t width = 1;
  for (std::size_t i = parity; i < layers_.size(); i += 2) width = std::max(width, layers_[i].outputs);
  return round_up(width, multiple);
}

void Network::add(const std::string& name, Kernel work, double flops) {
  execution_.add_stage(name, work);
  stages_.push_back({std::move(work), flops});
}

void Network::add_input(Kernel work) {
  add("convert", std::move(work), 0);
}

void Network::add_layer(Kernel work) {
  const Layer& layer = layers_.at(layers_added_++);
  add(fmt::format("layer {}, {}", layers_added_, to_string(Shape{layer.inputs, layer.outputs})),
      std::move(work), 2 * static_cast<double>(batch_) * static_cast<double>(layer.weights.size()));
}

Kernel Network::finish(Kernel softmax) {
  add("softmax", std::move(softmax), 0);
  return [stages = stages_, &execution = execution_] {
    const Problem& problem = execution.problem();
    const double step_flops = problem.flops / static_cast<double>(problem.steps);
    const auto step = [&](std::int64_t /*number*/) {
      double done = 0;
      for (const Stage& stage : stages) {
        execution.workers().pacer().begin_part(done / step_flops, (done + stage.flops) / step_flops);
        stage.work();
        done += stage.flops;
      }
    };
    execution.repeat(problem.steps, step, launches_per_stage * std::ssize(stages));
  };
}

Kernel softmax_on_cpu(const Execution& execution, const Workers& workers) {
  const Shape& shape = execution.problem().outputs.at("probs").shape;
  return [workers, rows = shape[0], width = shape[1], logits = execution.output<float>("logits"),
          probs = execution.output<float>("probs")] {
    workers.for_blocks(rows, 1 + 16384 / width, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t first = begin * width; first < end * width; first += width) {
        // Without its largest value taken off, a logit of 89 would overflow.
        const float largest = *std::max_element(logits + first, logits + first + width);
        double sum = 0;
        for (std::int64_t i = first; i < first + width; ++i) sum += probs[i] = std::exp(logits[i] - largest);
        for (std::int64_t i = first; i < first + width; ++i) probs[i] /= static_cast<float>(sum);
      }
    });
  };
}

}  // namespace gpulab::mlp
