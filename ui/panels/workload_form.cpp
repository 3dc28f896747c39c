#include "ui/panels/workload_form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>

#include "ui/panels/form_layout.hpp"
#include "ui/panels/parameter_field.hpp"

namespace gpulab {
namespace {

bool can_run(const VariantInfo& variant, const Request& request) {
  const auto fits = [&](const std::string& device) { return variant.on_gpu() == (device != "cpu"); };
  return variant.unavailable.empty() &&
         (request.devices.empty() || std::ranges::any_of(request.devices, fits));
}

}  // namespace

WorkloadForm::WorkloadForm(WorkloadInfo info) : info_(std::move(info)), preset_(new QComboBox) {
  QFormLayout* form = make_form_layout(this);
  preset_->setObjectName("preset");
  preset_->setToolTip(tooltip("A ready-made experiment. Choosing one resets the fields below."));
  ignore_passing_wheel(preset_);
  for (const auto& preset : info_.presets) {
    preset_->addItem(qt(preset.name));
    preset_->setItemData(preset_->count() - 1, tooltip(qt(preset.summary)), Qt::ToolTipRole);
  }
  connect(preset_, &QComboBox::activated, this, [this] {
    settings_.clear();
    show_values();
    emit changed(false);
  });
  add_form_row(form, "Preset", preset_);
  for (const auto& input : info_.inputs) add_input_row(form, input);
  for (const auto& parameter : info_.parameters) {
    auto* field = fields_.emplace_back(new ParameterField(parameter));
    connect(field, &ParameterField::edited, this, [this, field](const std::string& text) {
      settings_[field->parameter().key] = text;
      emit changed(field->parameter().live);
    });
    add_form_row(form, qt(parameter.key), field);
  }
  add_form_title(form, "Variants");
  form->addRow(make_variant_grid());
  show_values();
}

void WorkloadForm::add_input_row(QFormLayout* form, const TensorInfo& input) {
  auto* open = new QPushButton(input.picture ? "Open picture…" : "Open .npy…");
  open->setObjectName("open_" + qt(input.name));
  open->setToolTip(tooltip("Use a file of your own. You can also drop one on the window."));
  const InputRow row{plain_label("file_" + qt(input.name)), new QPushButton("Built-in")};
  row.name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  row.name->setForegroundRole(muted_role);
  row.clear->setObjectName("clear_" + qt(input.name));
  row.clear->setToolTip(tooltip("Put the file away, and go back to the built-in input."));
  connect(open, &QPushButton::clicked, this, [this, name = input.name] { emit open_requested(name); });
  connect(row.clear, &QPushButton::clicked, this,
          [this, name = input.name] { set_input(name, std::nullopt); });

  auto* cell = new QWidget;
  auto* grid = new QGridLayout(cell);
  grid->setContentsMargins({});
  grid->setSpacing(3);
  grid->addWidget(open, 0, 0, 1, 2);
  grid->addWidget(row.name, 1, 0);
  grid->addWidget(row.clear, 1, 1);
  grid->setColumnStretch(0, 1);
  row.name->hide();
  row.clear->hide();
  input_rows_[input.name] = row;
  add_form_row(form, qt(input.name), cell);
}

QLayout* WorkloadForm::make_variant_grid() {
  auto* grid = new QGridLayout;
  grid->setVerticalSpacing(1);
  std::array<int, 2> rows{};
  for (const auto& variant : info_.variants) {
    auto* box = variant_boxes_.emplace_back(new QCheckBox(qt(variant.id)));
    box->setObjectName(qt(variant.id));
    box->setChecked(variant.unavailable.empty());
    box->setToolTip(
        tooltip(qt(variant.lesson + (variant.unavailable.empty() ? "" : "\n(" + variant.unavailable + ")"))));
    connect(box, &QCheckBox::clicked, this, [this] { emit changed(false); });
    const int column = variant.on_gpu() ? 1 : 0;
    grid->addWidget(box, rows.at(column)++, column);
  }
  return grid;
}

void WorkloadForm::show_values() {
  Settings values = settings_;
  const Settings& preset = info_.presets.at(preset_->currentIndex()).settings;
  values.insert(preset.begin(), preset.end());
  for (ParameterField* field : fields_) {
    const Parameter& parameter = field->parameter();
    field->set_derived({});
    field->show_value(values.emplace(parameter.key, parameter.default_text).first->second);
  }
}

std::vector<std::string> WorkloadForm::ticked(const Request& request) const {
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < info_.variants.size(); ++i) {
    if (variant_boxes_[i]->isChecked() && can_run(info_.variants[i], request))
      ids.push_back(info_.variants[i].id);
  }
  return ids;
}

