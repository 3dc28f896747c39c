#include "ui/form/workload_form.hpp"
#include <QGridLayout>
#include "compute/analysis/table.hpp"

#include "compute/core/text.hpp"
#include "compute/model/presets.hpp"
#include "ui/form/form_layout.hpp"

namespace gpulab {

WorkloadForm::WorkloadForm(Draft& draft) : draft_(draft) {
  ignore_passing_wheel(preset_);
  for (const Preset& preset : info_.presets) {
    preset_->addItem(capitalized(qt(preset.name).replace('-', ' ')), qt(preset.name));
    preset_->setItemData(preset_->count() - 1, tooltip(qt(preset.summary)), Qt::ToolTipRole);
  }
  connect(preset_, &QComboBox::activated, this,
          [this] { draft_.choose_preset(preset_->currentData().toString().toStdString()); });
  connect(inputs_, &InputPicker::open_requested, this, &WorkloadForm::open_requested);

  QVBoxLayout* usual = vbox({labelled("Preset", preset_)}, no_margins, form_gap);
  QVBoxLayout* rare = vbox({}, no_margins, form_gap);
  setLayout(usual);
  rare_->setLayout(rare);
  const bool takes_pictures = has_pictures(info_);
  for (const FormRow& row : info_.form) {
    (row.rare ? rare : usual)->addLayout(make_row(row));
    if (takes_pictures && &row == info_.form.data()) usual->addWidget(inputs_);
  }
  for (const Parameter& parameter : info_.parameters) {
    const auto is_for_it = [&](const ParameterField* field) {
      return field->parameter().key == parameter.key;
    };
    if (std::ranges::none_of(fields_, is_for_it))
      usual->addLayout(make_row({parameter.key, {parameter.key}}));
  }
  if (inputs_->parent() == nullptr)
    usual->addLayout(info_.inputs.empty() ? vbox({inputs_}) : labelled("Your own arrays", inputs_));
  usual->addWidget(variants_ = new Fold("variants", {}, make_variant_list()));
  connect(&draft, &Draft::planned, this, &WorkloadForm::show_plan);
  connect(&draft, &Draft::refused, this, &WorkloadForm::show_refusal);
}

WorkloadForm::~WorkloadForm() {
  delete rare_;
}

QLayout* WorkloadForm::make_row(const FormRow& row) {
  QHBoxLayout* title = hbox({{form_label({}, qt(row.label)), 1}});
  if (!row.input.empty())
    title->addWidget(sizes_[row.input] = unwrapped(form_label(qt(row.input) + "_size")));
  auto* boxes = new QGridLayout;
  boxes->setVerticalSpacing(2);
  boxes->setHorizontalSpacing(space / 2);
  QVBoxLayout* column = vbox({title, boxes}, no_margins, space / 2);
  for (int place = 0; const std::string& key : row.keys) {
    const Parameter* parameter = find_by(info_.parameters, &Parameter::key, key);
    if (parameter == nullptr) continue;
    auto* field = fields_.emplace_back(new ParameterField(*parameter, qt(label_of(info_, key))));
    connect(field, &ParameterField::edited, this,
            [this, field](const std::string& text) { draft_.set(field->parameter(), text); });
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    boxes->setColumnStretch(place, 1);
    boxes->addWidget(field, 0, place);
    if (place < std::ssize(row.parts))
      boxes->addWidget(in_type(unwrapped(muted_label({}, qt(row.parts[place]))), Type::Caption), 1, place);
    column->addLayout(field->notes());
    ++place;
  }
  return column;
}

QLayout* WorkloadForm::make_variant_list() {
  QVBoxLayout* list = vbox({}, QMargins(space / 2, 0, 0, 0), space / 2);
  for (const VariantInfo& variant : info_.variants) {
    const QString help =
        qt_format("{}: {}{}", variant.id, variant.lesson,
                  variant.unavailable.empty() ? "" : fmt::format("\n({})", variant.unavailable));
    auto* box = variant_boxes_.emplace_back(
        named(new QCheckBox(qt(variant_title(variant.id, variant.serial))), qt(variant.id), help));
    connect(box, &QCheckBox::clicked, this, [this, &variant](bool on) {
      draft_.tick(variant, on);
      count_variants();
    });
    list->addWidget(box);
  }
  return list;
}

void WorkloadForm::count_variants() {
  const auto ticked = std::ranges::count_if(variant_boxes_, [](const QCheckBox* box) {
    return box->isChecked() && box->isEnabledTo(box->parentWidget());
  });
  variants_->set_title(ticked == std::ssize(variant_boxes_)
                           ? qt_format("Variants: all {}", ticked)
                           : qt_format("Variants: {} of {}", ticked, variant_boxes_.size()));
  if (ticked == 0) variants_->open();
}

void WorkloadForm::show_draft() {
  const Request request = draft_.request();
  preset_->setCurrentIndex(preset_->findData(qt(request.preset)));
  inputs_->show_files(draft_.files());
  for (ParameterField* field : fields_) {
    field->set_derived({});
    show_value(*field, draft_.text_of(field->parameter()));
  }
  for (std::size_t i = 0; i < info_.variants.size(); ++i) {
    variant_boxes_[i]->setChecked(draft_.is_ticked(info_.variants[i]));
    variant_boxes_[i]->setEnabled(can_run(info_.variants[i], request));
  }
  count_variants();
}

void WorkloadForm::show_value(ParameterField& field, const std::string& text) {
  const std::string& key = field.parameter().key;
  if (key != draft_.preset().series_key || draft_.request().settings.contains(key) ||
      !draft_.files().empty()) {
    field.show_value(text);
    return;
  }
  field.show_placeholder(QString("each of %1 in turn").arg(draft_.preset().series_values.size()));
  field.setToolTip(
      tooltip(qt_format("The preset runs {}. Type a value to run only that one.\n{}",
                        join(draft_.preset().series_values, ", then "), field.parameter().help)));
}

void WorkloadForm::show_plan(const Plan& plan) {
  const Settings settings = draft_.request().settings;
  for (const auto& [inputs, label] : sizes_) {
    double bytes = 0;
    for (const std::string& input : split(inputs, "+"))
      bytes += plan.input_bytes.contains(input) ? plan.input_bytes.at(input) : 0;
    label->setText(bytes > 0 ? qt(format_bytes(bytes)) : "");
  }
  for (ParameterField* field : fields_) {
    const std::string& key = field->parameter().key;
    const bool derived = plan.derived.contains(key);
    field->show_error({});
    field->set_derived(derived ? plan.derived.at(key) : "");
    // What the user typed stays as typed.
    show_value(*field, settings.contains(key) && !derived ? settings.at(key)
                                                          : to_text(plan.parameters.values.at(key)));
  }
}

void WorkloadForm::show_refusal(const message::Refused& refusal) {
  for (ParameterField* field : fields_) {
    const bool at_fault = field->parameter().key == refusal.field;
    field->show_error(at_fault ? qt(refusal.reason) : "");
    if (at_fault) field->set_derived({});
    if (at_fault && rare_->isAncestorOf(field)) emit rare_field_refused();
  }
  for (const auto& [input, label] : sizes_) label->clear();
}

}  // namespace gpulab
