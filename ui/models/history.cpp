#include "ui/models/history.hpp"

#include <QFileInfo>
#include <set>

#include "compute/core/command_line.hpp"
#include "compute/core/headline.hpp"
#include "compute/core/text.hpp"
#include "ui/text.hpp"

namespace gpulab {
namespace {

std::string outcome(const Record& record) {
  if (record.running) return "running…";
  const Run& run = record.run();
  for (const Run& part : record.runs()) {
    if (std::ranges::any_of(part.measurements, &Measurement::faulty)) return "has a fault";
  }
  if (record.state.stopped) return "stopped";
  if (!record.earlier.empty()) return "finished";
  const Contenders sides = contenders(run);
  const auto timed = [](const Measurement* side) { return side != nullptr && side->timed(); };
  std::vector<std::string> times;
  if (timed(sides.gpu)) times.push_back("GPU " + format_seconds(sides.gpu->kernel->median));
  if (timed(sides.cpu)) times.push_back("CPU " + format_seconds(sides.cpu->kernel->median));
  return times.empty() ? "finished" : join(times, "\n");
}

QString caption(const Record& record) {
  const Request& request = record.run().request;
  const auto& files = request.input_files;
  QString what = files.empty() ? qt(request.preset) : QFileInfo(qt(files.begin()->second)).fileName();
  if (record.files.size() == 1) what = record.files.begin()->second.name();
  if (files.size() > 1) what = qt(format_count(std::ssize(files), "file"));
  const std::string summary = record.earlier.empty() ? record.run().summary
                                                     : format_count(std::ssize(record.earlier) + 1, "run") +
                                                           ", by " + request.series_key;
  QStringList lines{qt(request.workload) + " " + what, qt(summary), qt(outcome(record))};
  if (!record.origin.isEmpty()) lines.push_back("from " + QFileInfo(record.origin).fileName());
  return lines.join('\n');
}

}  // namespace

int History::put_live(RecordPtr record) {
  const auto live = std::ranges::find_if(records_, [](const RecordPtr& r) { return r->running; });
  if (live == records_.end()) {
    add(std::move(record));
    return 0;
  }
  *live = std::move(record);
  const auto row = static_cast<int>(live - records_.begin());
  drop_old_tensors();
  emit dataChanged(index(row), index(row));
  return row;
}

void History::add(RecordPtr record) {
  beginInsertRows({}, 0, 0);
  records_.push_front(std::move(record));
  endInsertRows();
}

RecordPtr History::at(int row) const {
  return row >= 0 && row < rowCount() ? records_[row] : nullptr;
}

void History::drop_old_tensors() {
  std::set<const std::byte*> counted;
  std::size_t held = 0;
  const auto count = [&](const Tensor& tensor) {
    if (counted.insert(tensor.bytes().data()).second) held += tensor.bytes().size();
  };
  for (RecordPtr& record : records_) {
    const bool newest_with_tensors = held == 0;
    const std::size_t before = held;
    for (const auto& [name, file] : record->files) count(file.tensor);
    for (const auto& [source, tensors] : record->state.tensors) {
      for (const auto& [name, tensor] : tensors) count(tensor);
    }
    if (newest_with_tensors || held <= tensor_bytes_ || held == before) continue;
    auto lighter = std::make_shared<Record>(*record);
    lighter->state.tensors.clear();
    lighter->files.clear();
    record = lighter;
  }
}

int History::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(records_.size());
}

QVariant History::data(const QModelIndex& index, int role) const {
  const RecordPtr record = at(index.row());
  if (record && role == Qt::DisplayRole) return caption(*record);
  if (record && role == Qt::ToolTipRole) {
    return tooltip(
        qt(headline(record->run()).sentence + "\n" + command_line(whole_series(record->run().request))));
  }
  return {};
}

}  // namespace gpulab
