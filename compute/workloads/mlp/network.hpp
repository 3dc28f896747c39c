#pragma once

#include <span>
#include <vector>

#include <array>
#include "compute/harness/execution.hpp"

namespace gpulab::mlp {

/// One layer as it lies in host memory.
struct Layer {
  std::int64_t inputs;
  std::int64_t outputs;
  /// [inputs, outputs].
  std::span<const float> weights;
  std::span<const float> bias;
  std::size_t number;
  bool last;
};

/// What every variant shares: the layers, the feeding of each step, and the timing by layer.
/// A variant puts the weights on its device once, and adds the work of each stage.
class Network {
 public:
  Network(Execution& execution, const Workers& workers);

  std::int64_t batch() const { return batch_; }
  const std::vector<Layer>& layers() const { return layers_; }
  /// [batch, inputs], on the device.
  const float* x() const { return x_; }
  /// For the outputs of the even layers and of the odd ones, with rows padded to a `multiple` of values.
  template <class T>
  std::array<T*, 2> buffers(std::int64_t multiple = 1) const {
    return {execution_.scratch<T>(batch_ * widest(0, multiple)),
            execution_.scratch<T>(batch_ * widest(1, multiple))};
  }
  /// The longest row in one of those.
  std::int64_t widest(std::size_t parity, std::int64_t multiple) const;

  /// Work before the first layer, such as converting `x`.
  void add_input(Kernel work);
  /// The next layer's work.
  void add_layer(Kernel work);
  /// Ends the network.
  Kernel finish(Kernel softmax);

 private:
  struct Stage {
    Kernel work;
    double flops;
  };

  void add(const std::string& name, Kernel work, double flops);
  void feed_from_host(const Workers& workers);

  Execution& execution_;
  std::int64_t batch_;
  std::vector<Layer> layers_;
  std::vector<float> no_bias_;
  const float* x_ = nullptr;
  std::vector<Stage> stages_;
  std::size_t layers_added_ = 0;
};

/// For CPU variants: the softmax of each row of the execution's logits.
Kernel softmax_on_cpu(const Execution& execution, const Workers& workers);

}  // namespace gpulab::mlp
