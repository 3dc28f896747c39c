#include "compute/client/live_preview.hpp"

#include <cstring>
#include "compute/model/presets.hpp"

namespace gpulab {
namespace {

// About as many as a pane shows, and few enough for two cores to keep up with a slider.
constexpr double most_quick_pixels = 120'000;

/// All that decides a request's inputs.
Request inputs_only(const Request& request, const WorkloadInfo& workload) {
  Request inputs{.workload = request.workload,
                 .preset = request.preset,
                 .settings = request.settings,
                 .input_hashes = request.input_hashes};
  for (const Parameter& parameter : workload.parameters) {
    if (parameter.live) inputs.settings.erase(parameter.key);
  }
  return inputs;
}

/// Every `step`th pixel of the first image.
Tensor every_nth_pixel(const Tensor& images, std::int64_t step) {
  const Shape& shape = images.shape();
  Tensor few({images.dtype(), {1, (shape[1] - 1) / step + 1, (shape[2] - 1) / step + 1, shape[3]}});
  const std::size_t pixel = shape[3] * size_of(images.dtype());
  std::byte* out = few.bytes().data();
  for (std::int64_t y = 0; y < shape[1]; y += step) {
    for (std::int64_t x = 0; x < shape[2]; x += step, out += pixel)
      std::memcpy(out, &images.bytes()[(y * shape[2] + x) * pixel], pixel);
  }
  return few;
}

}  // namespace

LivePreview::LivePreview(Draft& draft, RunQueue& queue, Selection& selection)
    : draft_(draft), queue_(queue), selection_(selection) {
  connect(&draft, &Draft::checked, this, &LivePreview::on_checked);
  connect(&selection, &Selection::about_to_change, this, &LivePreview::drop);
  connect(&selection, &Selection::changed, this, [this] {
    outdated_ = selection_.shown() == nullptr;
    if (!outdated_) thin_input(*selection_.part());
  });
  connect(&queue, &RunQueue::timing_began, this, [this] { may_use_gpu_ = true; });
  connect(&queue, &RunQueue::busy_changed, this, [this] {
    if (outdated_ && !queue_.busy()) emit outdated();
  });
  connect(&queue, &RunQueue::previewed, this, [this](const RecordPtr& record, bool partial) {
    if (!awaited_ || record->run().request.workload != draft_.workload()->id) return;
    record_ = record;
    partial_ = partial;
    // A drag can begin before the first full preview. Only a thinned input has no path.
    if (std::ranges::none_of(record->files, [](const auto& file) { return file.second.path.isEmpty(); }) ||
        !partial)
      thin_input(*record);
    emit changed();
  });
}

void LivePreview::drop() {
  record_.reset();
  partial_ = awaited_ = false;
}

void LivePreview::on_checked(bool live) {
  if (draft_.workload() == nullptr) return;
  // What was computed for a half-typed size must not stay up once the whole is refused.
  if (!draft_.valid() && awaited_ && !queue_.running()) queue_.stop();
  if (record_ && (!draft_.valid() || record_->run().request.workload != draft_.workload()->id)) {
    drop();
    emit changed();
  }
  may_use_gpu_ = may_use_gpu_ || live;
  outdated_ = outdated_ || live || awaited_ || selection_.shown() == nullptr;
  if (outdated_) emit outdated();
}

void LivePreview::thin_input(const Record& record) {
  const WorkloadInfo* workload = draft_.workload();
  if (workload == nullptr || !workload->per_pixel || record.run().request.workload != workload->id) return;
  const Request wanted = inputs_only(record.run().request, *workload);
  const std::string& name = workload->inputs.at(0).name;
  const Tensor* images = record.state.tensor(input_source, name);
  if (images == nullptr || wanted == thinned_for_) return;
  const auto pixels = static_cast<double>(images->shape().at(1) * images->shape().at(2));
  thinned_ = {
      {name, {{}, every_nth_pixel(*images, std::llround(std::ceil(std::sqrt(pixels / most_quick_pixels))))}}};
  thinned_for_ = wanted;
}

void LivePreview::update(const Wish& wish) {
  const WorkloadInfo* workload = draft_.workload();
  if (!outdated_ || workload == nullptr || !has_pictures(*workload) || !draft_.valid() || queue_.running())
    return;
  outdated_ = false;
  awaited_ = true;
  Order whole = draft_.order();
  if (!may_use_gpu_ && whole.request.variants.empty()) whole.request.devices = {cpu_device};
  whole.request.sampling.run_slow = false;
  if (wish.variants.empty()) {
    queue_.preview(whole);
    return;
  }
  Order quick = whole;
  quick.request.variants = wish.variants;
  if (wish.may_thin && thinned_for_ == inputs_only(whole.request, *workload)) {
    quick.files = thinned_;
    for (const Parameter& parameter : workload->parameters) {
      if (!parameter.follows_input.empty()) quick.request.settings.erase(parameter.key);
    }
  }
  queue_.preview(whole, quick);
}

}  // namespace gpulab
