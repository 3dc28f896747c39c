#pragma once

#include <QWidget>
#include <optional>

#include "compute/core/protocol.hpp"
#include "ui/imaging/picture_file.hpp"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace gpulab {

class ParameterField;

/// One workload's preset, parameters, input files and variants, built from its entry in the catalog.
class WorkloadForm : public QWidget {
  Q_OBJECT

 public:
  explicit WorkloadForm(WorkloadInfo info);

  const WorkloadInfo& info() const { return info_; }
  const InputFiles& files() const { return files_; }
  /// Fills in all that this form decides, for the devices that `request` already names.
  void fill(Request& request) const;
  void restore(const Request& request, const InputFiles& files);
  /// Whether any variant is ticked that can run on those devices.
  bool has_variants(const Request& request) const { return !ticked(request).empty(); }

  void set_input(const std::string& name, const std::optional<InputFile>& file);
  void show_devices(const Request& request);
  void show_plan(const Plan& plan);
  /// False if it has no field to mark.
  bool show_refusal(const message::Refused& refusal);

 signals:
  /// `live` if the Differences tab should follow at once.
  void changed(bool live);
  void open_requested(const std::string& input);

 private:
  struct InputRow {
    QLabel* name;
    QPushButton* clear;
  };

  void add_input_row(QFormLayout* form, const TensorInfo& input);
  QLayout* make_variant_grid();
  void show_values();
  std::vector<std::string> ticked(const Request& request) const;

  WorkloadInfo info_;
  /// Only what the user changed, laid over the preset.
  Settings settings_;
  InputFiles files_;
  QComboBox* preset_;
  std::vector<ParameterField*> fields_;
  std::map<std::string, InputRow> input_rows_;
  std::vector<QCheckBox*> variant_boxes_;
};

}  // namespace gpulab
