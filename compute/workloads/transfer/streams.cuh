// Work on several streams, which can also be run with events around each part to draw a timeline.
#pragma once

#include "compute/workloads/transfer/route.cuh"

namespace gpulab::transfer {

class Streams {
 public:
  explicit Streams(int count) : streams_(count) { std::ranges::generate(streams_, cuda::make_stream); }

  /// `work` gets the stream to queue itself on.
  template <class Work>
  void queue(int stream, Span::Kind kind, Work work) {
    cudaStream_t on = streams_[stream].get();
    if (recording_) mark(on);
    work(on);
    if (recording_) mark(on);
    if (recording_) spans_.push_back({stream, kind});
  }

  void wait() const {
    for (const auto& stream : streams_) cuda::check(cudaStreamSynchronize(stream.get()));
  }

  /// Makes `call`, which queues its work here and waits for it.
  std::vector<Span> timeline(const Kernel& call) {
    spans_.clear();
    recording_ = true;
    call();
    recording_ = false;
    std::array<double, 2> link_free{};
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      Span& span = spans_[i];
      span.begin = seconds_at(2 * i);
      span.end = seconds_at(2 * i + 1);
      if (span.kind == Span::Kind::Compute) continue;
      // The first event only says that the copy's turn has come in its stream. It then waits for the link,
      // which takes one copy at a time in each direction.
      double& free = link_free.at(span.kind == Span::Kind::Upload ? 0 : 1);
      if (free <= span.end) span.begin = std::max(span.begin, free);
      free = std::max(free, span.end);
    }
    marks_ = 0;
    return spans_;
  }

 private:
  void mark(cudaStream_t on) {
    if (marks_ == events_.size()) events_.push_back(cuda::make_event(cudaEventDefault));
    cuda::check(cudaEventRecord(events_[marks_++].get(), on));
  }

  double seconds_at(std::size_t mark) const {
    return std::max(0.0, cuda::seconds_between(events_[0], events_[mark]));
  }

  std::vector<cuda::Stream> streams_;
  std::vector<cuda::Event> events_;
  std::vector<Span> spans_;
  std::size_t marks_ = 0;
  bool recording_ = false;
};

/// The trip of the values from `begin` to `end`. On a round trip they pass through `there`, on the GPU.
inline void queue_piece(Streams& streams, int stream, const PinnedRoute& route, double* there,
                        std::int64_t begin, std::int64_t end) {
  const auto copy = [&](Span::Kind kind, double* to, const double* from) {
    streams.queue(stream, kind, [&](cudaStream_t on) {
      cuda::check(
          cudaMemcpyAsync(to + begin, from + begin, (end - begin) * sizeof(double), cudaMemcpyDefault, on));
    });
  };
  if (route.up != route.down) {
    copy(route.up ? Span::Kind::Upload : Span::Kind::Download, route.out, route.source);
    return;
  }
  copy(Span::Kind::Upload, there, route.source);
  streams.queue(stream, Span::Kind::Compute,
                [&](cudaStream_t on) { route.compute(there + begin, there + begin, end - begin, on); });
  copy(Span::Kind::Download, route.out, there);
}

/// The call that queues `work(streams)` and waits for it. The execution gets its timeline.
template <class Work>
Kernel on_streams(Execution& execution, int count, const Work& work) {
  const auto streams = std::make_shared<Streams>(count);
  const Kernel call = [=, own = stream_of(execution)] {
    cuda::check(cudaStreamSynchronize(own));  // The other streams would not wait for it.
    work(*streams);
    streams->wait();
  };
  execution.set_timeline([=] { return streams->timeline(call); });
  return call;
}

}  // namespace gpulab::transfer