void WorkloadForm::fill(Request& request) const {
  request.workload = info_.id;
  request.preset = preset_->currentText().toStdString();
  request.settings = settings_;
  for (const auto& [name, file] : files_) request.input_files[name] = file.path.toStdString();
  request.variants = ticked(request);
  const auto possible =
      std::ranges::count_if(info_.variants, [&](const auto& v) { return can_run(v, request); });
  if (std::ssize(request.variants) == possible) request.variants.clear();
}

void WorkloadForm::restore(const Request& request, const InputFiles& files) {
  const QSignalBlocker quiet(this);
  for (const auto& [name, row] : input_rows_) {
    set_input(name, files.contains(name) ? std::optional(files.at(name)) : std::nullopt);
  }
  preset_->setCurrentIndex(std::max(0, preset_->findText(qt(request.preset))));
  settings_ = request.settings;
  std::erase_if(settings_, [&](const auto& entry) {
    return find_by(info_.parameters, &Parameter::key, entry.first) == nullptr;
  });
  for (std::size_t i = 0; i < info_.variants.size(); ++i) {
    const VariantInfo& variant = info_.variants[i];
    const bool left_out = can_run(variant, request) && !request.variants.empty() &&
                          std::ranges::count(request.variants, variant.id) == 0;
    variant_boxes_[i]->setChecked(variant.unavailable.empty() && !left_out);
  }
  show_values();
}

void WorkloadForm::set_input(const std::string& name, const std::optional<InputFile>& file) {
  files_.erase(name);
  if (file) files_[name] = *file;
  for (const auto& parameter : info_.parameters) {
    if (parameter.follows_input == name) settings_.erase(parameter.key);
  }
  const InputRow& row = input_rows_.at(name);
  const int room = row.name->parentWidget()->width() - row.clear->sizeHint().width() - 6;
  set_or_hide(row.name,
              file ? fontMetrics().elidedText(QFileInfo(file->path).fileName(), Qt::ElideMiddle, room) : "");
  row.name->setToolTip(file ? tooltip((file->path + "\n" + file->note).trimmed()) : "");
  row.clear->setVisible(file.has_value());
  show_values();
  emit changed(true);
}

void WorkloadForm::show_devices(const Request& request) {
  for (std::size_t i = 0; i < info_.variants.size(); ++i)
    variant_boxes_[i]->setEnabled(can_run(info_.variants[i], request));
}

void WorkloadForm::show_plan(const Plan& plan) {
  for (ParameterField* field : fields_) {
    const std::string& key = field->parameter().key;
    const bool derived = plan.derived.contains(key);
    field->show_error({});
    field->set_derived(derived ? plan.derived.at(key) : "");
    // What the user typed stays as typed.
    field->show_value(settings_.contains(key) && !derived ? settings_.at(key)
                                                          : to_text(plan.parameters.values.at(key)));
  }
}

bool WorkloadForm::show_refusal(const message::Refused& refusal) {
  bool marked = false;
  for (ParameterField* field : fields_) {
    const bool at_fault = field->parameter().key == refusal.field;
    field->show_error(at_fault ? qt(refusal.reason) : "");
    if (at_fault) field->set_derived({});
    marked = marked || at_fault;
  }
  return marked;
}

}  // namespace gpulab
