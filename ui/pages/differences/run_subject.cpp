#include "ui/pages/differences/run_subject.hpp"
#include "compute/analysis/table.hpp"
#include "compute/client/recorded_output.hpp"
#include "compute/model/presets.hpp"

#include "compute/client/record_text.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

using Sides = std::pair<const Measurement*, const Measurement*>;

/// The user's own kernel against the CPU, or the headline's pair where there is one. Otherwise the last
/// full-precision result of each device, since variants are listed from naive to tuned; and without a GPU,
/// the two ends of that list.
Sides natural_pair(const Run& run, const std::vector<const Measurement*>& results) {
  const Contenders sides = contenders(run);
  const auto is_held = [&](const Measurement* m) { return std::ranges::count(results, m) > 0; };
  if (results.size() > 1 &&
      find_by(run.request.kernels, &UserKernel::variant, results.back()->variant) != nullptr)
    return {(is_held(sides.cpu) ? sides.cpu : results.front()), results.back()};
  if (is_held(sides.cpu) && is_held(sides.gpu)) return {sides.cpu, sides.gpu};
  std::array<const Measurement*, 2> last{};
  for (const Measurement* m : results) {
    if (m->precision == Precision::Full) last.at(m->device.is_cpu() ? 0 : 1) = m;
  }
  if (last[0] != nullptr && last[1] != nullptr) return {last[0], last[1]};
  const Measurement* best = last[1] != nullptr ? last[1] : last[0];
  return {results.front(), (best != nullptr && best != results.front() ? best : results.back())};
}

std::vector<const Measurement*> held_results(const Record& record, const std::string& output) {
  std::vector<const Measurement*> results;
  for (const Measurement& m : record.run().measurements) {
    if (record.state.tensor(m.key(), output) != nullptr) results.push_back(&m);
  }
  return results;
}

/// The natural pair. If its two are identical, the CPU and GPU results nearest to them that differ at full
/// precision.
Sides telling_pair(const Record& record, const std::string& output) {
  const std::vector<const Measurement*> results = held_results(record, output);
  const auto [left, right] = natural_pair(record.run(), results);
  const auto differ = [&](const Measurement* a, const Measurement* b) {
    return !record.state.tensor(a->key(), output)->same_bits(*record.state.tensor(b->key(), output));
  };
  if (differ(left, right) || !record.run().request.kernels.empty()) return {left, right};
  for (const Measurement* other : results) {
    if (other->precision != Precision::Full || left->device.is_cpu() == right->device.is_cpu()) continue;
    if (other->device.is_cpu() == left->device.is_cpu() && differ(other, right)) return {other, right};
    if (other->device.is_cpu() == right->device.is_cpu() && differ(left, other)) return {left, other};
  }
  return {left, right};
}

QString caption_of(const Record& record, const WorkloadInfo& workload) {
  const Mode mode = record.run().request.sampling.mode;
  QString text = mode == Mode::Measure ? "From the timed run: "
                 : mode == Mode::Once  ? "Computed again on this machine, not timed: "
                                       : "Live preview, not timed: ";
  text += qt(record.run().summary);
  for (const auto& parameter : workload.parameters) {
    const auto& values = record.run().parameters.values;
    if (parameter.live && values.contains(parameter.key))
      text += qt_format(". {}: {}", label_of(workload, parameter.key), to_text(values.at(parameter.key)));
  }
  return text;
}

}  // namespace

std::vector<std::string> held_outputs(const Record& record, const WorkloadInfo& workload) {
  std::vector<std::string> names = names_of(workload.outputs, &TensorInfo::name);
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(record.run().measurements, [&](const Measurement& m) {
      return record.state.tensor(m.key(), name) != nullptr;
    });
  });
  return names;
}

std::vector<std::string> paired_variants(const Record& record, const std::string& output) {
  const auto [left, right] = telling_pair(record, output);
  return {left->variant, right->variant};
}

Subject subject_of_run(const Record& record, const WorkloadInfo& workload, const std::string& output,
                       bool with_recording) {
  Subject subject;
  subject.stamp = stamp_of(record);
  subject.caption = (subject.stamp.isEmpty() ? "" : subject.stamp + ". ") + caption_of(record, workload);
  subject.picture = covering(workload.outputs, output)->picture;
  const std::vector<const Measurement*> results = held_results(record, output);
  for (const Measurement* m : results) {
    Source& added = subject.sources.emplace_back(
        Source{m->key(), qt(record.run().label(*m)), Source::Kind::Result,
               *record.state.tensor(m->key(), output), m->check, qt(variant_title(record.run(), *m))});
    const Tensor* writers = record.state.tensor(writers_source(m->key()), output);
    if (writers == nullptr || !m->trace || writers->spec() != TensorSpec{DType::Int64, added.values.shape()})
      continue;
    added.writer_of = [all = *writers, grid = m->trace->grid, block = m->trace->block](std::int64_t element) {
      const auto writer = std::bit_cast<Writer>(all.data<std::int64_t>()[element]);
      return writer.wrote == 1 ? "was written by " + describe(writer, grid, block) : "was never written";
    };
  }
  const auto [left, right] = telling_pair(record, output);
  subject.left = left->key();
  subject.right = right->key();
  if (const RecordedOutput* gpu = with_recording ? recorded_output(record, output) : nullptr) {
    // The tuned CPU variant is the fairer side, unless it has the very same bits.
    if (!subject.find(subject.right)->values.same_bits(gpu->values)) subject.left = subject.right;
    subject.right = recorded_source;
    subject.sources.push_back({subject.right, qt_format("{} recorded on an {}", gpu->variant, gpu->card),
                               Source::Kind::Result, gpu->values, std::nullopt, "a recorded " + gpu->card});
  }
  if (const Tensor* reference = record.state.tensor(reference_source, output)) {
    subject.sources.push_back({reference_source, "reference", Source::Kind::Reference, *reference, Check{}});
    if (subject.left == subject.right) subject.right = reference_source;
  }
  for (const TensorInfo& input : workload.inputs) {
    const Tensor* values = record.state.tensor(input_source, input.name);
    if (values == nullptr || values->shape() != subject.shape()) continue;
    subject.sources.push_back({"input " + input.name, qt(input.picture ? "input" : "input " + input.name),
                               Source::Kind::Input, *values});
    // Only a batch of pictures keeps each pixel in its place, so that the file's alpha still fits.
    if (input.picture && record.files.contains(input.name) && subject.shape().size() == 4)
      subject.origin = record.files.at(input.name);
  }
  // The lab's own images always have their channels last.
  if (subject.shape().size() != 4) subject.order = guess_order(subject.shape());
  return subject;
}

}  // namespace gpulab
