#pragma once

namespace gpulab {

/// One copy or kernel of a call, as events on its stream saw it, in seconds since the call began.
struct Span {
  enum class Kind { Upload, Compute, Download };
  int stream = 0;
  Kind kind = Kind::Compute;
  double begin = 0;
  double end = 0;
};

}  // namespace gpulab
